//! Checking every file, and gathering the answers by library and by package.

use std::path::PathBuf;
use std::time::Duration;

use gfxkit::analysis::check::{BundleVerdict, Checker, Verdict};
use gfxkit::codeobj::Format;
use gfxkit::{Binary, TargetId};
use hashbrown::HashMap;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use super::packages::Packages;
use crate::input::{Faults, File, Files};
use crate::report::Report;

/// A scan that ends sooner shows no progress bar.
const LONG_SCAN: Duration = Duration::from_millis(500);

/// A library, or the loose code objects of a package.
pub(super) struct Subject {
    pub(super) label: String,
    pub(super) is_set: bool,
    /// One for each device.
    pub(super) verdicts: Vec<Verdict>,
    /// For each of the verdicts' bundles, the index of its file.
    pub(super) files: Vec<usize>,
    /// Whether a part that has to run could not be read.
    pub(super) is_damaged: bool,
    pub(super) knows_all_registrations: bool,
}

impl Subject {
    fn new(label: String, is_set: bool, devices: &[TargetId]) -> Self {
        let verdicts = devices.iter().copied().map(Verdict::new).collect();
        let files = Vec::new();
        Self { label, is_set, verdicts, files, is_damaged: false, knows_all_registrations: true }
    }

    fn add(&mut self, file: &File, by_device: Vec<BundleVerdict>) {
        self.files.push(file.index);
        self.verdicts.iter_mut().zip(by_device).for_each(|(all, one)| all.extend([one]));
    }
}

/// What one file holds.
struct Findings {
    library: Subject,
    /// For each loose bundle, its verdict on each device.
    loose: Vec<Vec<BundleVerdict>>,
}

pub(super) fn subjects(
    files: &Files<'_>,
    roots: &[PathBuf],
    devices: &[TargetId],
    report: &Report,
) -> anyhow::Result<Vec<Subject>> {
    let progress = ProgressBar::new(files.all().len() as u64)
        .with_style(ProgressStyle::with_template("checking {wide_bar} {pos}/{len} files")?)
        .with_finish(ProgressFinish::AndClear);
    let (mut subjects, mut sets) = (Vec::new(), HashMap::new());
    let mut packages = Packages::new(roots);
    let mut gather = |file: &File, Findings { library, loose }| {
        let is_library = !library.files.is_empty();
        if is_library {
            subjects.push(library);
        } else if file.is_named && loose.is_empty() && !library.is_damaged {
            report.note(format_args!("{}: nothing in it is built for an AMD GPU", file.label));
        }
        if !loose.is_empty() {
            let set = *sets.entry(packages.of(file)).or_insert_with_key(|package| {
                let suffix = if is_library && file.is_named { " (loose code)" } else { "" };
                subjects.push(Subject::new(
                    format!("{}{suffix}", package.display()),
                    true,
                    devices,
                ));
                subjects.len() - 1
            });
            loose.into_iter().for_each(|verdicts| subjects[set].add(file, verdicts));
        }
    };
    files.for_each_binary(
        |file, binary, faults| {
            // An archive that a search meets is checked through the libraries that use it.
            let is_data = binary.format() == Some(Format::Kpack) && !file.is_named;
            (file.index, (!is_data).then(|| examine(file, binary, devices, faults)))
        },
        |(index, findings)| {
            if let Some(findings) = findings {
                gather(&files.all()[index], findings);
            }
            if progress.elapsed() > LONG_SCAN {
                progress.set_position(index as u64 + 1);
            }
            Ok(())
        },
    )?;
    Ok(subjects)
}

fn examine(file: &File, binary: Binary<'_>, devices: &[TargetId], faults: &mut Faults) -> Findings {
    let checker = Checker::new(&binary);
    checker.faults().iter().for_each(|fault| faults.add(fault));

    let mut library = Subject::new(file.label.to_string(), false, devices);
    library.knows_all_registrations = checker.knows_all_registrations();
    let mut findings = Findings { library, loose: Vec::new() };
    // Each bundle is dropped after its turn, with whatever was expanded for it.
    let answers = binary.into_bundles().into_par_iter().map(|bundle| {
        let verdicts = devices.iter().map(|&device| checker.bundle(&bundle, device));
        (checker.is_loose(&bundle), verdicts.collect::<Result<Option<Vec<_>>, _>>())
    });
    for (is_loose, answer) in answers.collect::<Vec<_>>() {
        match faults.check(answer) {
            Some(Some(verdicts)) if is_loose => findings.loose.push(verdicts),
            Some(Some(verdicts)) => findings.library.add(file, verdicts),
            Some(None) => {}
            None => findings.library.is_damaged = true,
        }
    }
    findings
}
