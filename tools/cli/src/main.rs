//! The `gfxkit` command.

mod commands;
mod input;
mod output;
mod parallel;
mod report;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::report::Report;

/// Read and explain AMD GPU binaries, without ROCm or LLVM.
///
/// Exit status: 0 success; 1 the answer is "no" (check, diff); 2 bad usage, or input that could
/// not be read.
#[derive(Debug, Parser)]
#[command(name = "gfxkit", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let report = Report::default();
    let outcome = Cli::parse().command.run(&report);
    report.finish(outcome)
}
