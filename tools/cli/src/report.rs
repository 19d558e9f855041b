//! Messages on stderr, and the exit status that they add up to.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU8, Ordering};

use crate::output::escape;

const ANSWER_IS_NO: u8 = 1;
const UNREADABLE: u8 = 2;

/// Lets a command go on after a fault, and still end with the right status.
#[derive(Debug, Default)]
pub(crate) struct Report {
    status: AtomicU8,
}

impl Report {
    /// Says something that is no failure.
    pub(crate) fn note(&self, message: impl Display) {
        // There is nowhere left to report a failure to write here.
        let _ = writeln!(io::stderr(), "gfxkit: {}", escape(&format!("{message:#}")));
    }

    /// Says that some input could not be read. The command will exit with 2.
    pub(crate) fn fault(&self, subject: impl Display, cause: impl Display) {
        self.note(format_args!("{subject}: {cause:#}"));
        self.status.fetch_max(UNREADABLE, Ordering::Relaxed);
    }

    /// The command will exit with 1, unless there is also a fault.
    pub(crate) fn answer_no(&self) {
        self.status.fetch_max(ANSWER_IS_NO, Ordering::Relaxed);
    }

    pub(crate) fn has_faults(&self) -> bool {
        self.status.load(Ordering::Relaxed) == UNREADABLE
    }

    pub(crate) fn finish(self, outcome: anyhow::Result<()>) -> ExitCode {
        match outcome {
            Err(error) if !is_closed_pipe(&error) => {
                self.note(error);
                ExitCode::from(UNREADABLE)
            }
            _ => ExitCode::from(self.status.into_inner()),
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    io_errors.any(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
