//! Collecting the bundles of a file, container by container.

use alloc::borrow::Cow;
use alloc::vec;
use alloc::vec::Vec;

use memchr::memmem;
use once_cell::race::OnceBox;

use crate::bundle::compressed::{self, Compressed};
use crate::bundle::plain::Table;
use crate::bundle::row::{Row, stored_rows};
use crate::bundle::{Bundle, BundleFormat, Storage, text};
use crate::code_object;
use crate::compression::Expansion;
use crate::error::{Error, Result};
use crate::format::{Format, PayloadKind};
use crate::kpack::Kpack;
use crate::limits::{Coverage, Limits, within};
use crate::position::FileOffset;

/// Bitcode keeps its triple, symbols and sections as plain text for the linker. These show that it
/// is for the GPU, or that `-flto` has put device code inside it.
const DEVICE_BITCODE_MARKS: [&str; 4] =
    ["amdgcn-", "-amd-amdhsa", "__hip_fatbin", ".llvm.offloading"];

pub(super) struct Walk<'d> {
    pub(super) bundles: Vec<Bundle<'d>>,
    pub(super) stripped: bool,
    pub(super) limits: Limits,
    /// How many archives lie around the file being read.
    pub(super) depth: u64,
    /// The length of the names of the members that lie around it. Each of its bundles repeats them.
    pub(super) outer_names: u64,
    pub(super) coverage: Coverage,
    false_starts: u64,
}

impl<'d> Walk<'d> {
    pub(super) fn new(data: &[u8], limits: &Limits) -> Self {
        let coverage = Coverage::new("the size of overlapping bundles", data.len(), limits);
        Self {
            bundles: Vec::new(),
            stripped: false,
            limits: *limits,
            depth: 0,
            outer_names: 0,
            coverage,
            false_starts: 0,
        }
    }

    /// Reads a whole file that starts at `base`.
    pub(super) fn file(&mut self, format: Format, data: &'d [u8], base: FileOffset) -> Result<()> {
        match format {
            Format::Bundle | Format::CompressedBundle => self.bundle_run(data, base, false),
            Format::TextBundle => self.text_bundle(data, base),
            Format::OffloadBinary => self.offload_binaries(data, base),
            Format::Host => self.host_file(data, base),
            Format::Archive => self.archive(data, base),
            Format::Kpack => self.kpack(data, base),
            Format::CodeObject => self.code_object_run(data, base),
            Format::Bitcode if !is_device_bitcode(data) => Ok(()),
            Format::Bitcode | Format::SpirV => self.bare(data, base),
        }
    }

    pub(super) fn push(&mut self, bundle: Bundle<'d>) -> Result<()> {
        self.coverage.add(bundle.stored_size as usize)?;
        self.bundles.push(bundle);
        Ok(())
    }

    pub(super) fn push_unreadable(&mut self, start: FileOffset, error: Error) {
        self.bundles.push(Bundle::unreadable(start, error, &self.limits));
    }

    /// Counts a place that was read in vain. Such places can overlap, and each may cost a whole pass.
    pub(super) fn false_start(&mut self, at: FileOffset) -> Result<()> {
        self.false_starts += 1;
        let limit = self.limits.false_starts;
        within("the number of false starts", self.false_starts, limit, at.0 as usize)
    }

    pub(super) fn listed(
        &self,
        format: BundleFormat,
        start: FileOffset,
        stored_size: usize,
        rows: Result<Vec<Row<'d>>>,
    ) -> Bundle<'d> {
        Bundle::new(format, start, stored_size as u64, Storage::Listed(rows), &self.limits)
    }

    pub(super) fn bare(&mut self, data: &'d [u8], base: FileOffset) -> Result<()> {
        let row = Row::bare(data, base, &self.limits);
        self.push(self.listed(BundleFormat::Bare, base, data.len(), Ok(vec![row])))
    }

    /// Reads a code object, and those that follow it with only zeros between.
    fn code_object_run(&mut self, mut data: &'d [u8], mut base: FileOffset) -> Result<()> {
        while let Some(object) = code_object::leading(data) {
            let next = skip_zeros(data, object.len());
            if Format::of(&data[next..]) != Some(Format::CodeObject) {
                break;
            }
            self.bare(object, base)?;
            (data, base) = (&data[next..], base.plus(next as u64));
        }
        self.bare(data, base)
    }

    /// Reads bundles that lie end to end, with zeros between them. A payload can hold a magic, so
    /// only a bundle's own sizes say where the next one starts.
    pub(super) fn bundle_run(
        &mut self,
        data: &'d [u8],
        base: FileOffset,
        loadable: bool,
    ) -> Result<()> {
        let mut position = skip_zeros(data, 0);
        while position < data.len() {
            let start = base.plus(position as u64);
            match self.read_bundle(&data[position..], start, loadable) {
                Ok((bundle, is_whole)) => {
                    position = skip_zeros(data, position + bundle.stored_size as usize);
                    self.push(bundle)?;
                    // What follows may be the rest of the entry that is cut off.
                    let next = Format::of(&data[position..]);
                    if !is_whole && !matches!(next, Some(Format::Bundle | Format::CompressedBundle))
                    {
                        break;
                    }
                }
                Err(error) => {
                    self.push_unreadable(start, error);
                    break;
                }
            }
        }
        Ok(())
    }

    /// The plain or compressed bundle at the start of `data`, and whether all its entries fit.
    pub(super) fn read_bundle(
        &self,
        data: &'d [u8],
        start: FileOffset,
        loadable: bool,
    ) -> Result<(Bundle<'d>, bool)> {
        let located = |error: Error| error.inside(start);
        if data.starts_with(compressed::MAGIC) {
            let bundle = Compressed::parse(data, &self.limits).map_err(located)?;
            let format = BundleFormat::Compressed(bundle.header().version, bundle.header().method);
            let (rows, expansion) = (OnceBox::new(), Expansion::default());
            let storage = Storage::Compressed { bundle, loadable, rows, expansion };
            return Ok((
                Bundle::new(format, start, bundle.stored_size(), storage, &self.limits),
                true,
            ));
        }
        let table = Table::parse(data, &self.limits).map_err(located)?;
        let size = table.intact_size(data.len());
        let rows = stored_rows(table.records(), data, size, start, &self.limits);
        Ok((
            self.listed(BundleFormat::Plain, start, size, rows),
            table.bundle_size() == size as u64,
        ))
    }

    fn text_bundle(&mut self, data: &'d [u8], base: FileOffset) -> Result<()> {
        let records = text::records(data, &self.limits).map_err(|error| error.inside(base))?;
        let mut rows = stored_rows(&records, data, data.len(), base, &self.limits)?;
        rows.iter_mut().for_each(|row| row.kind = Some(PayloadKind::Text));
        self.push(self.listed(BundleFormat::Text, base, data.len(), Ok(rows)))
    }

    fn kpack(&mut self, data: &'d [u8], base: FileOffset) -> Result<()> {
        let archive = Kpack::parse(data, &self.limits).map_err(|error| error.inside(base))?;
        archive.keys().try_for_each(|key| {
            let (rows, sizes): (Vec<_>, Vec<u64>) = archive.rows(key, base).unzip();
            let size = sizes.iter().sum::<u64>() as usize;
            let bundle = self.listed(BundleFormat::Kpack, base, size, Ok(rows));
            self.push(Bundle { member: Some(Cow::Borrowed(key.as_bytes())), ..bundle })
        })
    }
}

fn is_device_bitcode(data: &[u8]) -> bool {
    DEVICE_BITCODE_MARKS.iter().any(|mark| memmem::find(data, mark.as_bytes()).is_some())
}

pub(super) fn skip_zeros(data: &[u8], from: usize) -> usize {
    let (blocks, _) = data[from..].as_chunks::<32>();
    let from = from + 32 * blocks.iter().take_while(|&&block| block == [0; 32]).count();
    from + data[from..].iter().take_while(|&&byte| byte == 0).count()
}
