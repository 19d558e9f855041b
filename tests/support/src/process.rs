//! Running the oracles.

use std::path::{Path, PathBuf};
use std::process::Command;

/// Runs a program that must succeed, and returns what it printed.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {}\n{messages}", output.status);
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Builds the optimised command for a benchmark, given its `CARGO_TARGET_TMPDIR`.
pub fn release_command(target_tmp: &Path) -> PathBuf {
    run(Command::new(env!("CARGO")).args(["build", "--release", "-p", "gfxkit-cli"]));
    target_tmp.with_file_name("release").join("gfxkit")
}
