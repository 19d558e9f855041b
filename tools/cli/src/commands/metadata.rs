//! `gfxkit metadata`.

use std::io::Write;

use gfxkit::{Error, Module};

use crate::input::{Faults, File, Filter, Inputs};
use crate::output::{JsonRow, escape, print};
use crate::report::Report;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Print JSON Lines: one object for each code object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: Filter,
}

pub(crate) fn run(args: &Args, report: &Report) -> anyhow::Result<()> {
    let describe = |file: &File, module: &Module<'_>, faults: &mut Faults| {
        let mut lines = Vec::new();
        faults.check(describe(&mut lines, file, module, args.json));
        lines
    };
    args.inputs.discover(report).for_each_module(&args.filter, describe, |lines| print(&lines))
}

fn describe(
    lines: &mut Vec<u8>,
    file: &File,
    module: &Module<'_>,
    json: bool,
) -> anyhow::Result<()> {
    let entry = module.entry().expect("it came from a file");
    let (bundle, metadata) = (entry.bundle(), module.metadata());
    let document = metadata.notes().first().map(|_| metadata.document()).transpose();
    let document = document.map_err(|error| Error::in_entry(error, entry))?;
    let version = module.code_object().version();
    if json {
        JsonRow::in_bundle(lines, file, bundle)
            .field("target", module.target())
            .field("code_object_version", version.map(|version| version.0))
            .field("metadata", document);
        return Ok(());
    }
    let facts = [
        Some(file.label.to_string()),
        bundle.member().map(|member| format!("member {member}")),
        Some(format!("bundle {}", bundle.index())),
        module.target().map(|target| target.to_string()),
        version.map(|version| format!("code object {version}")),
    ];
    writeln!(
        lines,
        "--- # {}",
        escape(&facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    )?;
    match document {
        Some(document) => write!(lines, "{document}")?,
        None => write!(lines, "# no metadata")?,
    }
    if !lines.ends_with(b"\n") {
        lines.push(b'\n');
    }
    Ok(())
}
