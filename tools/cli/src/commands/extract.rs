//! `gfxkit extract`.

use std::path::PathBuf;

use anyhow::Context;
use gfxkit::Error;
use gfxkit::codeobj::Entry;
use hashbrown::HashMap;

use super::ls;
use crate::input::{Faults, File, Filter, Inputs};
use crate::output::{Column, Existing, Row, Rows, Style, Table, target_label, write_file};
use crate::report::Report;

/// Leaves room, in the 255 bytes that a name may have, for all that is added to it.
const MAX_STEM_LENGTH: usize = 150;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// The directory to write to. Files are named FILE.BUNDLE.TARGET.hsaco (or .bc, .spv)
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    existing: Existing,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    style: Style,
}

pub(crate) fn run(args: &Args, report: &Report) -> anyhow::Result<()> {
    let files = args.inputs.discover(report);
    std::fs::create_dir_all(&args.output)
        .with_context(|| format!("cannot create the directory {}", args.output.display()))?;
    let mut taken = UniqueNames::default();
    let stems: Vec<_> = files.all().iter().map(|file| taken.claim(stem(file))).collect();

    let columns = [Column::number("BUNDLE"), Column::text("TARGET"), Column::number("SIZE")];
    let mut table = Table::new(&columns, "PATH");
    let extract = |file: &File, entries: &[Entry<'_>], faults: &mut Faults| {
        let bundle = entries[0].bundle();
        let mut rows = Rows::default();
        if faults.check(bundle.verify().map_err(|error| Error::in_bundle(error, bundle))).is_none()
        {
            return rows;
        }
        let mut taken = UniqueNames::default();
        let named = entries.iter().map(|&entry| {
            // File systems that refuse a colon are common, and no label has a dot or a slash.
            let target = target_label(entry.target()).unwrap_or("unknown".into()).replace(':', "_");
            (entry, format!("{}.{}.{}", stems[file.index], bundle.index(), taken.claim(target)))
        });
        let paths = faults.in_parallel(&named.collect::<Vec<_>>(), |(entry, name), faults| {
            faults.check(write(*entry, name, args))
        });
        for (&entry, path) in entries.iter().zip(paths) {
            let Some(path) = path.as_ref().map(|path| path.to_string_lossy()) else { continue };
            if args.style.json {
                ls::json_row(&mut rows.lines, file, entry).text("path", &path);
            } else {
                let mut row = Row::new(path);
                row.cell(bundle.index()).maybe(target_label(entry.target())).cell(entry.size());
                rows.table.push(row);
            }
        }
        rows
    };
    // The files are the job, so a reader that has gone away must not stop it halfway.
    let mut printed = Ok(());
    files.for_each_selection(&args.filter, extract, |rows| {
        if printed.is_ok() {
            printed = rows.deliver(&mut table);
        }
        Ok(())
    })?;
    printed.and_then(|()| table.print(true))
}

fn write(entry: Entry<'_>, name: &str, args: &Args) -> anyhow::Result<PathBuf> {
    let located = |error| Error::in_entry(error, entry);
    let extension = entry.actual_kind().map_err(located)?.extension();
    let path = args.output.join(format!("{name}.{extension}"));
    write_file(&path, entry.data().map_err(located)?, args.existing)?;
    Ok(path)
}

/// The input's name in characters that are safe everywhere. Nothing from inside it goes into a name.
fn stem(file: &File) -> String {
    let name = file.path.file_name().unwrap_or_default().to_string_lossy();
    let safe = |it: char| if it.is_ascii_alphanumeric() || "._+-".contains(it) { it } else { '_' };
    name.trim_start_matches('.').chars().map(safe).take(MAX_STEM_LENGTH).collect()
}

/// Numbers the names that repeat, whatever their case.
#[derive(Default)]
struct UniqueNames(HashMap<String, usize>);

impl UniqueNames {
    fn claim(&mut self, name: String) -> String {
        let count = self.0.entry(name.to_ascii_lowercase()).or_default();
        *count += 1;
        // No name has a tilde of its own, so a numbered one cannot meet another.
        if *count == 1 { name } else { format!("{name}~{count}") }
    }
}
