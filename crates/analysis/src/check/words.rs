//! Pieces of sentences.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use amdgpu_target::OffloadTarget;

pub(super) fn write_list<T>(
    f: &mut fmt::Formatter<'_>,
    items: impl IntoIterator<Item = T>,
    separator: &str,
    write: impl Fn(&mut fmt::Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        f.write_str(if index == 0 { "" } else { separator })?;
        write(f, item)
    })
}

/// `1 kernel`, `2 kernels`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    alloc::format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn target_name(target: OffloadTarget) -> String {
    target.target_id().map_or_else(|| "SPIR-V".into(), |id| id.to_string())
}

/// The distinct targets, oldest processor first.
pub(super) fn target_list(targets: impl IntoIterator<Item = OffloadTarget>) -> String {
    let mut targets: Vec<_> = targets.into_iter().collect();
    targets.sort_by_key(|&target| reading_order(target));
    targets.dedup();
    targets.into_iter().map(target_name).collect::<Vec<_>>().join(", ")
}

pub(super) fn reading_order(target: OffloadTarget) -> impl Ord {
    let version = target.target_id().and_then(|id| id.processor().kfd_version());
    (version.unwrap_or(u32::MAX), target)
}
