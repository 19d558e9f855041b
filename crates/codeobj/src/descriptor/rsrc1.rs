//! `COMPUTE_PGM_RSRC1`: register counts and arithmetic modes.

use amdgpu_target::DescriptorLayout::{Gfx6, Gfx9, Gfx10, Gfx11, Gfx13, Gfx90a, Gfx120, Gfx125};
use amdgpu_target::{DescriptorLayout, Processor, WaveSize};

use super::bits::Register;

const BEFORE_GFX10: &[DescriptorLayout] = &[Gfx6, Gfx9, Gfx90a];
const BEFORE_GFX12: &[DescriptorLayout] = &[Gfx6, Gfx9, Gfx90a, Gfx10, Gfx11];
const FROM_GFX9: &[DescriptorLayout] = &[Gfx9, Gfx90a, Gfx10, Gfx11, Gfx120, Gfx125, Gfx13];
const FROM_GFX10: &[DescriptorLayout] = &[Gfx10, Gfx11, Gfx120, Gfx125, Gfx13];
const FROM_GFX12: &[DescriptorLayout] = &[Gfx120, Gfx125, Gfx13];
const WITH_WGP_MODE: &[DescriptorLayout] = &[Gfx10, Gfx11, Gfx120, Gfx13];

/// The fields of `COMPUTE_PGM_RSRC1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rsrc1 {
    /// The whole register.
    pub bits: u32,
    /// The number of VGPR blocks, less one.
    pub vgpr_blocks: u32,
    /// The number of SGPR blocks, less one. Up to gfx9.
    pub sgpr_blocks: Option<u32>,
    /// The priority that waves start with, from 0 to 3.
    pub priority: u32,
    /// How 32-bit floats are rounded.
    pub rounding_32: RoundingMode,
    /// How 16- and 64-bit floats are rounded.
    pub rounding_16_64: RoundingMode,
    /// What becomes of 32-bit denormals.
    pub denormals_32: DenormalMode,
    /// What becomes of 16- and 64-bit denormals.
    pub denormals_16_64: DenormalMode,
    /// Waves start with the trap handler's privileges.
    pub privileged: bool,
    /// Clamping turns NaN into 0. Up to gfx11.
    pub dx10_clamp: Option<bool>,
    /// The waves of a workgroup take turns on a SIMD. From gfx12.
    pub round_robin: Option<bool>,
    /// Waves start in single-step mode.
    pub debug_mode: bool,
    /// Signalling NaNs are handled as IEEE 754-2008 says. Up to gfx11.
    pub ieee_mode: Option<bool>,
    /// Performance counters leave these waves out. From gfx12.
    pub disable_perf: Option<bool>,
    /// A compute unit runs only one such workgroup at a time.
    pub bulky: bool,
    /// The debugger's conditional flag.
    pub debug_user: bool,
    /// 16-bit results that overflow are clamped instead of becoming infinite. From gfx9.
    pub fp16_overflow: Option<bool>,
    /// Flat accesses to scratch are marked non-volatile. gfx125x only.
    pub flat_scratch_is_nv: Option<bool>,
    /// A workgroup spreads over both compute units of a workgroup processor. From gfx10, but for
    /// gfx125x.
    pub wgp_mode: Option<bool>,
    /// Loads and samples report completion in order. From gfx10.
    pub memory_ordered: Option<bool>,
    /// Waves are scheduled so that each makes progress. From gfx10.
    pub forward_progress: Option<bool>,
}

impl Rsrc1 {
    /// Decodes the register as `processor` reads it.
    #[inline]
    pub fn decode(bits: u32, processor: Processor) -> Self {
        let register = Register::new(bits, processor);
        Self {
            bits,
            vgpr_blocks: register.field(5, 0),
            sgpr_blocks: register.field_on(BEFORE_GFX10, 9, 6),
            priority: register.field(11, 10),
            rounding_32: RoundingMode::from_field(register.field(13, 12)),
            rounding_16_64: RoundingMode::from_field(register.field(15, 14)),
            denormals_32: DenormalMode::from_field(register.field(17, 16)),
            denormals_16_64: DenormalMode::from_field(register.field(19, 18)),
            privileged: register.flag(20),
            dx10_clamp: register.flag_on(BEFORE_GFX12, 21),
            round_robin: register.flag_on(FROM_GFX12, 21),
            debug_mode: register.flag(22),
            ieee_mode: register.flag_on(BEFORE_GFX12, 23),
            disable_perf: register.flag_on(FROM_GFX12, 23),
            bulky: register.flag(24),
            debug_user: register.flag(25),
            fp16_overflow: register.flag_on(FROM_GFX9, 26),
            flat_scratch_is_nv: register.flag_on(&[Gfx125], 27),
            wgp_mode: register.flag_on(WITH_WGP_MODE, 29),
            memory_ordered: register.flag_on(FROM_GFX10, 30),
            forward_progress: register.flag_on(FROM_GFX10, 31),
        }
    }

    #[inline]
    pub(super) fn vgprs(self, processor: Processor, wave_size: WaveSize) -> Option<u32> {
        let block = match (processor.info()?.descriptor_layout, wave_size) {
            (Gfx125, _) => 16,
            (Gfx90a, _) | (_, WaveSize::Wave32) => 8,
            (_, WaveSize::Wave64) => 4,
        };
        Some((self.vgpr_blocks + 1) * block)
    }

    #[inline]
    pub(super) fn sgprs(self) -> Option<u32> {
        self.sgpr_blocks.map(|blocks| (blocks + 1) * 8)
    }
}

/// How floating-point results are rounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RoundingMode {
    /// To the nearest value, and ties to even.
    NearestEven = 0,
    /// Toward +∞.
    Up = 1,
    /// Toward −∞.
    Down = 2,
    /// Toward zero.
    TowardZero = 3,
}

impl RoundingMode {
    fn from_field(field: u32) -> Self {
        match field {
            0 => Self::NearestEven,
            1 => Self::Up,
            2 => Self::Down,
            _ => Self::TowardZero,
        }
    }
}

/// Which denormal values are flushed to zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DenormalMode {
    /// Inputs and results.
    FlushBoth = 0,
    /// Results only.
    FlushResults = 1,
    /// Inputs only.
    FlushInputs = 2,
    /// Neither.
    Keep = 3,
}

impl DenormalMode {
    fn from_field(field: u32) -> Self {
        match field {
            0 => Self::FlushBoth,
            1 => Self::FlushResults,
            2 => Self::FlushInputs,
            _ => Self::Keep,
        }
    }
}
