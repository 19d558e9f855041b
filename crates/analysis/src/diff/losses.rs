//! Telling a kernel that was removed from one that went because its target did.

use alloc::vec::Vec;

use amdgpu_target::TargetId;
use hashbrown::{HashMap, HashSet};

use super::Snapshot;
use super::files::FilePair;
use super::pairing::Single;
use super::targets::BundleTargets;
use crate::stem::without_build_suffix;

/// Where one build has the kernels that lack a counterpart.
pub(super) struct Whereabouts<'a> {
    bundles: &'a BundleTargets<'a>,
    /// Its targets: with each paired file, and with `None` for the whole.
    targets: HashSet<(Option<FilePair>, Option<TargetId>)>,
    names: HashSet<&'a str>,
    /// The distinct target lists of the bundles that hold a name in a paired file.
    homes: HashMap<(FilePair, &'a str), Vec<&'a [TargetId]>>,
}

impl<'a> Whereabouts<'a> {
    pub(super) fn of(
        wanted: &HashSet<&str>,
        build: &'a Snapshot,
        files: &HashMap<&str, FilePair>,
        bundles: &'a BundleTargets<'a>,
    ) -> Self {
        let (targets, names, homes) = Default::default();
        let mut found = Self { bundles, targets, names, homes };
        for unit in &build.units {
            let (file, home) = (files.get(&*unit.file).copied(), bundles.beside(unit));
            found.targets.extend([(None, unit.target), (file, unit.target)]);
            let names = unit.kernels().map(|(name, _)| without_build_suffix(name));
            for name in names.filter(|name| wanted.contains(name)) {
                found.names.insert(name);
                if let Some(homes) = file.map(|file| found.homes.entry((file, name)).or_default())
                    && !homes.contains(&home)
                {
                    homes.push(home);
                }
            }
        }
        found
    }

    fn homes(&self, file: Option<FilePair>, name: &'a str) -> &[&'a [TargetId]] {
        file.and_then(|file| self.homes.get(&(file, name))).map_or(&[], Vec::as_slice)
    }
}

/// Whether an old kernel that has no counterpart went with its target. `replaced` has the old
/// targets whose GPUs all load other code now.
pub(super) fn is_lost<'a>(
    kernel: &Single<'a>,
    [old, new]: &[Whereabouts<'a>; 2],
    replaced: &HashSet<TargetId>,
) -> bool {
    let Some(target) = kernel.unit.target else { return false };
    let name = without_build_suffix(kernel.name);
    if !new.targets.contains(&(kernel.file, Some(target))) {
        return !replaced.contains(&target) || new.names.contains(name);
    }
    // The runtime chooses within each bundle, so the rest of the file does not help.
    let neighbours = old.bundles.beside(kernel.unit);
    new.homes(kernel.file, name).iter().any(|home| {
        !home.contains(&target)
            && home.iter().any(|it| neighbours.contains(it))
            && !old.homes(kernel.file, name).contains(home)
    })
}
