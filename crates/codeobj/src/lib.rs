//! Finds the AMD GPU code in any file: HIP libraries and programs for Linux and Windows, object
//! files, static archives, offload bundles, kpack archives and bare code objects.
//!
//! ```
//! use amdgpu_codeobj::Binary;
//!
//! # let bytes = include_bytes!("../../../tests/fixtures/bin/libdemo-compressed.so");
//! let binary = Binary::parse(bytes)?;
//! for entry in binary.entries() {
//!     let entry = entry?;
//!     let Some(object) = entry.code_object()? else { continue };
//!     println!("{:?}: {} kernels", entry.target_id(), object.kernel_symbols()?.len());
//! }
//!
//! let device = "gfx90a:sramecc+:xnack-".parse()?;
//! let chosen = binary.bundles()[0].entry_for(device)?.expect("the library supports MI200");
//! assert_eq!(chosen.id(), Some("hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Layers
//!
//! | To | Use |
//! |---|---|
//! | list, choose and extract the device code of any file | [`Binary`], [`Bundle`], [`Entry`] |
//! | read notes, sections, kernel symbols and code | [`CodeObject`], [`descriptor`] |
//! | measure a bundle that you have only a pointer to | [`Extent`] |
//! | tie host functions to kernels | [`host`] |
//! | write a bundle | [`BundleWriter`] |
//! | read one stored form exactly | [`bundle::plain`], [`bundle::compressed`], [`offload`], [`kpack`] |
//!
//! Notes are handed out as bytes. `amdgpu-metadata` parses them, and `amdgpu-analysis` joins the two.
//!
//! The crate does no IO and needs only `alloc`. Bad input gives an [`Error`] that says what and
//! where, and [`Limits`] bounds what an input can make it do.
//!
//! # Features
//!
//! - `libzstd` (default): expands Zstandard with the C library. Without it a pure-Rust decoder does,
//!   which is slower and has to expand a whole bundle to list it.
//! - `x86` (default): decodes x86-64 constructors, to recover the host functions of stripped files.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod binary;
pub mod bundle;
mod code_object;
mod compression;
mod cursor;
pub mod descriptor;
mod error;
mod extent;
mod format;
pub mod host;
pub mod kpack;
mod limits;
pub mod offload;
mod position;
mod uri;

/// The crate whose targets appear in this one's API.
pub use amdgpu_target as target;
pub use binary::{Binary, DeviceCode};
pub use bundle::{Bundle, BundleFormat, BundleIndex, BundleWriter, Entry};
pub use code_object::{
    Code, CodeObject, CodeObjectVersion, Function, KernelSymbol, LaunchRecord, Note, OsAbi,
    Section, SectionClass,
};
pub use compression::{Allocator, Buffer, Method};
pub use error::{Error, ErrorKind, Result};
pub use extent::Extent;
pub use format::{Format, PayloadKind};
pub use limits::Limits;
pub use position::{Address, FileOffset, Position};
pub use uri::{CodeObjectUri, UriError};
