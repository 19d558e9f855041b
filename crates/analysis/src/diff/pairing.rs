//! Finding each kernel's counterpart, in the steps that the module's documentation lists.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::hash::Hash;

use hashbrown::{HashMap, HashSet};

use super::change::Sides;
use super::snapshot::Unit;
use super::{Change, Diff, Figures, Record, Snapshot, files};
use crate::demangle_without_parameters;
use crate::stem::without_build_suffix;

/// A kernel that has no counterpart yet.
#[derive(Clone, Copy)]
struct Single<'a> {
    unit: &'a Unit,
    name: &'a str,
    figures: &'a Figures,
    /// A number for its target, and one for that target in its pair of files.
    target: Scope,
    target_in_file: Scope,
    /// Whether the other build has the same name with the same figures.
    is_copy: bool,
}

/// Kernels pair only within one scope.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scope(usize);

impl<'a> Single<'a> {
    fn record(&self) -> Record<'a> {
        self.unit.record(self.name, self.figures)
    }
}

struct Pairing<'a> {
    old: Vec<Single<'a>>,
    new: Vec<Single<'a>>,
    diff: Diff<'a>,
}

pub(super) fn pair<'a>(old: &'a Snapshot, new: &'a Snapshot) -> Diff<'a> {
    let [old_files, new_files] = files::pair([old, new]);
    let (mut targets, mut targets_in_files) = (HashMap::new(), HashMap::new());
    let mut singles = |build: &'a Snapshot, files: &HashMap<&str, _>| {
        let mut singles = Vec::with_capacity(build.len());
        for unit in &build.units {
            let file: Option<files::FilePair> = files.get(&*unit.file).copied();
            let target = Scope(number(&mut targets, unit.target));
            let target_in_file = Scope(number(&mut targets_in_files, (file, unit.target)));
            singles.extend(unit.kernels().map(|(name, figures)| Single {
                unit,
                name,
                figures,
                target,
                target_in_file,
                is_copy: false,
            }));
        }
        singles
    };
    let diff = Diff { changes: Vec::new(), unchanged: 0 };
    let mut pairing =
        Pairing { old: singles(old, &old_files), new: singles(new, &new_files), diff };

    let scopes: [fn(&Single<'_>) -> Scope; 2] = [|it| it.target_in_file, |it| it.target];
    for scope in scopes {
        pairing.step(|it| (scope(it), it.name), |_| true);
        pairing.step(|it| (scope(it), without_build_suffix(it.name)), |_| true);
    }
    let (mut stem_of_name, mut stems) = (HashMap::new(), HashMap::new());
    for scope in scopes {
        let key = |it: &Single<'a>| {
            let name = without_build_suffix(it.name);
            let stem = || number(&mut stems, demangle_without_parameters(name));
            (scope(it), *stem_of_name.entry(name).or_insert_with(stem))
        };
        pairing.step(key, has_one_signature);
    }

    let kept_targets: HashSet<_> = new.units.iter().map(|unit| unit.target).collect();
    let kept_in_files: HashSet<_> =
        new.units.iter().map(|unit| (new_files.get(&*unit.file), unit.target)).collect();
    let lost_its_target = |Unit { file, target, .. }: &Unit| {
        target.is_some()
            && match old_files.get(&**file) {
                None => !kept_targets.contains(target),
                pair => !kept_in_files.contains(&(pair, *target)),
            }
    };
    let Pairing { old, new, mut diff } = pairing;
    let removed = (old.iter())
        .map(|it| Sides::Removed { old: it.record(), with_target: lost_its_target(it.unit) });
    let added = new.iter().map(|it| Sides::Added { new: it.record(), is_copy: it.is_copy });
    diff.changes.extend(removed.chain(added).map(Change));
    diff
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
        if old.figures.agree(new.figures) && same_name() {
            self.diff.unchanged += 1;
        } else {
            self.diff.changes.push(Change(Sides::Both { old: old.record(), new: new.record() }));
        }
    }
}
