//! Comparing builds, and measuring them.

mod diff;
mod size;
