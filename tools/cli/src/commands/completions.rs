//! `gfxkit completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::output::print;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The shell to write the script for
    shell: Shell,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "gfxkit", &mut script);
    print(&script)
}
