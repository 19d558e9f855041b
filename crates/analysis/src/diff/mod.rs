//! Did it get worse? The kernels of two builds, paired and compared.
//!
//! ```
//! use amdgpu_analysis::diff::{Diff, Regression, Snapshot};
//! use amdgpu_analysis::{Binary, demangle};
//!
//! # let old = include_bytes!("../../../../tests/fixtures/diff/base.hipfb");
//! # let new = include_bytes!("../../../../tests/fixtures/diff/spills.hipfb");
//! let old = Snapshot::of(&Binary::parse(old)?)?;
//! let new = Snapshot::of(&Binary::parse(new)?)?;
//! let diff = Diff::between(&old, &new);
//! for change in diff.changes().iter().filter(|change| change.has(Regression::Spills)) {
//!     println!("{} spills more", demangle(change.kernel().name));
//! }
//! assert!(diff.fails(Regression::DEFAULT));
//! # Ok::<(), amdgpu_analysis::Error>(())
//! ```
//!
//! # Pairing
//!
//! Kernels pair within one target ID first. Each step takes what the last left over:
//!
//! 1. The same name, then the same but for a suffix that changes from build to build, such as
//!    the `.intern.<hex>` of `-fgpu-rdc`. Both are tried in like files first, then in any.
//! 2. The same demangled name without parameters, if each side has only one such signature left.
//! 3. Both again, with the targets that an old kernel's GPUs load instead, if each of them has one:
//!    `gfx11-generic` for `gfx1100`, or `gfx90a` for `gfx90a:xnack-`. Only here can a kernel have
//!    several counterparts, with a change for each.
//!
//! Files are alike if their paths end alike, or their names differ only in version numbers.
//!
//! Where a name has several copies, as in several bundles, those with equal figures pair first.
//! The rest pair in file order if each side has as many, and otherwise the worst with the worst.

mod change;
mod files;
mod losses;
mod pairing;
mod record;
mod snapshot;
mod targets;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use amdgpu_target::TargetId;

pub use self::change::{Change, ChangeKind, Regression};
pub use self::record::{Figures, Record};
pub use self::snapshot::Snapshot;

/// What differs between two builds.
#[derive(Clone, Debug)]
pub struct Diff<'a> {
    changes: Vec<Change<'a>>,
    unchanged: usize,
}

/// A target that the new build lacks, wholly or in a file or bundle that had it, with no other code
/// that serves all its GPUs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LostTarget<'a> {
    /// The old file that had it.
    pub file: &'a str,
    /// The target.
    pub target: TargetId,
    /// How many kernels went with it.
    pub kernels: usize,
}

impl<'a> Diff<'a> {
    /// Pairs the kernels of two builds.
    pub fn between(old: &'a Snapshot, new: &'a Snapshot) -> Self {
        Self::on_devices(old, new, &[])
    }

    /// As [`between`](Self::between), for builds that were [selected](Snapshot::select) by device:
    /// a target is not lost if other code serves these. An empty list stands for every GPU.
    pub fn on_devices(old: &'a Snapshot, new: &'a Snapshot, devices: &[TargetId]) -> Self {
        let mut diff = pairing::pair(old, new, devices);
        diff.changes.sort_by_cached_key(|change| {
            let kernel = change.kernel();
            (Reverse(change.severity()), kernel.name, kernel.target)
        });
        diff
    }

    /// The changed, added and removed kernels, worst first.
    pub fn changes(&self) -> &[Change<'a>] {
        &self.changes
    }

    /// How many kernels have the same signature and figures in both builds.
    pub fn unchanged(&self) -> usize {
        self.unchanged
    }

    /// Whether any kernel has any of these regressions.
    pub fn fails(&self, gate: &[Regression]) -> bool {
        self.changes.iter().any(|change| change.fails(gate))
    }

    /// The changes that have [`Regression::LostTarget`], counted by file and target.
    pub fn lost_targets(&self) -> Vec<LostTarget<'a>> {
        let mut counts = BTreeMap::new();
        for change in self.changes.iter().filter(|change| change.has(Regression::LostTarget)) {
            if let Record { file, target: Some(target), .. } = *change.kernel() {
                *counts.entry((file, target)).or_insert(0) += 1;
            }
        }
        let lost = |((file, target), kernels)| LostTarget { file, target, kernels };
        counts.into_iter().map(lost).collect()
    }
}
