//! `gfxkit trace`.

mod analysis;
mod capture;
mod explain;
mod export;
mod names;
mod notes;
mod tables;

use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::{Context, bail};
use gfxkit::markers::decode::AddressProfile;
use gfxkit::markers::funcmap::FuncMap;
use gfxkit::{Module, Processor};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::analysis::{Analysis, Feed, Unsorted};
use self::capture::Capture;
use self::export::{Exports, Outputs};
use self::names::Names;
use self::notes::Notes;
use self::tables::Printer;
use super::markers::module_map;
use crate::input::{Faults, File, Filter, Reading};
use crate::output::Style;
use crate::report::Report;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The output directory of `rocprofv3 --att`, or one of the ui_output_* directories in it
    #[arg(value_name = "DIR")]
    directory: PathBuf,
    /// Print the traced memory operations, worst-coalesced first, instead of the scopes
    #[arg(long)]
    addresses: bool,
    /// The size of a cache line
    #[arg(long, value_name = "BYTES", requires = "addresses")]
    #[arg(default_value_t = AddressProfile::DEFAULT_LINE_SIZE)]
    line_size: NonZeroU32,
    /// Take function maps from this program, library or code object first; may repeat
    #[arg(long, value_name = "PATH", help_heading = "Input")]
    binary: Vec<PathBuf>,
    /// With --json, add `demangled`
    #[arg(long, help_heading = "Output")]
    demangle: bool,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    filter: Filter,
}

pub(crate) fn run(args: &Args, report: &Report) -> anyhow::Result<()> {
    let (directory, mut notes) = (args.directory.display(), Notes::default());
    let capture = Capture::open(&args.directory, given_maps(args, report)?, &mut notes);
    notes.deliver(report);
    let capture = capture.with_context(|| directory.to_string())?;

    let (analysis, exports) = analyse(args, &capture)?;
    analysis.notes.deliver(report);
    if analysis.report.waves == 0 {
        let reason = if report.has_faults() {
            "none could be read".into()
        } else {
            explain::emptiness(&capture)
        };
        bail!("{directory}: no marker records: {reason}");
    }
    for doubt in explain::doubts(&capture, &analysis, report.has_faults()) {
        report.note(format_args!("{directory}: {doubt}"));
    }
    // Files come first, since a closed pipe ends the command.
    exports.finish(&analysis.profile)?;

    let printer = Printer {
        names: Names::new(&capture.catalog),
        style: &args.style,
        demangle: args.demangle,
    };
    match analysis.sites.as_ref().map(AddressProfile::sites).as_deref() {
        None => printer.scopes(&analysis.profile)?,
        Some([]) => bail!(
            "{directory}: no addresses were traced: compile with SQTT_TRACE_ADDRESSES=memory,lds"
        ),
        Some(sites) => printer.sites(sites)?,
    }
    if !args.style.json {
        crate::output::print(format!("\n{}\n", explain::summary(&capture, &analysis)).as_bytes())?;
    }
    Ok(())
}

/// The maps of the files named by `--binary`.
fn given_maps(args: &Args, report: &Report) -> anyhow::Result<Vec<(FuncMap, Option<Processor>)>> {
    let mut maps = Vec::new();
    let read = |_: &File, module: &Module<'_>, faults: &mut Faults| {
        Some((module_map(module, faults)?, module.code_object().target().map(|id| id.processor())))
    };
    args.reading.discover(&args.binary, report).for_each_module(&args.filter, read, |map| {
        maps.extend(map);
        Ok(())
    })?;
    if maps.is_empty() && !args.binary.is_empty() {
        bail!("--binary gave no function map");
    }
    Ok(maps)
}

fn analyse<'a>(args: &'a Args, capture: &'a Capture) -> anyhow::Result<(Analysis, Exports<'a>)> {
    let style =
        ProgressStyle::with_template("decoding {wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    let progress =
        ProgressBar::new(capture.size()).with_style(style).with_finish(ProgressFinish::AndClear);
    let mut feed =
        if capture.catalog.needs_calibration() { Feed::Buffered } else { Feed::Streamed };
    loop {
        let mut exports = Exports::create(&args.outputs, Names::new(&capture.catalog))?;
        let mut analysis =
            Analysis::new(args.addresses.then(|| AddressProfile::new(args.line_size)));
        match analysis.add_capture(capture, feed, &mut exports, &progress) {
            Ok(()) => return Ok((analysis, exports)),
            Err(Unsorted) => feed = Feed::Buffered,
        }
        progress.reset();
    }
}
