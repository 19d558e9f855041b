//! What the hardware records.

use core::fmt;
use core::hash::{Hash, Hasher};

use super::KernelId;

/// A place in the GPU that holds one wave at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    /// The shader engine.
    pub engine: u8,
    /// The compute unit. On gfx10 and later, bit 7 is the shader array and the rest is the
    /// workgroup processor.
    pub cu: u8,
    /// The SIMD.
    pub simd: u8,
    /// The wave slot in the SIMD.
    pub wave: u8,
}

impl Slot {
    /// One word is faster to hash and compare than four bytes.
    #[inline]
    pub(super) fn bits(self) -> u32 {
        u32::from_le_bytes([self.engine, self.cu, self.simd, self.wave])
    }
}

impl Hash for Slot {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.bits());
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SE {} CU {} SIMD {} slot {}", self.engine, self.cu, self.simd, self.wave)
    }
}

/// One shaderdata record: a word that a wave sent to the trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// When the word arrived, in shader cycles.
    pub time: i64,
    /// Who sent it.
    pub slot: Slot,
    /// The word.
    pub word: u32,
    /// Whether `s_ttracedata_imm` sent it. Such a word carries no clock.
    pub immediate: bool,
    /// Whether the trap handler sent it. Such a word is no marker.
    pub trap: bool,
}

impl Record {
    /// A word sent by `s_ttracedata`.
    pub const fn new(time: i64, slot: Slot, word: u32) -> Self {
        Self { time, slot, word, immediate: false, trap: false }
    }

    /// Sets `immediate` and `trap` from the `flags` field of AMD's trace decoder.
    #[must_use]
    pub const fn with_flags(self, flags: u8) -> Self {
        Self { immediate: flags & 1 != 0, trap: flags & 2 != 0, ..self }
    }
}

/// A wave takes or leaves its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occupancy {
    /// When, in shader cycles.
    pub time: i64,
    /// Where.
    pub slot: Slot,
    /// The kernel that is launched; `None` when the wave retires.
    pub launched: Option<KernelId>,
}

impl Occupancy {
    /// A wave of `kernel` starts.
    pub const fn launch(time: i64, slot: Slot, kernel: KernelId) -> Self {
        Self { time, slot, launched: Some(kernel) }
    }

    /// The slot's wave ends. Its last records may still be on their way.
    pub const fn retire(time: i64, slot: Slot) -> Self {
        Self { time, slot, launched: None }
    }
}
