//! What the pass has to tell the author of a kernel.

use alloc::string::String;
use core::fmt;

use super::SourceLocation;
use crate::config::ConfigError;

/// A problem and where it is. It prints as `file:line: in function: problem`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong.
    pub problem: Problem,
    /// The symbol name of the function at fault, unless the whole module is.
    pub function: Option<String>,
    /// The line at fault, if there is debug information.
    pub location: Option<SourceLocation>,
}

impl Diagnostic {
    /// Whether compilation must fail. Otherwise this is a warning.
    pub fn is_error(&self) -> bool {
        !matches!(
            self.problem,
            Problem::TargetSkipped { .. }
                | Problem::WrapperKept
                | Problem::NameChanged { .. }
                | Problem::DynamicNumericMarker
        )
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        if let Some(function) = &self.function {
            write!(f, "in {function}: ")?;
        }
        self.problem.fmt(f)
    }
}

impl core::error::Error for Diagnostic {}

/// The subject of a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The settings contradict each other.
    #[error(transparent)]
    Config(ConfigError),
    /// A named marker's name is not known at compile time.
    #[error("a marker's name must be a string literal, or a choice between string literals")]
    UnresolvedName,
    /// A named marker's name is `""`.
    #[error("a marker's name must not be empty")]
    EmptyName,
    /// A data marker's call lacks its second argument.
    #[error("a data marker needs a value after its name")]
    MissingPayload,
    /// A function with named markers is built for a processor that cannot run them.
    #[error("markers are not supported on target '{target}'; they need gfx9 to gfx12")]
    UnsupportedTarget {
        /// The function's `target-cpu`, empty if it has none.
        target: String,
    },
    /// A header's payload words would be mistaken for clock-packed headers.
    #[error(
        "SQTT_SHADER_CLOCK_BITS cannot be used with a marker that has a payload, such as '{name}'"
    )]
    PayloadWithClock {
        /// One such marker.
        name: String,
    },
    /// The IDs do not fit in a marker word.
    #[error(
        "{count} marker IDs are needed, but a word has room only for IDs up to {largest}; \
         lower SQTT_SHADER_CLOCK_BITS or mark less"
    )]
    TooManyIds {
        /// How many IDs the module needs.
        count: usize,
        /// The largest ID that fits.
        largest: u32,
    },
    /// The host lost or changed what the early phase left for the late one.
    #[error("the ledger of the early marker phase is damaged or missing at '{text}'")]
    DamagedLedger {
        /// The line, or the marker that has no line.
        text: String,
    },
    /// Warning: automatic markers were asked for on a processor that cannot run them.
    #[error("functions for target '{target}' get no markers; they need gfx9 to gfx12")]
    TargetSkipped {
        /// The functions' `target-cpu`, empty if they have none.
        target: String,
    },
    /// Warning: a wrapper is still there after all its direct calls were inlined.
    #[error(
        "this function takes a marker's name as an argument; if it is called through a pointer or \
         from another file, the marker gets the function's own name (make it static or inline)"
    )]
    WrapperKept,
    /// Warning: a name has no faithful spelling in the function map.
    #[error("the marker name {name:?} is recorded as {recorded:?}")]
    NameChanged {
        /// The name in the source.
        name: String,
        /// The name in the function map.
        recorded: String,
    },
    /// Warning: the pass cannot keep its own IDs clear of a numeric marker's.
    #[error(
        "this numeric marker's ID is not a constant, so it may equal the ID of a named or \
         automatic marker and be shown under that name"
    )]
    DynamicNumericMarker,
}
