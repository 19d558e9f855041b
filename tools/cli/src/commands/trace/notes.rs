//! Messages that wait until the progress bar is gone.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::report::Report;

/// Errors and warnings, each about a file or folder.
#[derive(Default)]
pub(super) struct Notes {
    errors: Vec<(PathBuf, String)>,
    warnings: Vec<(PathBuf, String)>,
}

impl Notes {
    /// Input that could not be read, so the results are short of it.
    pub(super) fn error(&mut self, path: &Path, message: impl Display) {
        self.errors.push((path.into(), format!("{message:#}")));
    }

    pub(super) fn warn(&mut self, path: &Path, message: impl Display) {
        self.warnings.push((path.into(), message.to_string()));
    }

    /// A capture can have hundreds of runs, so a warning is given only for the first that has it.
    pub(super) fn deliver(&self, report: &Report) {
        let (mut errors, mut warnings) = (HashSet::new(), HashSet::new());
        for (path, message) in self.errors.iter().filter(|&error| errors.insert(error)) {
            report.fault(path.display(), message);
        }
        for (path, message) in self.warnings.iter().filter(|(_, message)| warnings.insert(message))
        {
            report.note(format_args!("{}: {message}", path.display()));
        }
    }
}
