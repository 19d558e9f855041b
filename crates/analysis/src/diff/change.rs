//! One kernel's difference, and whether it is for the worse.

use core::fmt;

use super::{Figures, Record};
use crate::stem::without_build_suffix;

/// A way in which a kernel can get worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Regression {
    /// It spills more vector or more scalar registers, or it was added and spills.
    Spills,
    /// It takes more scratch, or has come to need a dynamic stack.
    Scratch,
    /// A SIMD holds fewer of its waves. Figures for unlike hardware are not compared: that of a
    /// generic target is for its smallest member.
    Occupancy,
    /// It is gone along with its target. See [`LostTarget`](super::LostTarget).
    LostTarget,
    /// It takes more VGPRs, AGPRs or SGPRs.
    Registers,
    /// It takes more LDS.
    Lds,
    /// Its code is longer.
    CodeSize,
    /// The old build lacks it.
    Added,
    /// The new build lacks it.
    Removed,
}

impl Regression {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Spills,
        Self::Scratch,
        Self::Occupancy,
        Self::LostTarget,
        Self::Registers,
        Self::Lds,
        Self::CodeSize,
        Self::Added,
        Self::Removed,
    ];

    /// The kinds that cost speed or hardware support, on which `gfxkit diff` fails by default.
    pub const DEFAULT: &[Self] = &[Self::Spills, Self::Scratch, Self::Occupancy, Self::LostTarget];

    /// Its name, such as `spills` or `lost-target`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Spills => "spills",
            Self::Scratch => "scratch",
            Self::Occupancy => "occupancy",
            Self::LostTarget => "lost-target",
            Self::Registers => "registers",
            Self::Lds => "lds",
            Self::CodeSize => "code-size",
            Self::Added => "added",
            Self::Removed => "removed",
        }
    }
}

impl fmt::Display for Regression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Which builds have a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChangeKind {
    /// Both, with other figures, another signature or another target.
    Changed,
    /// Only the new.
    Added,
    /// Only the old.
    Removed,
}

impl ChangeKind {
    /// `changed`, `added` or `removed`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Added => "added",
            Self::Removed => "removed",
        }
    }
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A kernel that differs between two builds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change<'a>(pub(super) Sides<'a>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sides<'a> {
    Both {
        old: Record<'a>,
        new: Record<'a>,
    },
    /// With `is_copy`, the old build has the very same kernel, only fewer times.
    Added {
        new: Record<'a>,
        is_copy: bool,
    },
    Removed {
        old: Record<'a>,
        with_target: bool,
    },
}

impl<'a> Change<'a> {
    /// Whether the kernel was changed, added or removed.
    pub fn kind(&self) -> ChangeKind {
        match self.0 {
            Sides::Both { .. } => ChangeKind::Changed,
            Sides::Added { .. } => ChangeKind::Added,
            Sides::Removed { .. } => ChangeKind::Removed,
        }
    }

    /// The kernel as it was, unless it was added.
    pub fn before(&self) -> Option<&Record<'a>> {
        match &self.0 {
            Sides::Both { old, .. } | Sides::Removed { old, .. } => Some(old),
            Sides::Added { .. } => None,
        }
    }

    /// The kernel as it is, unless it was removed.
    pub fn after(&self) -> Option<&Record<'a>> {
        (self.kind() != ChangeKind::Removed).then(|| self.kernel())
    }

    /// The kernel as it is, or as it was if it was removed.
    pub fn kernel(&self) -> &Record<'a> {
        match &self.0 {
            Sides::Both { new, .. } | Sides::Added { new, .. } => new,
            Sides::Removed { old, .. } => old,
        }
    }

    /// Whether it is one kernel with different parameters in the two builds.
    pub fn has_new_signature(&self) -> bool {
        let name = |record: &Record<'a>| without_build_suffix(record.name);
        self.before().is_some_and(|old| name(old) != name(self.kernel()))
    }

    /// Whether it got worse in this way.
    pub fn has(&self, regression: Regression) -> bool {
        self.amount(regression) > 0
    }

    /// Whether it got worse in any of these ways.
    pub fn fails(&self, gate: &[Regression]) -> bool {
        gate.iter().any(|&regression| self.has(regression))
    }

    /// Every way in which it got worse.
    pub fn regressions(&self) -> impl Iterator<Item = Regression> {
        Regression::ALL.iter().copied().filter(|&regression| self.has(regression))
    }

    /// How much worse it got, in the regression's own unit.
    fn amount(&self, regression: Regression) -> u64 {
        let limits = |it: &Record<'_>| Some(it.target?.processor().info()?.limits);
        match (&self.0, regression) {
            (Sides::Both { old, new }, Regression::Occupancy)
                if old.target != new.target && limits(old) != limits(new) =>
            {
                0
            }
            (Sides::Both { old, new }, _) => worsening(&old.figures, &new.figures, regression),
            (Sides::Added { new, is_copy: false }, Regression::Spills) => {
                worsening(&Figures::default(), &new.figures, regression)
            }
            (Sides::Added { .. }, Regression::Added)
            | (Sides::Removed { .. }, Regression::Removed)
            | (Sides::Removed { with_target: true, .. }, Regression::LostTarget) => 1,
            _ => 0,
        }
    }

    /// Greater is worse. After all that got worse come the kernels that gained most.
    pub(super) fn severity(&self) -> impl Ord + use<> {
        use Regression::{CodeSize, Lds, LostTarget, Occupancy, Registers, Scratch, Spills};
        const RANKED: [Regression; 7] =
            [LostTarget, Spills, Occupancy, Scratch, Registers, Lds, CodeSize];
        let gain = |regression| match &self.0 {
            Sides::Both { old, new } => worsening(&new.figures, &old.figures, regression),
            _ => 0,
        };
        let losses = RANKED.map(|regression| self.amount(regression));
        (losses, self.kind() == ChangeKind::Changed, RANKED.map(gain))
    }
}

fn worsening(old: &Figures, new: &Figures, regression: Regression) -> u64 {
    fn rise(from: Option<impl Into<u64>>, to: Option<impl Into<u64>>) -> u64 {
        from.zip(to).map_or(0, |(from, to)| to.into().saturating_sub(from.into()))
    }
    match regression {
        Regression::Spills => {
            let counts = old.spills().into_iter().zip(new.spills());
            counts.map(|(old, new)| rise(Some(old), Some(new))).sum()
        }
        Regression::Scratch => {
            let became_dynamic = new.has_dynamic_stack() && !old.has_dynamic_stack();
            rise(old.scratch, new.scratch) + u64::from(became_dynamic)
        }
        Regression::Occupancy => rise(new.occupancy, old.occupancy),
        Regression::Registers => {
            rise(old.vgprs, new.vgprs) + rise(old.agprs, new.agprs) + rise(old.sgprs, new.sgprs)
        }
        Regression::Lds => rise(old.lds, new.lds),
        Regression::CodeSize => rise(old.code_size, new.code_size),
        Regression::LostTarget | Regression::Added | Regression::Removed => 0,
    }
}
