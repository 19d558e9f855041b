//! The whole typed model, decoded.

use alloc::vec::Vec;

use crate::{Header, Kernel};

/// A header and its kernels: what [`Metadata::program`](crate::Metadata::program) reads and the
/// writers write. `Display` prints a summary for people, with control characters escaped.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program<'data> {
    /// What is stated about the code object as a whole.
    pub header: Header<'data>,
    /// The kernels, in stored order.
    pub kernels: Vec<Kernel<'data>>,
}
