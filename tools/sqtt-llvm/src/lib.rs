//! An LLVM 22 pass plugin that puts SQTT trace markers into AMD GPU kernels.
//!
//! This crate is not for linking. It builds `libgfxkit_sqtt_llvm.so`, which a compiler loads:
//!
//! ```sh
//! cargo build --release -p gfxkit-sqtt-llvm
//! clang-22 -x hip --offload-arch=gfx1100 -O2 -c kernel.hip \
//!     -DSQTT_ENABLED=1 -I tools/sqtt-llvm/include \
//!     -fpass-plugin=target/release/libgfxkit_sqtt_llvm.so
//! ```
//!
//! The kernel marks its phases with the calls of `include/gfxkit/sqtt.h`:
//!
//! ```c
//! sqtt_marker_enter("load");
//! tile[lane] = input[index];
//! sqtt_marker_exit("load");
//! ```
//!
//! The pass itself is [`sqtt_markers::pass`], and its settings are [`sqtt_markers::config`]; this
//! crate implements [`Ir`](sqtt_markers::pass::Ir) over LLVM. For `opt-22 -passes=` the two phases
//! are `sqtt-early` and `sqtt-late`. The manual is `docs/plugin.md` in the repository.

#[allow(unsafe_code, reason = "LLVM's C API")]
mod module;
mod pipeline;
#[allow(unsafe_code, reason = "the functions that LLVM calls")]
mod plugin;
mod settings;
#[allow(unsafe_code, reason = "declares the C++ functions")]
mod shim;
