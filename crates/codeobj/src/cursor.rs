//! Checked little-endian reads.

use crate::error::{ErrorKind, Result};

/// The `size` bytes at `offset`, or an error that names `what` they are.
pub(crate) fn slice<'d>(
    data: &'d [u8],
    offset: u64,
    size: u64,
    what: &'static str,
) -> Result<&'d [u8]> {
    let (needed, available) = (offset.saturating_add(size), data.len() as u64);
    if needed > available {
        let error = ErrorKind::Truncated { what, needed, available };
        return Err(error.at(offset.min(available) as usize));
    }
    Ok(&data[offset as usize..needed as usize])
}

/// Reads the fields of one structure in turn.
#[derive(Clone, Debug)]
pub(crate) struct Cursor<'d> {
    data: &'d [u8],
    position: u64,
    what: &'static str,
}

impl<'d> Cursor<'d> {
    pub(crate) fn new(data: &'d [u8], position: u64, what: &'static str) -> Self {
        Self { data, position, what }
    }

    /// Starts after `magic`. Input that ends inside the magic is cut off rather than foreign.
    pub(crate) fn after_magic(data: &'d [u8], magic: &[u8], what: &'static str) -> Result<Self> {
        if !data.starts_with(magic) && !magic.starts_with(data) {
            return Err(ErrorKind::unrecognised(what, data).at(0));
        }
        let mut cursor = Self::new(data, 0, what);
        cursor.bytes(magic.len() as u64)?;
        Ok(cursor)
    }

    pub(crate) fn position(&self) -> usize {
        self.position as usize
    }

    /// Fails unless `size` more bytes follow.
    pub(crate) fn require(&self, size: u64) -> Result<()> {
        slice(self.data, self.position, size, self.what).map(drop)
    }

    pub(crate) fn bytes(&mut self, size: u64) -> Result<&'d [u8]> {
        let bytes = slice(self.data, self.position, size, self.what)?;
        self.position += size;
        Ok(bytes)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<&'d [u8; N]> {
        Ok(self.bytes(N as u64)?.try_into().expect("N bytes were taken"))
    }

    pub(crate) fn u16(&mut self) -> Result<u16> {
        self.array().copied().map(u16::from_le_bytes)
    }

    pub(crate) fn u32(&mut self) -> Result<u32> {
        self.array().copied().map(u32::from_le_bytes)
    }

    pub(crate) fn u64(&mut self) -> Result<u64> {
        self.array().copied().map(u64::from_le_bytes)
    }
}

/// The bytes before the first NUL, or all of them.
pub(crate) fn until_nul(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]
}
