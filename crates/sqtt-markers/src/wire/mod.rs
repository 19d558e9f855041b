//! The words that a wave sends to the thread trace.
//!
//! Each `s_ttracedata` instruction sends one 32-bit word. A word is either a header, which is an
//! encoded [`Marker`], or a payload. Only the [function map](crate::funcmap) and the word's place in
//! its wave's stream tell which.
//!
//! ```
//! use sqtt_markers::wire::{Marker, MarkerId};
//!
//! let enter = Marker::Enter(MarkerId::new(5).unwrap());
//! assert_eq!(enter.encode(), 0x16);
//! assert_eq!(enter.immediate(), Some(0x16));
//! assert_eq!(Marker::decode(0x01), Marker::Exit);
//! ```
//!
//! On gfx12 a header can also hold bits of the shader clock: see [`ClockLayout`]. The payload of a
//! traced memory operation is laid out by [`BlockShape`].

mod block;
mod clock;
mod marker;

pub use block::{AddressOp, BlockField, BlockShape};
pub use clock::{ClockLayout, ClockLayoutError};
pub use marker::{Marker, MarkerId, SystemPoint};
