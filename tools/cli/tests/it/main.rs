//! The command, run as users run it.

mod bundle;
mod corpus;
mod extract;
mod hosts;
mod kernels;
mod ls;
mod paths;
mod regs;
mod support;
