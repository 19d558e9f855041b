//! The command, run as users run it.

mod bundle;
mod corpus;
mod extract;
mod hosts;
mod kernels;
mod ls;
mod markers;
mod paths;
mod regs;
mod support;
mod target;
mod trace;
