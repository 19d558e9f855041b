//! AMD GPU kernel metadata of every generation, as one typed model.

#![no_std]
#![forbid(unsafe_code)]
