//! Sizes as JSON Lines. In every form, the `bytes` of all rows add up to the whole.

use gfxkit::analysis::size::{Grouping, Part, Sizes, Usage};
use hashbrown::HashMap;

use crate::output::{JsonRow, Names, print, target_label};

const ROWS_AT_ONCE: usize = 256;

pub(super) fn targets(sizes: &Sizes) -> anyhow::Result<()> {
    let mut lines = Vec::new();
    for (target, usage) in sizes.by_target() {
        add_usage(JsonRow::new(&mut lines).field("target", target_label(target)), &usage);
    }
    print(&lines)
}

pub(super) fn files(files: &[(&str, Usage)]) -> anyhow::Result<()> {
    let mut lines = Vec::new();
    for (file, usage) in files {
        add_usage(JsonRow::new(&mut lines).text("file", file), usage);
    }
    print(&lines)
}

fn add_usage(row: &mut JsonRow<'_>, usage: &Usage) {
    row.field("bytes", usage.bytes());
    for &part in Part::ALL {
        row.field(part.as_str(), usage[part]);
    }
    row.field("stored", usage.stored)
        .field("duplicated", usage.duplicated)
        .field("entries", usage.entries)
        .field("kernels", usage.kernels);
}

/// A row for each group of each target, then nameless ones for the bytes that are left.
pub(super) fn groups(
    sizes: &Sizes,
    grouping: Grouping,
    top: usize,
    demangle: bool,
) -> anyhow::Result<()> {
    let (targets, groups) = (sizes.by_target(), sizes.groups_by_target(grouping));
    let labels: HashMap<_, _> =
        targets.iter().map(|&(it, _)| (Some(it), target_label(it))).collect();
    let (shown, rest) = groups.split_at(top.min(groups.len()));
    let (names, mut lines) = (Names::default(), Vec::new());
    for groups in shown.chunks(ROWS_AT_ONCE) {
        for group in groups {
            let mut row = JsonRow::new(&mut lines);
            row.field("target", &labels[&group.target]).text("name", &group.name);
            if demangle {
                row.text("demangled", &names.demangled(&group.name));
            }
            row.text("part", Part::KernelCode.as_str()).field("bytes", group.bytes);
            row.field("duplicated", group.duplicated).field("copies", group.copies);
            if grouping == Grouping::Template {
                row.field("instances", group.instances);
            }
        }
        print(&lines)?;
        lines.clear();
    }
    let mut left_out = HashMap::new();
    rest.iter().for_each(|group| *left_out.entry(group.target).or_insert(0) += group.bytes);
    for (target, usage) in targets {
        for &part in Part::ALL {
            let bytes = match part {
                Part::KernelCode => left_out.get(&Some(target)).copied().unwrap_or(0),
                _ => usage[part],
            };
            if bytes > 0 {
                let mut row = JsonRow::new(&mut lines);
                row.field("target", &labels[&Some(target)]).field("name", None::<&str>);
                row.text("part", part.as_str()).field("bytes", bytes);
            }
        }
    }
    print(&lines)
}
