//! Driving LLVM's programs, and reading what they make.

pub(crate) mod clang;
pub(crate) mod code_object;
pub(crate) mod machine;
pub(crate) mod resources;
