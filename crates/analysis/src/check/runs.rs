//! Yes, no, or only in some of the device's modes.

use alloc::vec::Vec;
use core::fmt;

use amdgpu_target::{Feature, FeatureState, TargetId};

use super::words::write_list;

/// Whether code runs on a device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Runs {
    /// In none of the device's modes.
    No,
    /// In some of them. Only a device that leaves xnack or sramecc open gets this answer.
    Conditional(Condition),
    /// In all of them.
    Yes,
}

impl Runs {
    pub(super) fn on(device: TargetId, runs_in: impl Fn(TargetId) -> bool) -> Self {
        let modes: Vec<_> = device.modes().filter(|&mode| runs_in(mode)).collect();
        match modes.len() {
            0 => Self::No,
            count if count == device.modes().count() => Self::Yes,
            _ => Self::Conditional(Condition { device, modes }),
        }
    }

    /// `yes`, `no` or `conditional`.
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::No => "no",
            Self::Conditional(_) => "conditional",
            Self::Yes => "yes",
        }
    }
}

/// The settings that a device must have. It prints as `only with xnack off (the default)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    device: TargetId,
    modes: Vec<TargetId>,
}

impl Condition {
    /// The modes of the device in which the code runs.
    pub fn modes(&self) -> &[TargetId] {
        &self.modes
    }

    /// The same modes, each stating no more features than it has to.
    fn alternatives(&self) -> Vec<TargetId> {
        let suffices = |id: &TargetId| id.modes().all(|mode| self.modes.contains(&mode));
        let mut alternatives = Vec::new();
        for &mode in &self.modes {
            let wider = Feature::ALL.map(|it| self.device.with(it, mode.feature(it)));
            let widest = wider.into_iter().find(suffices).unwrap_or(mode);
            if !alternatives.contains(&widest) {
                alternatives.push(widest);
            }
        }
        alternatives
    }

    fn write_setting(
        &self,
        f: &mut fmt::Formatter<'_>,
        feature: Feature,
        state: FeatureState,
    ) -> fmt::Result {
        write!(f, "{feature} {state}")?;
        match feature {
            _ if self.device.default_mode().feature(feature) == state => {
                f.write_str(" (the default)")
            }
            Feature::Xnack => write!(f, " (HSA_XNACK={})", u8::from(state == FeatureState::On)),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("only with ")?;
        write_list(f, self.alternatives(), ", or with ", |f, id| {
            let is_needed = |&feature: &Feature| {
                self.device.modes().any(|mode| mode.feature(feature) != id.feature(feature))
                    && id.feature(feature).is_stated()
            };
            write_list(f, Feature::ALL.into_iter().filter(is_needed), " and ", |f, feature| {
                self.write_setting(f, feature, id.feature(feature))
            })
        })
    }
}
