//! Tests of the public interface.

mod compatibility;
mod devices;
mod llvm;
mod llvm_occupancy;
mod llvm_table;
mod occupancy;
mod processors;
mod properties;
mod target_ids;

use amdgpu_target::TargetId;

fn id(text: &str) -> TargetId {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}
