//! Which function map names the IDs of which kernel.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::hash::BuildHasher;

use amdgpu_target::Processor;
use hashbrown::HashMap;

use super::table::Table;
use crate::funcmap::{FuncMap, Row};
use crate::wire::MarkerId;

/// A function map in a [`Catalog`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MapId(usize);

/// A kernel in a [`Catalog`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KernelId(u32);

impl KernelId {
    /// The kernel of a wave whose launch was not seen. It has a map if the catalog has only one.
    pub const UNKNOWN: Self = Self(0);
}

/// The function maps and kernels of a traced program.
///
/// IDs count from 1 in every code object, so a word has a meaning only together with its wave's
/// kernel. Maps are never merged.
///
/// ```
/// use sqtt_markers::decode::Catalog;
/// use sqtt_markers::funcmap::FuncMap;
/// use sqtt_markers::wire::MarkerId;
///
/// let mut catalog = Catalog::new();
/// catalog.add_map(FuncMap::parse(b"K:gemm\nU:1:tile\n").0, None);
/// catalog.add_map(FuncMap::parse(b"K:scan\nU:1:sweep\n").0, None);
///
/// let scan = catalog.kernel("scan");
/// assert_eq!(catalog.label(scan, MarkerId::FIRST).to_string(), "sweep");
/// ```
///
/// # Panics
/// Methods may panic on a [`MapId`] or [`KernelId`] that another catalog gave out.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    maps: Vec<(FuncMap, Table)>,
    /// Maps by a digest of their rows, to find an equal one without comparing all.
    maps_by_digest: HashMap<u64, Vec<MapId>>,
    maps_by_kernel: HashMap<String, Vec<MapId>>,
    /// Every kernel but the unknown one.
    kernels: Vec<(String, Option<MapId>)>,
    kernel_ids: HashMap<(String, Option<MapId>), KernelId>,
    no_map: Table,
}

impl From<FuncMap> for Catalog {
    /// The catalog of a program with one code object, whose processor is not known.
    fn from(map: FuncMap) -> Self {
        let mut catalog = Self::new();
        catalog.add_map(map, None);
        catalog
    }
}

impl Catalog {
    /// An empty catalog.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the map of a code object, or finds the equal one that is there. The processor tells how
    /// to read buffer descriptors.
    pub fn add_map(&mut self, map: FuncMap, processor: Option<Processor>) -> MapId {
        let base_bits =
            processor.and_then(|processor| Some(processor.info()?.trace?.buffer_base_bits));
        let digest = self.maps_by_digest.hasher().hash_one(map.rows());
        let similar = self.maps_by_digest.entry(digest).or_default();
        let is_equal = |id: &&MapId| {
            let (other, table) = &self.maps[id.0];
            *other == map && table.base_bits == base_bits
        };
        if let Some(&id) = similar.iter().find(is_equal) {
            return id;
        }
        let id = MapId(self.maps.len());
        similar.push(id);
        for kernel in map.kernels() {
            let maps = self.maps_by_kernel.entry_ref(kernel.name()).or_default();
            if maps.last() != Some(&id) {
                maps.push(id);
            }
        }
        let table = Table::new(&map, base_bits);
        self.maps.push((map, table));
        id
    }

    /// The kernel `symbol`, named by the map that lists it. If none or several do, it has no map.
    pub fn kernel(&mut self, symbol: &str) -> KernelId {
        let map = match *self.maps_listing(symbol) {
            [only] => Some(only),
            _ => None,
        };
        self.kernel_in(symbol, map)
    }

    /// The kernel `symbol`, named by the map that you choose.
    pub fn kernel_in(&mut self, symbol: &str, map: Option<MapId>) -> KernelId {
        *self.kernel_ids.entry((symbol.into(), map)).or_insert_with(|| {
            self.kernels.push((symbol.into(), map));
            KernelId(self.kernels.len() as u32)
        })
    }

    /// The maps that have a `K:` row for `symbol`.
    pub fn maps_listing(&self, symbol: &str) -> &[MapId] {
        self.maps_by_kernel.get(symbol).map_or(&[], Vec::as_slice)
    }

    /// One map.
    pub fn map(&self, id: MapId) -> &FuncMap {
        &self.maps[id.0].0
    }

    /// Every map.
    pub fn maps(&self) -> impl ExactSizeIterator<Item = &FuncMap> {
        self.maps.iter().map(|(map, _)| map)
    }

    /// The kernel's symbol, unless it is [`KernelId::UNKNOWN`].
    pub fn symbol(&self, kernel: KernelId) -> Option<&str> {
        self.entry(kernel).map(|(symbol, _)| symbol.as_str())
    }

    /// The map that names the kernel's IDs.
    pub fn map_of(&self, kernel: KernelId) -> Option<MapId> {
        match self.entry(kernel) {
            Some(&(_, map)) => map,
            None => (self.maps.len() == 1).then_some(MapId(0)),
        }
    }

    /// What `id` means in a wave of `kernel`.
    pub fn label(&self, kernel: KernelId, id: MarkerId) -> Label<'_> {
        let Some(map) = self.map_of(kernel) else { return Label::Unknown(id) };
        match self.table(kernel).meaning(id) {
            None => Label::Unknown(id),
            Some(meaning) => {
                let row = self.map(map).candidates(id).next().filter(|_| !meaning.ambiguous);
                row.map_or(Label::Ambiguous(id), Label::Named)
            }
        }
    }

    /// Whether any map packs the clock in a way that allows times to be corrected, which takes a
    /// [`Calibration`](super::Calibration).
    pub fn needs_calibration(&self) -> bool {
        self.maps.iter().any(|(_, table)| table.correctable.is_some())
    }

    fn entry(&self, kernel: KernelId) -> Option<&(String, Option<MapId>)> {
        Some(&self.kernels[kernel.0.checked_sub(1)? as usize])
    }

    pub(super) fn table(&self, kernel: KernelId) -> &Table {
        self.map_of(kernel).map_or(&self.no_map, |id| &self.maps[id.0].1)
    }
}

/// The meaning of an ID. `Display` writes the name as stored, `event#ID` or `ambiguous#ID`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label<'a> {
    /// The map names it.
    Named(&'a Row),
    /// There is no map or no row, as for a numeric marker.
    Unknown(MarkerId),
    /// Rows [collide](FuncMap::collisions).
    Ambiguous(MarkerId),
}

impl<'a> Label<'a> {
    /// The row, if one names the ID.
    pub fn row(self) -> Option<&'a Row> {
        match self {
            Self::Named(row) => Some(row),
            Self::Unknown(_) | Self::Ambiguous(_) => None,
        }
    }
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(row) => f.write_str(row.name()),
            Self::Unknown(id) => write!(f, "event#{id}"),
            Self::Ambiguous(id) => write!(f, "ambiguous#{id}"),
        }
    }
}
