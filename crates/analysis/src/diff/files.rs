//! Pairing the files of two builds, whose paths start at different roots.

use alloc::vec::Vec;
use core::hash::Hash;

use hashbrown::{HashMap, HashSet};

use super::Snapshot;

/// Paths are compared by at most this many of their last parts.
const MAX_DEPTH: usize = 32;

/// A number that an old file shares with its counterpart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FilePair(usize);

/// The files that have a counterpart: those of the old build, and those of the new.
pub(super) fn pair<'a>(builds: [&'a Snapshot; 2]) -> [HashMap<&'a str, FilePair>; 2] {
    let left = builds.map(|build| {
        let mut seen = HashSet::new();
        build.units.iter().map(|unit| &*unit.file).filter(|&file| seen.insert(file)).collect()
    });
    let mut files = Files { left, pairs: Default::default() };
    if files.left.iter().all(|files| files.len() == 1) {
        files.pair_by(|_| ());
    }
    let deepest = files.left.iter().flatten().map(|path| parts(path).count()).max().unwrap_or(0);
    let depths = || (1..=deepest.min(MAX_DEPTH)).rev();
    for depth in depths() {
        files.pair_by(|path| parts(path).take(depth).collect::<Vec<_>>());
    }
    for depth in depths() {
        files.pair_by(|path| parts(path).take(depth).flat_map(words).collect::<Vec<_>>());
    }
    files.pairs
}

struct Files<'a> {
    left: [Vec<&'a str>; 2],
    pairs: [HashMap<&'a str, FilePair>; 2],
}

impl<'a> Files<'a> {
    /// Pairs the files whose key just one file on each side has.
    fn pair_by<Key: Hash + Eq>(&mut self, key: impl Fn(&'a str) -> Key) {
        let mut groups = HashMap::<Key, [Vec<&str>; 2]>::new();
        for (side, files) in self.left.iter().enumerate() {
            files.iter().for_each(|file| groups.entry(key(file)).or_default()[side].push(file));
        }
        for [old, new] in groups.into_values() {
            if let ([old], [new]) = (&*old, &*new) {
                let pair = FilePair(self.pairs[0].len());
                self.pairs[0].insert(old, pair);
                self.pairs[1].insert(new, pair);
            }
        }
        for (left, paired) in self.left.iter_mut().zip(&self.pairs) {
            left.retain(|file| !paired.contains_key(file));
        }
    }
}

/// Last first. A saved path may come from another system.
fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(['/', '\\'])
}

/// A name without its version numbers.
fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|it: char| it.is_ascii_digit() || it == '.').filter(|word| !word.is_empty())
}
