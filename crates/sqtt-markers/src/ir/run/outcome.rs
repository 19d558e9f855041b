//! What a wave did.

use alloc::string::String;
use alloc::vec::Vec;

use crate::ir::VerifyError;

/// The record of one wave.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// What each lane returned; 0 for an inactive lane or a function without a result.
    pub results: Vec<u64>,
    /// All that could be seen from outside, in order.
    pub events: Vec<Event>,
    /// The shader clock when the wave ended.
    pub end: u64,
}

impl Run {
    /// What was sent to the thread trace.
    pub fn trace(&self) -> impl Iterator<Item = TraceWord> {
        self.events.iter().filter_map(|event| match event {
            Event::Trace(word) => Some(*word),
            _ => None,
        })
    }

    /// The words of the [trace](Self::trace) alone.
    pub fn words(&self) -> Vec<u32> {
        self.trace().map(|sent| sent.word).collect()
    }
}

/// One `s_ttracedata` or `s_ttracedata_imm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TraceWord {
    /// The shader clock when it ran.
    pub time: u64,
    /// The word.
    pub word: u32,
    /// Whether it was the immediate form.
    pub immediate: bool,
}

/// One step of a wave that is more than arithmetic.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A word went to the trace.
    Trace(TraceWord),
    /// The function with this name was called.
    Call(String),
    /// All lanes had left the function with this name.
    Return(String),
    /// An undefined function was called, such as a barrier or a named marker.
    External {
        /// Its name.
        callee: String,
        /// The string that its first argument points at in the first active lane, if any.
        text: Option<String>,
        /// Its arguments in the first active lane.
        arguments: Vec<u64>,
    },
    /// Memory other than the stack was accessed, or lanes were permuted.
    Access {
        /// What was done.
        kind: AccessKind,
        /// LLVM's number for the address space: 8 for a buffer intrinsic, 3 for a permute.
        space: u8,
        /// The active lanes.
        exec: u64,
        /// The address of each active lane, from the lowest lane up.
        addresses: Vec<u64>,
    },
}

/// What an access does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AccessKind {
    /// It reads.
    Load,
    /// It writes.
    Store,
    /// It reads and writes in one step.
    Atomic,
    /// It moves values between lanes. The addresses are lane numbers times four.
    Permute,
}

/// Why a wave could not go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The module is not well formed.
    #[error(transparent)]
    Invalid(#[from] VerifyError),
    /// A function that is run, or whose result is needed, has no definition.
    #[error("function '{0}' is not defined")]
    Undefined(String),
    /// A function or intrinsic got the wrong number of arguments.
    #[error("'{0}' is called with the wrong number of arguments")]
    Arguments(String),
    /// An instruction or register is unknown to the interpreter or absent from the processor.
    #[error("cannot run '{0}' on this processor")]
    Unsupported(String),
    /// `s_ttracedata` ran too soon after M0 was written.
    #[error("s_ttracedata follows the write of M0 after {0} wait cycles, which is too few")]
    M0Hazard(u32),
    /// Control reached an `unreachable`.
    #[error("an unreachable instruction was reached")]
    Unreachable,
    /// [`Wave::max_steps`](super::Wave::max_steps) ran out.
    #[error("the wave did not end within {0} instructions")]
    TooManySteps(u64),
    /// Calls nest deeper than the interpreter's stack allows.
    #[error("calls nest more than {0} deep")]
    TooDeep(usize),
}
