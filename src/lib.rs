//! AMD GPU tooling without ROCm or LLVM.

#![no_std]
#![forbid(unsafe_code)]
