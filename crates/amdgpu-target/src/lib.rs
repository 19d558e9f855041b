//! AMD GPU processors, target IDs, compatibility and occupancy.
//!
//! One table answers what a processor is, under any of its names and numbers, and which code it
//! loads. Nothing here needs ROCm, LLVM, a GPU or `std`.
//!
//! ```
//! use amdgpu_target::{Family, Processor, TargetId, Tier, best_match};
//!
//! // The driver reports gfx_target_version 90402.
//! let processor = Processor::from_kfd_version(90402).unwrap();
//! assert_eq!(processor.as_str(), "gfx942");
//! assert_eq!(processor.info().unwrap().family, Some(Family::Cdna3));
//!
//! // Which of a library's builds does it load?
//! let device: TargetId = "gfx942:sramecc+:xnack-".parse()?;
//! let builds: [TargetId; 3] =
//!     ["gfx90a".parse()?, "gfx942:xnack+".parse()?, "gfx9-4-generic".parse()?];
//! let chosen = best_match(device, builds).unwrap();
//! assert_eq!((chosen.index, chosen.tier), (2, Tier::Generic));
//!
//! let why_not = builds[1].runs_on(device).unwrap_err();
//! assert_eq!(why_not.to_string(), "the code needs xnack on, and the device has it off");
//! # Ok::<(), amdgpu_target::ParseError>(())
//! ```
//!
//! # Where to start
//!
//! | You have | Use |
//! |---|---|
//! | A gfx name, mach value, KFD number or GC IP version | [`Processor`], then [`Processor::info`] |
//! | A target ID, or what a person typed for one | [`TargetId`], [`TargetId::parse_lenient`] |
//! | A triple that may not be an AMD GPU's | [`OffloadTarget`] |
//! | An ELF header, or a v2 ISA note | [`ElfTarget::from_e_flags`], [`TargetId::from_isa_note`] |
//! | Code and a device | [`TargetId::runs_on`], [`best_match`], [`TargetId::modes`] |
//! | A machine's KFD topology and environment | [`kfd_devices`] |
//! | A kernel's registers and LDS | [`KernelUsage::occupancy`], [`KernelUsage::savings`] |
//!
//! A processor newer than this crate keeps its name, and its properties are `None`. The table is
//! tested against LLVM 22; nothing was measured on a GPU.
//!
//! # Features
//!
//! - `serde`: processors, targets and versions serialise as their canonical text, and parse back.
//!   Limits and occupancy results serialise too.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod compatibility;
mod device;
mod error;
mod occupancy;
mod processor;
#[cfg(feature = "serde")]
mod serde_impls;
mod target_id;
mod version;

pub use compatibility::{Candidate, Match, Mismatch, Tier, best_match};
pub use device::{Device, DeviceError, DeviceErrorKind, DeviceNote, kfd_devices};
pub use error::ParseError;
pub use occupancy::{KernelUsage, Limiter, Occupancy, OccupancyModel, Savings, WorkgroupSize};
pub use processor::{
    AgprFile, DescriptorLayout, Family, FeatureSupport, Generation, HwIdFields, HwRegField, Limits,
    MatrixUnit, Processor, ProcessorInfo, RegisterFile, ShaderClock, Status, TraceInfo, WaveSize,
};
pub use target_id::{ElfTarget, Feature, FeatureState, OffloadTarget, Spelling, TargetId};
pub use version::{GcVersion, GfxVersion};
