//! The answer for one bundle.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use amdgpu_codeobj::BundleIndex;
use amdgpu_target::{Feature, OffloadTarget, TargetId};

use super::words::{counted, target_list};
use super::{Problem, Runs};

/// What happens to one bundle on a device in one mode.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The device, with no feature left open.
    pub mode: TargetId,
    /// The target of the entry that is loaded.
    pub chosen: Option<OffloadTarget>,
    /// Why the bundle does not run, if it does not.
    pub problem: Option<Problem>,
    /// How many registered kernels the chosen entry lacks and other targets hold. That is no
    /// failure: libraries pick such kernels by architecture before they launch them.
    pub architecture_specific: usize,
    /// Whether the chosen entry is bitcode, text or a relocatable object, and has yet to be linked.
    pub is_unlinked: bool,
}

/// Whether one bundle runs on one device. It prints as the reason.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BundleVerdict {
    /// The bundle's place in its file.
    pub bundle: BundleIndex,
    /// The archive member that holds it.
    pub member: Option<String>,
    /// The device, as it was given.
    pub device: TargetId,
    /// Whether it is loose: a file of its own or embedded as data, which a program loads by
    /// choice. Any other bundle is part of a library, and has to run.
    pub is_loose: bool,
    /// What it has code for.
    pub built: Vec<OffloadTarget>,
    /// The mangled names of the kernels that a library loses where this bundle does not load.
    /// Empty if it loads in every mode, or is loose.
    pub lost_kernels: Vec<String>,
    pub(super) outcomes: Vec<Outcome>,
}

impl BundleVerdict {
    /// Whether it runs.
    pub fn runs(&self) -> Runs {
        Runs::on(self.device, |mode| self.runs_in(mode))
    }

    /// What happens in each of the device's modes, the default first.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// What happens in the first mode of those that get furthest.
    pub fn best(&self) -> &Outcome {
        let best = self.outcomes.iter().min_by_key(|it| it.distance());
        best.expect("a device has at least one mode")
    }

    /// The problem behind an answer other than [`Runs::Yes`].
    pub fn problem(&self) -> Option<&Problem> {
        let mut outcomes = [self.best()].into_iter().chain(&self.outcomes);
        outcomes.find_map(|outcome| outcome.problem.as_ref())
    }

    pub(super) fn in_mode(&self, mode: TargetId) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| outcome.mode == mode)
    }

    pub(super) fn runs_in(&self, mode: TargetId) -> bool {
        self.in_mode(mode).is_some_and(|outcome| outcome.problem.is_none())
    }
}

impl Outcome {
    /// How far it is from running. The nearest miss makes the most useful reason.
    pub(super) fn distance(&self) -> u8 {
        match self.problem {
            None => 0,
            Some(Problem::MissingKernels(_)) => 1,
            Some(Problem::Refused { .. } | Problem::EmptyEntry(_)) => 2,
            // Where both features differ, the problem names sramecc.
            Some(Problem::Feature { feature: Feature::Xnack, .. }) => 3,
            Some(Problem::Feature { .. }) => 4,
            Some(Problem::NoCode { .. } | Problem::MissingKpack { .. }) => 5,
        }
    }
}

impl fmt::Display for BundleVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.best().problem {
            Some(problem) => problem.fmt(f),
            None => write_success(f, &self.runs(), &[self]),
        }
    }
}

/// Says under which condition `bundles` run, and what they load.
pub(super) fn write_success(
    f: &mut fmt::Formatter<'_>,
    runs: &Runs,
    bundles: &[&BundleVerdict],
) -> fmt::Result {
    if let Runs::Conditional(condition) = runs {
        write!(f, "{condition}; ")?;
    }
    let outcomes = bundles.iter().flat_map(|it| &it.outcomes).filter(|outcome| match runs {
        Runs::Conditional(condition) => {
            outcome.problem.is_none() && condition.modes().contains(&outcome.mode)
        }
        _ => outcome.problem.is_none(),
    });
    write!(f, "uses {}", target_list(outcomes.clone().filter_map(|it| it.chosen)))?;
    let has_linked_choice =
        bundles.iter().all(|it| it.is_loose) && outcomes.clone().any(|it| !it.is_unlinked);
    if !has_linked_choice && outcomes.clone().any(|outcome| outcome.is_unlinked) {
        f.write_str(", once it is linked")?;
    }
    match bundles.iter().map(|it| it.best().architecture_specific).sum() {
        0 => Ok(()),
        count => {
            write!(f, "; {} in other targets only", counted(count, "architecture-specific kernel"))
        }
    }
}
