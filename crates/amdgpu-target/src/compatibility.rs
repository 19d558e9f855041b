//! Whether code runs on a device, and which of several the runtime picks.

use crate::{ElfTarget, Feature, FeatureState, OffloadTarget, Processor, TargetId};

/// Every member so far has been part of its generic target since the first version.
const FIRST_GENERIC_VERSION: u8 = 1;

/// How code fits a device. The runtime prefers the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Tier {
    /// It was built for the device's own processor.
    Exact,
    /// It was built for the generic target that covers the device.
    Generic,
    /// It is SPIR-V, which the runtime compiles for the device.
    Spirv,
}

/// Why code does not run on a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// The code is for another processor, however near its name.
    #[error("the code is for {code}, and the device is {device}")]
    Processor {
        /// The code's processor.
        code: Processor,
        /// The device's processor.
        device: Processor,
    },
    /// The code needs a setting of xnack or sramecc that the device does not state.
    #[error("the code needs {feature} {code}, and the device {}", describe(*device))]
    Feature {
        /// The feature. If both differ, this is sramecc, which is the harder to change.
        feature: Feature,
        /// What the code needs: on or off.
        code: FeatureState,
        /// What the device has. If that is `Any`, ask for each of its [`TargetId::modes`].
        device: FeatureState,
    },
    /// The generic code is older than the device's membership.
    #[error("the code has generic version {code}, and the device needs at least {required}")]
    GenericVersion {
        /// The code's generic version.
        code: u8,
        /// The version in which the device joined the generic target.
        required: u8,
    },
    /// The code is for a CPU or another vendor's GPU.
    #[error("the code is not for an AMD GPU")]
    NotAmdGpu,
}

fn describe(device: FeatureState) -> &'static str {
    match device {
        FeatureState::Unsupported => "has no such setting",
        FeatureState::Any => "leaves it open",
        FeatureState::Off => "has it off",
        FeatureState::On => "has it on",
    }
}

impl TargetId {
    /// Whether code built for this target runs on `device`, by the rules of the ROCm runtime.
    ///
    /// ```
    /// use amdgpu_target::{Mismatch, TargetId, Tier};
    ///
    /// let device: TargetId = "gfx906:sramecc+:xnack-".parse()?;
    /// let on_device = |code: &str| code.parse::<TargetId>().unwrap().runs_on(device);
    /// assert_eq!(on_device("gfx906:xnack-"), Ok(Tier::Exact));
    /// assert_eq!(on_device("gfx9-generic"), Ok(Tier::Generic));
    /// assert!(matches!(on_device("gfx906:xnack+"), Err(Mismatch::Feature { .. })));
    /// # Ok::<(), amdgpu_target::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The reason why it does not. A device that leaves a feature open fails against code that
    /// states it: ask for each of the device's [`modes`](Self::modes) instead.
    pub fn runs_on(self, device: Self) -> Result<Tier, Mismatch> {
        let tier = if self.processor() == device.processor() {
            Tier::Exact
        } else if Some(self.processor()) == device.processor().generic() {
            Tier::Generic
        } else {
            return Err(Mismatch::Processor { code: self.processor(), device: device.processor() });
        };
        for feature in Feature::ALL {
            let (code, device) = (self.feature(feature), device.feature(feature));
            if code.is_stated() && code != device {
                return Err(Mismatch::Feature { feature, code, device });
            }
        }
        Ok(tier)
    }
}

impl ElfTarget {
    /// As [`TargetId::runs_on`], and checks the generic version too.
    ///
    /// # Errors
    ///
    /// The reason why the code does not run.
    pub fn runs_on(self, device: TargetId) -> Result<Tier, Mismatch> {
        match (self.id.runs_on(device)?, self.generic_version) {
            (Tier::Generic, code @ ..FIRST_GENERIC_VERSION) => {
                Err(Mismatch::GenericVersion { code, required: FIRST_GENERIC_VERSION })
            }
            (tier, _) => Ok(tier),
        }
    }
}

impl OffloadTarget {
    /// As [`TargetId::runs_on`]. AMD's SPIR-V runs on any device.
    ///
    /// # Errors
    ///
    /// The reason why the code does not run.
    pub fn runs_on(self, device: TargetId) -> Result<Tier, Mismatch> {
        match self {
            Self::AmdGpu(id) => id.runs_on(device),
            Self::AmdSpirv => Ok(Tier::Spirv),
            _ => Err(Mismatch::NotAmdGpu),
        }
    }
}

/// Something that [`best_match`] can choose: a target, or your own type that has one.
pub trait Candidate {
    /// How this fits `device`.
    ///
    /// # Errors
    ///
    /// The reason why it does not.
    fn fit(&self, device: TargetId) -> Result<Tier, Mismatch>;
}

impl Candidate for TargetId {
    fn fit(&self, device: TargetId) -> Result<Tier, Mismatch> {
        self.runs_on(device)
    }
}

impl Candidate for ElfTarget {
    fn fit(&self, device: TargetId) -> Result<Tier, Mismatch> {
        self.runs_on(device)
    }
}

impl Candidate for OffloadTarget {
    fn fit(&self, device: TargetId) -> Result<Tier, Mismatch> {
        self.runs_on(device)
    }
}

/// `None` never fits, and keeps its place in the count.
impl<C: Candidate> Candidate for Option<C> {
    fn fit(&self, device: TargetId) -> Result<Tier, Mismatch> {
        self.as_ref().ok_or(Mismatch::NotAmdGpu)?.fit(device)
    }
}

impl<C: Candidate + ?Sized> Candidate for &C {
    fn fit(&self, device: TargetId) -> Result<Tier, Mismatch> {
        (**self).fit(device)
    }
}

/// The choice of [`best_match`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match<C> {
    /// The candidate chosen.
    pub candidate: C,
    /// Its position among the candidates, from 0.
    pub index: usize,
    /// How it fits.
    pub tier: Tier,
}

/// The candidate that the HIP runtime would load on `device`: the first of the best [`Tier`].
///
/// ```
/// use amdgpu_target::{Processor, TargetId, Tier, best_match};
///
/// let built = [Processor::GFX11_GENERIC, Processor::GFX1100].map(TargetId::new);
/// assert_eq!(best_match(Processor::GFX1100.into(), built).unwrap().index, 1);
/// assert_eq!(best_match(Processor::GFX1151.into(), built).unwrap().tier, Tier::Generic);
/// assert_eq!(best_match(Processor::GFX1200.into(), built), None);
/// ```
pub fn best_match<C: Candidate>(
    device: TargetId,
    candidates: impl IntoIterator<Item = C>,
) -> Option<Match<C>> {
    let fitting = candidates.into_iter().enumerate().filter_map(|(index, candidate)| {
        Some(Match { tier: candidate.fit(device).ok()?, index, candidate })
    });
    fitting.min_by_key(|found| found.tier)
}
