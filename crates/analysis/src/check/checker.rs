//! Deciding one bundle, as the runtime and its loader do.

use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use amdgpu_codeobj::{self as codeobj, Binary, Bundle, BundleFormat, BundleIndex};
use amdgpu_codeobj::{CodeObjectVersion, Entry, Format, PayloadKind};
use amdgpu_target::{Mismatch, OffloadTarget, TargetId};

use super::kernel_names::{self, amd_entries};
use super::registered::Registered;
use super::{BundleVerdict, Outcome, Problem};
use crate::error::{Error, Result};

/// Checks the bundles of one file, one at a time.
///
/// It keeps what the host code says about them, and does not borrow the [`Binary`]. So each bundle
/// can go to a thread of its own, and be dropped with whatever was expanded for it.
///
/// ```
/// use amdgpu_analysis::Binary;
/// use amdgpu_analysis::check::{Checker, Runs, Verdict};
///
/// # let files: [&[u8]; 2] = [
/// #     include_bytes!("../../../../tests/fixtures/bin/small.hsaco"),
/// #     include_bytes!("../../../../tests/fixtures/bin/v5.hsaco"),
/// # ];
/// // A package with one code object for gfx942, and one for gfx1030.
/// let mut package = Verdict::new("gfx1030".parse()?);
/// for bytes in files {
///     let binary = Binary::parse(bytes)?;
///     let checker = Checker::new(&binary);
///     for bundle in binary.into_bundles() {
///         package.extend(checker.bundle(&bundle, package.device())?);
///     }
/// }
/// assert_eq!(package.runs(), Runs::Yes);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Checker<'d> {
    registered: Registered<'d>,
    /// The bundles that are part of a library. The rest are loose.
    required: BTreeSet<BundleIndex>,
}

impl<'d> Checker<'d> {
    /// Reads which kernels the host code of `binary` registers.
    pub fn new(binary: &Binary<'d>) -> Self {
        if !matches!(binary.format(), Some(Format::Host | Format::Archive | Format::Kpack)) {
            return Self { registered: Registered::default(), required: BTreeSet::new() };
        }
        let required = binary
            .bundles()
            .iter()
            .filter(|bundle| bundle.format() != BundleFormat::Bare && !bundle.is_embedded());
        let required = required.map(Bundle::index).collect();
        Self { registered: Registered::of(binary), required }
    }

    /// The damage that was met in the host code.
    pub fn faults(&self) -> &[Error] {
        &self.registered.faults
    }

    /// Whether every registration could be read. If not, a missing kernel may go unnoticed.
    pub fn knows_all_registrations(&self) -> bool {
        !self.registered.is_partial && self.registered.faults.is_empty()
    }

    /// Whether one of the file's bundles is [loose](BundleVerdict::is_loose).
    pub fn is_loose(&self, bundle: &Bundle<'_>) -> bool {
        !self.required.contains(&bundle.index())
    }

    /// Decides one of the file's bundles.
    ///
    /// It gives `None` if the bundle is built for no AMD GPU at all, like another vendor's code or
    /// a bitcode library that names no processor.
    ///
    /// # Errors
    ///
    /// If the entry table is damaged, or an entry that the answer depends on.
    pub fn bundle(&self, bundle: &Bundle<'_>, device: TargetId) -> Result<Option<BundleVerdict>> {
        let lacks_archives = bundle.entries().any(|entry| {
            entry.is_err_and(|it| matches!(it.kind(), codeobj::ErrorKind::MissingKpack { .. }))
        });
        let entries = if lacks_archives { Vec::new() } else { amd_entries(bundle)? };
        if entries.is_empty() && !lacks_archives {
            return Ok(None);
        }
        let built: Vec<_> = entries.iter().map(|entry| entry.target()).collect();

        let mut outcomes: Vec<Outcome> = Vec::new();
        // Modes mostly load the same entry, whose kernels need comparing only once.
        let mut compared: Vec<(Entry<'_>, Outcome)> = Vec::new();
        for mode in device.modes() {
            let chosen = if lacks_archives { Ok(None) } else { bundle.entry_for(mode) };
            let Some(entry) = chosen.map_err(|error| Error::in_bundle(error, bundle))? else {
                outcomes.push(failure(mode, no_entry(bundle, &built, mode)));
                continue;
            };
            if let Some(problem) = refusal(entry, mode).map_err(|it| Error::in_entry(it, entry))? {
                outcomes.push(failure(mode, problem));
            } else if let Some((_, same)) = compared.iter().find(|(other, _)| *other == entry) {
                outcomes.push(Outcome { mode, ..same.clone() });
            } else {
                let outcome = self.load(entry, mode)?;
                compared.push((entry, outcome.clone()));
                outcomes.push(outcome);
            }
        }

        let is_loose = self.is_loose(bundle);
        let loses_kernels = !is_loose && outcomes.iter().any(|outcome| outcome.chosen.is_none());
        Ok(Some(BundleVerdict {
            bundle: bundle.index(),
            member: bundle.member().map(String::from),
            device,
            is_loose,
            lost_kernels: if loses_kernels {
                self.kernels_of(bundle, &entries)?
            } else {
                Vec::new()
            },
            built,
            outcomes,
        }))
    }

    /// The outcome for an entry that the loader accepts.
    fn load(&self, entry: Entry<'_>, mode: TargetId) -> Result<Outcome> {
        let mut outcome = Outcome {
            mode,
            chosen: Some(entry.target()),
            problem: None,
            architecture_specific: 0,
            is_unlinked: is_unlinked(entry).map_err(|error| Error::in_entry(error, entry))?,
        };
        if let Some(expected) = self.registered.by_bundle.get(&entry.bundle().index())
            && !outcome.is_unlinked
            && let Some(loaded) = kernel_names::of_entry(entry)?
        {
            let absent = expected.absent_from(&loaded, entry.bundle())?;
            outcome.architecture_specific = absent.architecture_specific;
            outcome.problem =
                (!absent.missing.is_empty()).then_some(Problem::MissingKernels(absent.missing));
        }
        Ok(outcome)
    }

    /// The host's list of a bundle's kernels, which costs no expansion, or else the device's.
    fn kernels_of(&self, bundle: &Bundle<'_>, entries: &[Entry<'_>]) -> Result<Vec<String>> {
        let mut names: Vec<_> = match self.registered.by_bundle.get(&bundle.index()) {
            Some(expected) => expected.names.iter().map(ToString::to_string).collect(),
            None if entries.is_empty() => Vec::new(),
            None => kernel_names::of_bundle(bundle)?.0.into_iter().map(String::from).collect(),
        };
        names.sort_unstable();
        Ok(names)
    }
}

fn failure(mode: TargetId, problem: Problem) -> Outcome {
    let problem = Some(problem);
    Outcome { mode, chosen: None, problem, architecture_specific: 0, is_unlinked: false }
}

/// Why the runtime finds no entry.
fn no_entry(bundle: &Bundle<'_>, built: &[OffloadTarget], mode: TargetId) -> Problem {
    let near_miss = built.iter().find_map(|target| match target.runs_on(mode) {
        Err(Mismatch::Feature { feature, device, .. }) => {
            Some(Problem::Feature { built: target.target_id()?, feature, device })
        }
        _ => None,
    });
    let (processor, built) = (mode.processor(), built.to_vec());
    near_miss.unwrap_or_else(|| match bundle.kpack_reference() {
        Some(reference) => {
            let search_paths = reference.search_paths().iter().map(|&it| it.into()).collect();
            Problem::MissingKpack { processor, search_paths, built }
        }
        None => Problem::NoCode { processor, built },
    })
}

/// Why the loader refuses the entry that the runtime chose by its ID.
fn refusal(entry: Entry<'_>, mode: TargetId) -> codeobj::Result<Option<Problem>> {
    if entry.size() == 0 {
        return Ok(Some(Problem::EmptyEntry(entry.target())));
    }
    let Some(actual) = entry.code_object()?.and_then(|it| it.elf_target()) else { return Ok(None) };
    let refused =
        |mismatch| Problem::Refused { label: entry.target(), actual: actual.id, mismatch };
    Ok(actual.runs_on(mode).err().map(refused))
}

fn is_unlinked(entry: Entry<'_>) -> codeobj::Result<bool> {
    Ok(match entry.code_object()? {
        // The runtime of version 1 loaded relocatable files.
        Some(object) => object.is_relocatable() && object.version() > Some(CodeObjectVersion::V1),
        None => {
            entry.target_id().is_some()
                && matches!(entry.actual_kind()?, PayloadKind::Bitcode | PayloadKind::Text)
        }
    })
}
