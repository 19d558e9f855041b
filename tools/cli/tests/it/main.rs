//! The command, run as users run it.

mod bundle;
mod check;
mod completions;
mod diff;
mod extract;
mod hosts;
mod kernels;
mod ls;
mod markers;
mod paths;
mod regs;
mod size;
mod support;
mod target;
mod trace;
