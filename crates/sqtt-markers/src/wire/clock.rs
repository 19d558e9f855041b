//! Shader-clock bits in the top of a header.

use super::marker::FLAG_BITS;
use super::{Marker, MarkerId};

/// Which bits of the shader cycle counter a gfx12 header carries above its ID.
///
/// A record's time is when it reached the trace, which can lag the instruction. The packed clock
/// lets the decoder take that lag out.
///
/// ```
/// use sqtt_markers::wire::{ClockLayout, Marker};
///
/// let layout = ClockLayout::new(12, 4)?;
/// let word = layout.pack(Marker::Exit, 0xABCD).unwrap();
/// assert_eq!(word, 0xABC0_0001);
/// assert_eq!(layout.unpack(word), (Marker::Exit, 0xABC0));
/// # Ok::<(), sqtt_markers::wire::ClockLayoutError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClockLayout {
    bits: u8,
    shift: u8,
}

/// Why a clock field cannot be laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClockLayoutError {
    /// The field is empty, or leaves no bit for the ID.
    #[error("a clock field has 1 to {max} bits, not {0}", max = ClockLayout::MAX_BITS)]
    Width(u32),
    /// The field reaches past the counter's low word.
    #[error("{bits} clock bits from bit {shift} reach past bit 31 of the counter")]
    Window {
        /// The field's width.
        bits: u32,
        /// Its lowest counter bit.
        shift: u32,
    },
}

impl ClockLayout {
    /// The widest field. It leaves one bit for the ID.
    pub const MAX_BITS: u32 = u32::BITS - FLAG_BITS - 1;
    /// The shift that applies when only a width is configured.
    pub const DEFAULT_SHIFT: u32 = 4;

    /// A field that holds `bits` bits of the counter, from bit `shift` up.
    ///
    /// # Errors
    /// If `bits` is not 1 to 29, or `bits + shift` is above 32.
    pub const fn new(bits: u32, shift: u32) -> Result<Self, ClockLayoutError> {
        if bits == 0 || bits > Self::MAX_BITS {
            Err(ClockLayoutError::Width(bits))
        } else if shift > u32::BITS - bits {
            Err(ClockLayoutError::Window { bits, shift })
        } else {
            Ok(Self { bits: bits as u8, shift: shift as u8 })
        }
    }

    /// The field's width.
    pub const fn bits(self) -> u32 {
        self.bits as u32
    }

    /// The lowest counter bit in the field.
    pub const fn shift(self) -> u32 {
        self.shift as u32
    }

    /// The field's lowest bit in the header.
    pub const fn position(self) -> u32 {
        u32::BITS - self.bits()
    }

    /// The header bits that hold the clock.
    pub const fn clock_mask(self) -> u32 {
        u32::MAX << self.position()
    }

    /// The header bits that hold the ID.
    pub const fn id_mask(self) -> u32 {
        !self.clock_mask() & u32::MAX << FLAG_BITS
    }

    /// The counter bits that are sampled.
    pub const fn source_mask(self) -> u32 {
        u32::MAX >> self.position() << self.shift
    }

    /// The largest ID that fits below the clock.
    pub const fn max_id(self) -> MarkerId {
        MarkerId::of_word(self.id_mask())
    }

    /// The number of cycles after which the field repeats.
    pub const fn period(self) -> u64 {
        1 << (self.bits + self.shift)
    }

    /// The header for `marker` when the counter reads `cycles`, unless the ID is too large.
    pub const fn pack(self, marker: Marker, cycles: u32) -> Option<u32> {
        let word = marker.encode();
        if word & self.clock_mask() != 0 {
            return None;
        }
        Some(cycles >> self.shift << self.position() | word)
    }

    /// The marker in a packed header, and the counter's value with all unsampled bits zero.
    pub const fn unpack(self, word: u32) -> (Marker, u32) {
        (Marker::decode(word & !self.clock_mask()), word >> self.position() << self.shift)
    }
}
