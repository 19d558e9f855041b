//! Saying in words what a trace holds, and why it may hold less than was hoped.

use std::collections::BTreeSet;

use gfxkit::markers::config::{ScopeMasks, Setting};
use gfxkit::markers::decode::{DEFAULT_MAX_DEPTH, KernelId};

use super::analysis::Analysis;
use super::capture::Capture;
use super::names::Names;
use crate::commands::markers::COLLISION_ADVICE;

/// How many kernels a message names.
const MAX_NAMED: usize = 3;

/// One line on where the records came from.
pub(super) fn summary(capture: &Capture, analysis: &Analysis) -> String {
    let report = &analysis.report;
    let sent = units(analysis.senders.iter().map(|&(cu, _)| cu));
    let ran = units(capture.launches().map(|(cu, _)| cu));
    let mut text = format!(
        "{} from {} on CU {}",
        count(report.records, "record"),
        count(report.waves, "wave"),
        ranges(&sent)
    );
    let silent = report.launches - (report.waves - report.unlaunched_waves);
    if silent > 0 {
        text += &format!("; {} sent none", count(silent, "other wave"));
    }
    if !ran.is_subset(&sent) {
        let variable = Setting::ScopeCu.variable();
        text += &format!(" (CU {} sent nothing: see {variable})", ranges(&(&ran - &sent)));
    }
    text
}

/// The likeliest reason why no wave sent a record.
pub(super) fn emptiness(capture: &Capture) -> String {
    let catalog = &capture.catalog;
    let has_markers =
        |kernel| catalog.map_of(kernel).is_some_and(|map| catalog.map(map).ids().next().is_some());
    let kernels: BTreeSet<_> = capture.launches().map(|(_, kernel)| kernel).collect();
    let marked =
        units(capture.launches().filter(|&(_, kernel)| has_markers(kernel)).map(|(cu, _)| cu));
    let (variable, default) = (Setting::ScopeCu.variable(), ScopeMasks::default().cu);
    let by_default = BTreeSet::from_iter((0..u32::BITS as u8).filter(|cu| default >> cu & 1 != 0));

    if capture.runs.iter().all(|run| run.predates_shaderdata) {
        "this version of rocprofv3 does not write shaderdata records: capture with a newer one"
            .into()
    } else if catalog.maps().len() == 0 && !capture.objects.is_empty() {
        "markers are not compiled in: no code object has a function map. Compile with \
         -fpass-plugin=libgfxkit_sqtt_llvm.so -DSQTT_ENABLED=1"
            .into()
    } else if catalog.maps().len() == 0 {
        "the capture has no code objects or function maps, so markers are probably not compiled in. \
         Check the program with `gfxkit markers`"
            .into()
    } else if catalog.maps().all(|map| map.ids().next().is_none()) {
        "markers are not compiled in: the pass ran, but the function maps name no marker. Define \
         SQTT_ENABLED=1, or set SQTT_INSTRUMENT_FUNCTIONS"
            .into()
    } else if kernels.is_empty() {
        "no wave was launched on a traced shader engine. Launch more workgroups, or widen \
         --att-shader-engine-mask"
            .into()
    } else if marked.is_empty() {
        format!(
            "the kernels that were traced ({}) have no markers. Choose a marked one with \
             --kernel-include-regex",
            kernel_list(&kernels, Names::new(catalog))
        )
    } else if marked.is_disjoint(&by_default) {
        format!(
            "waves ran on CU {}, but by default only CU {} emit markers. Compile with {variable}=-1",
            ranges(&marked),
            ranges(&by_default)
        )
    } else {
        format!(
            "waves ran on CU {}, of which {} emit by default. Either they passed no marker, or the \
             SQTT_SCOPE_* masks of the build leave them out",
            ranges(&marked),
            ranges(&(&marked & &by_default))
        )
    }
}

/// What is missing from the results, or doubtful in them. Files that are `damaged` explain losses.
pub(super) fn doubts(capture: &Capture, analysis: &Analysis, damaged: bool) -> Vec<String> {
    let (catalog, report) = (&capture.catalog, &analysis.report);
    let names = Names::new(catalog);
    let mut doubts = Vec::new();

    let senders = analysis.senders.iter().map(|&(_, kernel)| kernel);
    let unmapped: BTreeSet<_> =
        senders.filter(|&kernel| catalog.map_of(kernel).is_none()).collect();
    if !unmapped.is_empty() {
        doubts.push(format!(
            "no function map for {}: markers show as event#ID, and payloads pass for markers. Linking \
             with --gc-sections can drop the map; if the program has one, give it with --binary",
            kernel_list(&unmapped, names)
        ));
    }
    let unknown = report.unknown_examples.iter().filter(|(kernel, _)| !unmapped.contains(kernel));
    let unknown: Vec<_> = unknown.map(|(_, id)| format!("event#{id}")).collect();
    if !unknown.is_empty() {
        let cause = if capture.objects.is_empty() {
            ", or they carry a packed clock that code.json does not describe: give the program with \
             --binary"
        } else {
            ""
        };
        doubts.push(format!(
            "markers whose ID is not in the function map: {}, such as {}. They are numeric markers, \
             or the map is from another build{cause}",
            report.unknown_ids,
            unknown.join(", ")
        ));
    }
    if report.ambiguous_ids > 0 {
        let count = report.ambiguous_ids;
        doubts.push(format!("markers shown as ambiguous#ID: {count}. {COLLISION_ADVICE}"));
    }
    let has_launches = report.launches > 0;
    if !has_launches {
        doubts.push(
            "no occupancy.json lists any launch, so each wave slot counts as one wave, from its first \
             record to its last"
                .into(),
        );
    }
    let losses = [
        (report.orphan_exits, "exits without an enter"),
        (report.unclosed_scopes, "scopes still open at the end of their wave"),
        (report.short_blocks, "payloads cut short"),
        (
            if has_launches { report.unlaunched_waves } else { 0 },
            "waves whose launch is not in the trace",
        ),
    ];
    let losses = losses.iter().filter(|(count, _)| *count > 0);
    let losses: Vec<_> = losses.map(|(count, what)| format!("{what}: {count}")).collect();
    if damaged && !losses.is_empty() {
        doubts.push(format!(
            "with the files that could not be read, results are short ({})",
            losses.join("; ")
        ));
    } else if !losses.is_empty() {
        let unpaired = report.orphan_exits + report.unclosed_scopes > 0;
        doubts.push(format!(
            "records may be lost ({}). Raise --att-buffer-size or mark less{}",
            losses.join("; "),
            if unpaired { ", and check that every path pairs each enter with an exit" } else { "" }
        ));
    }
    if report.too_deep > 0 {
        doubts.push(format!(
            "scopes nested deeper than {DEFAULT_MAX_DEPTH} are left out: {}. Is one entered in a loop and never left?",
            report.too_deep
        ));
    }
    doubts
}

/// The numbers that a scope mask selects by: without the shader array of gfx10 and later.
fn units(cus: impl Iterator<Item = u8>) -> BTreeSet<u8> {
    cus.fold(BTreeSet::new(), |mut units, cu| {
        units.insert(cu & 0x7F);
        units
    })
}

fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Such as `0-3, 7`.
fn ranges(numbers: &BTreeSet<u8>) -> String {
    let numbers = Vec::from_iter(numbers.iter().copied());
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    Vec::from_iter(runs).join(", ")
}

fn kernel_list(kernels: &BTreeSet<KernelId>, names: Names<'_>) -> String {
    let named = kernels.iter().take(MAX_NAMED).map(|&kernel| names.readable(kernel, None));
    let more = (kernels.len() > MAX_NAMED).then(|| format!("{} more", kernels.len() - MAX_NAMED));
    Vec::from_iter(named.chain(more)).join(", ")
}
