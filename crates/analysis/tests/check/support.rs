//! Faulty libraries, made by changing names in sound ones.

use std::ops::Range;

use amdgpu_analysis::Binary;
use amdgpu_analysis::check::{Verdict, check};

pub(crate) fn verdict(bytes: &[u8], device: &str) -> Verdict {
    check(&Binary::parse(bytes).unwrap(), device.parse().unwrap()).unwrap()
}

/// The answer, then its reason.
pub(crate) fn line(verdict: &Verdict) -> String {
    format!("{}: {verdict}", verdict.runs().as_str())
}

pub(crate) fn answer(bytes: &[u8], device: &str) -> String {
    line(&verdict(bytes, device))
}

pub(crate) fn replace(bytes: &mut [u8], range: Range<usize>, old: &str, new: &str) {
    let places: Vec<_> = range.filter(|&at| bytes[at..].starts_with(old.as_bytes())).collect();
    assert!(!places.is_empty(), "no {old}");
    places.into_iter().for_each(|at| bytes[at..][..old.len()].copy_from_slice(new.as_bytes()));
}

/// Changes the entry IDs of one plain bundle, and not its code.
pub(crate) fn relabel(bytes: &mut [u8], bundle: usize, old: &str, new: &str) {
    let start = Binary::parse(bytes).unwrap().bundles()[bundle].offset().unwrap().0 as usize;
    replace(bytes, start..start + 1024, old, new);
}

/// Changes kernel names in those code objects of bundle 0 whose target starts with `target`.
pub(crate) fn rename(bytes: &mut [u8], target: &str, old: &str, new: &str) {
    let binary = Binary::parse(bytes).unwrap();
    let ranges: Vec<_> = (binary.bundles()[0].entries().flatten())
        .filter(|entry| entry.target_id().unwrap().to_string().starts_with(target))
        .map(|entry| (entry.offset().unwrap().0 as usize, entry.size() as usize))
        .collect();
    drop(binary);
    ranges.into_iter().for_each(|(start, size)| replace(bytes, start..start + size, old, new));
}
