//! `gfxkit target`.

mod json;
mod sheet;

use gfxkit::{Processor, TargetId};

use crate::output::{Column, Row, Style, Table, print};
use crate::report::Report;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A target ID, full name, alias, KFD number or HSA_OVERRIDE_GFX_VERSION value, such as
    /// gfx90a:xnack-, fiji, 90402 or 10.3.0. With none, list every known processor
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    style: Style,
}

const COLUMNS: [Column; 9] = [
    Column::text("PROCESSOR"),
    Column::text("FAMILY"),
    Column::text("MACH"),
    Column::number("KFD"),
    Column::text("WAVE"),
    Column::text("FEATURES"),
    Column::text("MATRIX"),
    Column::text("GENERIC"),
    Column::text("STATUS"),
];

pub(crate) fn run(args: &Args, report: &Report) -> anyhow::Result<()> {
    let named = args.names.iter().filter_map(|name| {
        let target = TargetId::parse_lenient(name).inspect_err(|it| report.fault(name, it)).ok()?;
        let as_gc_version = name.trim().parse().ok().and_then(Processor::from_gc_version);
        if let Some(other) = as_gc_version.filter(|&other| other != target.processor()) {
            report.note(format_args!(
                "{name}: read as the gfx version of {target}; the GC IP version {name} is {other}"
            ));
        }
        Some(target)
    });
    match (args.names.is_empty(), args.style.json) {
        (true, true) => print(&json::lines(Processor::all().map(TargetId::new))),
        (true, false) => overview().print(args.style.wide),
        (false, true) => print(&json::lines(named)),
        (false, false) => {
            print(named.map(sheet::describe).collect::<Vec<_>>().join("\n").as_bytes())
        }
    }
}

fn overview() -> Table {
    let mut table = Table::new(&COLUMNS, "PRODUCTS");
    for info in Processor::all().filter_map(Processor::info) {
        let mut row = Row::new(info.products.join(", "));
        row.cell(info.processor)
            .maybe(info.family)
            .cell(format_args!("{:#04x}", info.mach))
            .maybe(info.processor.kfd_version())
            .maybe(list(info.wave_sizes, ","))
            .maybe(list(info.features(), ","))
            .maybe(info.matrix_unit)
            .maybe(info.generic)
            .cell(info.status);
        table.push(row);
    }
    table
}

/// The items as text, or `None` if there are none.
fn list(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> Option<String> {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    (!items.is_empty()).then(|| items.join(separator))
}
