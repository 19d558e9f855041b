//! `gfxkit kernels`.

mod arguments;
mod json;
mod sort;
mod table;

use std::sync::Arc;

use gfxkit::target::OccupancyModel;
use gfxkit::{Kernel, Launch, Module};
use rayon::prelude::*;

use self::sort::{SortKey, Sorted};
use crate::input::{Faults, File, Filter, Inputs};
use crate::output::{Names, Rows, Style};
use crate::report::Report;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Show each kernel's arguments: offset, size, kind and name
    #[arg(short, long)]
    args: bool,
    /// Order the kernels by this, worst first, instead of as they are stored
    #[arg(short, long, value_name = "KEY")]
    sort: Option<SortKey>,
    #[command(flatten)]
    filter: Filter,
    /// Keep kernels whose stored or demangled name contains this text; may repeat
    #[arg(short, long, value_name = "TEXT", visible_alias = "filter")]
    name: Vec<String>,
    /// Keep only kernels that spill registers
    #[arg(long)]
    spills: bool,
    #[command(flatten)]
    launch: LaunchArgs,
    #[command(flatten)]
    style: Style,
    /// With --json, add `demangled`
    #[arg(long)]
    demangle: bool,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Occupancy")]
struct LaunchArgs {
    /// Work-items in a workgroup, as far as the kernel allows [default: its best case]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    workgroup_size: Option<u32>,
    /// LDS bytes that the launch adds
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    dynamic_lds: u32,
    /// How to count waves
    #[arg(long, value_name = "MODEL", default_value = "hardware")]
    occupancy_model: Model,
    /// Show what each kernel must give up to gain a wave
    #[arg(long)]
    savings: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Model {
    /// As the hardware allocates, with the trap handler
    Hardware,
    /// As LLVM 22 reports it
    Llvm22,
}

/// What every row needs.
struct Listing<'a> {
    args: &'a Args,
    launch: Launch,
    names: Names,
}

pub(crate) fn run(args: &Args, report: &Report) -> anyhow::Result<()> {
    let listing = Listing::new(args);
    let files = args.inputs.discover(report);
    let mut table = table::new();
    let mut sorted = Sorted::default();
    let mut counts = None;
    files.for_each_module(
        &args.filter,
        |file, module, faults| listing.list(file, files.heading(file), module, faults),
        |listed| {
            let Counts { seen, kept } = counts.get_or_insert_default();
            (*seen, *kept) = (*seen + listed.counts.seen, *kept + listed.counts.kept);
            sorted.append(listed.sorted);
            listed.rows.deliver(&mut table)
        },
    )?;
    sorted.deliver(&mut table)?;
    table.print(args.style.wide)?;
    match counts {
        Some(Counts { seen: 0, .. }) if !report.has_faults() => {
            report.note("the device code holds no kernels")
        }
        Some(Counts { seen: seen @ 1.., kept: 0 }) => {
            let verb = if args.name.is_empty() { "spills" } else { "matches" };
            report.note(format_args!("no kernel {verb}, of {seen}"));
        }
        _ => {}
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Counts {
    seen: usize,
    kept: usize,
}

/// The output for one code object.
#[derive(Default)]
struct Listed {
    rows: Rows,
    sorted: Sorted,
    counts: Counts,
}

impl<'a> Listing<'a> {
    fn new(args: &'a Args) -> Self {
        let launch = Launch {
            workgroup_size: args.launch.workgroup_size,
            dynamic_lds: args.launch.dynamic_lds,
            device: match args.filter.device.as_slice() {
                [device] => Some(device.processor()),
                _ => None,
            },
            model: match args.launch.occupancy_model {
                Model::Hardware => OccupancyModel::Hardware,
                Model::Llvm22 => OccupancyModel::Llvm22,
            },
        };
        Self { args, launch, names: Names::default() }
    }

    fn list(
        &self,
        file: &File,
        heading: Option<Arc<str>>,
        module: &Module<'_>,
        faults: &mut Faults,
    ) -> Listed {
        let bundle = module.entry().expect("it came from a file").bundle();
        let target = module.target().map(|target| target.to_string());
        let place = Place { file, bundle, target: target.as_deref() };
        self.demangle_ahead(module);
        let mut listed = Listed::default();
        for kernel in module.kernels() {
            let Some(kernel) = faults.check(kernel.as_ref()) else { continue };
            listed.counts.seen += 1;
            if !self.keeps(kernel) {
                continue;
            }
            listed.counts.kept += 1;
            let arguments =
                self.args.args.then(|| kernel.arguments().filter_map(|it| faults.check(it)));
            let arguments: Option<Vec<_>> = arguments.map(Iterator::collect);
            let rows = match self.args.sort {
                Some(key) => listed.sorted.next(key.rank(kernel, self)),
                None => &mut listed.rows,
            };
            if self.args.style.json {
                json::add_row(&mut rows.lines, self, &place, kernel, arguments.as_deref());
            } else {
                let row = table::row(self, &place, kernel, arguments.as_deref());
                rows.table.push(row.under(heading.clone()));
            }
        }
        listed
    }

    /// One thread lists a code object, so in a huge one the others would have nothing to do.
    fn demangle_ahead(&self, module: &Module<'_>) {
        const HUGE_METADATA: usize = 4 << 20;
        let Args { style, demangle, name, spills, .. } = self.args;
        let needs_all = !spills && (!style.json || *demangle || !name.is_empty());
        let size: usize = module.metadata().notes().iter().map(|note| note.payload().len()).sum();
        if needs_all && size > HUGE_METADATA {
            let kernels: Vec<_> = module.metadata().names().flatten().collect();
            kernels.par_iter().for_each(|kernel| drop(self.names.demangled(&kernel.name)));
        }
    }

    fn keeps(&self, kernel: &Kernel<'_>) -> bool {
        let named = |name: &str| self.args.name.iter().any(|text| name.contains(text));
        (!self.args.spills || kernel.spills())
            && (self.args.name.is_empty()
                || named(kernel.symbol())
                || named(kernel.name())
                || named(&self.names.demangled(kernel.name())))
    }
}

/// Where a kernel is.
struct Place<'a> {
    file: &'a File,
    bundle: &'a gfxkit::codeobj::Bundle<'a>,
    target: Option<&'a str>,
}
