//! `gfxkit ls`.

use gfxkit::codeobj::{CodeObjectUri, Entry, FileOffset, PayloadKind};

use crate::input::{Faults, File, Filter, Inputs};
use crate::output::{Column, JsonRow, Row, Rows, Style, Table, target_label};
use crate::report::Report;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Print each entry's ID and its file:// URI, as roc-obj-ls did; with --json, add `uri`
    #[arg(long)]
    uri: bool,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    style: Style,
}

const COLUMNS: [Column; 7] = [
    Column::text("MEMBER").optional(),
    Column::number("BUNDLE"),
    Column::text("TARGET"),
    Column::text("KIND"),
    Column::text("STORED"),
    Column::number("SIZE"),
    Column::number("OFFSET").optional(),
];
const URI_COLUMNS: [Column; 2] = [Column::number("BUNDLE"), Column::text("ID")];

pub(crate) fn run(args: &Args, report: &Report) -> anyhow::Result<()> {
    let files = args.inputs.discover(report);
    let mut table =
        if args.uri { Table::new(&URI_COLUMNS, "URI") } else { Table::new(&COLUMNS, "ID") };
    let mut without_uri = 0;
    let list = |file: &File, entries: &[Entry<'_>], _: &mut Faults| {
        let mut rows = Rows::default();
        for &entry in entries {
            let uri = args.uri.then(|| uri(file, entry));
            if args.style.json {
                let mut row = json_row(&mut rows.lines, file, entry);
                if let Some(uri) = uri {
                    row.field("uri", uri);
                }
            } else if let Some(uri) = uri {
                let mut row = Row::new(uri.as_deref().unwrap_or("-"));
                row.cell(entry.bundle().index()).maybe(entry.id());
                rows.table.push(row);
            } else {
                rows.table.push(table_row(file, entry).under(files.heading(file)));
            }
        }
        (rows, entries.iter().filter(|entry| args.uri && entry.offset().is_none()).count())
    };
    files.for_each_selection(&args.filter, list, |(rows, unplaced)| {
        without_uri += unplaced;
        rows.deliver(&mut table)
    })?;
    table.print(args.style.wide || args.uri)?;
    if without_uri > 0 {
        report.note(
            "compressed and external entries have no URI; `gfxkit extract` writes them to files",
        );
    }
    Ok(())
}

/// The fields that `ls` and `extract` share.
pub(super) fn json_row<'a>(lines: &'a mut Vec<u8>, file: &File, entry: Entry<'_>) -> JsonRow<'a> {
    let mut row = JsonRow::in_bundle(lines, file, entry.bundle());
    row.field("id", entry.id())
        .field("target", target_label(entry.target()))
        .field("kind", entry.kind().map(PayloadKind::as_str))
        .field("stored", format_args!("{}", entry.bundle().format()))
        .field("size", entry.size())
        .field("offset", file.offset_of(entry));
    row
}

fn table_row(file: &File, entry: Entry<'_>) -> Row {
    let bundle = entry.bundle();
    let mut row = Row::new(entry.id().unwrap_or("-"));
    row.maybe(bundle.member()).cell(bundle.index()).maybe(target_label(entry.target()));
    row.maybe(entry.kind()).cell(bundle.format()).cell(entry.size()).maybe(file.offset_of(entry));
    row
}

fn uri(file: &File, entry: Entry<'_>) -> Option<String> {
    let path = std::path::absolute(&file.path).ok()?.into_os_string().into_encoded_bytes();
    let offset = FileOffset(file.offset_of(entry)?);
    Some(CodeObjectUri { path, offset, size: Some(entry.size()) }.to_string())
}
