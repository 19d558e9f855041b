//! AMD GPU IP blocks, register bases, IP discovery and register names.

#![no_std]
#![forbid(unsafe_code)]
