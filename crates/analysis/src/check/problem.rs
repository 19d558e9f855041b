//! Why a bundle does not run.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use amdgpu_target::{Feature, FeatureState, Mismatch, OffloadTarget, Processor, TargetId};

use super::words::{counted, target_list, target_name};

/// Why a bundle does not run on a device in one mode. It prints in plain words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// Nothing is built for the processor or its generic target, and there is no SPIR-V.
    NoCode {
        /// The device's processor.
        processor: Processor,
        /// What there is code for.
        built: Vec<OffloadTarget>,
    },
    /// The processor's code needs the other setting of xnack or sramecc.
    Feature {
        /// The target of that code.
        built: TargetId,
        /// The feature that differs.
        feature: Feature,
        /// The device's setting.
        device: FeatureState,
    },
    /// The runtime chooses an entry, and the loader refuses the code object's own ELF target.
    Refused {
        /// What the entry's ID says.
        label: OffloadTarget,
        /// What the code object says.
        actual: TargetId,
        /// Why that does not suit the device.
        mismatch: Mismatch,
    },
    /// The runtime chooses an entry that has no bytes.
    EmptyEntry(OffloadTarget),
    /// The code loads, but the host registers kernels that no target of the bundle holds.
    MissingKernels(Vec<MissingKernel>),
    /// The library is split, and no kpack archive that was found has its code for the processor.
    MissingKpack {
        /// The device's processor.
        processor: Processor,
        /// Where the library says that its archives are.
        search_paths: Vec<String>,
        /// What the archives that were found have code for.
        built: Vec<OffloadTarget>,
    },
}

/// A kernel that the host registers and no device code holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MissingKernel {
    /// The mangled name that the host registers.
    pub name: String,
    /// The most similar name in the device code. Host and device can mangle a type differently.
    pub nearest: Option<String>,
}

impl Problem {
    /// A short name for its kind, such as `no-code`, `xnack` or `missing-kernel`.
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::NoCode { .. } => "no-code",
            Self::Feature { feature, .. } => feature.as_str(),
            Self::Refused { .. } => "refused",
            Self::EmptyEntry(_) => "empty-entry",
            Self::MissingKernels(_) => "missing-kernel",
            Self::MissingKpack { .. } => "missing-kpack",
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoCode { processor, built } => {
                write!(f, "no code for {processor}; built for {}", target_list(built.clone()))
            }
            Self::Feature { built, feature, device } => {
                write!(f, "{feature} differs: built for {built}, and the device has it {device}")
            }
            Self::Refused { label, actual, mismatch } if label.target_id() == Some(*actual) => {
                write!(f, "the loader refuses the {actual} code: {mismatch}")
            }
            Self::Refused { label, actual, .. } => {
                let label = target_name(*label);
                write!(
                    f,
                    "the entry labelled {label} holds {actual} code, which the loader refuses"
                )
            }
            Self::EmptyEntry(target) => {
                write!(f, "the entry for {} is empty", target_name(*target))
            }
            Self::MissingKernels(kernels) => {
                let count = counted(kernels.len(), "kernel");
                write!(f, "the host registers {count} that no target holds")
            }
            Self::MissingKpack { processor, search_paths, built } => {
                let paths = search_paths.join(", ");
                write!(f, "the kpack archive for {processor} is missing (search path: {paths})")?;
                if built.is_empty() {
                    return Ok(());
                }
                write!(f, "; those found have code for {}", target_list(built.clone()))
            }
        }
    }
}
