//! The kinds of place that a byte can have.

use core::fmt;

/// A distance from the first byte of the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileOffset(pub u64);

impl FileOffset {
    /// The place `distance` bytes further on.
    pub(crate) fn plus(self, distance: u64) -> Self {
        Self(self.0.saturating_add(distance))
    }
}

impl fmt::Display for FileOffset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A virtual address as a code object states it, before a loader adds its base.
///
/// The sections of a relocatable object have no addresses yet, so there it counts from the start of
/// the section.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(pub u64);

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

/// Where an [`Error`](crate::Error) was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// In the bytes given to the call that failed.
    Input(FileOffset),
    /// In the expanded form of a compressed bundle.
    Expanded {
        /// Where the compressed bundle starts.
        bundle: FileOffset,
        /// The distance from the first expanded byte.
        offset: u64,
    },
}

impl Position {
    /// The first expanded byte of the compressed bundle at `bundle`.
    pub(crate) fn expanded(bundle: FileOffset) -> Self {
        Self::Expanded { bundle, offset: 0 }
    }

    pub(crate) fn plus(self, distance: u64) -> Self {
        match self {
            Self::Input(offset) => Self::Input(offset.plus(distance)),
            Self::Expanded { bundle, offset } => {
                Self::Expanded { bundle, offset: offset.saturating_add(distance) }
            }
        }
    }
}

impl From<FileOffset> for Position {
    fn from(offset: FileOffset) -> Self {
        Self::Input(offset)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(offset) => write!(f, "offset {offset}"),
            Self::Expanded { bundle, offset } => {
                write!(f, "expanded offset {offset} of the compressed bundle at offset {bundle}")
            }
        }
    }
}
