//! From the paths on the command line to opened binaries.
//!
//! [`Inputs::discover`] finds the files. Their [`Files`] then calls a command for each binary,
//! bundle or entry on all threads, and reports whatever could not be read.

mod content;
mod discover;
mod external;
mod faults;
mod filter;
mod open;
mod visit;

use std::path::PathBuf;

use gfxkit::codeobj::Limits;

pub(crate) use self::content::{Content, without_bom};
pub(crate) use self::discover::File;
use self::discover::Once;
pub(crate) use self::faults::Faults;
pub(crate) use self::filter::{Filter, parse_device};
pub(crate) use self::open::Files;
use crate::report::Report;

/// The files to read.
#[derive(Debug, clap::Args)]
pub(crate) struct Inputs {
    /// Libraries, programs, objects, archives, bundles, code objects, file:// URIs, or directories
    /// to search
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) reading: Reading,
}

/// How to read files.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Reading {
    /// Also search for code objects and bundles that are embedded as plain data
    #[arg(long, help_heading = "Input")]
    scan: bool,
    /// Refuse a bundle that expands to more than this many MiB
    #[arg(long, value_name = "MIB", help_heading = "Input")]
    #[arg(default_value_t = Limits::default().expanded_size >> 20)]
    max_expanded: u64,
}

impl Inputs {
    pub(crate) fn discover<'r>(&self, report: &'r Report) -> Files<'r> {
        self.reading.discover(&self.paths, report)
    }

    /// For a command that judges each path by itself, so that a file under two counts for both.
    pub(crate) fn discover_apart<'r>(&self, report: &'r Report) -> Files<'r> {
        self.reading.files(&self.paths, Once::ForEachPath, report)
    }
}

impl Reading {
    pub(crate) fn discover<'r>(self, paths: &[PathBuf], report: &'r Report) -> Files<'r> {
        self.files(paths, Once::InAll, report)
    }

    fn files<'r>(self, paths: &[PathBuf], once: Once, report: &'r Report) -> Files<'r> {
        let mut limits = Limits::default();
        limits.expanded_size = self.max_expanded.saturating_mul(1 << 20);
        let (files, directories) = discover::files(paths, once, report);
        Files { files, directories, limits, scan: self.scan, report }
    }
}
