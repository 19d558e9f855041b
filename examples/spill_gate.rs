//! A gate that fails a build when a kernel spills registers.
//!
//! ```text
//! cargo run --example spill_gate -- kernels.hsaco                 # no kernel may spill
//! cargo run --example spill_gate -- kernels.hsaco accepted.hsaco  # none may spill more than there
//! ```
//!
//! In a `build.rs`, call `gate` on what the compiler wrote, with `gfxkit` as a build dependency.
//! Cargo shows the lines that it prints.

use std::error::Error;
use std::path::{Path, PathBuf};

use gfxkit::analysis::diff::{Diff, Regression, Snapshot};
use gfxkit::{Binary, demangle};

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let built = paths.next().ok_or("usage: spill_gate BUILT [ACCEPTED]")?;
    gate(&built, paths.next().as_deref())
}

fn gate(built: &Path, accepted: Option<&Path>) -> Result<(), Box<dyn Error>> {
    // Against an empty snapshot every kernel is new, and so any spill counts.
    let old = accepted.map(snapshot).transpose()?.unwrap_or_default();
    let new = snapshot(built)?;
    if new.is_empty() {
        return Err(format!("{} has no kernels", built.display()).into());
    }
    let diff = Diff::between(&old, &new);
    for change in diff.changes().iter().filter(|change| change.has(Regression::Spills)) {
        let kernel = change.kernel();
        println!(
            "cargo::warning={} spills {} VGPRs and {} SGPRs on {}",
            demangle(kernel.name).escape_debug(),
            kernel.figures.vgpr_spills.unwrap_or(0),
            kernel.figures.sgpr_spills.unwrap_or(0),
            kernel.target.map_or("an unknown target".into(), |target| target.to_string()),
        );
    }
    if diff.fails(&[Regression::Spills]) { Err("kernels spill registers".into()) } else { Ok(()) }
}

fn snapshot(path: &Path) -> Result<Snapshot, Box<dyn Error>> {
    let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(Snapshot::of(&Binary::parse(&bytes)?)?)
}
