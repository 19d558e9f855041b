//! Code-object URIs, as ROCm's profilers and debugger print them.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use crate::cursor::slice;
use crate::error::Result;
use crate::position::FileOffset;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'_').remove(b'.').remove(b'~').remove(b'-');

/// A part of a file: `file:///path#offset=N&size=M`.
///
/// ```
/// use amdgpu_codeobj::{CodeObjectUri, FileOffset};
///
/// let uri: CodeObjectUri = "file:///opt/my%20app#offset=0x2000&size=4096".parse()?;
/// assert_eq!(uri.path, b"/opt/my app");
/// assert_eq!((uri.offset, uri.size), (FileOffset(8192), Some(4096)));
/// assert_eq!(uri.to_string(), "file:///opt/my%20app#offset=8192&size=4096");
/// # Ok::<(), amdgpu_codeobj::UriError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CodeObjectUri {
    /// The file's path, with escapes decoded.
    pub path: Vec<u8>,
    /// Where the code object starts.
    pub offset: FileOffset,
    /// Its length, or `None` for the rest of the file.
    pub size: Option<u64>,
}

/// Why text is not a [`CodeObjectUri`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UriError {
    /// It starts with neither `file://` nor `memory://`.
    #[error("a code-object URI starts with file://")]
    NotAUri,
    /// It is a `memory://` URI.
    #[error("a memory:// URI names the memory of a running process; dump that to a file first")]
    Memory,
    /// A part after the path is wrong.
    #[error("expected offset=NUMBER or size=NUMBER in the URI, found {0:?}")]
    BadParameter(String),
}

impl CodeObjectUri {
    /// The part of the file's bytes that the URI names.
    pub fn select<'d>(&self, file: &'d [u8]) -> Result<&'d [u8]> {
        let rest = (file.len() as u64).saturating_sub(self.offset.0);
        slice(file, self.offset.0, self.size.unwrap_or(rest), "the range that the URI names")
    }
}

impl FromStr for CodeObjectUri {
    type Err = UriError;

    fn from_str(text: &str) -> Result<Self, UriError> {
        let text = text.trim();
        let Some(rest) = text.strip_prefix("file://") else {
            return Err(if text.starts_with("memory://") {
                UriError::Memory
            } else {
                UriError::NotAUri
            });
        };
        let (path, parameters) = rest.split_once(['#', '?']).unwrap_or((rest, ""));
        let mut uri =
            Self { path: percent_decode_str(path).collect(), offset: FileOffset(0), size: None };
        for parameter in parameters.split_terminator('&') {
            match parameter.split_once('=').map(|(name, value)| (name, c_integer(value))) {
                Some(("offset", Some(offset))) => uri.offset = FileOffset(offset),
                Some(("size", Some(size))) => uri.size = Some(size),
                _ => return Err(UriError::BadParameter(parameter.into())),
            }
        }
        Ok(uri)
    }
}

/// The URI's grammar takes C's decimal, hexadecimal and octal numbers.
fn c_integer(text: &str) -> Option<u64> {
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => u64::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

impl fmt::Display for CodeObjectUri {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "file://{}", percent_encode(&self.path, ESCAPED))?;
        match self.size {
            Some(size) => write!(f, "#offset={}&size={size}", self.offset),
            None if self.offset.0 > 0 => write!(f, "#offset={}", self.offset),
            None => Ok(()),
        }
    }
}
