//! Choosing the function map for each kernel of a run.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use gfxkit::markers::decode::{Catalog, KernelId, MapId};

use super::code::Code;
use super::occupancy::Dispatched;
use crate::commands::trace::notes::Notes;

const UNKNOWN_KERNEL: &str = "(unknown kernel)";

/// The maps that a run's kernels may have.
pub(super) struct Resolver<'a> {
    /// By code object ID. An object that is known to have no map has an empty set.
    by_object: BTreeMap<u64, BTreeSet<MapId>>,
    /// The maps of the files that the user named, which come first.
    given: &'a BTreeSet<MapId>,
    all: BTreeSet<MapId>,
    symbols: HashMap<(u64, u64), &'a str>,
    /// The code objects in which each kernel ran.
    homes: HashMap<&'a str, Vec<u64>>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(
        by_object: BTreeMap<u64, BTreeSet<MapId>>,
        given: &'a BTreeSet<MapId>,
        code: &'a Code,
    ) -> Self {
        let all = by_object.values().flatten().copied().collect();
        let entries = code.mapped_kernels().chain(code.listed_kernels());
        let symbols = entries.map(|entry| ((entry.object, entry.address), entry.symbol)).collect();
        let mut homes = HashMap::<_, Vec<_>>::new();
        code.listed_kernels()
            .for_each(|entry| homes.entry(entry.symbol).or_default().push(entry.object));
        Self { by_object, given, all, symbols, homes }
    }

    pub(super) fn identify(
        &self,
        kernel: Dispatched<'_>,
        catalog: &mut Catalog,
        (run, notes): (&Path, &mut Notes),
    ) -> KernelId {
        let symbol = kernel.symbol.or_else(|| self.symbols.get(&kernel.entry?).copied());
        let maps = self.candidates(symbol, kernel.entry.map(|(object, _)| object), catalog);
        let map = maps.first().copied().filter(|_| maps.len() == 1);
        if let (Some(symbol), 2..) = (symbol, maps.len()) {
            let count = maps.len();
            notes.warn(
                run,
                format!(
                    "kernel {symbol} is ambiguous: {count} different function maps list it, so its \
                 markers have no names. Give the code object that ran with --binary"
                ),
            );
        }
        let name = match (symbol, kernel.entry) {
            (Some(symbol), _) => symbol.into(),
            (None, Some((object, address))) => format!("(code object {object} at {address:#x})"),
            (None, None) => UNKNOWN_KERNEL.into(),
        };
        catalog.kernel_in(&name, map)
    }

    fn candidates(
        &self,
        symbol: Option<&str>,
        object: Option<u64>,
        catalog: &Catalog,
    ) -> Vec<MapId> {
        let listing = |among: &BTreeSet<MapId>| match symbol {
            Some(symbol) => catalog
                .maps_listing(symbol)
                .iter()
                .copied()
                .filter(|map| among.contains(map))
                .collect(),
            None => Vec::from_iter(among.iter().copied()),
        };
        let given = listing(self.given);
        let homes = symbol.and_then(|symbol| self.homes.get(symbol)).map_or(&[][..], Vec::as_slice);
        let objects = if object.is_some() { object.as_slice() } else { homes };
        let known: Vec<_> =
            objects.iter().filter_map(|object| self.by_object.get(object)).collect();
        let own: BTreeSet<MapId> = known.iter().copied().flatten().copied().collect();
        match (given.len(), own.len()) {
            // A file with code for several targets may list the kernel in several maps.
            (1, _) | (2.., 0) => given,
            (_, 1) => Vec::from_iter(own),
            _ if known.is_empty() => listing(&self.all),
            _ => listing(&own),
        }
    }
}
