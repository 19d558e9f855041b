//! What code that writes thread-trace markers must know of a processor.
//!
//! The register fields are those of rocprof-trace-decoder's marker pass.

/// The instructions and registers behind thread-trace (SQTT) markers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TraceInfo {
    /// Whether `s_ttracedata_imm` exists, which sends 8 bits without going through M0.
    pub immediate_data: bool,
    /// The operand of the `s_nop` that must stand between a write to M0 and `s_ttracedata`.
    pub m0_nop: u8,
    /// The clock that can be packed into a marker. Only gfx12 has one.
    pub clock: Option<ShaderClock>,
    /// Where a wave reads its own position.
    pub hw_id: HwIdFields,
    /// The width of the base address in a buffer descriptor: 48 bits, with the stride above it
    /// in word 1, or 57 bits, with the stride in word 3.
    pub buffer_base_bits: u8,
}

/// How a wave reads the shader cycle counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShaderClock {
    /// With `s_getreg` of this field, the counter's low 32 bits.
    Register(HwRegField),
    /// With `s_get_shader_cycles_u64`.
    CyclesU64,
}

/// The hardware-ID register fields that tell where a wave runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct HwIdFields {
    /// The wave's slot in its SIMD.
    pub wave: HwRegField,
    /// The SIMD.
    pub simd: HwRegField,
    /// The compute unit; from gfx10, the workgroup processor.
    pub cu: HwRegField,
    /// The workgroup's hardware slot, which is not its index in the grid.
    pub workgroup: HwRegField,
}

/// A run of bits in a hardware register, as `s_getreg` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct HwRegField {
    /// The register's number, below 64.
    pub register: u8,
    /// The lowest bit, below 32.
    pub offset: u8,
    /// The number of bits, from 1 to 32.
    pub size: u8,
}

impl HwRegField {
    /// The field that assembly writes `hwreg(register, offset, size)`.
    pub const fn new(register: u8, offset: u8, size: u8) -> Self {
        Self { register, offset, size }
    }

    /// The operand of `s_getreg`. Each part is cut to the width that it has there.
    ///
    /// ```
    /// assert_eq!(amdgpu_target::HwRegField::new(4, 8, 4).encode(), 0x1a04);
    /// ```
    pub const fn encode(self) -> u16 {
        let size = self.size.wrapping_sub(1) as u16 & 31;
        size << 11 | (self.offset as u16 & 31) << 6 | self.register as u16 & 63
    }
}

const HW_ID: u8 = 4;
const HW_ID1: u8 = 23;
const HW_ID2: u8 = 24;
const SHADER_CYCLES_LO: u8 = 29;

pub(super) const GFX9: TraceInfo = TraceInfo {
    immediate_data: false,
    m0_nop: 0,
    clock: None,
    hw_id: HwIdFields {
        wave: HwRegField::new(HW_ID, 0, 4),
        simd: HwRegField::new(HW_ID, 4, 2),
        cu: HwRegField::new(HW_ID, 8, 4),
        workgroup: HwRegField::new(HW_ID, 16, 4),
    },
    buffer_base_bits: 48,
};

pub(super) const GFX10: TraceInfo = TraceInfo {
    immediate_data: true,
    m0_nop: 3,
    hw_id: HwIdFields {
        wave: HwRegField::new(HW_ID1, 0, 5),
        simd: HwRegField::new(HW_ID1, 8, 2),
        cu: HwRegField::new(HW_ID1, 10, 4),
        workgroup: HwRegField::new(HW_ID2, 16, 5),
    },
    ..GFX9
};

pub(super) const GFX120: TraceInfo = TraceInfo {
    clock: Some(ShaderClock::Register(HwRegField::new(SHADER_CYCLES_LO, 0, 32))),
    ..GFX10
};

pub(super) const GFX125: TraceInfo =
    TraceInfo { clock: Some(ShaderClock::CyclesU64), buffer_base_bits: 57, ..GFX10 };
