//! AMD GPU processors, target IDs, compatibility and occupancy.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod compatibility;
mod error;
mod occupancy;
mod processor;
#[cfg(feature = "serde")]
mod serde_impls;
mod target_id;
mod version;

pub use compatibility::{Candidate, Match, Mismatch, Tier, best_match};
pub use error::ParseError;
pub use occupancy::{KernelUsage, Limiter, Occupancy, OccupancyModel, Savings, WorkgroupSize};
pub use processor::{
    AgprFile, DescriptorLayout, Family, FeatureSupport, Generation, HwIdFields, HwRegField, Limits,
    MatrixUnit, Processor, ProcessorInfo, RegisterFile, ShaderClock, Status, TraceInfo, WaveSize,
};
pub use target_id::{ElfTarget, Feature, FeatureState, OffloadTarget, Spelling, TargetId};
pub use version::{GcVersion, GfxVersion};
