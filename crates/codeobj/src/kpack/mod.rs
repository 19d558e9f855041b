//! kpack archives, in which ROCm ships the device code that it has split off from its libraries.
//!
//! A split library's bundles each have a [`KpackReference`]. Read the archives that it names, and
//! hand them to [`Binary::attach_kpacks`](crate::Binary::attach_kpacks).

mod pack;
mod reference;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;

use amdgpu_target::OffloadTarget;

use self::pack::Reader;
pub use self::reference::KpackReference;
use crate::bundle::row::{Row, Source};
use crate::compression::{Expansion, Method, Stream};
use crate::cursor::{Cursor, slice};
use crate::error::{ErrorKind, Result};
use crate::format::PayloadKind;
use crate::limits::{Coverage, Limits, within};
use crate::position::FileOffset;

pub(crate) const MAGIC: &[u8] = b"KPAK";
const TABLE: &str = "the kpack table";

/// A kpack archive: code objects by key and target.
#[derive(Clone, Default)]
pub struct Kpack<'d> {
    data: &'d [u8],
    group_name: Option<&'d str>,
    family: Option<&'d str>,
    targets: Vec<&'d str>,
    compressed: bool,
    contents: BTreeMap<&'d str, Vec<Item<'d>>>,
    blobs: Vec<Blob>,
    limits: Limits,
}

#[derive(Clone, Copy, Default)]
struct Item<'d> {
    target: &'d str,
    ordinal: Option<u64>,
    original_size: Option<u64>,
}

#[derive(Clone, Copy, Default)]
struct Blob {
    offset: u64,
    size: u64,
}

impl<'d> Kpack<'d> {
    /// Reads an archive's table of contents.
    pub fn parse(data: &'d [u8], limits: &Limits) -> Result<Self> {
        let mut header = Cursor::after_magic(data, MAGIC, "a kpack archive")?;
        let (version, table_offset) = (header.u32()?, header.u64()?);
        if version != 1 {
            return Err(
                ErrorKind::BadValue { what: "the kpack version", value: version.into() }.at(4)
            );
        }
        slice(data, table_offset, 1, TABLE)?;
        let mut archive = Self { data, limits: *limits, ..Self::default() };
        archive.read_table(&mut Reader::new(data, table_offset as usize, TABLE, limits))?;
        let mut coverage =
            Coverage::new("the size of overlapping kpack entries", data.len(), limits);
        let blobs = archive.contents.values().flatten().filter_map(|item| archive.blob(item).ok());
        blobs.map(|(stored, _)| stored.len()).try_for_each(|size| coverage.add(size))?;
        Ok(archive)
    }

    fn read_table(&mut self, reader: &mut Reader<'d>) -> Result<()> {
        let (mut frames, mut scheme, mut has_contents) = (Blob::default(), "none", false);
        reader.map(|reader, key| match key {
            "group_name" => reader.string().map(|name| self.group_name = Some(name)),
            "gfx_arch_family" => reader.string().map(|name| self.family = Some(name)),
            "gfx_arches" => reader.array(|it| it.string().map(|name| self.targets.push(name))),
            "compression_scheme" => reader.string().map(|name| scheme = name),
            "zstd_offset" => reader.integer().map(|offset| frames.offset = offset),
            "zstd_size" => reader.integer().map(|size| frames.size = size),
            "blobs" => reader.array(|it| read_blob(it).map(|blob| self.blobs.push(blob))),
            "toc" => {
                has_contents = true;
                reader.map(|reader, key| {
                    let items = self.contents.entry(key).or_default();
                    reader.map(|it, target| read_item(it, target).map(|item| items.push(item)))?;
                    let count = items.len() as u64;
                    within(
                        "a kpack key's entry count",
                        count,
                        self.limits.entries,
                        reader.position(),
                    )
                })
            }
            _ => reader.skip(),
        })?;
        match scheme {
            _ if !has_contents => Err(reader.malformed("it has no toc")),
            "none" => Ok(()),
            "zstd-per-kernel" => self.read_frames(frames),
            _ => {
                Err(reader.malformed(format_args!("the compression scheme {scheme:?} is unknown")))
            }
        }
    }

    fn read_frames(&mut self, area: Blob) -> Result<()> {
        const WHAT: &str = "the kpack's compressed area";
        slice(self.data, area.offset, area.size, WHAT)?;
        let up_to_end = &self.data[..(area.offset + area.size) as usize];
        let mut cursor = Cursor::new(up_to_end, area.offset, WHAT);
        self.compressed = true;
        self.blobs.clear();
        for _ in 0..cursor.u32()? {
            let size = cursor.u32()?.into();
            self.blobs.push(Blob { offset: cursor.position() as u64, size });
            cursor.bytes(size)?;
        }
        Ok(())
    }

    /// The label of the group of libraries that it serves.
    pub fn group_name(&self) -> Option<&'d str> {
        self.group_name
    }

    /// The label of the GPUs that it serves, such as `gfx110X`. It need not be a processor.
    pub fn family(&self) -> Option<&'d str> {
        self.family
    }

    /// The target IDs that it says it holds, as stored.
    pub fn targets(&self) -> &[&'d str] {
        &self.targets
    }

    /// The keys of its bundles, each `<binary name>#<index>`, in sorted order.
    pub fn keys(&self) -> impl Iterator<Item = &'d str> {
        self.contents.keys().copied()
    }

    /// The entries under `key`, each with its stored size. The archive starts at `base`.
    pub(crate) fn rows(&self, key: &str, base: FileOffset) -> impl Iterator<Item = (Row<'d>, u64)> {
        self.contents.get(key).into_iter().flatten().map(move |item| {
            let target = match item.target {
                "amdgcnspirv" => OffloadTarget::AmdSpirv,
                id => id.parse().map_or(OffloadTarget::Other, OffloadTarget::AmdGpu),
            };
            let (source, size, stored_size) = self
                .source(item, base)
                .unwrap_or_else(|error| (Source::Damaged(error.inside(base)), 0, 0));
            let kind = match (&source, target) {
                (Source::Stored(data, _), _) => Some(PayloadKind::of(data)),
                (_, OffloadTarget::AmdGpu(_)) => Some(PayloadKind::CodeObject),
                _ => None,
            };
            (Row { id: Some(item.target.into()), target, kind, size, source }, stored_size)
        })
    }

    /// Where an item's bytes are, then their expanded and their stored size.
    fn source(&self, item: &Item<'_>, base: FileOffset) -> Result<(Source<'d>, u64, u64)> {
        let (stored, offset) = self.blob(item)?;
        let stored_size = stored.len() as u64;
        if !self.compressed {
            return Ok((Source::Stored(stored, base.plus(offset)), stored_size, stored_size));
        }
        let no_size = || ErrorKind::malformed(TABLE, "an entry has no original_size").at(0);
        let size = item.original_size.ok_or_else(no_size)?;
        let stream = Stream::new(Method::Zstd, stored, size, &self.limits)
            .map_err(|error| error.inside(FileOffset(offset)))?;
        Ok((Source::Stream(stream, base.plus(offset), Expansion::default()), size, stored_size))
    }

    fn blob(&self, item: &Item<'_>) -> Result<(&'d [u8], u64)> {
        let no_ordinal = || ErrorKind::malformed(TABLE, "an entry has no ordinal").at(0);
        let value = item.ordinal.ok_or_else(no_ordinal)?;
        let blob = usize::try_from(value).ok().and_then(|index| self.blobs.get(index));
        let blob =
            blob.ok_or_else(|| ErrorKind::BadValue { what: "a kpack ordinal", value }.at(0))?;
        Ok((slice(self.data, blob.offset, blob.size, "a kpack entry")?, blob.offset))
    }
}

fn read_blob(reader: &mut Reader<'_>) -> Result<Blob> {
    let (mut offset, mut size) = (None, None);
    reader.map(|reader, key| match key {
        "offset" => reader.integer().map(|value| offset = Some(value)),
        "size" => reader.integer().map(|value| size = Some(value)),
        _ => reader.skip(),
    })?;
    let blob = offset.zip(size).map(|(offset, size)| Blob { offset, size });
    blob.ok_or_else(|| reader.malformed("a blob lacks its offset or size"))
}

fn read_item<'d>(reader: &mut Reader<'d>, target: &'d str) -> Result<Item<'d>> {
    let mut item = Item { target, ..Item::default() };
    reader.map(|reader, key| match key {
        "ordinal" => reader.integer().map(|ordinal| item.ordinal = Some(ordinal)),
        "original_size" => reader.integer().map(|size| item.original_size = Some(size)),
        _ => reader.skip(),
    })?;
    Ok(item)
}

impl fmt::Debug for Kpack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kpack")
            .field("group_name", &self.group_name)
            .field("targets", &self.targets)
            .field("keys", &self.contents.keys())
            .finish_non_exhaustive()
    }
}
