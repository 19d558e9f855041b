//! `gfxkit markers`.

use gfxkit::Module;
use gfxkit::codeobj::CodeObject;
use gfxkit::markers::funcmap::{FuncMap, Problem, RowKind, SECTION};

use crate::input::{Faults, File, Filter, Inputs};
use crate::output::{Column, JsonRow, Row, Rows, Style, Table};
use crate::report::Report;

/// What to do about an ID with several meanings.
pub(super) const COLLISION_ADVICE: &str = "Units that were instrumented apart have been linked: \
    instrument after linking, or give each unit its own SQTT_FIRST_ID";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// With --json, add `demangled`
    #[arg(long, help_heading = "Output")]
    demangle: bool,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    style: Style,
}

const COLUMNS: [Column; 7] = [
    Column::text("MEMBER").optional(),
    Column::number("BUNDLE"),
    Column::text("TARGET"),
    Column::number("ID"),
    Column::text("KIND"),
    Column::number("PAYLOAD").optional(),
    Column::text("CLOCK").optional(),
];

pub(crate) fn run(args: &Args, report: &Report) -> anyhow::Result<()> {
    let files = args.inputs.discover(report);
    let list = |file: &File, module: &Module<'_>, faults: &mut Faults| {
        let map = module_map(module, faults)?;
        let mut rows = Rows::default();
        if args.style.json {
            json_rows(&mut rows.lines, file, module, &map, args.demangle);
        } else {
            rows.table.extend(table_rows(module, &map).map(|row| row.under(files.heading(file))));
        }
        let collisions =
            map.collisions().map(|it| format!("{}: {}: {it}", file.label, place(module)));
        Some((rows, Vec::from_iter(collisions)))
    };
    let mut table = Table::new(&COLUMNS, "NAME");
    let (mut objects, mut maps, mut collisions) = (0, 0, Vec::new());
    files.for_each_module(&args.filter, list, |listed| {
        objects += 1;
        let Some((rows, colliding)) = listed else { return Ok(()) };
        maps += 1;
        collisions.extend(colliding);
        rows.deliver(&mut table)
    })?;
    table.print(args.style.wide)?;

    collisions.iter().for_each(|collision| report.note(collision));
    if !collisions.is_empty() {
        report.note(COLLISION_ADVICE);
    }
    if objects > 0 && maps == 0 {
        let subject = args.inputs.paths.iter().map(|path| path.display().to_string());
        report.note(format_args!(
            "{}: no function map: the code was compiled without the marker pass, or linking with \
             --gc-sections dropped {SECTION}",
            Vec::from_iter(subject).join(", ")
        ));
    }
    Ok(())
}

/// The function map of a code object, if it has one.
pub(super) fn read_map(
    object: &CodeObject<'_>,
    complain: impl FnMut(Problem),
) -> anyhow::Result<Option<FuncMap>> {
    // An object that is not linked yet can have several sections of one name.
    let sections = object.sections()?.into_iter().filter(|it| it.name == SECTION.as_bytes());
    let units: Vec<&[u8]> = sections.map(|section| section.data).collect();
    Ok((!units.is_empty()).then(|| {
        let (map, problems) = FuncMap::parse(&units.join(&0));
        problems.into_iter().for_each(complain);
        map
    }))
}

/// As [`read_map`], with what cannot be read as faults.
pub(super) fn module_map(module: &Module<'_>, faults: &mut Faults) -> Option<FuncMap> {
    let map = read_map(module.code_object(), |problem| {
        faults.add(format!("{}: {problem}", place(module)))
    });
    faults.check(map.map_err(|error| error.context(place(module))))?
}

/// A name for people. What the programmer chose is never demangled.
pub(super) fn readable_name(kind: RowKind, name: &str) -> String {
    match kind {
        RowKind::Function | RowKind::Kernel => gfxkit::demangle(name).into(),
        _ => name.into(),
    }
}

fn place(module: &Module<'_>) -> String {
    let bundle = module.entry().expect("it came from a file").bundle().index();
    module
        .target()
        .map_or(format!("bundle {bundle}"), |target| format!("bundle {bundle}, {target}"))
}

fn json_rows(lines: &mut Vec<u8>, file: &File, module: &Module<'_>, map: &FuncMap, demangle: bool) {
    let bundle = module.entry().expect("it came from a file").bundle();
    for row in map.rows() {
        let mut json = JsonRow::in_bundle(lines, file, bundle);
        json.field("target", module.target())
            .field("id", row.id().map(|id| id.get()))
            .text("kind", row.kind().as_str())
            .text("name", row.name())
            .field("payload_words", row.payload_words())
            .field("location", row.location())
            .field("wave_size", row.wave_size().map(|wave| wave.lanes()))
            .field("clock_bits", map.clock().map(|clock| clock.bits()))
            .field("clock_shift", map.clock().map(|clock| clock.shift()));
        if demangle {
            json.text("demangled", &readable_name(row.kind(), row.name()));
        }
    }
}

fn table_rows(module: &Module<'_>, map: &FuncMap) -> impl Iterator<Item = Row> {
    let bundle = module.entry().expect("it came from a file").bundle();
    let clock = map.clock().map(|clock| format!("{}/{}", clock.bits(), clock.shift()));
    map.rows().iter().map(move |marker| {
        let source = marker.location().map(|location| format!("  at {location}"));
        let mut row =
            Row::new(readable_name(marker.kind(), marker.name()) + source.as_deref().unwrap_or(""));
        row.maybe(bundle.member()).cell(bundle.index()).maybe(module.target());
        row.maybe(marker.id()).cell(marker.kind().as_str());
        row.maybe(Some(marker.payload_words()).filter(|&words| words > 0)).maybe(clock.as_ref());
        row
    })
}
