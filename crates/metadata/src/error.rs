//! What went wrong in a note, and where.

use alloc::boxed::Box;
use alloc::string::String;

pub(crate) type Result<T> = core::result::Result<T, Error>;

/// A fault in a metadata note.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("metadata note {}, offset {:#x}: {}", .0.note, .0.offset, .0.kind)]
pub struct Error(Box<Fault>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Fault {
    kind: ErrorKind,
    note: usize,
    offset: usize,
}

impl Error {
    /// What is wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// Which of the notes given to [`Metadata`](crate::Metadata) is at fault, from 0.
    pub fn note(&self) -> usize {
        self.0.note
    }

    /// The offset of the fault in that note's payload.
    pub fn offset(&self) -> usize {
        self.0.offset
    }

    #[cold]
    pub(crate) fn in_note(mut self, note: usize) -> Self {
        self.0.note = note;
        self
    }

    /// Names the key whose value was refused.
    #[cold]
    pub(crate) fn under(mut self, name: &str) -> Self {
        if let ErrorKind::UnexpectedValue { key: key @ None, .. } = &mut self.0.kind {
            *key = Some(name.into());
        }
        self
    }
}

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The note ends too early.
    #[error("the note ends inside {inside}")]
    Truncated {
        /// What was being read.
        inside: &'static str,
    },
    /// Something other than padding follows the document.
    #[error("{count} bytes follow the end of the document")]
    TrailingBytes {
        /// How many bytes are left.
        count: usize,
    },
    /// A value has the wrong type or is out of range.
    #[error("expected {expected}{}, found {found}", for_key(.key))]
    UnexpectedValue {
        /// The key that holds the value, if it has one.
        key: Option<String>,
        /// What the format calls for.
        expected: &'static str,
        /// The value, shortened and escaped.
        found: String,
    },
    /// A map lacks a key without which it means nothing.
    #[error("the key {0} is missing")]
    MissingKey(&'static str),
    /// A key that may stand only once stands twice.
    #[error("the key {0} stands twice in one map")]
    DuplicateKey(&'static str),
    /// A binary RuntimeMD key is unknown, so the size of its value is too.
    #[error("unknown RuntimeMD key {0}")]
    UnknownRecord(u8),
    /// A binary RuntimeMD key stands where it means nothing.
    #[error("RuntimeMD key {key} stands {place}")]
    MisplacedRecord {
        /// The key.
        key: u8,
        /// Where it stands, such as "outside a kernel".
        place: &'static str,
    },
    /// The bytes are not well-formed YAML or MessagePack.
    #[error("{0}")]
    Syntax(String),
    /// The note passes one of the [`Limits`](crate::Limits).
    #[error("{found} is over the limit of {limit} for {what}")]
    LimitExceeded {
        /// The field of `Limits`.
        what: &'static str,
        /// The count that the note claims, or had reached when reading stopped.
        found: usize,
        /// The limit in force.
        limit: u32,
    },
}

impl ErrorKind {
    #[cold]
    pub(crate) fn at(self, offset: usize) -> Error {
        Error(Box::new(Fault { kind: self, note: 0, offset }))
    }
}

fn for_key(key: &Option<String>) -> String {
    key.as_ref().map(|key| alloc::format!(" for {}", key.escape_debug())).unwrap_or_default()
}
