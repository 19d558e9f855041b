//! Every kernel of an AMD GPU binary, with its metadata, descriptor, code and target joined in one
//! view.
//!
//! ```
//! use amdgpu_analysis::{Binary, Launch, demangle, kernels};
//!
//! # let bytes = include_bytes!("../../../tests/fixtures/bin/libdemo-compressed.so");
//! let binary = Binary::parse(bytes)?;
//! for kernel in kernels(&binary) {
//!     let kernel = kernel?;
//!     let waves = kernel.occupancy(&Launch::default()).map(|occupancy| occupancy.waves);
//!     println!("{}: {:?} VGPRs, {waves:?} waves", demangle(kernel.name()), kernel.vgprs());
//! }
//! # Ok::<(), amdgpu_analysis::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | read every kernel, or those of one target or device | [`kernels`], [`Selection`], [`Kernel`] |
//! | work on one code object | [`modules`], [`Module`] |
//! | resolve a program counter or a loaded symbol | [`AddressMap`], [`NameMap`] |
//! | tell whether a file will run on a GPU, and if not, why | [`check`] |
//! | find the kernels that got worse between two builds | [`diff`] |
//! | see where the bytes go | [`size`] |
//! | go between host functions and kernels in a running process | [`Registry`] |
//!
//! The crate does no IO and needs only `alloc`.
//!
//! # Features
//!
//! - `libzstd` (default): expands Zstandard with the C library instead of a pure-Rust decoder.
//! - `x86` (default): decodes x86-64 constructors, to recover the host functions of stripped files.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod check;
mod demangle;
pub mod diff;
mod error;
mod registry;
pub mod size;
mod stem;
mod view;

/// The container layer, whose types appear in this crate's API.
pub use amdgpu_codeobj as codeobj;
#[doc(no_inline)]
pub use amdgpu_codeobj::Binary;
/// The metadata layer, whose types appear in this crate's API.
pub use amdgpu_metadata as metadata;
/// The processor table, whose types appear in this crate's API.
pub use amdgpu_target as target;
pub use demangle::{demangle, demangle_without_parameters};
pub use error::{Error, ErrorKind, Result};
pub use registry::{FatBinaryHandle, HostFunction, RegisteredKernel, Registry, UnknownFatBinary};
pub use view::{AddressMap, Kernel, Kernels, Launch, Module, NameMap, Selection, kernels, modules};
