//! The answers as a table, or as JSON Lines.

use gfxkit::analysis::check::{BundleVerdict, MissingKernel, Problem, Runs, Verdict};
use gfxkit::demangle;
use serde::Serialize;

use super::survey::Subject;
use crate::input::File;
use crate::output::{Column, JsonRow, Row, Table, print, shorten, target_label};

const COLUMNS: [Column; 3] = [Column::text("RUNS"), Column::text("DEVICE"), Column::text("PATH")];
/// How many kernels to name under a library, unless `--wide` asks for all.
const KERNELS_SHOWN: usize = 5;
const NAME_WIDTH: usize = 140;

/// The answer for a subject, unless the part that could not be read might change it.
fn answer(subject: &Subject, verdict: &Verdict) -> Option<Runs> {
    Some(verdict.runs()).filter(|runs| *runs == Runs::No || !subject.is_damaged)
}

pub(super) fn table(subjects: &[Subject], wide: bool) -> anyhow::Result<()> {
    let mut lines: Vec<_> = (subjects.iter())
        .flat_map(|it| it.verdicts.iter().map(move |verdict| (answer(it, verdict), it, verdict)))
        .collect();
    lines.sort_by_key(|(runs, ..)| match runs {
        Some(Runs::No) => 0,
        None => 1,
        Some(Runs::Conditional(_)) => 2,
        Some(Runs::Yes) => 3,
    });
    let mut table = Table::new(&COLUMNS, "REASON");
    for (runs, subject, verdict) in lines {
        let mut row = Row::new(match runs {
            None => "part of it could not be read".into(),
            Some(Runs::No) => verdict.to_string(),
            _ if subject.knows_all_registrations => verdict.to_string(),
            _ => format!("{verdict}; not every host registration could be compared"),
        });
        row.cell(runs.as_ref().map_or("unknown", Runs::as_str));
        row.cell(verdict.device()).cell(&subject.label);
        add_kernels(&mut row, verdict, wide);
        table.push(row);
    }
    // The last column is a sentence, which must not lose its middle.
    table.print(true)
}

fn add_kernels(row: &mut Row, verdict: &Verdict, wide: bool) {
    let (shown, width) = if wide { (usize::MAX, usize::MAX) } else { (KERNELS_SHOWN, NAME_WIDTH) };
    let (lost, missing) = (verdict.lost_kernels(), verdict.missing_kernels());
    for name in lost.iter().take(shown) {
        row.detail(format_args!("lost: {}", shorten(&demangle(name), width)));
    }
    // Two manglings can demangle alike, and can differ anywhere, so both forms are shown whole.
    let spelled = |name: &str| match demangle(name) {
        demangled if demangled == name => name.to_owned(),
        demangled => format!("{demangled}  [{name}]"),
    };
    for MissingKernel { name, nearest, .. } in missing.iter().take(shown) {
        row.detail(format_args!("host registers: {}", spelled(name)));
        if let Some(nearest) = nearest {
            row.detail(format_args!("device nearest: {}", spelled(nearest)));
        }
    }
    let hidden = lost.len().saturating_sub(shown) + missing.len().saturating_sub(shown);
    if hidden > 0 {
        row.detail(format_args!("and {hidden} more (--wide lists all)"));
    }
}

#[derive(Serialize)]
struct Missing<'a> {
    name: &'a str,
    nearest: Option<&'a str>,
}

pub(super) fn json(subjects: &[Subject], files: &[File]) -> anyhow::Result<()> {
    let mut rows = Vec::new();
    for subject in subjects {
        for verdict in &subject.verdicts {
            let overall = answer(subject, verdict).map(|runs| runs.as_str());
            let is_partial = !verdict.lost_kernels().is_empty();
            let bundles = subject.files.iter().zip(verdict.bundles());
            rows.extend(bundles.map(|(&file, it)| (file, it, subject, overall, is_partial)));
        }
    }
    rows.sort_by_key(|&(file, verdict, ..)| (file, verdict.bundle));
    let mut lines = Vec::new();
    for (file, verdict, subject, overall, is_partial) in rows {
        let mut row = JsonRow::new(&mut lines);
        row.text("file", &files[file].label);
        add_verdict(&mut row, verdict);
        row.field("lost_kernels", if is_partial { &verdict.lost_kernels[..] } else { &[] })
            .field("set", subject.is_set.then_some(&subject.label))
            .field("overall", overall);
    }
    print(&lines)
}

fn add_verdict(row: &mut JsonRow<'_>, verdict: &BundleVerdict) {
    let best = verdict.best();
    let missing = match &best.problem {
        Some(Problem::MissingKernels(kernels)) => kernels.as_slice(),
        _ => &[],
    };
    let missing =
        missing.iter().map(|it| Missing { name: &it.name, nearest: it.nearest.as_deref() });
    let built = verdict.built.iter().copied().filter_map(target_label);
    row.field("member", &verdict.member)
        .field("bundle", verdict.bundle.0)
        .field("device", verdict.device)
        .text("runs", verdict.runs().as_str())
        .field("chosen", best.chosen.and_then(target_label))
        .text("reason", &verdict.to_string())
        .field("cause", verdict.problem().map(Problem::as_str))
        .field("targets", built.collect::<Vec<_>>())
        .field("architecture_specific", best.architecture_specific)
        .field("missing_kernels", missing.collect::<Vec<_>>());
}
