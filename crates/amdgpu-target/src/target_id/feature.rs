//! The two settings that code and device must agree on.

use core::fmt;

/// A setting of the device that code may depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Feature {
    /// Error correction for on-chip memory: a setting of the board.
    Sramecc,
    /// Replay of memory accesses after a page fault: a setting of the process (`HSA_XNACK`).
    Xnack,
}

impl Feature {
    /// Every feature, in the order of a canonical target ID.
    pub const ALL: [Self; 2] = [Self::Sramecc, Self::Xnack];

    /// The name in a target ID.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Sramecc => "sramecc",
            Self::Xnack => "xnack",
        }
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        match name {
            "sramecc" | "sram-ecc" => Some(Self::Sramecc),
            "xnack" => Some(Self::Xnack),
            _ => None,
        }
    }

    /// What the feature adds to a canonical target ID.
    pub(super) const fn suffix(self, state: FeatureState) -> &'static str {
        match (self, state) {
            (Self::Sramecc, FeatureState::On) => ":sramecc+",
            (Self::Sramecc, FeatureState::Off) => ":sramecc-",
            (Self::Xnack, FeatureState::On) => ":xnack+",
            (Self::Xnack, FeatureState::Off) => ":xnack-",
            _ => "",
        }
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// What a target ID says of a [`Feature`]. The values are those of `e_flags` from v4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FeatureState {
    /// The processor has no such setting.
    Unsupported = 0,
    /// Left out: code runs with either setting, and a device may have either.
    Any = 1,
    /// `-`.
    Off = 2,
    /// `+`.
    On = 3,
}

impl FeatureState {
    /// Whether this is `On` or `Off`.
    pub const fn is_stated(self) -> bool {
        matches!(self, Self::On | Self::Off)
    }
}

impl From<bool> for FeatureState {
    fn from(on: bool) -> Self {
        if on { Self::On } else { Self::Off }
    }
}

impl fmt::Display for FeatureState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unsupported => "unsupported",
            Self::Any => "any",
            Self::Off => "off",
            Self::On => "on",
        })
    }
}
