//! `gfxkit diff`.

mod baseline;
mod json;
mod markdown;
mod sheet;
mod side;
mod summary;

use std::path::PathBuf;

use anyhow::ensure;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use gfxkit::analysis::diff::{Change, Diff, Regression};

use self::sheet::{Roots, Sheet};
use self::side::Build;
use self::summary::Summary;
use crate::input::{Filter, Reading};
use crate::output::{Style, print};
use crate::report::Report;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The earlier build: a binary, a directory, or the saved output of `gfxkit kernels --json`
    old: PathBuf,
    /// The later build, in any of the same forms
    new: PathBuf,
    /// Exit with 1 on these regressions, separated by commas
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = gate_parser())]
    #[arg(default_value = "default")]
    fail_on: Vec<&'static [Regression]>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    style: Style,
    /// How to print; markdown suits a pull-request comment
    #[arg(long, value_name = "FORMAT", default_value = "table", conflicts_with = "json")]
    format: Format,
    /// Show only the worst N changes; 0 shows all [default: 50, and all with --json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// With --json, add `demangled`
    #[arg(long)]
    demangle: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Format {
    Table,
    Markdown,
    Json,
}

/// Few enough that a Markdown report fits in one GitHub comment.
const DEFAULT_TOP: usize = 50;

fn gate_parser() -> impl TypedValueParser<Value = &'static [Regression]> {
    let singles = Regression::ALL.chunks(1).map(|kind| (kind[0].as_str(), kind));
    let sets = [("default", Regression::DEFAULT), ("any", Regression::ALL), ("none", &[])];
    let choices: Vec<_> = singles.chain(sets).collect();
    let value = |&(name, kinds): &(&'static str, &[Regression])| {
        let names: Vec<_> = kinds.iter().map(|kind| kind.as_str()).collect();
        let value = PossibleValue::new(name);
        if name == "default" { value.help(names.join(", ")) } else { value }
    };
    PossibleValuesParser::new(choices.iter().map(value)).map(move |name| {
        choices.iter().find(|choice| choice.0 == name).expect("clap has checked it").1
    })
}

pub(crate) fn run(args: &Args, report: &Report) -> anyhow::Result<()> {
    let gate = args.fail_on.concat();
    let (old, new) = (Build::read(&args.old, args, report)?, Build::read(&args.new, args, report)?);
    let diff = Diff::on_devices(&old.snapshot, &new.snapshot, &args.filter.selection().devices);
    // Before any output, so that the status is right even if stdout has been closed.
    if diff.fails(&gate) {
        report.answer_no();
    }
    if report.has_faults() && (old.snapshot.is_empty() || new.snapshot.is_empty()) {
        return Ok(());
    }
    // A wrong path or target must not pass as a build that got no worse.
    ensure!(!old.snapshot.is_empty(), "{}: no kernels to compare", args.old.display());
    let is_loss = diff.fails(&gate);
    ensure!(!new.snapshot.is_empty() || is_loss, "{}: no kernels to compare", args.new.display());

    let mut changes: Vec<&Change<'_>> = diff.changes().iter().collect();
    changes.sort_by_key(|change| !change.fails(&gate));
    let format = if args.style.json { Format::Json } else { args.format };
    let top = match args.top {
        None if format != Format::Json => DEFAULT_TOP,
        None | Some(0) => usize::MAX,
        Some(top) => top,
    };
    let with_files = old.snapshot.has_several_files() || new.snapshot.has_several_files();
    let roots = with_files.then_some(Roots([&args.new, &args.old]));
    let (is_complete, has_baseline) = (!report.has_faults(), old.is_saved);
    let summary = Summary { diff: &diff, gate: &gate, roots, is_complete, has_baseline };
    if let Some(warning) = summary.unmatched_by_baseline() {
        report.note(format_args!("{}: {warning}", args.old.display()));
    }
    if format == Format::Json {
        changes.truncate(top);
        return json::print(&changes, &gate, args.demangle);
    }
    // The summary has one line for all the kernels of a lost target.
    changes.retain(|change| !change.has(Regression::LostTarget));
    let left_out = changes.len().saturating_sub(top);
    changes.truncate(top);
    let sheet = Sheet::new(&changes, &gate, roots);
    if format == Format::Markdown {
        return print(markdown::report(&summary, &sheet, left_out, args.style.wide).as_bytes());
    }
    sheet.table(args.style.wide).print(args.style.wide)?;
    print(summary.text(!changes.is_empty(), left_out).as_bytes())
}
