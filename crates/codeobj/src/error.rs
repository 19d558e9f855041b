//! What can be wrong with an input.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::compression::Method;
use crate::host;
use crate::position::{FileOffset, Position};

/// The result of reading a container.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// What was wrong with an input, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Error(Box<Located>);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Located { kind, position } = &*self.0;
        match (kind, position) {
            (ErrorKind::MissingKpack { .. } | ErrorKind::MissingMember { .. }, _)
            // A host error states its own offset.
            | (ErrorKind::Host(_), Position::Input(FileOffset(0))) => kind.fmt(f),
            _ => write!(f, "{kind} (at {position})"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Located {
    kind: ErrorKind,
    position: Position,
}

impl Error {
    /// What was wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// Where it was found.
    pub fn position(&self) -> Position {
        self.0.position
    }

    /// Whether the input only happens to start like a host file, as any text that begins with `MZ`
    /// does. A search of many files passes over these.
    pub fn is_foreign_file(&self) -> bool {
        matches!(self.kind(), ErrorKind::Host(host::Error::NotHostFile))
    }

    /// The same error, seen from a parent in which the failed input starts at `origin`.
    pub(crate) fn inside(mut self, origin: impl Into<Position>) -> Self {
        self.0.position = match (origin.into(), self.0.position) {
            (origin, Position::Input(offset)) => origin.plus(offset.0),
            (Position::Input(base), Position::Expanded { bundle, offset }) => {
                Position::Expanded { bundle: base.plus(bundle.0), offset }
            }
            (origin, Position::Expanded { .. }) => origin,
        };
        self
    }
}

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The first bytes are not those of the format.
    #[error("expected {expected}, found {}", describe_start(.found))]
    Unrecognised {
        /// What should have been there.
        expected: &'static str,
        /// The first few bytes.
        found: Vec<u8>,
    },
    /// Something reaches past the end of what holds it.
    #[error("{what} is cut off: it needs {needed} bytes and there are {available}")]
    Truncated {
        /// What is cut off.
        what: &'static str,
        /// The length that its container would need to have.
        needed: u64,
        /// The length that its container has.
        available: u64,
    },
    /// A field holds a value that it cannot have, or one from a format newer than this crate.
    #[error("{what} is {value}, which is not valid")]
    BadValue {
        /// The field.
        what: &'static str,
        /// Its value.
        value: u64,
    },
    /// A structure does not follow its format.
    #[error("{what} is malformed: {detail}")]
    Malformed {
        /// The structure.
        what: &'static str,
        /// What is wrong with it.
        detail: String,
    },
    /// The input passes one of the [`Limits`](crate::Limits).
    #[error("{what} is {value}, above the limit of {limit}")]
    LimitExceeded {
        /// What was counted.
        what: &'static str,
        /// The count.
        value: u64,
        /// Its ceiling.
        limit: u64,
    },
    /// The allocator refused a buffer.
    #[error("there is not enough memory to expand {bytes} bytes")]
    OutOfMemory {
        /// The size of the buffer.
        bytes: u64,
    },
    /// A compressed stream is damaged.
    #[error("the {method} stream is damaged: {detail}")]
    BadStream {
        /// The stream's format.
        method: Method,
        /// What the decoder found.
        detail: String,
    },
    /// A compressed bundle does not expand to the bytes that were compressed.
    #[error("the bundle states the hash {stated:016x}, but expands to bytes with {actual:016x}")]
    HashMismatch {
        /// The first 8 bytes of the MD5 digest, as stored.
        stated: u64,
        /// The same of the expanded bytes.
        actual: u64,
    },
    /// The device code is in a kpack archive, and none that holds it was attached.
    #[error("the device code of {key:?} is in a kpack archive that is missing: {search_paths:?}")]
    MissingKpack {
        /// The key that the archive must hold.
        key: String,
        /// Where the runtime looks, from the host file's directory.
        search_paths: Vec<String>,
    },
    /// A thin archive names a member whose bytes were not attached.
    #[error("the member {path:?} of this thin archive is missing")]
    MissingMember {
        /// The path that the archive stores.
        path: String,
    },
    /// The host file around the device code is damaged.
    #[error(transparent)]
    Host(host::Error),
}

impl ErrorKind {
    #[cold]
    pub(crate) fn at(self, offset: usize) -> Error {
        let position = Position::Input(FileOffset(offset as u64));
        Error(Box::new(Located { kind: self, position }))
    }

    pub(crate) fn unrecognised(expected: &'static str, data: &[u8]) -> Self {
        Self::Unrecognised { expected, found: data.iter().copied().take(8).collect() }
    }

    pub(crate) fn malformed(what: &'static str, detail: impl ToString) -> Self {
        Self::Malformed { what, detail: detail.to_string() }
    }
}

impl From<host::Error> for Error {
    fn from(error: host::Error) -> Self {
        ErrorKind::Host(error).at(0)
    }
}

fn describe_start(bytes: &[u8]) -> String {
    match bytes {
        [] => "no bytes at all".into(),
        _ => alloc::format!("\"{}\"", bytes.escape_ascii()),
    }
}
