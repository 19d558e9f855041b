//! The subcommands. Each parses its options and prints; the libraries do the rest.

mod bundle;
mod check;
mod completions;
mod diff;
mod extract;
mod hosts;
mod kernels;
mod ls;
mod markers;
mod metadata;
mod regs;
mod size;
mod target;
mod trace;

use crate::report::Report;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// List the device code in files: one row for each target of each bundle
    Ls(ls::Args),
    /// List kernels with their registers, spills, memory and occupancy
    Kernels(kernels::Args),
    /// Print all the metadata of each code object
    Metadata(metadata::Args),
    /// List the host functions that launch each kernel, also in stripped files
    Hosts(hosts::Args),
    /// Did it get worse? Compare the kernels of two builds, and fail on regressions
    Diff(diff::Args),
    /// Why is it so big? Show the bytes by target, kernel, template or file
    Size(size::Args),
    /// Tell whether libraries will run on a GPU, and if not, why
    Check(check::Args),
    /// Write each code object to a file of its own
    Extract(extract::Args),
    /// Make an offload bundle from code objects
    Bundle(bundle::Args),
    /// Show a GPU's IP blocks and register bases, or find a register by name or address
    Regs(regs::Args),
    /// List the thread-trace markers that are compiled into each code object
    Markers(markers::Args),
    /// Turn a `rocprofv3 --att` capture with markers into a profile, timeline or flame graph
    Trace(trace::Args),
    /// Describe a processor or target ID, or list every known processor
    Target(target::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self, report: &Report) -> anyhow::Result<()> {
        match self {
            Self::Ls(args) => ls::run(&args, report),
            Self::Kernels(args) => kernels::run(&args, report),
            Self::Metadata(args) => metadata::run(&args, report),
            Self::Hosts(args) => hosts::run(&args, report),
            Self::Diff(args) => diff::run(&args, report),
            Self::Size(args) => size::run(&args, report),
            Self::Check(args) => check::run(&args, report),
            Self::Extract(args) => extract::run(&args, report),
            Self::Bundle(args) => bundle::run(&args),
            Self::Regs(args) => regs::run(&args, report),
            Self::Markers(args) => markers::run(&args, report),
            Self::Trace(args) => trace::run(&args, report),
            Self::Target(args) => target::run(&args, report),
            Self::Completions(args) => completions::run(&args),
        }
    }
}
