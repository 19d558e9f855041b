//! Getting the table of bases that the options ask for.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use gfxkit::TargetId;
use gfxkit::regoffsets::discovery::DiscoveryErrorKind;
use gfxkit::regoffsets::{AcquireError, BaseTable, Discovery, SysfsTree};
use walkdir::WalkDir;

use crate::input::parse_device;
use crate::report::Report;

/// A discovery binary gives its size in 16 bits, and a sysfs file is one page.
const MAX_FILE: usize = 1 << 20;
const ZSTD_MAGIC: &[u8] = b"\x28\xB5\x2F\xFD";
const XZ_MAGIC: &[u8] = b"\xFD7zXZ\0";

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Source")]
#[command(group = clap::ArgGroup::new("sources").required(true).multiple(true))]
pub(super) struct Source {
    /// Use this processor's static table; with --discovery or --sysfs, check that they are of it
    #[arg(short, long, value_parser = parse_device, group = "sources")]
    target: Option<TargetId>,
    /// Read an IP discovery binary, plain or .zst
    #[arg(long, value_name = "FILE", group = "sources", conflicts_with = "sysfs")]
    discovery: Option<PathBuf>,
    /// Read a device's ip_discovery tree, such as /sys/class/drm/card0/device, or a copy
    #[arg(long, value_name = "DIR", group = "sources")]
    sysfs: Option<PathBuf>,
    /// If the target has no static table, use a related chip's, whose bases may be wrong
    #[arg(long, conflicts_with_all = ["discovery", "sysfs"])]
    near: bool,
    /// Accept a discovery binary whose checksums fail, as those of a debugfs dump can
    #[arg(long, requires = "discovery", conflicts_with = "sysfs")]
    lenient: bool,
    /// Use only what this die lists
    #[arg(long, value_name = "N")]
    die: Option<u16>,
}

impl Source {
    pub(super) fn table(&self, report: &Report) -> anyhow::Result<BaseTable> {
        let table = match self.discovery.as_ref().or(self.sysfs.as_ref()) {
            Some(path) => self.discovered(path, report).context(path.display().to_string())?,
            None => self.published(report)?,
        };
        let table = match self.die {
            Some(die) => table.die(die).with_context(|| format!("there is no die {die}"))?,
            None => table,
        };
        let repeats = table.duplicates().count();
        if repeats > 0 {
            report.note(format_args!(
                "{repeats} of the instances listed repeat an earlier one; --die selects one die"
            ));
        }
        Ok(table)
    }

    fn published(&self, report: &Report) -> anyhow::Result<BaseTable> {
        let processor = self.target.context("no source is given")?.processor();
        match (BaseTable::acquire(processor, None), BaseTable::nearest(processor)) {
            (Err(_), Ok(near)) if self.near => {
                report.note(format_args!(
                    "using the {}: only segments 0 and 1 of GC instance 0 are known to carry over",
                    near.origin()
                ));
                Ok(near)
            }
            (Err(error), Ok(_)) => bail!("{error} (--sysfs or --discovery), or --near"),
            (Err(error @ AcquireError::NeedsDiscovery(_)), _) => {
                bail!("{error} (--sysfs or --discovery)")
            }
            (exact, _) => Ok(exact?),
        }
    }

    fn discovered(&self, path: &Path, report: &Report) -> anyhow::Result<BaseTable> {
        let table = match self.discovery {
            Some(_) => from_binary(path, self.lenient, report)?,
            None => from_sysfs(path, report)?,
        };
        Ok(match self.target {
            Some(target) => BaseTable::acquire(target.processor(), Some(table))?,
            None => table,
        })
    }
}

fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn from_binary(path: &Path, lenient: bool, report: &Report) -> anyhow::Result<BaseTable> {
    let mut bytes = read_start(path)?;
    ensure!(!bytes.starts_with(XZ_MAGIC), "it is compressed with xz; expand it with `xz -dc`");
    if bytes.starts_with(ZSTD_MAGIC) {
        let mut expanded = Vec::with_capacity(MAX_FILE);
        zstd_safe::decompress(&mut expanded, &bytes).map_err(|code| {
            let cause = zstd_safe::get_error_name(code);
            anyhow!("the zstd data is damaged, or does not expand within 1 MiB: {cause}")
        })?;
        bytes = expanded;
    }
    let parsed = if lenient { Discovery::parse_lenient(&bytes) } else { Discovery::parse(&bytes) };
    let discovery = parsed.map_err(|error| match error.kind {
        DiscoveryErrorKind::Checksum { .. } => {
            anyhow!("{error} (if it is a debugfs dump, use --lenient)")
        }
        _ => error.into(),
    })?;
    for failure in discovery.checksum_failures() {
        report.note(format_args!("{}: {failure}", path.display()));
    }
    Ok(discovery.table()?)
}

fn from_sysfs(directory: &Path, report: &Report) -> anyhow::Result<BaseTable> {
    let is_dies = directory.canonicalize()?.ends_with("die");
    let dies = [directory.join("ip_discovery/die"), directory.join("die")]
        .into_iter()
        .chain(is_dies.then(|| directory.into()))
        .find(|dies| dies.is_dir())
        .context("it has no ip_discovery/die folder")?;

    let mut files = Vec::new();
    // The links that name blocks are not followed: the numbered folders hold everything.
    for entry in WalkDir::new(dies).max_depth(4).sort_by_file_name() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                report.fault(directory.display(), error);
                continue;
            }
        };
        if entry.depth() < 4 || !SysfsTree::FILE_NAMES.iter().any(|&it| entry.file_name() == it) {
            continue;
        }
        let path = entry.path();
        match read_text(path) {
            Ok(text) => files.push((path.to_string_lossy().into_owned(), text)),
            Err(error) => report.fault(path.display(), error),
        }
    }
    let tree = SysfsTree::parse(files).map_err(|error| error.kind)?;
    tree.errors.iter().for_each(|error| report.fault(&error.path, &error.kind));
    Ok(tree.table)
}

fn read_text(path: &Path) -> anyhow::Result<String> {
    ensure!(path.metadata()?.is_file(), "not a regular file");
    let bytes = read_start(path)?;
    ensure!(bytes.len() < MAX_FILE, "too large for a sysfs file");
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
