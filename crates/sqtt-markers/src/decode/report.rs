//! Counts of what was decoded and what was not.

use alloc::collections::BTreeSet;
use core::ops::AddAssign;

use super::KernelId;
use crate::wire::MarkerId;

/// What a decoder saw. Reports of several decoders add up with `+=`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// All records.
    pub records: u64,
    /// Records from the trap handler, which are dropped.
    pub trap_records: u64,
    /// Waves that were launched.
    pub launches: u64,
    /// Waves that sent a record.
    pub waves: u64,
    /// Of those, the waves whose launch is not in the trace.
    pub unlaunched_waves: u64,
    /// Exits with no scope open.
    pub orphan_exits: u64,
    /// Scopes that were open when their wave ended.
    pub unclosed_scopes: u64,
    /// Headers whose wave ended before all of their payload came. They yield no event.
    pub short_blocks: u64,
    /// Scopes past the depth limit. Their time counts towards the deepest scope within it.
    pub too_deep: u64,
    /// Headers whose ID has no row: numeric markers, or signs of a missing or wrong map.
    pub unknown_ids: u64,
    /// Headers whose ID has [colliding](crate::funcmap::FuncMap::collisions) rows.
    pub ambiguous_ids: u64,
    /// The first [`MAX_EXAMPLES`](Self::MAX_EXAMPLES) different unknown IDs.
    pub unknown_examples: BTreeSet<(KernelId, MarkerId)>,
    /// Headers whose time was moved back by their packed clock.
    pub corrected_times: u64,
}

impl Report {
    /// How many unknown IDs are kept as examples.
    pub const MAX_EXAMPLES: usize = 8;

    /// Whether every header had one name and every scope and block was whole.
    pub fn is_clean(&self) -> bool {
        let faults = [self.orphan_exits, self.unclosed_scopes, self.short_blocks, self.too_deep];
        faults == [0; 4] && self.unknown_ids == 0 && self.ambiguous_ids == 0
    }

    pub(super) fn add_example(&mut self, example: (KernelId, MarkerId)) {
        if self.unknown_examples.len() < Self::MAX_EXAMPLES {
            self.unknown_examples.insert(example);
        }
    }
}

impl AddAssign for Report {
    fn add_assign(&mut self, other: Self) {
        self.records += other.records;
        self.trap_records += other.trap_records;
        self.launches += other.launches;
        self.waves += other.waves;
        self.unlaunched_waves += other.unlaunched_waves;
        self.orphan_exits += other.orphan_exits;
        self.unclosed_scopes += other.unclosed_scopes;
        self.short_blocks += other.short_blocks;
        self.too_deep += other.too_deep;
        self.unknown_ids += other.unknown_ids;
        self.ambiguous_ids += other.ambiguous_ids;
        self.corrected_times += other.corrected_times;
        other.unknown_examples.into_iter().for_each(|example| self.add_example(example));
    }
}
