//! Checked little-endian reads that know their place in the binary.

use super::{DiscoveryError, DiscoveryErrorKind, Part};

#[derive(Debug, Clone, Copy)]
pub(super) struct Cursor<'data> {
    /// The binary from its first byte to the last that this cursor may read.
    data: &'data [u8],
    offset: usize,
    part: Part,
}

impl<'data> Cursor<'data> {
    pub(super) fn new(data: &'data [u8], offset: usize, part: Part) -> Self {
        Self { data, offset, part }
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    /// A cursor with the same end, at a position counted from the start of the binary.
    pub(super) fn at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    pub(super) fn skip(self, length: usize) -> Self {
        self.at(self.offset + length)
    }

    #[inline]
    pub(super) fn rest(&self) -> &'data [u8] {
        self.data.get(self.offset..).unwrap_or_default()
    }

    #[inline]
    pub(super) fn error(&self, kind: DiscoveryErrorKind) -> DiscoveryError {
        self.part.error(self.offset, kind)
    }

    #[inline]
    pub(super) fn truncated(&self, needed: usize) -> DiscoveryError {
        self.error(DiscoveryErrorKind::Truncated { needed, available: self.rest().len() })
    }

    /// A cursor that ends `length` bytes from here.
    #[inline]
    pub(super) fn limit(self, length: usize) -> Result<Self, DiscoveryError> {
        let data = self.data.get(..self.offset.saturating_add(length));
        Ok(Self { data: data.ok_or_else(|| self.truncated(length))?, ..self })
    }

    #[inline]
    pub(super) fn take(&mut self, length: usize) -> Result<&'data [u8], DiscoveryError> {
        let bytes = self.rest().get(..length).ok_or_else(|| self.truncated(length))?;
        self.offset += length;
        Ok(bytes)
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> Result<[u8; N], DiscoveryError> {
        let bytes = self.rest().first_chunk().ok_or_else(|| self.truncated(N))?;
        self.offset += N;
        Ok(*bytes)
    }

    #[inline]
    pub(super) fn u16(&mut self) -> Result<u16, DiscoveryError> {
        self.array().map(u16::from_le_bytes)
    }

    #[inline]
    pub(super) fn u32(&mut self) -> Result<u32, DiscoveryError> {
        self.array().map(u32::from_le_bytes)
    }

    #[inline]
    pub(super) fn u64(&mut self) -> Result<u64, DiscoveryError> {
        self.array().map(u64::from_le_bytes)
    }

    /// Checks a count that was read from `self`, for an array of `capacity` items.
    #[inline]
    pub(super) fn within(&self, count: u32, capacity: u32) -> Result<usize, DiscoveryError> {
        if count > capacity {
            return Err(self.error(DiscoveryErrorKind::CountTooLarge { count, capacity }));
        }
        Ok(count as usize)
    }
}
