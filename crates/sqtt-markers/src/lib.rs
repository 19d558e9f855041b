//! SQTT trace markers for AMD GPUs: wire format, decoder and compiler pass.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod config;
pub mod decode;
pub mod funcmap;
pub mod ir;
pub mod pass;
pub mod wire;
