//! What the decoder yields.

use super::{AddressBlock, KernelId, Slot};
use crate::wire::MarkerId;

/// The wave that an event belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wave {
    /// Where it runs.
    pub slot: Slot,
    /// What it runs. With an ID, this gives a [name](super::Catalog::label).
    pub kernel: KernelId,
    /// A small number that no other live wave of this decoder has, to index your own state by.
    /// The slot's next wave gets the same one.
    pub index: usize,
}

/// Something that a wave did.
///
/// A wave that sent any record yields `Start`, then its markers in program order, then `End`. Every
/// `Enter` has its `Exit`, and times, which are in shader cycles, never go back within a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The wave begins.
    Start {
        /// Its launch; failing that, its first record.
        time: i64,
    },
    /// A scope opens.
    Enter {
        /// When.
        time: i64,
        /// Which.
        id: MarkerId,
    },
    /// The innermost scope closes.
    Exit {
        /// When.
        time: i64,
        /// Which.
        id: MarkerId,
        /// When it opened.
        entered: i64,
        /// No marker closed it: the wave or the trace ended first.
        unclosed: bool,
    },
    /// A point, or the payload of an enter that has one.
    Point {
        /// When its header was sent.
        time: i64,
        /// Which.
        id: MarkerId,
        /// The words that followed the header.
        payload: &'a [u32],
    },
    /// A traced memory operation.
    Addresses {
        /// When its header was sent.
        time: i64,
        /// The site.
        id: MarkerId,
        /// What each lane addressed.
        block: AddressBlock<'a>,
    },
    /// The wave is over.
    End {
        /// Its retirement or its last record, whichever is later.
        time: i64,
    },
}

impl Event<'_> {
    /// When it happened, in shader cycles.
    pub const fn time(&self) -> i64 {
        match *self {
            Self::Start { time }
            | Self::Enter { time, .. }
            | Self::Exit { time, .. }
            | Self::Point { time, .. }
            | Self::Addresses { time, .. }
            | Self::End { time } => time,
        }
    }
}
