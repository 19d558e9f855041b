//! `gfxkit size`.

mod json;
mod table;
mod units;

use std::path::PathBuf;
use std::sync::OnceLock;

use gfxkit::analysis::size::{FileIndex, Grouping, Measurement, Rereading, Sizes, Survey};
use gfxkit::codeobj::{Bundle, Entry};
use hashbrown::HashSet;

use crate::input::{Content, Faults, File, Files, Filter, Inputs};
use crate::output::Style;
use crate::report::Report;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// What to show a row for
    #[arg(short, long, value_name = "WHAT", default_value = "target")]
    by: By,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    style: Style,
    /// Show the N largest kernels or templates, and the rest as one row; 0 shows all [default: 20,
    /// and all with --json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// With --json and --by kernel, add `demangled`
    #[arg(long)]
    demangle: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum By {
    /// Each target, with code, metadata, symbols and debug data apart
    Target,
    /// Each file, in the same way
    File,
    /// Each kernel's machine code
    Kernel,
    /// Each template's machine code, all instances summed
    Template,
}

const DEFAULT_TOP: usize = 20;

pub(crate) fn run(args: &Args, report: &Report) -> anyhow::Result<()> {
    let files = args.inputs.discover(report);
    let sizes = measure(&files, &args.filter, report)?;
    if sizes.total().entries == 0 {
        return Ok(());
    }
    let top = match args.top {
        None if !args.style.json => DEFAULT_TOP,
        None | Some(0) => usize::MAX,
        Some(top) => top,
    };
    let by_file = || {
        let usages = sizes.by_file().into_iter();
        usages.map(|(file, usage)| (&*files.all()[file.0].label, usage)).collect::<Vec<_>>()
    };
    let groups = |grouping| match args.style.json {
        true => json::groups(&sizes, grouping, top, args.demangle),
        false => table::groups(&sizes, grouping, top, args.style.wide),
    };
    match args.by {
        By::Target if args.style.json => json::targets(&sizes),
        By::Target => table::targets(&sizes),
        By::File if args.style.json => json::files(&by_file()),
        By::File => table::files(&by_file(), args.style.wide),
        By::Kernel => groups(Grouping::Kernel),
        By::Template => groups(Grouping::Template),
    }
}

fn measure(files: &Files<'_>, filter: &Filter, report: &Report) -> anyhow::Result<Sizes> {
    let real_paths = OnceLock::<HashSet<PathBuf>>::new();
    let is_read_anyway = |path: PathBuf| {
        let all = || files.all().iter().filter_map(|it| it.path.canonicalize().ok()).collect();
        real_paths.get_or_init(all).contains(&path)
    };
    let measure = |file: &File, entries: &[Entry<'_>], faults: &mut Faults| {
        if thin_member(file, entries[0].bundle()).is_some_and(is_read_anyway) {
            return (FileIndex(file.index), Measurement::default());
        }
        let is_whole_file = file.part.is_none() && (!file.is_named || file.path.is_file());
        let rereading = if is_whole_file { Rereading::Possible } else { Rereading::Impossible };
        let measurement = Measurement::of(entries, rereading);
        measurement.errors().iter().for_each(|error| faults.add(error));
        (FileIndex(file.index), measurement)
    };
    let mut survey = Survey::default();
    files.for_each_selection(filter, measure, |(file, measurement)| {
        survey.add(file, measurement);
        Ok(())
    })?;
    Ok(survey.finish(|index| {
        let file = &files.all()[index.0];
        Content::of(&file.path).map_err(|error| report.fault(&file.label, error)).ok()
    }))
}

/// The file that holds a bundle which a thin archive only refers to.
fn thin_member(archive: &File, bundle: &Bundle<'_>) -> Option<PathBuf> {
    let member = bundle.member().filter(|_| bundle.offset().is_none())?;
    archive.path.canonicalize().ok()?.with_file_name(&*member).canonicalize().ok()
}
