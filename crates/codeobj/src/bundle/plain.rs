//! The plain offload bundle: a table of entries, then their payloads.

use alloc::vec::Vec;

use crate::cursor::{Cursor, slice, until_nul};
use crate::error::Result;
use crate::limits::{Limits, within};

pub(crate) const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
/// The magic and the entry count.
pub(crate) const HEADER_SIZE: u64 = 32;
/// A record's three integers, which its ID follows.
pub(crate) const RECORD_SIZE: u64 = 24;

/// The entry table of a plain bundle, host entries included.
#[derive(Clone, Debug)]
pub struct Table<'d> {
    records: Vec<Record<'d>>,
    size: usize,
}

/// One row of a [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'d> {
    /// The entry ID, such as `hipv4-amdgcn-amd-amdhsa--gfx942`.
    pub id: &'d [u8],
    /// The distance from the bundle's magic to the payload.
    pub offset: u64,
    /// The length of the payload.
    pub size: u64,
}

impl<'d> Table<'d> {
    /// Reads the table at the start of `data`, which need not hold the payloads.
    pub fn parse(data: &'d [u8], limits: &Limits) -> Result<Self> {
        let mut cursor = Cursor::after_magic(data, MAGIC, "an offload bundle")?;
        let count = cursor.u64()?;
        within("the bundle's entry count", count, limits.entries, MAGIC.len())?;
        let mut records = Vec::new();
        for remaining in (1..=count).rev() {
            // Asking for all that must follow saves a caller with a prefix many rounds.
            cursor.require(remaining.saturating_mul(RECORD_SIZE))?;
            let (offset, size, id_length) = (cursor.u64()?, cursor.u64()?, cursor.u64()?);
            within(
                "the length of an entry ID",
                id_length,
                limits.id_length,
                cursor.position() - 8,
            )?;
            records.push(Record { id: until_nul(cursor.bytes(id_length)?), offset, size });
        }
        Ok(Self { records, size: cursor.position() })
    }

    /// The rows, in stored order.
    pub fn records(&self) -> &[Record<'d>] {
        &self.records
    }

    /// The length of the whole bundle. None is stored: it ends with its last payload.
    pub fn bundle_size(&self) -> u64 {
        self.records.iter().map(Record::end).fold(self.size as u64, u64::max)
    }

    /// As [`bundle_size`](Self::bundle_size), leaving out payloads that end past `available`.
    pub(crate) fn intact_size(&self, available: usize) -> usize {
        let ends = self.records.iter().map(Record::end).filter(|&end| end <= available as u64);
        ends.fold(self.size, |size, end| size.max(end as usize))
    }
}

impl Record<'_> {
    /// This entry's part of `bundle`.
    pub fn payload<'b>(&self, bundle: &'b [u8]) -> Result<&'b [u8]> {
        slice(bundle, self.offset, self.size, "a bundle entry")
    }

    pub(crate) fn end(&self) -> u64 {
        self.offset.saturating_add(self.size)
    }
}
