//! `COMPUTE_PGM_RSRC2`: what a wave finds in its registers, and which exceptions trap.

use amdgpu_target::DescriptorLayout::{Gfx6, Gfx9, Gfx10, Gfx11, Gfx90a, Gfx120, Gfx125};
use amdgpu_target::Processor;

use super::bits::Register;

/// The fields of `COMPUTE_PGM_RSRC2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rsrc2 {
    /// The whole register.
    pub bits: u32,
    /// Waves are given scratch memory.
    pub scratch_enabled: bool,
    /// The number of SGPRs that are filled before a wave starts, preloaded arguments included.
    pub user_sgprs: Option<u32>,
    /// A trap handler is present. Up to gfx11. Under HSA it is stored clear, and set at launch.
    pub trap_handler: Option<bool>,
    /// Waves grow and shrink their own VGPR allocation. gfx120x only; gfx125x has it in
    /// [`Rsrc3`](super::Rsrc3).
    pub dynamic_vgprs: Option<bool>,
    /// Whether a wave is given its workgroup's index in x, y and z.
    pub workgroup_id: [bool; 3],
    /// A wave is given a summary of its workgroup in an SGPR.
    pub workgroup_info: bool,
    /// How many of the work-item's indices x, y and z it is given. Only 1 to 3 are defined.
    pub workitem_id_dimensions: u32,
    /// Address watch exceptions trap.
    pub address_watch_exception: bool,
    /// Memory violations trap.
    pub memory_exception: bool,
    /// The LDS to allocate, in the processor's own unit. Under HSA it is stored as 0, and taken
    /// from the dispatch packet at launch.
    pub lds_blocks: u32,
    /// [`lds_blocks`](Self::lds_blocks) in bytes.
    pub lds_size: Option<u32>,
    /// The arithmetic exceptions that trap.
    pub exceptions: Exceptions,
}

impl Rsrc2 {
    /// Decodes the register as `processor` reads it.
    #[inline]
    pub fn decode(bits: u32, processor: Processor) -> Self {
        let register = Register::new(bits, processor);
        let lds_blocks = register.field(23, 15);
        let lds_unit = processor.info().and_then(|info| info.limits.lds_encoding_unit);
        Self {
            bits,
            scratch_enabled: register.flag(0),
            user_sgprs: (register.layout)
                .map(|layout| register.field(if layout == Gfx125 { 6 } else { 5 }, 1)),
            trap_handler: register.flag_on(&[Gfx6, Gfx9, Gfx90a, Gfx10, Gfx11], 6),
            dynamic_vgprs: register.flag_on(&[Gfx120], 6),
            workgroup_id: [register.flag(7), register.flag(8), register.flag(9)],
            workgroup_info: register.flag(10),
            workitem_id_dimensions: register.field(12, 11) + 1,
            address_watch_exception: register.flag(13),
            memory_exception: register.flag(14),
            lds_blocks,
            lds_size: lds_unit.map(|unit| lds_blocks * unit),
            exceptions: Exceptions::from_bits_retain(register.field(30, 24) as u8),
        }
    }
}

bitflags::bitflags! {
    /// Arithmetic exceptions.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Exceptions: u8 {
        /// An invalid floating-point operation.
        const INVALID = 1 << 0;
        /// A denormal input.
        const DENORMAL_INPUT = 1 << 1;
        /// Floating-point division by zero.
        const DIVIDE_BY_ZERO = 1 << 2;
        /// Floating-point overflow.
        const OVERFLOW = 1 << 3;
        /// Floating-point underflow.
        const UNDERFLOW = 1 << 4;
        /// An inexact floating-point result.
        const INEXACT = 1 << 5;
        /// Integer division by zero.
        const INTEGER_DIVIDE_BY_ZERO = 1 << 6;
    }
}
