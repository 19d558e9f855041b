//! MessagePack notes, read in place.

pub(crate) mod argument;
pub(crate) mod encode;
pub(crate) mod fields;
pub(crate) mod kernel;
pub(crate) mod reader;
pub(crate) mod token;
pub(crate) mod top_level;

use crate::Limits;

/// What a lazily decoded part of a note must remember.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Context {
    pub(crate) limits: Limits,
    /// The note's index, for errors.
    pub(crate) note: usize,
}
