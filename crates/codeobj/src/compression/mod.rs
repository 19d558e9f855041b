//! The two compression formats, behind one set of calls.

mod buffer;
#[cfg(feature = "libzstd")]
mod libzstd;
#[cfg(not(feature = "libzstd"))]
mod ruzstd;
mod zlib;

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt;

pub(crate) use self::buffer::Expansion;
use self::buffer::zeroed;
pub use self::buffer::{Allocator, Buffer};
#[cfg(feature = "libzstd")]
use self::libzstd as zstd;
#[cfg(not(feature = "libzstd"))]
use self::ruzstd as zstd;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{Limits, within};

/// A compression format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// A zlib stream, with its header.
    Zlib,
    /// One Zstandard frame.
    Zstd,
}

impl Method {
    pub(crate) fn compress(self, data: &[u8]) -> Result<Vec<u8>> {
        match self {
            Self::Zlib => Ok(zlib::compress(data)),
            Self::Zstd => zstd::compress(data),
        }
    }

    /// The most bytes that one stored byte can stand for.
    fn best_ratio(self) -> u64 {
        match self {
            Self::Zlib => 1032,
            Self::Zstd => 32 << 10,
        }
    }

    fn damaged(self, detail: impl ToString) -> Error {
        ErrorKind::BadStream { method: self, detail: detail.to_string() }.at(0)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Zlib => "zlib",
            Self::Zstd => "zstd",
        })
    }
}

/// Compressed bytes whose stated expanded size is possible and allowed.
#[derive(Clone, Copy)]
pub(crate) struct Stream<'d> {
    method: Method,
    stored: &'d [u8],
    expanded_size: usize,
}

impl<'d> Stream<'d> {
    pub(crate) fn new(
        method: Method,
        stored: &'d [u8],
        expanded_size: u64,
        limits: &Limits,
    ) -> Result<Self> {
        let limit = limits.expanded_size.min(isize::MAX as u64);
        within("the expanded size", expanded_size, limit, 0)?;
        if expanded_size > (stored.len() as u64).saturating_mul(method.best_ratio()) {
            let length = stored.len();
            return Err(method.damaged(format!("{length} bytes cannot expand to {expanded_size}")));
        }
        Ok(Self { method, stored, expanded_size: expanded_size as usize })
    }

    pub(crate) fn stored(&self) -> &'d [u8] {
        self.stored
    }

    pub(crate) fn expanded_size(&self) -> usize {
        self.expanded_size
    }

    /// Drops whatever follows the end of the stream.
    pub(crate) fn trimmed(self) -> Result<Self> {
        let length = match self.method {
            Method::Zlib => zlib::stored_length(self.stored, self.expanded_size)?,
            Method::Zstd => zstd::stored_length(self.stored, self.expanded_size)?,
        };
        Ok(Self { stored: &self.stored[..length], ..self })
    }

    pub(crate) fn expand(&self) -> Result<Vec<u8>> {
        let mut expanded = zeroed(self.expanded_size)?;
        self.expand_into(&mut expanded).map(|()| expanded)
    }

    /// Fills a buffer of exactly the expanded size.
    fn expand_into(&self, buffer: &mut [u8]) -> Result<()> {
        let written = match self.method {
            Method::Zlib => zlib::expand(self.stored, buffer)?,
            Method::Zstd => zstd::expand(self.stored, buffer)?,
        };
        if written != self.expanded_size {
            return Err(self.wrong_size(written));
        }
        Ok(())
    }

    /// At least the first `wanted` expanded bytes, or all if there are fewer.
    pub(crate) fn expand_prefix(&self, wanted: usize) -> Result<Vec<u8>> {
        if wanted >= self.expanded_size {
            return self.expand();
        }
        let prefix = match self.method {
            Method::Zlib => zlib::expand_prefix(self.stored, wanted)?,
            Method::Zstd => zstd::expand_prefix(self.stored, wanted, self.expanded_size)?,
        };
        if prefix.len() < wanted {
            return Err(self.wrong_size(prefix.len()));
        }
        Ok(prefix)
    }

    fn wrong_size(&self, actual: usize) -> Error {
        let stated = self.expanded_size;
        self.method.damaged(format!("it expands to {actual} bytes, not the stated {stated}"))
    }
}

impl fmt::Debug for Stream<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} stream of {} bytes", self.method, self.stored.len())
    }
}
