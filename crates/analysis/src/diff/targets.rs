//! What becomes of the GPUs that a target served, when a build no longer has that target.

use alloc::vec::Vec;

use amdgpu_codeobj::BundleIndex;
use amdgpu_target::{TargetId, best_match};
use hashbrown::HashMap;

use super::Snapshot;
use super::snapshot::Unit;

/// The targets among `built` that those GPUs load instead, or `None` if one is left without code.
/// Unless `devices` is empty, only they count.
pub(super) fn successors(
    gone: TargetId,
    built: &[TargetId],
    devices: &[TargetId],
) -> Option<Vec<TargetId>> {
    let processor = gone.processor();
    let all: Vec<_> = match processor.is_generic() {
        true => processor.members().map(TargetId::new).collect(),
        false => [TargetId::new(processor)].into(),
    };
    let modes = if devices.is_empty() { &all } else { devices }.iter().flat_map(|it| it.modes());
    let mut successors = Vec::new();
    for mode in modes.filter(|&mode| gone.runs_on(mode).is_ok()) {
        successors.push(*best_match(mode, built.iter().filter(|&&it| it != gone))?.candidate);
    }
    successors.sort();
    successors.dedup();
    (!successors.is_empty()).then_some(successors)
}

/// The targets for which each bundle of a build has kernels.
pub(super) struct BundleTargets<'a>(HashMap<(&'a str, Option<BundleIndex>), Vec<TargetId>>);

impl<'a> BundleTargets<'a> {
    pub(super) fn of(build: &'a Snapshot) -> Self {
        let mut bundles = HashMap::<_, Vec<_>>::new();
        for unit in &build.units {
            let targets = bundles.entry((&*unit.file, unit.bundle)).or_default();
            targets.extend(unit.target.filter(|target| !targets.contains(target)));
        }
        bundles.values_mut().for_each(|targets| targets.sort());
        Self(bundles)
    }

    /// Those of the bundle that holds `unit`.
    pub(super) fn beside(&self, unit: &'a Unit) -> &[TargetId] {
        &self.0[&(&*unit.file, unit.bundle)]
    }
}
