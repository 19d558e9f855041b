//! AMD GPU processors, target IDs, compatibility and occupancy.

#![no_std]
#![forbid(unsafe_code)]
