//! What can be wrong with a discovery binary.

use core::fmt;

use super::{FormatVersion, TableKind};

/// A fault in a discovery binary, and where it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{part}, byte {offset:#x}: {kind}")]
#[non_exhaustive]
pub struct DiscoveryError {
    /// The part of the binary that is at fault.
    pub part: Part,
    /// The position of the fault, from the start of the binary.
    pub offset: usize,
    /// What is wrong.
    pub kind: DiscoveryErrorKind,
}

/// A part of a discovery binary that has a checksum of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The binary as a whole, or its header.
    Binary,
    /// One of its tables.
    Table(TableKind),
}

impl Part {
    pub(super) fn error(self, offset: usize, kind: DiscoveryErrorKind) -> DiscoveryError {
        DiscoveryError { part: self, offset, kind }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binary => f.write_str("IP discovery binary"),
            Self::Table(kind) => kind.fmt(f),
        }
    }
}

/// The cause of a [`DiscoveryError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DiscoveryErrorKind {
    /// A structure runs past the end of the input, or of the table that holds it.
    #[error("needs {needed} bytes, but only {available} are left")]
    Truncated {
        /// The structure's size.
        needed: usize,
        /// The bytes from its start to the end.
        available: usize,
    },
    /// The binary or table does not start as it should.
    #[error("the signature is {found:#010x}, not {expected:#010x}")]
    Signature {
        /// The first four bytes.
        found: u32,
        /// What they should be.
        expected: u32,
    },
    /// The layout of this version is not known.
    #[error("version {0} is not supported")]
    UnsupportedVersion(FormatVersion),
    /// The bytes are not those that the checksum was taken over.
    #[error("the checksum is {stored:#06x}, but the bytes sum to {computed:#06x}")]
    Checksum {
        /// The checksum in the binary.
        stored: u16,
        /// The sum of the bytes.
        computed: u16,
    },
    /// The directory has no IP list.
    #[error("there is no IP list")]
    NoIpList,
    /// A count is larger than the array that it describes.
    #[error("{count} items are declared, but there is room for {capacity}")]
    CountTooLarge {
        /// The count in the binary.
        count: u32,
        /// The array's length.
        capacity: u32,
    },
    /// A die's offset points outside the IP list's body.
    #[error("a die is placed at byte {0:#x}, outside the list")]
    DieOutsideList(u16),
    /// A die's ID is not its position in the list.
    #[error("die {expected} has the ID {found}")]
    DieId {
        /// The ID in the die's header.
        found: u16,
        /// Its position.
        expected: u16,
    },
    /// Linux packs 64-bit bases to 32 bits in the copy that debugfs shows, so in a list that fails
    /// its checksum they cannot be read.
    #[error("its 64-bit bases fail the checksum, as in a debugfs dump; read sysfs instead")]
    UnverifiedWideBases,
}
