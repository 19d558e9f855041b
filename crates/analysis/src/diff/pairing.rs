//! Finding each kernel's counterpart, in the steps that the module's documentation lists.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::hash::Hash;

use amdgpu_target::TargetId;
use hashbrown::{HashMap, HashSet};

use super::change::Sides;
use super::files::FilePair;
use super::losses::{Whereabouts, is_lost};
use super::snapshot::Unit;
use super::targets::{BundleTargets, successors};
use super::{Change, Diff, Figures, Record, Snapshot, files};
use crate::demangle_without_parameters;
use crate::stem::without_build_suffix;

/// A kernel that has no counterpart yet.
#[derive(Clone, Copy)]
pub(super) struct Single<'a> {
    pub(super) unit: &'a Unit,
    pub(super) name: &'a str,
    figures: &'a Figures,
    /// The pair that its file belongs to.
    pub(super) file: Option<FilePair>,
    /// A number for its target. Kernels pair only if theirs are equal.
    target: usize,
    /// Whether the other build has the same name with the same figures.
    is_copy: bool,
}

impl<'a> Single<'a> {
    fn all_in(
        unit: &'a Unit,
        files: &HashMap<&str, FilePair>,
        target: usize,
    ) -> impl Iterator<Item = Self> + use<'a> {
        let file = files.get(&*unit.file).copied();
        let single =
            move |(name, figures)| Self { unit, name, figures, file, target, is_copy: false };
        unit.kernels().map(single)
    }

    fn record(&self) -> Record<'a> {
        self.unit.record(self.name, self.figures)
    }

    /// What tells it from every other kernel, equal ones included.
    fn identity(&self) -> *const Figures {
        self.figures
    }
}

struct Pairing<'a> {
    old: Vec<Single<'a>>,
    new: Vec<Single<'a>>,
    diff: Diff<'a>,
}

pub(super) fn pair<'a>(old: &'a Snapshot, new: &'a Snapshot, devices: &[TargetId]) -> Diff<'a> {
    let [old_files, new_files] = files::pair([old, new]);
    let mut targets = HashMap::new();
    let mut singles = |build: &'a Snapshot, files| {
        let mut singles = Vec::with_capacity(build.len());
        for unit in &build.units {
            singles.extend(Single::all_in(unit, files, number(&mut targets, unit.target)));
        }
        singles
    };
    let diff = Diff { changes: Vec::new(), unchanged: 0 };
    let mut pairing =
        Pairing { old: singles(old, &old_files), new: singles(new, &new_files), diff };
    pairing.all_steps();

    if !pairing.old.is_empty() {
        let [old_bundles, new_bundles] = [old, new].map(BundleTargets::of);
        let replaced = pairing.across_targets(new, &new_files, &new_bundles, devices);
        let names = pairing.old.iter().map(|it| without_build_suffix(it.name)).collect();
        let builds = [
            Whereabouts::of(&names, old, &old_files, &old_bundles),
            Whereabouts::of(&names, new, &new_files, &new_bundles),
        ];
        let removed = |it: &Single<'a>| Sides::Removed {
            old: it.record(),
            with_target: is_lost(it, &builds, &replaced),
        };
        pairing.diff.changes.extend(pairing.old.iter().map(removed).map(Change));
    }
    let added = |it: &Single<'a>| Sides::Added { new: it.record(), is_copy: it.is_copy };
    pairing.diff.changes.extend(pairing.new.iter().map(added).map(Change));
    pairing.diff
}

/// Numbers keys in the order in which they are first seen.
fn number<Key: Hash + Eq>(numbers: &mut HashMap<Key, usize>, key: Key) -> usize {
    let next = numbers.len();
    *numbers.entry(key).or_insert(next)
}

fn has_one_signature(group: &[Single<'_>]) -> bool {
    let name = without_build_suffix(group[0].name);
    group.iter().all(|it| without_build_suffix(it.name) == name)
}

impl<'a> Pairing<'a> {
    fn all_steps(&mut self) {
        let scope = |it: &Single<'_>, in_file: bool| (it.target, it.file.filter(|_| in_file));
        for in_file in [true, false] {
            self.step(|it| (scope(it, in_file), it.name), |_| true);
            self.step(|it| (scope(it, in_file), without_build_suffix(it.name)), |_| true);
        }
        let (mut stem_of_name, mut stems) = (HashMap::new(), HashMap::new());
        for in_file in [true, false] {
            let key = |it: &Single<'a>| {
                let name = without_build_suffix(it.name);
                let stem = || number(&mut stems, demangle_without_parameters(name));
                (scope(it, in_file), *stem_of_name.entry(name).or_insert_with(stem))
            };
            self.step(key, has_one_signature);
        }
    }

    /// Pairs each old kernel that is left with what its GPUs load instead, which may be several
    /// kernels, or one that is paired already. Returns the targets that were replaced in this way.
    fn across_targets(
        &mut self,
        new: &'a Snapshot,
        files: &HashMap<&str, FilePair>,
        bundles: &BundleTargets<'a>,
        devices: &[TargetId],
    ) -> HashSet<TargetId> {
        let built =
            Vec::from_iter(BTreeSet::from_iter(new.units.iter().filter_map(|it| it.target)));
        let mut left = BTreeMap::<_, Vec<_>>::new();
        self.old.drain(..).for_each(|it| left.entry(it.unit.target).or_default().push(it));
        let (mut replaced, mut taken) = (HashSet::new(), HashSet::new());
        for (gone, mut singles) in left {
            let heirs = gone.and_then(|gone| Some((gone, successors(gone, &built, devices)?)));
            if let Some((gone, heirs)) = heirs {
                let mut unpaired = HashSet::new();
                for heir in heirs {
                    let stands_in = |unit: &&'a Unit| {
                        unit.target == Some(heir) && !bundles.beside(unit).contains(&gone)
                    };
                    let offered: Vec<_> = (new.units.iter().filter(stands_in))
                        .flat_map(|unit| Single::all_in(unit, files, singles[0].target))
                        .collect();
                    let diff = Diff { changes: Vec::new(), unchanged: 0 };
                    let mut route = Self { old: singles.clone(), new: offered.clone(), diff };
                    route.all_steps();
                    let spare: HashSet<_> = route.new.iter().map(Single::identity).collect();
                    taken.extend(
                        offered.iter().map(Single::identity).filter(|it| !spare.contains(it)),
                    );
                    unpaired.extend(route.old.iter().map(Single::identity));
                    self.diff.changes.append(&mut route.diff.changes);
                }
                replaced.extend((unpaired.len() < singles.len()).then_some(gone));
                singles.retain(|it| unpaired.contains(&it.identity()));
            }
            self.old.append(&mut singles);
        }
        self.new.retain(|it| !taken.contains(&it.identity()));
        replaced
    }

    /// Pairs the kernels that have equal keys, where both sides' groups are `unambiguous`.
    fn step<Key: Hash + Eq>(
        &mut self,
        mut key: impl FnMut(&Single<'a>) -> Key,
        unambiguous: fn(&[Single<'_>]) -> bool,
    ) {
        if self.old.is_empty() || self.new.is_empty() {
            return;
        }
        let sides = [core::mem::take(&mut self.old), core::mem::take(&mut self.new)];
        let mut groups = HashMap::with_capacity(sides[0].len());
        let mut members = Vec::with_capacity(sides[0].len() + sides[1].len());
        for (side, singles) in sides.iter().enumerate() {
            let numbers = singles.iter().map(|single| number(&mut groups, key(single)));
            members.extend(numbers.enumerate().map(|(index, group)| (group, side, index)));
        }
        members.sort_by_key(|&(group, ..)| group);

        let mut group = [Vec::new(), Vec::new()];
        for members in members.chunk_by(|one, other| one.0 == other.0) {
            members.iter().for_each(|&(_, side, index)| group[side].push(sides[side][index]));
            let may_pair = group.iter().all(|side| !side.is_empty() && unambiguous(side));
            let [old, new] = &mut group;
            if may_pair {
                self.pair_copies(old, new);
            }
            self.old.append(old);
            self.new.append(new);
        }
    }

    /// Pairs as many as the shorter side has, and leaves the rest.
    fn pair_copies(&mut self, old: &mut Vec<Single<'a>>, new: &mut Vec<Single<'a>>) {
        if old.len() > 1 || new.len() > 1 {
            self.pair_equals(old, new);
        }
        if old.len() != new.len() {
            // A further copy of an old kernel is the last to be taken for a changed one.
            old.sort_by_key(|it| Reverse(it.figures));
            new.sort_by_key(|it| (it.is_copy, Reverse(it.figures)));
        }
        let count = old.len().min(new.len());
        old.drain(..count).zip(new.drain(..count)).for_each(|(old, new)| self.join(&old, &new));
    }

    fn pair_equals(&mut self, old: &mut Vec<Single<'a>>, new: &mut Vec<Single<'a>>) {
        let mut waiting = HashMap::<_, Vec<usize>>::new();
        for (index, single) in old.iter().enumerate().rev() {
            waiting.entry(single.figures).or_default().push(index);
        }
        let mut is_paired = alloc::vec![false; old.len()];
        new.retain_mut(|single| {
            let Some(equals) = waiting.get_mut(single.figures) else { return true };
            single.is_copy = true;
            let Some(index) = equals.pop() else { return true };
            is_paired[index] = true;
            self.join(&old[index], single);
            false
        });
        let mut is_paired = is_paired.into_iter();
        old.retain(|_| is_paired.next() == Some(false));
    }

    fn join(&mut self, old: &Single<'a>, new: &Single<'a>) {
        let same_name = || {
            old.name == new.name || without_build_suffix(old.name) == without_build_suffix(new.name)
        };
        if old.unit.target == new.unit.target && old.figures.agree(new.figures) && same_name() {
            self.diff.unchanged += 1;
        } else {
            self.diff.changes.push(Change(Sides::Both { old: old.record(), new: new.record() }));
        }
    }
}
