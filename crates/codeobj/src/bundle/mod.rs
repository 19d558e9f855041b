//! Bundles: sets of alternatives, of which a runtime loads one for each device.
//!
//! [`Bundle`] and [`Entry`] look the same for every container. The stored forms are in [`plain`] and
//! [`compressed`], and [`BundleWriter`] makes them.

pub mod compressed;
mod entry;
mod id;
pub mod plain;
pub(crate) mod row;
pub(crate) mod text;
mod writer;

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use amdgpu_target::{OffloadTarget, TargetId, best_match};
use once_cell::race::OnceBox;

use self::compressed::{Compressed, Version};
pub use self::entry::Entry;
pub use self::id::EntryId;
use self::row::Row;
pub use self::writer::BundleWriter;
use crate::compression::{Allocator, Expansion, Method};
use crate::error::{Error, ErrorKind, Result};
use crate::format::PayloadKind;
use crate::kpack::KpackReference;
use crate::limits::Limits;
use crate::position::FileOffset;

/// A bundle's place among those of its file: from 0, in file order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BundleIndex(pub usize);

impl fmt::Display for BundleIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How a bundle is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BundleFormat {
    /// A plain offload bundle.
    Plain,
    /// A compressed offload bundle.
    Compressed(Version, Method),
    /// Source, IR or assembly between comment lines.
    Text,
    /// One section for each entry, as the old driver writes with `-fgpu-rdc`.
    Sections,
    /// LLVM offload binaries, end to end.
    OffloadBinaries,
    /// The entries under one key of kpack archives.
    Kpack,
    /// A single payload with no container.
    Bare,
    /// It could not be read. [`Bundle::entries`] yields the reason.
    Unreadable,
}

impl fmt::Display for BundleFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Plain => "plain",
            Self::Compressed(_, method) => return method.fmt(f),
            Self::Text => "text",
            Self::Sections => "sections",
            Self::OffloadBinaries => "offload",
            Self::Kpack => "kpack",
            Self::Bare => "bare",
            Self::Unreadable => "unreadable",
        })
    }
}

pub(crate) enum Storage<'d> {
    Listed(Result<Vec<Row<'d>>>),
    Compressed {
        bundle: Compressed<'d>,
        /// Whether it is in a host file's fat binary, which holds only what a runtime can load.
        loadable: bool,
        rows: OnceBox<Result<Vec<Row<'static>>>>,
        expansion: Expansion,
    },
}

/// The host file around a bundle, which in an archive is one member.
#[derive(Clone, Copy)]
pub(crate) struct Host<'d> {
    pub(crate) data: &'d [u8],
    pub(crate) base: FileOffset,
}

/// The device code of one translation unit or link, with an [`Entry`] for each target.
///
/// It owns whatever has been expanded for its entries, so dropping it frees that.
pub struct Bundle<'d> {
    pub(crate) index: BundleIndex,
    pub(crate) member: Option<Cow<'d, [u8]>>,
    pub(crate) format: BundleFormat,
    pub(crate) start: FileOffset,
    pub(crate) stored_size: u64,
    /// Whether its bytes are in an attached file.
    pub(crate) external: bool,
    pub(crate) embedded: bool,
    pub(crate) host: Option<Host<'d>>,
    pub(crate) reference: Option<KpackReference<'d>>,
    pub(crate) storage: Storage<'d>,
    pub(crate) limits: Limits,
    pub(crate) allocator: Allocator,
}

impl<'d> Bundle<'d> {
    pub(crate) fn new(
        format: BundleFormat,
        start: FileOffset,
        stored_size: u64,
        storage: Storage<'d>,
        limits: &Limits,
    ) -> Self {
        Self {
            index: BundleIndex::default(),
            member: None,
            format,
            start,
            stored_size,
            external: false,
            embedded: false,
            host: None,
            reference: None,
            storage,
            limits: *limits,
            allocator: |_| None,
        }
    }

    pub(crate) fn unreadable(start: FileOffset, error: Error, limits: &Limits) -> Self {
        Self::new(BundleFormat::Unreadable, start, 0, Storage::Listed(Err(error)), limits)
    }

    /// Its place in the file.
    pub fn index(&self) -> BundleIndex {
        self.index
    }

    /// The name of the archive member that holds it, or its key in a kpack archive that was opened
    /// by itself.
    pub fn member(&self) -> Option<Cow<'_, str>> {
        self.member.as_deref().map(String::from_utf8_lossy)
    }

    /// How it is stored.
    pub fn format(&self) -> BundleFormat {
        self.format
    }

    /// Where it starts in the input, unless it is in another file.
    pub fn offset(&self) -> Option<FileOffset> {
        (!self.external).then_some(self.start)
    }

    /// Whether it lies in the file as plain data, which only [`scan`](crate::Binary::scan) finds.
    pub fn is_embedded(&self) -> bool {
        self.embedded
    }

    /// The bytes that it takes where it is stored, with its headers and the padding between entries.
    pub fn stored_size(&self) -> u64 {
        self.stored_size
    }

    /// Where its code is, if it has been split off into kpack archives.
    pub fn kpack_reference(&self) -> Option<&KpackReference<'d>> {
        self.reference.as_ref()
    }

    /// Its device entries, in stored order. A damaged one is an error among its neighbours, and a
    /// bundle that cannot be listed yields a single error.
    pub fn entries(&self) -> impl Iterator<Item = Result<Entry<'_>>> + Send {
        let (rows, error) = match self.rows() {
            Ok(rows) => (rows, None),
            Err(error) => (&[][..], Some(Err(error))),
        };
        rows.iter().map(|row| Entry::new(self, row)).chain(error)
    }

    /// The entry that the HIP runtime would load on `device`: the first for its own processor that
    /// is compatible, else for its generic processor, else SPIR-V.
    ///
    /// A real device states every feature that it has, so `gfx90a` does not find `gfx90a:xnack-`.
    pub fn entry_for(&self, device: TargetId) -> Result<Option<Entry<'_>>> {
        let mut rows: Vec<&Row<'_>> = self.rows()?.iter().collect();
        if self.format == BundleFormat::Kpack {
            rows.retain(|row| row.target != OffloadTarget::AmdSpirv);
            rows.sort_by_key(|row| row.vagueness());
        }
        best_match(device, rows).map(|chosen| Entry::new(self, chosen.candidate)).transpose()
    }

    /// Expands a compressed bundle now. Call it before several threads read its entries: no thread
    /// waits for another, so each that finds it unexpanded would do the work again.
    pub fn expand(&self) -> Result<()> {
        match self.storage {
            Storage::Compressed { .. } => self.expanded().map(drop),
            Storage::Listed(_) => Ok(()),
        }
    }

    /// Expands a compressed bundle and checks it against its stored hash. Others have none, and pass.
    pub fn verify(&self) -> Result<()> {
        let Storage::Compressed { bundle, .. } = &self.storage else { return Ok(()) };
        bundle.verify(self.expanded()?).map_err(|error| error.inside(self.start))
    }

    /// Whether its code is in a file that has not been attached.
    pub(crate) fn awaits_file(&self) -> bool {
        let Storage::Listed(Err(error)) = &self.storage else { return false };
        matches!(error.kind(), ErrorKind::MissingKpack { .. } | ErrorKind::MissingMember { .. })
    }

    /// Whether it is one of LLVM's general containers, and holds nothing for an AMD GPU.
    pub(crate) fn is_another_vendors(&self) -> bool {
        let names_amd = |row: &Row<'_>| row.id.as_ref().is_some_and(|id| id.contains("amd"));
        matches!(self.format, BundleFormat::Sections | BundleFormat::OffloadBinaries)
            && self.rows().is_ok_and(|rows| {
                !rows.iter().any(|row| names_amd(row) || row.kind == Some(PayloadKind::CodeObject))
            })
    }

    fn rows(&self) -> Result<&[Row<'d>]> {
        let rows = match &self.storage {
            Storage::Listed(rows) => rows,
            Storage::Compressed { bundle, loadable, rows, .. } => {
                rows.get_or_init(|| Box::new(self.list_compressed(bundle, *loadable)))
            }
        };
        rows.as_deref().map_err(Error::clone)
    }

    fn list_compressed(
        &self,
        bundle: &Compressed<'_>,
        loadable: bool,
    ) -> Result<Vec<Row<'static>>> {
        let size = bundle.header().expanded_size;
        let listed = bundle.with_table(&self.limits, |table| {
            let rows = row::compressed_rows(table.records(), size, self.start, &self.limits);
            (rows, table.bundle_size() < size)
        });
        let (rows, leaves_bytes_over) = listed.map_err(|error| error.inside(self.start))?;
        let mut rows = rows?;
        // A damaged stream can expand to a table that has lost entries. Only the hash tells that
        // from an unusual bundle.
        let is_unusual = |row: &Row<'_>| row.size == 0 || row.target == OffloadTarget::Other;
        if leaves_bytes_over || rows.iter().any(is_unusual) {
            self.verify()?;
        }
        for row in rows.iter_mut().filter(|row| loadable && row.target.target_id().is_some()) {
            row.kind.get_or_insert(PayloadKind::CodeObject);
        }
        Ok(rows)
    }

    /// The plain bundle inside a compressed one.
    fn expanded(&self) -> Result<&[u8]> {
        let Storage::Compressed { bundle, expansion, .. } = &self.storage else {
            unreachable!("only a compressed bundle has expanded entries")
        };
        expansion.of(&bundle.stream, self.start, self.allocator)
    }
}

impl fmt::Debug for Bundle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bundle")
            .field("index", &self.index)
            .field("member", &self.member())
            .field("format", &self.format)
            .field("offset", &self.offset())
            .finish_non_exhaustive()
    }
}
