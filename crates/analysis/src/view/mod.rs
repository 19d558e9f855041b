//! The kernel view: metadata, descriptor, symbol and target, joined.

mod address_map;
mod join;
mod kernel;
mod module;
mod name_map;
mod selection;

use amdgpu_codeobj::Binary;

pub use self::address_map::AddressMap;
pub use self::join::Kernels;
pub use self::kernel::{Kernel, Launch};
pub use self::module::Module;
pub use self::name_map::NameMap;
pub use self::selection::Selection;
use crate::error::Result;

/// Every code object of a file, in file order. Bitcode and SPIR-V entries are passed over.
///
/// Modules borrow the `Binary`, which owns what was expanded. To keep a code object for longer,
/// copy its [`data`](amdgpu_codeobj::CodeObject::data).
pub fn modules<'a>(binary: &'a Binary<'a>) -> impl Iterator<Item = Result<Module<'a>>> + Send {
    Selection::default().modules(binary)
}

/// Every kernel of a file, in file order. A damaged part is an error among its neighbours.
///
/// Bitcode and SPIR-V are passed over, and a debug file has no code, so this can be empty without
/// an error. A gate should fail if it saw no kernel.
pub fn kernels<'a>(binary: &'a Binary<'a>) -> impl Iterator<Item = Result<Kernel<'a>>> + Send {
    Selection::default().kernels(binary)
}
