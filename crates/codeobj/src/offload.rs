//! The LLVM offload binary, which the new offload driver puts in `.llvm.offloading`.

use alloc::vec::Vec;

use crate::cursor::{Cursor, slice, until_nul};
use crate::error::{ErrorKind, Result};
use crate::limits::{Coverage, Limits, within};

pub(crate) const MAGIC: &[u8] = b"\x10\xff\x10\xad";
const WHAT: &str = "an offload binary";
const HEADER_SIZE: u64 = 32;
const ENTRY_SIZE: u64 = 40;
/// The flag of a version 2 entry that has only strings.
const NO_IMAGE: u32 = 1;

/// What an [`Image`] says that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageKind(pub u16);

impl ImageKind {
    /// An object file.
    pub const OBJECT: Self = Self(1);
    /// LLVM bitcode.
    pub const BITCODE: Self = Self(2);
    /// An NVIDIA cubin.
    pub const CUBIN: Self = Self(3);
    /// A CUDA fat binary.
    pub const FAT_BINARY: Self = Self(4);
    /// PTX text.
    pub const PTX: Self = Self(5);
    /// SPIR-V.
    pub const SPIRV: Self = Self(6);
}

/// The programming model that an [`Image`] was compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Producer(pub u16);

impl Producer {
    /// Its name as an entry ID spells it, such as `hip` or `openmp`.
    pub fn name(self) -> Option<&'static str> {
        Some(match self.0 {
            0 => "none",
            1 => "openmp",
            2 => "cuda",
            // LLVM renumbered HIP without changing the header's version.
            3 | 4 => "hip",
            8 => "sycl",
            16 => "openacc",
            _ => return None,
        })
    }
}

/// One entry of an [`OffloadBinary`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image<'d> {
    /// What it holds.
    pub kind: ImageKind,
    /// What it was compiled for.
    pub producer: Producer,
    /// Its flags, as stored.
    pub flags: u32,
    /// Its keys and values.
    pub strings: Vec<(&'d [u8], &'d [u8])>,
    /// The distance from the binary's magic to `data`.
    pub offset: u64,
    /// Its content, unless the entry has only strings.
    pub data: Option<&'d [u8]>,
}

impl<'d> Image<'d> {
    /// The value of `key`. The usual keys are `triple` and `arch`.
    pub fn string(&self, key: &str) -> Option<&'d [u8]> {
        self.strings.iter().find(|(name, _)| *name == key.as_bytes()).map(|&(_, value)| value)
    }

    /// The ID that a bundle would give this image.
    pub(crate) fn entry_id(&self) -> Vec<u8> {
        let producer = self.producer.name().unwrap_or("unknown").as_bytes();
        let [triple, arch] = ["triple", "arch"].map(|key| self.string(key).unwrap_or_default());
        let has_environment = triple.split(|&byte| byte == b'-').count() > 3;
        let separator: &[u8] = if has_environment { b"-" } else { b"--" };
        [producer, b"-", triple, separator, arch].concat()
    }
}

/// An LLVM offload binary of version 1 or 2.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OffloadBinary<'d> {
    /// The header's version.
    pub version: u32,
    /// Its length, header included.
    pub size: u64,
    /// Its entries. Version 1 has exactly one.
    pub images: Vec<Image<'d>>,
}

impl<'d> OffloadBinary<'d> {
    /// Reads the binary at the start of `data`. Anything may follow it.
    pub fn parse(data: &'d [u8], limits: &Limits) -> Result<Self> {
        let (version, size) = version_and_size(data)?;
        let data = slice(data, 0, size, WHAT)?;
        let mut header = Cursor::new(data, 16, WHAT);
        let (first_entry, size_or_count) = (header.u64()?, header.u64()?);
        let count = if version == 1 { 1 } else { size_or_count };
        within("the offload binary's entry count", count, limits.entries, 24)?;
        let mut entries = Cursor::new(data, first_entry, "an offload binary's entry");
        entries.require(count.saturating_mul(ENTRY_SIZE))?;
        let coverage = Coverage::new("the size of overlapping offload images", data.len(), limits);
        let mut reader = Reader { data, version, coverage };
        let images = (0..count).map(|_| reader.image(&mut entries)).collect::<Result<_>>()?;
        Ok(Self { version, size, images })
    }
}

pub(crate) fn version_and_size(data: &[u8]) -> Result<(u32, u64)> {
    let bad = |what, value, at| Err(ErrorKind::BadValue { what, value }.at(at));
    let mut cursor = Cursor::after_magic(data, MAGIC, WHAT)?;
    match (cursor.u32()?, cursor.u64()?) {
        (version @ (0 | 3..), _) => bad("the offload binary's version", version.into(), 4),
        (_, size @ ..HEADER_SIZE) => bad("the offload binary's size", size, 8),
        valid => Ok(valid),
    }
}

struct Reader<'d> {
    data: &'d [u8],
    version: u32,
    coverage: Coverage,
}

impl<'d> Reader<'d> {
    fn image(&mut self, entry: &mut Cursor<'_>) -> Result<Image<'d>> {
        let (kind, producer) = (ImageKind(entry.u16()?), Producer(entry.u16()?));
        let (flags, first_string, string_count) = (entry.u32()?, entry.u64()?, entry.u64()?);
        let (offset, size) = (entry.u64()?, entry.u64()?);
        let mut records = Cursor::new(self.data, first_string, "an offload binary's string table");
        let strings = (0..string_count).map(|_| self.pair(&mut records)).collect::<Result<_>>()?;
        let has_image = self.version == 1 || flags & NO_IMAGE == 0;
        let data = has_image.then(|| slice(self.data, offset, size, "an image")).transpose()?;
        self.coverage.add(data.map_or(0, <[u8]>::len))?;
        Ok(Image { kind, producer, flags, strings, offset, data })
    }

    fn pair(&mut self, record: &mut Cursor<'_>) -> Result<(&'d [u8], &'d [u8])> {
        let start = record.position();
        let (key, value) = (self.terminated(record.u64()?)?, record.u64()?);
        let value = match self.version {
            1 => self.terminated(value)?,
            _ => slice(self.data, value, record.u64()?, "a string")?,
        };
        self.coverage.add(record.position() - start + key.len() + value.len())?;
        Ok((key, value))
    }

    fn terminated(&self, offset: u64) -> Result<&'d [u8]> {
        slice(self.data, offset, 1, "a string")?;
        Ok(until_nul(&self.data[offset as usize..]))
    }
}
