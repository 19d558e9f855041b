//! `gfxkit check`.

mod devices;
mod packages;
mod print;
mod survey;

use std::path::PathBuf;

use gfxkit::TargetId;
use gfxkit::analysis::check::Runs;

use crate::input::{Inputs, parse_device};
use crate::output::Style;
use crate::report::Report;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The GPU, as a target ID (gfx942, gfx90a:xnack-), alias or KFD number; may repeat
    /// [default: this machine's GPUs]
    #[arg(short, long, value_name = "ID", value_parser = parse_device, value_delimiter = ',')]
    device: Vec<TargetId>,
    /// Without --device, read the KFD topology under this directory
    #[arg(long, value_name = "DIR", default_value = "/sys", visible_alias = "sysfs-root")]
    sysfs: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    style: Style,
}

pub(crate) fn run(args: &Args, report: &Report) -> anyhow::Result<()> {
    let devices = devices::choose(&args.device, &args.sysfs, report)?;
    let files = args.inputs.discover_apart(report);
    let subjects = survey::subjects(&files, &args.inputs.paths, &devices, report)?;
    // The status is settled before anything is printed, since stdout may close early.
    if subjects.iter().flat_map(|it| &it.verdicts).any(|verdict| verdict.runs() == Runs::No) {
        report.answer_no();
    }
    if args.style.json {
        print::json(&subjects, files.all())
    } else {
        print::table(&subjects, args.style.wide)
    }
}
