//! `gfxkit hosts`.

use gfxkit::Binary;
use gfxkit::codeobj::BundleIndex;
use gfxkit::codeobj::host::Registration;
use rayon::prelude::*;

use crate::input::{Faults, File, Files, Inputs};
use crate::output::{Column, JsonRow, Names, Row, Rows, Style, Table};
use crate::report::Report;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    style: Style,
    /// With --json, add `demangled`
    #[arg(long)]
    demangle: bool,
}

const COLUMNS: [Column; 4] = [
    Column::text("MEMBER").optional(),
    Column::number("BUNDLE"),
    Column::number("KEY"),
    Column::number("STUB"),
];

pub(crate) fn run(args: &Args, report: &Report) -> anyhow::Result<()> {
    let files = args.inputs.discover(report);
    let listing = Listing { args, files: &files, names: Names::default() };
    let mut table = Table::new(&COLUMNS, "KERNEL");
    files.for_each_binary(
        |file, binary, faults| {
            listing.rows(file, &binary, faults).ok_or((file.is_named, file.label.clone()))
        },
        |rows| match rows {
            Ok(rows) => rows.deliver(&mut table),
            Err((is_named, file)) => {
                if is_named {
                    report.note(format_args!(
                        "{file}: no host machine code in it registers a HIP kernel"
                    ));
                }
                Ok(())
            }
        },
    )?;
    table.print(args.style.wide)
}

struct Listing<'a> {
    args: &'a Args,
    files: &'a Files<'a>,
    names: Names,
}

/// A registration with its archive member and its bundle.
type Placed<'a> = (Option<&'a str>, &'a Registration<'a>, Option<BundleIndex>);

impl Listing<'_> {
    /// `None` if the file is known to register nothing.
    fn rows(&self, file: &File, binary: &Binary<'_>, faults: &mut Faults) -> Option<Rows> {
        let hosts = binary.registrations();
        let mut placed: Vec<Placed<'_>> = Vec::new();
        let mut is_whole = true;
        for host in &hosts {
            is_whole &= host.as_ref().is_ok_and(|host| host.unresolved.is_empty());
            let Some(host) = faults.check(host.as_ref()) else { continue };
            let member = host.member.as_deref();
            placed.extend(host.found.iter().map(|(found, bundle)| (member, found, *bundle)));
            if let [first, ..] = host.unresolved.as_slice() {
                let member = member.map(|name| format!("{name}: ")).unwrap_or_default();
                let count = host.unresolved.len();
                faults.add(format_args!(
                    "{member}the list may be short ({count} unresolved): {first}"
                ));
            }
        }

        let mut rows = Rows::default();
        if self.args.style.json {
            placed.iter().for_each(|&placed| self.json_row(&mut rows.lines, file, placed));
        } else {
            rows.table = placed.par_iter().map(|&placed| self.table_row(file, placed)).collect();
        }
        (!placed.is_empty() || !is_whole).then_some(rows)
    }

    fn json_row(&self, lines: &mut Vec<u8>, file: &File, (member, found, bundle): Placed<'_>) {
        let mut row = JsonRow::new(lines);
        row.text("file", &file.label)
            .field("member", member)
            .field("bundle", bundle.map(|index| index.0))
            .text("name", &found.name)
            .field("key", found.key)
            .field("stub", found.stub)
            .field("route", format_args!("{}", found.route));
        if self.args.demangle {
            row.text("demangled", &self.names.demangled(&found.name));
        }
    }

    fn table_row(&self, file: &File, (member, found, bundle): Placed<'_>) -> Row {
        let hex = |address| format!("{address:#x}");
        let mut row = Row::new(self.names.demangled(&found.name));
        row.maybe(member).maybe(bundle).cell(hex(found.key)).maybe(found.stub.map(hex));
        row.under(self.files.heading(file))
    }
}
