//! The front door: from any bytes to their bundles.

mod archive;
mod host_file;
mod offload_run;
mod scan;
mod walk;

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::fmt;

use self::walk::Walk;
use crate::bundle::{Bundle, BundleFormat, BundleIndex, Entry, Storage};
use crate::code_object;
use crate::compression::Allocator;
use crate::error::{ErrorKind, Result};
use crate::format::Format;
use crate::kpack::Kpack;
use crate::limits::Limits;
use crate::position::FileOffset;

/// Whether a file has device code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceCode {
    /// It has bundles.
    Present,
    /// It never had any.
    Absent,
    /// Its device sections have no content, as in a separate debug file.
    Stripped,
    /// Some of it is in other files that have not been attached: kpack archives, or the members of
    /// a thin archive.
    External,
}

/// Any file that can hold AMD GPU code: a library, program, object file, static archive, bundle,
/// kpack archive or bare code object.
///
/// Parsing reads headers only. The bundles keep what they expand, so to bound memory on a large
/// compressed file, take them with [`into_bundles`](Self::into_bundles) and drop each after use.
pub struct Binary<'d> {
    data: &'d [u8],
    format: Option<Format>,
    bundles: Vec<Bundle<'d>>,
    stripped: bool,
    limits: Limits,
}

impl<'d> Binary<'d> {
    /// Finds the bundles of `data`.
    ///
    /// # Errors
    ///
    /// If the format is unknown, or the outermost headers are damaged. Damage further in is an
    /// error from the bundle or entry that it concerns.
    pub fn parse(data: &'d [u8]) -> Result<Self> {
        Self::parse_with(data, &Limits::default())
    }

    /// As [`parse`](Self::parse), with other limits.
    pub fn parse_with(data: &'d [u8], limits: &Limits) -> Result<Self> {
        let format = Format::of(data).ok_or_else(|| {
            ErrorKind::unrecognised("a library, object, archive, bundle or code object", data).at(0)
        })?;
        let mut walk = Walk::new(data, limits);
        walk.file(format, data, FileOffset(0))?;
        Ok(Self::new(data, walk))
    }

    /// As [`parse_with`](Self::parse_with), and also searches all other bytes for code objects and
    /// bundles that are embedded as plain data. `data` may be of any format, such as a memory dump.
    pub fn scan(data: &'d [u8], limits: &Limits) -> Result<Self> {
        let mut walk = Walk::new(data, limits);
        if let Some(format) = Format::of(data) {
            // A dump can start with a code object, and hold more.
            let first = (format == Format::CodeObject).then(|| code_object::leading(data));
            walk.file(format, first.flatten().unwrap_or(data), FileOffset(0))?;
        }
        walk.scan(data)?;
        Ok(Self::new(data, walk))
    }

    fn new(data: &'d [u8], walk: Walk<'d>) -> Self {
        let Walk { bundles, stripped, limits, .. } = walk;
        let mut binary = Self { data, format: Format::of(data), bundles, stripped, limits };
        binary.number_bundles();
        binary
    }

    fn number_bundles(&mut self) {
        for (index, bundle) in self.bundles.iter_mut().enumerate() {
            bundle.index = BundleIndex(index);
        }
    }

    /// The bytes that it was parsed from.
    pub fn data(&self) -> &'d [u8] {
        self.data
    }

    /// Its outermost format. Only [`scan`](Self::scan) accepts a file that has none.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// The limits that it was parsed with.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Whether it has device code.
    pub fn device_code(&self) -> DeviceCode {
        match self.bundles.as_slice() {
            [] if self.stripped => DeviceCode::Stripped,
            [] => DeviceCode::Absent,
            bundles if bundles.iter().any(Bundle::awaits_file) => DeviceCode::External,
            _ => DeviceCode::Present,
        }
    }

    /// Its bundles, in file order. A bare code object counts as a bundle with one entry.
    pub fn bundles(&self) -> &[Bundle<'d>] {
        &self.bundles
    }

    /// Its bundles, to be moved to other threads or dropped one by one.
    pub fn into_bundles(self) -> Vec<Bundle<'d>> {
        self.bundles
    }

    /// The device entries of all its bundles.
    pub fn entries(&self) -> impl Iterator<Item = Result<Entry<'_>>> + Send {
        self.bundles.iter().flat_map(Bundle::entries)
    }

    /// Has the bundles that it now holds expand into memory from `allocator`.
    ///
    /// Page faults on a large, fresh buffer can cost as much as expanding does. Huge pages, or
    /// buffers that are used again, avoid that.
    pub fn set_allocator(&mut self, allocator: Allocator) {
        self.bundles.iter_mut().for_each(|bundle| bundle.allocator = allocator);
    }

    /// Gives the bundles of a split library their entries, from archives in search order.
    ///
    /// For each target the first archive that holds the bundle's key wins. A bundle whose key no
    /// archive holds keeps its [`MissingKpack`](ErrorKind::MissingKpack) error.
    pub fn attach_kpacks(&mut self, archives: &[Kpack<'d>]) {
        for bundle in &mut self.bundles {
            let Some(key) = bundle.reference.as_ref().map(|it| it.key()) else { continue };
            let mut seen = BTreeSet::new();
            let rows = archives.iter().flat_map(|archive| archive.rows(&key, FileOffset(0)));
            let (rows, sizes): (Vec<_>, Vec<u64>) =
                rows.filter(|(row, _)| seen.insert(row.id.clone())).unzip();
            if !rows.is_empty() {
                bundle.stored_size = sizes.iter().sum();
                bundle.storage = Storage::Listed(Ok(rows));
            }
        }
    }

    /// The paths of a thin archive's members that are not attached. A relative one starts at the
    /// archive's directory.
    pub fn thin_members(&self) -> impl Iterator<Item = &[u8]> {
        self.bundles.iter().filter_map(thin_member)
    }

    /// Reads the members of a thin archive from the bytes that `content` gives for each path.
    ///
    /// One for which it gives none keeps its [`MissingMember`](ErrorKind::MissingMember) error.
    pub fn attach_members(&mut self, mut content: impl FnMut(&[u8]) -> Option<&'d [u8]>) {
        for bundle in core::mem::take(&mut self.bundles) {
            let Some(data) = thin_member(&bundle).and_then(&mut content) else {
                self.bundles.push(bundle);
                continue;
            };
            let mut walk = Walk::new(data, &self.limits);
            walk.member(bundle.member.unwrap_or_default(), data, FileOffset(0));
            self.stripped |= walk.stripped;
            self.bundles.extend(walk.bundles.into_iter().map(|it| Bundle { external: true, ..it }));
        }
        self.number_bundles();
    }
}

impl fmt::Debug for Binary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Binary")
            .field("format", &self.format)
            .field("bundles", &self.bundles)
            .finish_non_exhaustive()
    }
}

fn thin_member<'b>(bundle: &'b Bundle<'_>) -> Option<&'b [u8]> {
    let is_thin = bundle.awaits_file() && bundle.format == BundleFormat::Unreadable;
    bundle.member.as_deref().filter(|_| is_thin)
}
