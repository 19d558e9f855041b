//! Pairing the files of two builds, whose paths start at different roots.

use alloc::vec::Vec;
use core::hash::{BuildHasher, Hash, Hasher};
use core::ops::Range;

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
    files.pair_by(core::iter::once);
    files.pair_by(words);
    files.pairs
}

struct Files<'a> {
    left: [Vec<&'a str>; 2],
    pairs: [HashMap<&'a str, FilePair>; 2],
}

/// A file that has no counterpart yet.
struct Candidate<'a> {
    side: usize,
    path: &'a str,
    /// Where the digests of its endings are, the shortest first.
    endings: Range<usize>,
    is_paired: bool,
}

impl<'a> Files<'a> {
    /// Pairs the files whose ending just one file on each side has, the longest endings first.
    /// `spell` gives what counts of each part of a path.
    fn pair_by<Words: Iterator<Item = &'a str>>(&mut self, spell: impl Fn(&'a str) -> Words) {
        let (mut candidates, mut digests) = (Vec::new(), Vec::new());
        for (side, paths) in self.left.iter_mut().enumerate() {
            candidates.extend(paths.drain(..).map(|path| {
                let (start, mut hasher) = (digests.len(), FixedState::default().build_hasher());
                digests.extend(parts(path).take(MAX_DEPTH).map(|part| {
                    spell(part).for_each(|word| word.hash(&mut hasher));
                    hasher.finish()
                }));
                Candidate { side, path, endings: start..digests.len(), is_paired: false }
            }));
        }
        let deepest = candidates.iter().map(|it| it.endings.len()).max().unwrap_or(0);
        let mut keyed = Vec::new();
        for depth in (1..=deepest).rev() {
            let key =
                |it: &Candidate<'_>| digests[it.endings.end.min(it.endings.start + depth) - 1];
            keyed.clear();
            keyed.extend(candidates.iter().map(key).zip(0..candidates.len()));
            keyed.sort_unstable();
            for group in keyed.chunk_by(|one, other| one.0 == other.0) {
                if let [(_, old), (_, new)] = *group
                    && candidates[old].side != candidates[new].side
                {
                    let pair = FilePair(self.pairs[0].len());
                    for index in [old, new] {
                        let file = &mut candidates[index];
                        self.pairs[file.side].insert(file.path, pair);
                        file.is_paired = true;
                    }
                }
            }
            candidates.retain(|it| !it.is_paired);
        }
        candidates.iter().for_each(|it| self.left[it.side].push(it.path));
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
