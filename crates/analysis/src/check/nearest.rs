//! Finding the device name that a host name was meant to be.

use alloc::vec::Vec;

/// How many names to compare on each side of where one would sort. It keeps the search linear.
const REACH: usize = 64;

/// The kernel names of device code.
pub(super) struct Candidates<'a> {
    all: Vec<&'a str>,
    unregistered: Vec<&'a str>,
}

impl<'a> Candidates<'a> {
    pub(super) fn new(
        names: impl Iterator<Item = &'a str>,
        is_registered: impl Fn(&str) -> bool,
    ) -> Self {
        let mut all: Vec<_> = names.collect();
        all.sort_unstable();
        let unregistered = all.iter().copied().filter(|name| !is_registered(name)).collect();
        Self { all, unregistered }
    }

    /// A kernel that the two sides mangle differently leaves a device name that nothing registers,
    /// so such a name wins unless it is far less similar.
    pub(super) fn nearest(&self, name: &str) -> Option<&'a str> {
        let (best_score, best) = most_similar(&self.all, name)?;
        let orphan = most_similar(&self.unregistered, name).filter(|it| it.0 * 2 >= best_score);
        Some(orphan.map_or(best, |(_, orphan)| orphan))
    }
}

fn most_similar<'a>(sorted: &[&'a str], name: &str) -> Option<(usize, &'a str)> {
    let place = sorted.partition_point(|&other| other < name);
    let near = &sorted[place.saturating_sub(REACH)..sorted.len().min(place + REACH)];
    near.iter().map(|&other| (shared_ends(name, other), other)).max_by_key(|&(score, _)| score)
}

/// How many bytes two names have in common at their start and at their end.
fn shared_ends(a: &str, b: &str) -> usize {
    let start = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let end = a.bytes().rev().zip(b.bytes().rev()).take_while(|(a, b)| a == b).count();
    (start + end).min(a.len()).min(b.len())
}
