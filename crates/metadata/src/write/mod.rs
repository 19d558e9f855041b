//! Writing a [`Program`](crate::Program).

mod msgpack;
mod runtime_md;

use alloc::boxed::Box;
use alloc::string::String;

use crate::Error;

/// Why a [`Program`](crate::Program) cannot be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The format requires a value that is not set.
    #[error("{key} is required and not set")]
    Missing {
        /// The format's key for it.
        key: &'static str,
    },
    /// The format cannot hold a value, or a reader would take it for another.
    #[error("{key} cannot be {value} in this format")]
    Unrepresentable {
        /// The format's key for it.
        key: &'static str,
        /// The value.
        value: String,
    },
    /// A map has two different values under one key.
    #[error("the key {0} has two different values")]
    Conflict(String),
    /// An argument that was taken from a note cannot be decoded.
    #[error(transparent)]
    Read(#[from] Error),
    /// The fault is in a kernel.
    #[error("kernel {index}: {cause}")]
    InKernel {
        /// The kernel's position, from 0.
        index: usize,
        /// The fault.
        cause: Box<WriteError>,
    },
    /// The fault is in an argument.
    #[error("argument {index}: {cause}")]
    InArgument {
        /// The argument's position, from 0.
        index: usize,
        /// The fault.
        cause: Box<WriteError>,
    },
}

impl WriteError {
    fn in_kernel(self, index: usize) -> Self {
        Self::InKernel { index, cause: self.into() }
    }

    fn in_argument(self, index: usize) -> Self {
        Self::InArgument { index, cause: self.into() }
    }
}
