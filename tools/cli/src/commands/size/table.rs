//! Sizes as tables with bars.

use std::path::is_separator;

use gfxkit::analysis::size::{Group, Grouping, Part, Sizes, Usage};
use gfxkit::demangle;

use super::units::{bar, bytes, percent};
use crate::output::{Column, Row, Table, print, target_label};

/// The parts after code, with their titles as a column and as a row.
const PARTS: [(Part, &str, &str); 6] = [
    (Part::Data, "DATA", "[constants, variables and descriptors]"),
    (Part::Metadata, "METADATA", "[metadata]"),
    (Part::Symbols, "SYMBOLS", "[symbols]"),
    (Part::Debug, "DEBUG", "[debug data]"),
    (Part::Intermediate, "IR", "[bitcode, SPIR-V and text]"),
    (Part::Other, "OTHER", "[headers, relocations and gaps]"),
];
const SHARE_COLUMNS: [Column; 3] =
    [Column::number("SIZE"), Column::number("SHARE"), Column::text("")];

fn unless_zero(count: u64) -> Option<String> {
    (count > 0).then(|| bytes(count))
}

/// A row that starts with the cells of [`SHARE_COLUMNS`]. A sum has no `longest`, and no bar.
fn share_row(name: &str, size: u64, total: &Usage, longest: Option<u64>) -> Row {
    let mut row = Row::new(name);
    row.cell(bytes(size)).cell(percent(size, total.bytes()));
    row.cell(longest.map(|longest| bar(size, longest)).unwrap_or_default());
    row
}

pub(super) fn targets(sizes: &Sizes) -> anyhow::Result<()> {
    let label = |target| target_label(target).unwrap_or_else(|| "[other]".into());
    let targets = sizes.by_target().into_iter().map(|(target, usage)| (label(target), usage));
    usages("TARGET", &targets.collect::<Vec<_>>(), true)
}

pub(super) fn files(files: &[(&str, Usage)], wide: bool) -> anyhow::Result<()> {
    let first = files.first().map_or("", |(file, _)| file);
    let mut folders = first.rmatch_indices(is_separator).map(|(end, _)| &first[..=end]);
    let shared = folders.find(|folder| files.iter().all(|(file, _)| file.starts_with(folder)));
    let start = shared.map_or(0, str::len);
    usages("FILE", &files.iter().map(|&(file, it)| (&file[start..], it)).collect::<Vec<_>>(), wide)
}

fn usages(
    title: &'static str,
    usages: &[(impl AsRef<str>, Usage)],
    wide: bool,
) -> anyhow::Result<()> {
    let mut columns = SHARE_COLUMNS.to_vec();
    columns.push(Column::number("CODE").optional());
    columns.extend(PARTS.map(|(_, title, _)| Column::number(title).optional()));
    columns.extend(["STORED", "KERNELS"].map(Column::number));
    columns.push(Column::number("DUPLICATED").optional());
    let mut table = Table::new(&columns, title);

    let total: Usage = usages.iter().map(|(_, usage)| usage).sum();
    let longest = usages.first().map(|(_, usage)| usage.bytes());
    let rows = usages.iter().map(|(name, usage)| (name.as_ref(), usage, longest));
    for (name, usage, longest) in rows.chain([("[total]", &total, None)]) {
        let mut row = share_row(name, usage.bytes(), &total, longest);
        row.maybe(unless_zero(usage.code()));
        for (part, ..) in PARTS {
            row.maybe(unless_zero(usage[part]));
        }
        row.cell(bytes(usage.stored)).cell(usage.kernels).maybe(unless_zero(usage.duplicated));
        table.push(row);
    }
    table.print(wide)?;
    print_summary(&total)
}

pub(super) fn groups(
    sizes: &Sizes,
    grouping: Grouping,
    top: usize,
    wide: bool,
) -> anyhow::Result<()> {
    let is_template = grouping == Grouping::Template;
    let (title, noun) = if is_template { ("TEMPLATE", "template") } else { ("KERNEL", "kernel") };
    let mut columns = SHARE_COLUMNS.to_vec();
    let counts = ["INSTANCES", "COPIES", "DUPLICATED"];
    columns.extend(counts.map(|title| Column::number(title).optional()));
    let mut table = Table::new(&columns, title);

    let (total, groups) = (sizes.total(), sizes.groups(grouping));
    let (shown, rest) = groups.split_at(top.min(groups.len()));
    let longest = shown.first().map(|group| group.bytes);
    let sum_row = |name: &str, size, groups: &[Group<'_>], longest| {
        let instances: usize = groups.iter().map(|it| it.instances).sum();
        let copies: usize = groups.iter().map(|it| it.copies).sum();
        let mut row = share_row(name, size, &total, longest);
        row.maybe((is_template && instances > 0).then_some(instances))
            .maybe((copies > 0).then_some(copies))
            .maybe(unless_zero(groups.iter().map(|it| it.duplicated).sum()));
        row
    };
    table.extend(
        shown.chunks(1).map(|one| sum_row(&demangle(&one[0].name), one[0].bytes, one, longest)),
    );
    if !rest.is_empty() {
        let name =
            format!("[{} more {noun}{}]", rest.len(), if rest.len() == 1 { "" } else { "s" });
        table.push(sum_row(&name, rest.iter().map(|it| it.bytes).sum(), rest, None));
    }
    let other_code = (Part::OtherCode, "", "[called functions and alignment]");
    for (part, _, name) in [other_code].into_iter().chain(PARTS) {
        table.extend((total[part] > 0).then(|| sum_row(name, total[part], &[], None)));
    }
    table.push(sum_row("[total]", total.bytes(), &groups, None));
    table.print(wide)?;
    print_summary(&total)
}

fn print_summary(total: &Usage) -> anyhow::Result<()> {
    let (size, stored) = (bytes(total.bytes()), bytes(total.stored));
    let mut text = format!("\n{size} of device code, stored in {stored}.");
    if total.duplicated > 0 {
        let (size, share) = (bytes(total.duplicated), percent(total.duplicated, total.bytes()));
        text += &format!(" {size} ({share}) is kernels that another bundle has too.");
    }
    print((text + "\n").as_bytes())
}
