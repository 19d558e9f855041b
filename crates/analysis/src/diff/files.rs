//! Pairing the files of two builds, whose paths start at different roots.

use alloc::vec::Vec;
use core::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;
use hashbrown::{HashMap, HashSet};

use super::Snapshot;

/// Paths are compared by at most this many of their last parts.
const MAX_DEPTH: usize = 32;

/// A number that an old file shares with its counterpart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FilePair(usize);

/// The files that have a counterpart: those of the old build, and those of the new.
pub(super) fn pair(builds: [&Snapshot; 2]) -> [HashMap<&str, FilePair>; 2] {
    let left = builds.map(|build| {
        let mut seen = HashSet::new();
        build.units.iter().map(|unit| &*unit.file).filter(|&file| seen.insert(file)).collect()
    });
    let mut files = Files { left, pairs: Default::default() };
    if files.left.iter().all(|files| files.len() == 1) {
        files.pair_by(|_| core::iter::empty());
    }
    let deepest = files.left.iter().flatten().map(|path| parts(path).count()).max().unwrap_or(0);
    let depths = || (1..=deepest.min(MAX_DEPTH)).rev();
    for depth in depths() {
        files.pair_by(|path| parts(path).take(depth));
    }
    for depth in depths() {
        files.pair_by(|path| parts(path).take(depth).flat_map(words));
    }
    files.pairs
}

struct Files<'a> {
    left: [Vec<&'a str>; 2],
    pairs: [HashMap<&'a str, FilePair>; 2],
}

impl<'a> Files<'a> {
    /// Pairs the files whose key just one file on each side has.
    fn pair_by<Key: Iterator<Item = &'a str>>(&mut self, key: impl Fn(&'a str) -> Key) {
        let mut keyed = Vec::new();
        for (side, files) in self.left.iter().enumerate() {
            keyed.extend(files.iter().map(|&file| (digest(key(file)), side, file)));
        }
        keyed.sort_unstable_by_key(|&(key, side, _)| (key, side));
        for group in keyed.chunk_by(|one, other| one.0 == other.0) {
            if let [(_, 0, old), (_, 1, new)] = *group {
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

fn digest<'a>(words: impl Iterator<Item = &'a str>) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    words.for_each(|word| word.hash(&mut hasher));
    hasher.finish()
}

/// Last first. A saved path may come from another system.
fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(['/', '\\'])
}

/// A name without its version numbers.
fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|it: char| it.is_ascii_digit() || it == '.').filter(|word| !word.is_empty())
}
