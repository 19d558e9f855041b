//! Header words.

use core::fmt;

const EXIT: u32 = 1;
const ENTER: u32 = 2;
pub(super) const FLAG_BITS: u32 = 2;

/// The 30-bit number that a header carries and the function map names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MarkerId(u32);

impl MarkerId {
    /// The first ID that is allocated. Only a numeric marker can have the ID 0.
    pub const FIRST: Self = Self(1);
    /// The largest ID that fits the immediate form.
    pub const MAX_IMMEDIATE: Self = Self::of_word(u8::MAX as u32);
    /// The largest ID.
    pub const MAX: Self = Self::of_word(u32::MAX);

    /// The ID `id`, if it fits 30 bits.
    pub const fn new(id: u32) -> Option<Self> {
        if id <= Self::MAX.0 { Some(Self(id)) } else { None }
    }

    /// The ID bits of a header without a clock field, whatever its flags are.
    pub const fn of_word(word: u32) -> Self {
        Self(word >> FLAG_BITS)
    }

    /// The ID as a number.
    pub const fn get(self) -> u32 {
        self.0
    }

    /// The following ID, unless this is the last.
    pub const fn next(self) -> Option<Self> {
        Self::new(self.0 + 1)
    }
}

impl fmt::Display for MarkerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What a header does to its wave's stack of scopes. It is encoded as `id << 2 | enter << 1 | exit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marker {
    /// The word 0, which means nothing.
    Nop,
    /// An instant. Payload words may follow.
    Point(MarkerId),
    /// Opens a scope.
    Enter(MarkerId),
    /// Closes the innermost scope and opens another: an exit and an enter, fused.
    Switch(MarkerId),
    /// Closes the innermost scope.
    Exit,
}

impl Marker {
    /// The header word.
    pub const fn encode(self) -> u32 {
        match self {
            Self::Nop => 0,
            Self::Point(id) => id.0 << FLAG_BITS,
            Self::Enter(id) => id.0 << FLAG_BITS | ENTER,
            Self::Switch(id) => id.0 << FLAG_BITS | ENTER | EXIT,
            Self::Exit => EXIT,
        }
    }

    /// Reads a header without a clock field. The ID bits of an exit are ignored.
    pub const fn decode(word: u32) -> Self {
        let id = MarkerId::of_word(word);
        match (word & ENTER != 0, word & EXIT != 0) {
            (true, false) => Self::Enter(id),
            (true, true) => Self::Switch(id),
            (false, true) => Self::Exit,
            (false, false) if word == 0 => Self::Nop,
            (false, false) => Self::Point(id),
        }
    }

    /// The operand of `s_ttracedata_imm` (gfx10 and later), if the word fits the 8 bits that reach
    /// the trace.
    pub const fn immediate(self) -> Option<u8> {
        let word = self.encode();
        if word <= u8::MAX as u32 { Some(word as u8) } else { None }
    }

    /// The ID, for the markers that have one.
    pub const fn id(self) -> Option<MarkerId> {
        match self {
            Self::Point(id) | Self::Enter(id) | Self::Switch(id) => Some(id),
            Self::Nop | Self::Exit => None,
        }
    }
}

/// A point that the compiler places by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SystemPoint {
    /// After the signal of a split barrier.
    BarrierSignal,
    /// Before the wait of a split barrier.
    BarrierWait,
    /// Before a whole barrier, or between a signal and the wait that directly follows it.
    Barrier,
    /// After a run of loads.
    VmemLoad,
    /// After a run of stores and atomics.
    VmemStore,
}

impl SystemPoint {
    /// The barrier points, in the order in which AMD's pass numbers them.
    pub const BARRIERS: [Self; 3] = [Self::BarrierSignal, Self::BarrierWait, Self::Barrier];
    /// The memory points, in the order in which AMD's pass numbers them.
    pub const MEMORY: [Self; 2] = [Self::VmemLoad, Self::VmemStore];

    /// The name in the function map.
    pub const fn name(self) -> &'static str {
        match self {
            Self::BarrierSignal => "barrier_signal",
            Self::BarrierWait => "barrier_wait",
            Self::Barrier => "barrier",
            Self::VmemLoad => "vmem_load",
            Self::VmemStore => "vmem_store",
        }
    }
}
