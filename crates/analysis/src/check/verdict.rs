//! The answer for a library, or for a set of loose code objects.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::fmt;

use amdgpu_target::{OffloadTarget, TargetId};

use super::bundle_verdict::write_success;
use super::words::{counted, reading_order, target_name, write_list};
use super::{BundleVerdict, MissingKernel, Problem, Runs};

/// Whether some bundles, taken together, run on one device. It prints as the reason.
///
/// Every bundle of a library has to run, and all in the same mode of the device. Of
/// [loose](BundleVerdict::is_loose) ones, any one is enough, since packages ship a set for each
/// processor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    device: TargetId,
    bundles: Vec<BundleVerdict>,
}

impl Verdict {
    /// A verdict on no bundles yet. [`Extend`] it with their verdicts for the same device.
    pub fn new(device: TargetId) -> Self {
        Self { device, bundles: Vec::new() }
    }

    /// The device, as it was given.
    pub fn device(&self) -> TargetId {
        self.device
    }

    /// The verdicts that it adds up.
    pub fn bundles(&self) -> &[BundleVerdict] {
        &self.bundles
    }

    /// Whether they run. If there are none, nothing can fail.
    pub fn runs(&self) -> Runs {
        Runs::on(self.device, |mode| {
            self.required().all(|it| it.runs_in(mode))
                && (self.loose().next().is_none() || self.loose().any(|it| it.runs_in(mode)))
        })
    }

    /// The mangled names of the kernels that are lost because only some bundles load, sorted.
    pub fn lost_kernels(&self) -> Vec<&str> {
        let unloaded = self.unloaded();
        if unloaded.len() == self.required().count() {
            return Vec::new();
        }
        let names = unloaded.iter().flat_map(|(bundle, _)| &bundle.lost_kernels);
        names.map(|name| name.as_str()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The kernels that the host registers and no target holds.
    pub fn missing_kernels(&self) -> Vec<&MissingKernel> {
        let kernels = self.failures().into_iter().flat_map(|(_, problem)| match problem {
            Problem::MissingKernels(kernels) => kernels.as_slice(),
            _ => &[],
        });
        kernels.collect()
    }

    /// How many loose code objects there are for each target, oldest processor first.
    pub fn loose_counts(&self) -> Vec<(OffloadTarget, usize)> {
        let mut counts = BTreeMap::new();
        for &target in self.loose().flat_map(|bundle| &bundle.built) {
            *counts.entry(target).or_default() += 1;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(target, _)| reading_order(target));
        counts
    }

    fn required(&self) -> impl Iterator<Item = &BundleVerdict> {
        self.bundles.iter().filter(|bundle| !bundle.is_loose)
    }

    fn loose(&self) -> impl Iterator<Item = &BundleVerdict> {
        self.bundles.iter().filter(|bundle| bundle.is_loose)
    }

    /// The required bundles that fail, in the mode that comes nearest to running.
    fn failures(&self) -> Vec<(&BundleVerdict, &Problem)> {
        let distance = |&mode: &TargetId| -> usize {
            self.required()
                .filter_map(|it| it.in_mode(mode))
                .map(|it| usize::from(it.distance()))
                .sum()
        };
        let mode = self.device.modes().min_by_key(distance).unwrap_or(self.device);
        self.required().filter_map(|it| Some((it, it.in_mode(mode)?.problem.as_ref()?))).collect()
    }

    fn unloaded(&self) -> Vec<(&BundleVerdict, &Problem)> {
        let mut failures = self.failures();
        failures.retain(|(_, problem)| !matches!(problem, Problem::MissingKernels(_)));
        failures
    }

    fn write_library(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let required: Vec<_> = self.required().collect();
        let (unloaded, missing) = (self.unloaded(), self.missing_kernels());
        match unloaded.first() {
            Some((_, Problem::NoCode { processor, .. }))
                if unloaded.len() == required.len()
                    && unloaded.iter().all(|(_, it)| matches!(it, Problem::NoCode { .. })) =>
            {
                let built = required.iter().flat_map(|it| it.built.iter().copied()).collect();
                write!(f, "{}", Problem::NoCode { processor: *processor, built })?;
            }
            Some(_) if unloaded.len() == required.len() => {
                let nearest = required.iter().min_by_key(|bundle| bundle.best().distance());
                nearest.and_then(|it| it.problem()).iter().try_for_each(|it| write!(f, "{it}"))?;
            }
            Some((bundle, problem)) => {
                if required.iter().all(|it| it.best().problem.is_none()) {
                    f.write_str("its bundles need opposite settings; at best, ")?;
                }
                let (all, lost) = (required.len(), counted(self.lost_kernels().len(), "kernel"));
                let loaded = all - unloaded.len();
                let verb = if loaded == 1 { "covers" } else { "cover" };
                write!(f, "only {loaded} of {all} bundles {verb} it, {lost} lost; ")?;
                write!(f, "bundle {}", bundle.bundle)?;
                bundle.member.iter().try_for_each(|member| write!(f, " ({member})"))?;
                write!(f, ": {problem}")?;
            }
            None if missing.is_empty() => {
                let runs = Runs::on(self.device, |mode| required.iter().all(|it| it.runs_in(mode)));
                return write_success(f, &runs, &required);
            }
            None => {}
        }
        if missing.is_empty() {
            return Ok(());
        }
        let separator = if unloaded.is_empty() { "" } else { "; " };
        write!(f, "{separator}{}", Problem::MissingKernels(missing.into_iter().cloned().collect()))
    }

    fn write_loose(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let loose: Vec<_> = self.loose().collect();
        let Some(nearest) = loose.iter().min_by_key(|it| it.best().distance()) else {
            return Ok(());
        };
        match &nearest.best().problem {
            _ if loose.len() == 1 => return write!(f, "{nearest}"),
            Some(Problem::NoCode { processor, .. }) => write!(f, "no code for {processor}")?,
            Some(problem) => write!(f, "{problem}")?,
            None => {
                let runs = Runs::on(self.device, |mode| loose.iter().any(|it| it.runs_in(mode)));
                write_success(f, &runs, &loose)?;
            }
        }
        let counts = self.loose_counts();
        write!(f, "; {}: ", counted(counts.iter().map(|it| it.1).sum(), "loose code object"))?;
        write_list(f, counts, ", ", |f, (target, count)| {
            write!(f, "{count} for {}", target_name(target))
        })
    }
}

impl Extend<BundleVerdict> for Verdict {
    fn extend<Bundles: IntoIterator<Item = BundleVerdict>>(&mut self, bundles: Bundles) {
        self.bundles.extend(bundles);
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.required().next(), self.loose().next()) {
            (None, None) => f.write_str("no code for any AMD GPU"),
            (Some(_), None) => self.write_library(f),
            (None, Some(_)) => self.write_loose(f),
            (Some(_), Some(_)) => {
                self.write_library(f)?;
                f.write_str("; its loose code: ")?;
                self.write_loose(f)
            }
        }
    }
}
