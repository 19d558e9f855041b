//! A processor with its feature settings.

mod elf;
mod feature;
mod modes;
mod parse;
mod spelling;
mod triple;

use core::fmt;

pub use elf::ElfTarget;
pub use feature::{Feature, FeatureState};
pub use spelling::Spelling;
pub use triple::OffloadTarget;

use crate::Processor;

/// A processor and the state of its features, such as `gfx90a:sramecc+:xnack-`.
///
/// It describes both what code was built for and what a device is. Code that leaves a feature out
/// runs with either setting; a device that leaves one out is in one of its [`modes`](Self::modes).
///
/// Parsing takes every spelling that toolchains write, and printing gives the canonical one.
/// [`parse_lenient`](Self::parse_lenient) also takes what people type, and
/// [`spelled`](Self::spelled) prints the other spellings.
///
/// ```
/// use amdgpu_target::{FeatureState, Processor, TargetId};
///
/// let id: TargetId = "amdgcn-amd-amdhsa--gfx90a:xnack-:sramecc+".parse()?;
/// assert_eq!(id.processor(), Processor::GFX90A);
/// assert_eq!(id.xnack(), FeatureState::Off);
/// assert_eq!(id.to_string(), "gfx90a:sramecc+:xnack-");
/// # Ok::<(), amdgpu_target::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TargetId {
    processor: Processor,
    sramecc: FeatureState,
    xnack: FeatureState,
}

impl TargetId {
    /// The target that states no feature.
    pub fn new(processor: Processor) -> Self {
        let open = |feature| match processor.info() {
            Some(info) if !info.support(feature).is_supported() => FeatureState::Unsupported,
            _ => FeatureState::Any,
        };
        Self { processor, sramecc: open(Feature::Sramecc), xnack: open(Feature::Xnack) }
    }

    /// The processor or generic target.
    pub const fn processor(self) -> Processor {
        self.processor
    }

    /// The state of [`Feature::Xnack`].
    pub const fn xnack(self) -> FeatureState {
        self.xnack
    }

    /// The state of [`Feature::Sramecc`].
    pub const fn sramecc(self) -> FeatureState {
        self.sramecc
    }

    /// The state of either feature.
    pub const fn feature(self, feature: Feature) -> FeatureState {
        match feature {
            Feature::Sramecc => self.sramecc,
            Feature::Xnack => self.xnack,
        }
    }

    /// Whether any feature is stated as on or off.
    pub const fn has_features(self) -> bool {
        self.sramecc.is_stated() || self.xnack.is_stated()
    }

    /// This target with one feature set.
    ///
    /// A feature that the processor lacks stays [`FeatureState::Unsupported`], and one that it
    /// has never becomes so: two targets that print the same are equal.
    #[must_use]
    pub fn with(mut self, feature: Feature, state: FeatureState) -> Self {
        let slot = match feature {
            Feature::Sramecc => &mut self.sramecc,
            Feature::Xnack => &mut self.xnack,
        };
        if *slot != FeatureState::Unsupported {
            *slot = if state.is_stated() { state } else { FeatureState::Any };
        }
        self
    }
}

impl From<Processor> for TargetId {
    fn from(processor: Processor) -> Self {
        Self::new(processor)
    }
}

impl fmt::Display for TargetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.processor.as_str(),
            Feature::Sramecc.suffix(self.sramecc),
            Feature::Xnack.suffix(self.xnack),
        ];
        match (f.width(), f.precision()) {
            (None, None) => parts.iter().try_for_each(|part| f.write_str(part)),
            _ => f.pad(&parts.concat()),
        }
    }
}

impl fmt::Debug for TargetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
