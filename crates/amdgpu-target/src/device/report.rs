//! What there is to say about a device, beyond its target.

use alloc::string::String;
use core::fmt;

use super::environment::{DISABLE_STRICT, variable_for};
use crate::{Feature, FeatureState, Processor};

/// Something that an environment variable did to a device. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceNote {
    /// The runtime is told to take the device for another processor.
    Overridden {
        /// `HSA_OVERRIDE_GFX_VERSION`, or its form for this node.
        variable: String,
        /// The real processor.
        from: Processor,
        /// The one that it is taken for.
        to: Processor,
    },
    /// The override names a processor that is not in the table. A runtime that does not know it
    /// either cannot use the GPU.
    UnknownOverride(Processor),
    /// `HSA_XNACK` or `HSA_ENABLE_SRAMECC` decided a feature.
    FeatureSet {
        /// The feature.
        feature: Feature,
        /// Its setting.
        on: bool,
    },
    /// A feature's variable is neither `0` nor `1`, so the runtime ignores it.
    ValueIgnored {
        /// The feature.
        feature: Feature,
        /// The variable's value.
        value: String,
    },
    /// `HSA_XNACK=1` has no effect on this processor.
    XnackRefused(Processor),
    /// `HSA_XNACK=1` was honoured, but on this processor it takes a driver option too.
    XnackNeedsRetry(Processor),
    /// `HSA_DISABLE_GFX12_STRICT=0` made an early gfx1250 a gfx1250-strict.
    Strict,
}

impl fmt::Display for DeviceNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let xnack = variable_for(Feature::Xnack);
        match self {
            Self::Overridden { variable, from, to } if from == to => {
                write!(f, "{variable} names {to}, which this is already")
            }
            Self::Overridden { variable, from, to } => {
                write!(f, "{variable} makes this {from} a {to}")
            }
            Self::UnknownOverride(processor) => write!(
                f,
                "{processor} is not a known processor, so the runtime may refuse this GPU altogether"
            ),
            &Self::FeatureSet { feature, on } => {
                let (variable, state) = (variable_for(feature), FeatureState::from(on));
                write!(f, "{variable}={} turns {feature} {state}", u8::from(on))
            }
            Self::ValueIgnored { feature, value } => {
                write!(f, "{}={value:?} is ignored: only 0 and 1 count", variable_for(*feature))
            }
            Self::XnackRefused(processor) => {
                write!(f, "{xnack}=1 is ignored: the driver never turns xnack on for {processor}")
            }
            Self::XnackNeedsRetry(processor) => {
                write!(f, "on {processor}, {xnack}=1 also needs the kernel option amdgpu.noretry=0")
            }
            Self::Strict => write!(f, "{DISABLE_STRICT}=0 makes this gfx1250 a gfx1250-strict"),
        }
    }
}

/// A topology node that gave no device.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("KFD node {node}: {kind}")]
#[non_exhaustive]
pub struct DeviceError {
    /// The node's number.
    pub node: u32,
    /// What is wrong with it.
    pub kind: DeviceErrorKind,
}

/// The kind of a [`DeviceError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceErrorKind {
    /// A property that is not a number.
    #[error("{name} is {value:?}, which is not a 32-bit decimal number")]
    BadProperty {
        /// The property.
        name: &'static str,
        /// Its value.
        value: String,
    },
    /// The node is not a CPU, yet it names no processor, as under old drivers.
    #[error("its properties give no gfx_target_version")]
    NoVersion,
    /// A `gfx_target_version` that no name can spell.
    #[error("gfx_target_version {0} is not the version of any processor")]
    BadVersion(u32),
    /// An override that the runtime would refuse.
    #[error(
        "{variable}={value:?} is not a processor's version, so the runtime would refuse the GPU: \
         it takes three decimal numbers, such as 9.0.10 for gfx90a"
    )]
    BadOverride {
        /// `HSA_OVERRIDE_GFX_VERSION`, or its form for this node.
        variable: String,
        /// Its value.
        value: String,
    },
}
