//! Read and explain AMD GPU binaries, register tables and thread-trace markers, with neither ROCm
//! nor LLVM installed.
//!
//! From any bytes to every kernel:
//!
//! ```
//! # #[cfg(feature = "analysis")] {
//! let bytes = std::fs::read("tests/fixtures/bin/libdemo.so")?;
//! let binary = gfxkit::Binary::parse(&bytes)?;
//! for kernel in gfxkit::kernels(&binary) {
//!     let kernel = kernel?;
//!     if kernel.spills() {
//!         let name = gfxkit::demangle(kernel.name());
//!         println!("{name} spills {:?} VGPRs on {:?}", kernel.vgpr_spills(), kernel.target());
//!     }
//! }
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The bytes can be a HIP library or program for Linux or Windows, an object file, a static
//! archive, a bundle, a kpack archive or a bare code object, compressed or not, from 2016 on.
//!
//! To load code for one GPU, take `Selection::device(id).modules(&binary)`, then
//! `Module::code_object` and `Kernel::arguments`. `Error` converts from the errors of the container
//! and metadata layers, so one `?` serves for all.
//!
//! # Parts
//!
//! Each module is a crate that can be used alone, and a feature that can be turned off. The examples
//! inside name that crate: through this one, write `gfxkit::analysis` for `amdgpu_analysis`,
//! `gfxkit::markers` for `sqtt_markers`, and so on.
//!
//! | Module and feature | Crate | For |
//! |---|---|---|
//! | `target` (always on) | `amdgpu-target` | processors, target IDs, compatibility, occupancy |
//! | `codeobj` | `amdgpu-codeobj` | host files, bundles, code objects, descriptors, host functions |
//! | `metadata` | `amdgpu-metadata` | kernel metadata of every generation, as one typed model |
//! | `analysis` | `amdgpu-analysis` | the kernel view; will it run, did it get worse, why is it so big |
//! | `regoffsets` | `amdgpu-regoffsets` | IP blocks, register bases, IP discovery, register names |
//! | `markers`, with `ir` | `sqtt-markers` | SQTT markers: wire format, decoder, compiler pass, test IR |
//!
//! None of them does IO, starts a thread or needs `std`. Views borrow your bytes and are `Send` and
//! `Sync`. Bad input gives an error that says what and where. What is newer than this version
//! (a processor, a key, an IP block) is kept and reported as unknown.
//!
//! # Other features
//!
//! | Feature | Default | Effect |
//! |---|---|---|
//! | `libzstd` | on | expands Zstandard with the C library; without it a slower pure-Rust decoder does |
//! | `x86` | on | recovers the host functions of stripped files, by decoding their constructors |
//! | `register-names` | on | the names of the GC block's registers |
//! | `serde` | off | `Serialize` for targets and metadata documents |

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "analysis")]
#[doc(inline)]
pub use amdgpu_analysis as analysis;
#[cfg(feature = "analysis")]
pub use amdgpu_analysis::{Error, Kernel, Launch, Module, Selection, demangle, kernels, modules};
#[cfg(feature = "codeobj")]
#[doc(inline)]
pub use amdgpu_codeobj as codeobj;
#[cfg(feature = "codeobj")]
pub use amdgpu_codeobj::Binary;
#[cfg(feature = "metadata")]
#[doc(inline)]
pub use amdgpu_metadata as metadata;
#[cfg(feature = "regoffsets")]
#[doc(inline)]
pub use amdgpu_regoffsets as regoffsets;
#[doc(inline)]
pub use amdgpu_target as target;
pub use amdgpu_target::{Processor, TargetId};
#[cfg(feature = "markers")]
#[doc(inline)]
pub use sqtt_markers as markers;
#[cfg(feature = "markers")]
#[doc(inline)]
pub use sqtt_markers::ir;

#[cfg(all(doctest, feature = "analysis"))]
#[doc = include_str!("../README.md")]
struct ReadmeExampleCompiles;
