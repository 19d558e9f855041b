//! `COMPUTE_PGM_RSRC3`, which each architecture uses for something else.

use amdgpu_target::DescriptorLayout::{Gfx10, Gfx11, Gfx90a, Gfx120, Gfx125};
use amdgpu_target::Processor;

use super::bits::Register;

/// The fields of `COMPUTE_PGM_RSRC3`. Processors before gfx10 have none, but for CDNA 2 to 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rsrc3 {
    /// The whole register.
    pub bits: u32,
    /// Where the first AGPR lies among the wave's vector registers. CDNA 2 to 4.
    pub accum_offset: Option<u32>,
    /// A workgroup's waves may run on different compute units. CDNA 2 to 4.
    pub threadgroup_split: Option<bool>,
    /// The VGPRs that the two halves of a 64-lane wave share. gfx10 and gfx11.
    pub shared_vgprs: Option<u32>,
    /// The bytes of code to fetch before a wave starts. gfx11 and gfx12.
    pub prefetch_size: Option<u32>,
    /// Waves trap as they start. gfx11 only.
    pub trap_on_start: Option<bool>,
    /// Waves trap as they end. gfx11 only.
    pub trap_on_end: Option<bool>,
    /// The group launch guarantee is on. gfx12 only.
    pub group_launch_guarantee: Option<bool>,
    /// The named barriers allocated, a multiple of four. gfx125x only.
    pub named_barriers: Option<u32>,
    /// Waves grow and shrink their own VGPR allocation. gfx125x only.
    pub dynamic_vgprs: Option<bool>,
    /// The code for how memory is split between LDS and the vector cache. gfx125x only.
    pub lds_cache_split: Option<u32>,
    /// Throttling on swings in current (dI/dt) is on. gfx125x only.
    pub didt_throttle: Option<bool>,
    /// The kernel uses image instructions. gfx11 and gfx12.
    pub image_op: Option<bool>,
}

impl Rsrc3 {
    /// Decodes the register as `processor` reads it.
    #[inline]
    pub fn decode(bits: u32, processor: Processor) -> Self {
        let register = Register::new(bits, processor);
        let prefetch_lines = (register.field_on(&[Gfx11], 9, 4))
            .or_else(|| register.field_on(&[Gfx120, Gfx125], 11, 4));
        Self {
            bits,
            accum_offset: register.field_on(&[Gfx90a], 5, 0).map(|fours| (fours + 1) * 4),
            threadgroup_split: register.flag_on(&[Gfx90a], 16),
            shared_vgprs: register.field_on(&[Gfx10, Gfx11], 3, 0).map(|eights| eights * 8),
            prefetch_size: prefetch_lines.map(|lines| lines * 128),
            trap_on_start: register.flag_on(&[Gfx11], 10),
            trap_on_end: register.flag_on(&[Gfx11], 11),
            group_launch_guarantee: register.flag_on(&[Gfx120, Gfx125], 13),
            named_barriers: register.field_on(&[Gfx125], 16, 14).map(|fours| fours * 4),
            dynamic_vgprs: register.flag_on(&[Gfx125], 17),
            lds_cache_split: register.field_on(&[Gfx125], 20, 18),
            didt_throttle: register.flag_on(&[Gfx125], 21),
            image_op: register.flag_on(&[Gfx11, Gfx120, Gfx125], 31),
        }
    }
}
