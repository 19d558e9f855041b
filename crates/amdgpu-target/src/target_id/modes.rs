//! The states that a partly described device can be in.

use crate::FeatureState::{self, Any, Off, On};
use crate::{Feature, FeatureSupport, TargetId};

impl TargetId {
    /// Every state that a device with this description can be in, each with no feature left open.
    ///
    /// There is at least one, and default settings come first.
    ///
    /// ```
    /// use amdgpu_target::TargetId;
    ///
    /// let device: TargetId = "gfx90a:sramecc+".parse()?;
    /// let modes: Vec<_> = device.modes().map(|mode| mode.to_string()).collect();
    /// assert_eq!(modes, ["gfx90a:sramecc+:xnack-", "gfx90a:sramecc+:xnack+"]);
    /// # Ok::<(), amdgpu_target::ParseError>(())
    /// ```
    pub fn modes(self) -> impl Iterator<Item = Self> + Clone {
        let settle = |id: Self, feature| {
            id.possible_states(feature).iter().map(move |&state| id.with(feature, state))
        };
        settle(self, Feature::Xnack).flat_map(move |id| settle(id, Feature::Sramecc))
    }

    /// This device with each open feature at its default. Those without a known default stay open.
    ///
    /// ```
    /// use amdgpu_target::{Processor, TargetId};
    ///
    /// // sramecc is a setting of the board, so the name does not give it.
    /// assert_eq!(TargetId::new(Processor::GFX942).default_mode().to_string(), "gfx942:xnack-");
    /// ```
    #[must_use]
    pub fn default_mode(self) -> Self {
        Feature::ALL.into_iter().fold(self, |id, feature| {
            match (id.feature(feature), id.support(feature)) {
                (Any, FeatureSupport::DefaultOff | FeatureSupport::AlwaysOff) => {
                    id.with(feature, Off)
                }
                (Any, FeatureSupport::DefaultOn) => id.with(feature, On),
                _ => id,
            }
        })
    }

    fn possible_states(self, feature: Feature) -> &'static [FeatureState] {
        match (self.feature(feature), self.support(feature)) {
            (On, _) => &[On],
            (Off, _) | (_, FeatureSupport::AlwaysOff) => &[Off],
            (_, FeatureSupport::Unsupported) => &[FeatureState::Unsupported],
            (_, FeatureSupport::DefaultOn) => &[On, Off],
            (_, FeatureSupport::DefaultOff | FeatureSupport::Either) => &[Off, On],
        }
    }

    pub(crate) fn support(self, feature: Feature) -> FeatureSupport {
        self.processor.info().map_or(FeatureSupport::Either, |info| info.support(feature))
    }
}
