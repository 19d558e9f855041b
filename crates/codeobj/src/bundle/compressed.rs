//! The compressed offload bundle (`CCOB`): a header, then one plain bundle as one stream.

use alloc::vec::Vec;

use md5::{Digest, Md5};

use super::plain::Table;
use crate::compression::{Method, Stream};
use crate::cursor::{Cursor, slice};
use crate::error::{ErrorKind, Result};
use crate::limits::{Limits, within};
use crate::position::{FileOffset, Position};

pub(crate) const MAGIC: &[u8] = b"CCOB";
const WHAT: &str = "a compressed bundle";
/// The methods, by their stored number.
const METHODS: [Method; 2] = [Method::Zlib, Method::Zstd];
/// Longer than any published entry table.
const FIRST_PREFIX: usize = 4096;

/// The layout of a compressed bundle's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Version {
    /// No total size.
    V1 = 1,
    /// 32-bit sizes; ROCm 6.4 and 7.0 write it.
    V2 = 2,
    /// 64-bit sizes; ROCm writes it from 7.1 on.
    V3 = 3,
}

impl Version {
    fn header_size(self) -> u64 {
        match self {
            Self::V1 => 20,
            Self::V2 => 24,
            Self::V3 => 32,
        }
    }
}

/// The header of a compressed bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// Its layout.
    pub version: Version,
    /// How the stream is compressed.
    pub method: Method,
    /// The length of header and stream together, which version 1 does not state.
    pub total_size: Option<u64>,
    /// The length of the plain bundle inside.
    pub expanded_size: u64,
    /// The first 8 bytes of the plain bundle's MD5 digest.
    pub hash: [u8; 8],
}

impl Header {
    /// Reads the header at the start of `data`.
    pub fn parse(data: &[u8]) -> Result<Self> {
        let bad = |what, value: u64, at| ErrorKind::BadValue { what, value }.at(at);
        let mut cursor = Cursor::after_magic(data, MAGIC, WHAT)?;
        let version = match cursor.u16()? {
            1 => Version::V1,
            2 => Version::V2,
            3 => Version::V3,
            other => return Err(bad("the compressed bundle's version", other.into(), 4)),
        };
        slice(data, 0, version.header_size(), WHAT)?;
        let method = cursor.u16()?;
        let Some(&method) = METHODS.get(usize::from(method)) else {
            return Err(bad("the compression method", method.into(), 6));
        };
        let (total_size, expanded_size) = match version {
            Version::V1 => (None, cursor.u32()?.into()),
            Version::V2 => (Some(cursor.u32()?.into()), cursor.u32()?.into()),
            Version::V3 => (Some(cursor.u64()?), cursor.u64()?),
        };
        if let Some(total) = total_size.filter(|&total| total < version.header_size()) {
            return Err(bad("the compressed bundle's total size", total, 8));
        }
        Ok(Self { version, method, total_size, expanded_size, hash: *cursor.array()? })
    }
}

/// A compressed bundle, not yet expanded.
#[derive(Clone, Copy, Debug)]
pub struct Compressed<'d> {
    header: Header,
    pub(super) stream: Stream<'d>,
}

impl<'d> Compressed<'d> {
    /// Reads the bundle at the start of `data`. Anything may follow it.
    pub fn parse(data: &'d [u8], limits: &Limits) -> Result<Self> {
        let header = Header::parse(data)?;
        let whole = slice(data, 0, header.total_size.unwrap_or(data.len() as u64), WHAT)?;
        let stored = &whole[header.version.header_size() as usize..];
        let stream = Stream::new(header.method, stored, header.expanded_size, limits)?;
        let stream = if header.total_size.is_some() { stream } else { stream.trimmed()? };
        Ok(Self { header, stream })
    }

    /// Its header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The length of header and stream together.
    pub fn stored_size(&self) -> u64 {
        self.header.version.header_size() + self.stream.stored().len() as u64
    }

    /// The plain bundle inside.
    pub fn expand(&self) -> Result<Vec<u8>> {
        self.stream.expand()
    }

    /// Checks what [`expand`](Self::expand) gave against the header's hash.
    ///
    /// Real streams have no checksum of their own, so only this finds every kind of damage. It
    /// costs more than expanding does.
    pub fn verify(&self, expanded: &[u8]) -> Result<()> {
        let (stated, actual) = (self.header.hash, hash(expanded));
        if stated != actual {
            let [stated, actual] = [stated, actual].map(u64::from_be_bytes);
            let at = self.header.version.header_size() as usize - 8;
            return Err(ErrorKind::HashMismatch { stated, actual }.at(at));
        }
        Ok(())
    }

    /// Hands the entry table to `read`, having expanded little more than the table.
    pub fn with_table<T>(&self, limits: &Limits, read: impl FnOnce(&Table<'_>) -> T) -> Result<T> {
        let mut wanted = FIRST_PREFIX;
        loop {
            let prefix = self.stream.expand_prefix(wanted)?;
            let error = match Table::parse(&prefix, limits) {
                Ok(table) => return Ok(read(&table)),
                Err(error) => error,
            };
            let more_follows = prefix.len() < self.stream.expanded_size();
            if !(more_follows && matches!(error.kind(), ErrorKind::Truncated { .. })) {
                return Err(error.inside(Position::expanded(FileOffset(0))));
            }
            wanted = prefix.len().saturating_mul(4);
        }
    }
}

fn hash(expanded: &[u8]) -> [u8; 8] {
    let digest = Md5::digest(expanded);
    core::array::from_fn(|index| digest[index])
}

/// Wraps a plain bundle in a compressed one.
pub(crate) fn compress(plain: &[u8], method: Method, version: Version) -> Result<Vec<u8>> {
    let stream = method.compress(plain)?;
    let sizes = [version.header_size() + stream.len() as u64, plain.len() as u64];
    let method_number = METHODS.iter().take_while(|&&known| known != method).count() as u16;
    let mut bundle =
        [MAGIC, &(version as u16).to_le_bytes(), &method_number.to_le_bytes()].concat();
    for &size in &sizes[usize::from(version == Version::V1)..] {
        if version == Version::V3 {
            bundle.extend(size.to_le_bytes());
        } else {
            within("a size before version 3", size, u32::MAX.into(), 0)?;
            bundle.extend((size as u32).to_le_bytes());
        }
    }
    bundle.extend(hash(plain));
    bundle.extend(stream);
    Ok(bundle)
}
