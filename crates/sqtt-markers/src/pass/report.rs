//! What a phase did.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;

use super::Diagnostic;
use crate::config::Config;
use crate::funcmap::FuncMap;

/// The outcome of [`early`](super::early) or [`late`](super::late).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Errors and warnings. After an error the module is still valid, but lacks markers.
    pub diagnostics: Vec<Diagnostic>,
    /// What was marked and what was not.
    pub summary: Summary,
    /// The function map that the late phase embedded.
    pub map: FuncMap,
    /// Whether the module may have changed.
    pub changed: bool,
}

impl Report {
    pub(super) fn new(settings: Config) -> Self {
        let summary = Summary { settings, marked: BTreeMap::new(), skipped: BTreeMap::new() };
        Self { diagnostics: Vec::new(), summary, map: FuncMap::new(), changed: false }
    }

    /// The report, unless it holds an error.
    ///
    /// # Errors
    /// The first diagnostic that must fail the compilation.
    pub fn into_result(self) -> Result<Self, Diagnostic> {
        match self.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            Some(error) => Err(error.clone()),
            None => Ok(self),
        }
    }
}

/// Counts of static sites, and the settings in force. `Display` writes one line for each.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The effective settings.
    pub settings: Config,
    /// The markers in the finished code. The early phase finishes none.
    pub marked: BTreeMap<SiteKind, usize>,
    /// What the settings asked for and this phase left out.
    pub skipped: BTreeMap<SkipReason, usize>,
}

impl Summary {
    pub(super) fn mark(&mut self, kind: SiteKind) {
        *self.marked.entry(kind).or_default() += 1;
    }

    pub(super) fn skip(&mut self, reason: SkipReason) {
        *self.skipped.entry(reason).or_default() += 1;
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "settings: {}", self.settings)?;
        for (kind, count) in &self.marked {
            write!(f, "\nmarked {kind}: {count}")?;
        }
        for (reason, count) in &self.skipped {
            write!(f, "\nskipped {reason}: {count}")?;
        }
        Ok(())
    }
}

/// What put a marker there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SiteKind {
    /// The programmer, with a name.
    Named,
    /// The programmer, with a number.
    Numeric,
    /// A function's entry, or one of its returns.
    Function,
    /// A barrier.
    Barrier,
    /// A run of memory operations.
    MemoryRun,
    /// An operation whose addresses are traced.
    Address,
}

impl fmt::Display for SiteKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Named => "named markers",
            Self::Numeric => "numeric markers",
            Self::Function => "function entries and returns",
            Self::Barrier => "barriers",
            Self::MemoryRun => "memory runs",
            Self::Address => "address sites",
        })
    }
}

/// Why a function or an operation got no marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SkipReason {
    /// The function does not exceed the threshold.
    BelowThreshold,
    /// The function has a `musttail` call, after which no exit can be placed.
    MustTailCall,
    /// The function opens a scope for its caller or closes its caller's, so a scope of its own
    /// would cross that one.
    UnbalancedScopes,
    /// The function's target has no thread trace that the pass knows.
    UnsupportedTarget,
    /// An earlier run has finished the function.
    AlreadyInstrumented,
    /// A load from constant memory, which is usually a scalar load.
    ConstantLoad,
    /// The operation has no address block: a copy, an image, tensor or direct-to-LDS operation,
    /// or one in a rare address space.
    UntraceableAccess,
}

impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BelowThreshold => "functions not above the threshold",
            Self::MustTailCall => "functions with a musttail call",
            Self::UnbalancedScopes => "functions that open or close their caller's scope",
            Self::UnsupportedTarget => "functions for an unsupported target",
            Self::AlreadyInstrumented => "functions already instrumented",
            Self::ConstantLoad => "loads from constant memory",
            Self::UntraceableAccess => "accesses whose addresses cannot be traced",
        })
    }
}
