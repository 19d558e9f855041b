//! Reading one side of the comparison.

use std::path::{Path, PathBuf};

use anyhow::Context;
use gfxkit::analysis::diff::{Record, Snapshot};
use gfxkit::{Binary, Module};

use super::{Args, baseline};
use crate::input::{Content, Faults, File};
use crate::report::Report;

pub(super) struct Build {
    pub(super) snapshot: Snapshot,
    /// Whether it was read from a baseline.
    pub(super) is_saved: bool,
}

impl Build {
    pub(super) fn read(path: &Path, args: &Args, report: &Report) -> anyhow::Result<Self> {
        let at_once = Self::read_at_once(path, args).with_context(|| path.display().to_string())?;
        at_once.map_or_else(|| Self::discover(path.into(), args, report), Ok)
    }

    /// Reads a baseline, or a binary from a pipe, which cannot be opened a second time.
    fn read_at_once(path: &Path, args: &Args) -> anyhow::Result<Option<Self>> {
        let Some(kind) = path.metadata().ok().filter(|it| !it.is_dir()) else { return Ok(None) };
        let content = Content::of_wanted(path, |start| {
            baseline::is_baseline(start) || gfxkit::codeobj::Format::of(start).is_some()
        })?;
        let is_saved = baseline::is_baseline(&content);
        let mut snapshot = match is_saved {
            true => baseline::parse(&content)?,
            false if kind.is_file() => return Ok(None),
            false => Snapshot::of(&Binary::parse(&content)?)?,
        };
        snapshot.select(&args.filter.selection());
        Ok(Some(Self { snapshot, is_saved }))
    }

    fn discover(path: PathBuf, args: &Args, report: &Report) -> anyhow::Result<Self> {
        let mut snapshot = Snapshot::default();
        let files = args.reading.discover(&[path], report);
        files.for_each_module(&args.filter, record_module, |module| {
            snapshot.append(module);
            Ok(())
        })?;
        Ok(Self { snapshot, is_saved: false })
    }
}

fn record_module(file: &File, module: &Module<'_>, faults: &mut Faults) -> Snapshot {
    let mut snapshot = Snapshot::default();
    for kernel in module.kernels() {
        if let Some(kernel) = faults.check(kernel.as_ref()) {
            snapshot.push(Record::of(kernel, &file.label));
        }
    }
    snapshot
}
