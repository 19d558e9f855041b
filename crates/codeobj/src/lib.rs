//! HIP fat binaries, offload bundles and AMD GPU code objects.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod descriptor;
pub mod host;
