//! Why a register has no address.

use core::fmt;

use crate::Register;

/// A register that a table cannot place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ResolveError {
    /// The register asked for.
    pub register: Register,
    /// Why it has no address.
    pub kind: ResolveErrorKind,
}

/// The cause of a [`ResolveError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResolveErrorKind {
    /// The table has no instance of the block.
    MissingBlock,
    /// The table has the block, but not this instance.
    MissingInstance,
    /// The instance has no base for this segment.
    MissingSegment,
    /// The instance is listed more than once, with different bases for this segment.
    Ambiguous,
    /// The instance's sysfs files are damaged.
    Unreadable,
    /// Base and offset add up to more than 32 bits.
    Overflow,
}

impl fmt::Display for ResolveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use ResolveErrorKind::*;
        let Register { block, instance, offset, segment } = self.register;
        match self.kind {
            MissingBlock => write!(f, "the table has no {block} block"),
            MissingInstance => write!(f, "{block} has no instance {instance}"),
            MissingSegment => write!(f, "{block} instance {instance} has no segment {segment}"),
            Ambiguous => write!(
                f,
                "{block} instance {instance} is listed more than once, with different bases for \
                 segment {segment}"
            ),
            Unreadable => write!(f, "the files of {block} instance {instance} are damaged"),
            Overflow => write!(
                f,
                "offset {offset:#X} in segment {segment} of {block} instance {instance} overflows \
                 32 bits"
            ),
        }
    }
}
