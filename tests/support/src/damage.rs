//! Repeatable property tests on damaged input.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// A configuration that runs the same `cases` inputs every time.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0x950),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Copies of `original` with a few runs of bytes overwritten, and sometimes the end cut off.
pub fn damaged(original: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    // Zeros are mostly padding, where damage tests nothing.
    let meaningful: Vec<usize> = (0..original.len()).filter(|&at| original[at] != 0).collect();
    let patch = prop_oneof![
        any::<u8>().prop_map(|byte| vec![byte]),
        (select(vec![0u8, 0x7f, 0x80, 0xff]), 1..=8usize).prop_map(|(byte, n)| vec![byte; n]),
    ];
    let patches = prop::collection::vec((any::<Index>(), patch), 1..6);
    (patches, prop::option::weighted(0.15, any::<Index>())).prop_map(move |(patches, cut)| {
        let mut bytes = original.clone();
        for (place, patch) in patches {
            let tail = &mut bytes[*place.get(&meaningful)..];
            tail.iter_mut().zip(patch).for_each(|(old, new)| *old = new);
        }
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(original.len())));
        bytes
    })
}
