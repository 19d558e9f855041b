//! The kernels of one build.

use alloc::string::String;
use alloc::vec::Vec;

use amdgpu_codeobj::{Binary, BundleIndex};
use amdgpu_target::{OffloadTarget, TargetId, best_match};
use hashbrown::{HashMap, HashSet};

use super::{Figures, Record};
use crate::{Result, Selection, kernels};

/// The names and figures of a build's kernels. It borrows nothing, so the files can be closed.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub(super) units: Vec<Unit>,
}

/// A run of kernels from one code object.
#[derive(Clone, Debug)]
pub(super) struct Unit {
    pub(super) file: String,
    pub(super) bundle: Option<BundleIndex>,
    pub(super) target: Option<TargetId>,
    /// End to end, which saves an allocation for each.
    names: String,
    /// Where each kernel's name ends, and its figures.
    kernels: Vec<(usize, Figures)>,
}

impl Unit {
    pub(super) fn kernels(&self) -> impl Iterator<Item = (&str, &Figures)> {
        self.kernels.iter().scan(0, |start, (end, figures)| {
            Some((&self.names[core::mem::replace(start, *end)..*end], figures))
        })
    }

    pub(super) fn record<'a>(&'a self, name: &'a str, figures: &Figures) -> Record<'a> {
        let Self { ref file, bundle, target, .. } = *self;
        Record { file, bundle, target, name, figures: *figures }
    }
}

impl Snapshot {
    /// Every kernel of one file. For several files, [`push`](Self::push) each kernel with its path.
    ///
    /// # Errors
    ///
    /// If any part is damaged, since a kernel that is left out cannot be seen to get worse.
    pub fn of(binary: &Binary<'_>) -> Result<Self> {
        let mut snapshot = Self::default();
        for kernel in kernels(binary) {
            snapshot.push(Record::of(&kernel?, ""));
        }
        Ok(snapshot)
    }

    /// Adds a kernel, which may come from a binary or from storage.
    pub fn push(&mut self, record: Record<'_>) {
        let Record { file, bundle, target, name, figures } = record;
        let continues = |it: &Unit| (it.bundle, it.target, &*it.file) == (bundle, target, file);
        if !self.units.last().is_some_and(continues) {
            let (names, kernels) = Default::default();
            self.units.push(Unit { file: file.into(), bundle, target, names, kernels });
        }
        let unit = self.units.last_mut().expect("there is one now");
        unit.names.push_str(name);
        unit.kernels.push((unit.names.len(), figures));
    }

    /// Adds the kernels of another, such as one that a thread has filled, without copying them.
    pub fn append(&mut self, mut other: Self) {
        self.units.append(&mut other.units);
    }

    /// Keeps the kernels that `selection` would have read from the files.
    pub fn select(&mut self, selection: &Selection) {
        if selection.is_all() {
            return;
        }
        let mut kept = self.selected(selection).into_iter();
        self.units.retain(|_| kept.next() == Some(true));
    }

    fn selected(&self, selection: &Selection) -> Vec<bool> {
        let built_for = |unit: &Unit| unit.target.map_or(OffloadTarget::Other, Into::into);
        let mut bundles = HashMap::<_, Vec<_>>::new();
        for unit in &self.units {
            bundles.entry((&unit.file, unit.bundle)).or_default().push(built_for(unit));
        }
        let mut loaded = HashSet::new();
        for mode in selection.devices.iter().flat_map(|device| device.modes()) {
            loaded.extend(bundles.iter().filter_map(|(&bundle, targets)| {
                Some((bundle, best_match(mode, targets.iter().copied())?.candidate))
            }));
        }
        let keeps = |unit: &Unit| {
            let is_loaded = || loaded.contains(&((&unit.file, unit.bundle), built_for(unit)));
            selection.keeps_target(built_for(unit)) && (selection.devices.is_empty() || is_loaded())
        };
        self.units.iter().map(keeps).collect()
    }

    /// Its kernels, in the order in which they were added.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let units = self.units.iter();
        units.flat_map(|unit| unit.kernels().map(|(name, figures)| unit.record(name, figures)))
    }

    /// How many kernels it has.
    pub fn len(&self) -> usize {
        self.units.iter().map(|unit| unit.kernels.len()).sum()
    }

    /// Whether it has no kernels.
    pub fn is_empty(&self) -> bool {
        self.units.is_empty()
    }

    /// Whether its kernels come from more than one file.
    pub fn has_several_files(&self) -> bool {
        self.units.windows(2).any(|pair| pair[0].file != pair[1].file)
    }
}

impl<'a> FromIterator<Record<'a>> for Snapshot {
    fn from_iter<Records: IntoIterator<Item = Record<'a>>>(records: Records) -> Self {
        let mut snapshot = Self::default();
        records.into_iter().for_each(|record| snapshot.push(record));
        snapshot
    }
}
