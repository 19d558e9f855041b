//! The tests of this crate, in one binary.

#[cfg(feature = "x86")]
mod registry;
