//! A marker between the phases.
//!
//! Optimisers drop metadata when they merge instructions, and make a call of an unknown function
//! cost registers. So a placeholder is inline asm whose text says which marker it is: two of them
//! can be merged only if they are the same marker.

use alloc::string::String;
use core::fmt::Write;

use smallvec::SmallVec;

use super::builder::Builder;
use super::ledger::Key;
use super::{Ir, Op};

const PREFIX: &str = "; sqtt.marker ";
const UNFINISHED: &str =
    ".error \"SQTT marker not finished: the late phase of the marker pass did not run\"";

/// What a marker does to the stack of scopes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Enter,
    Exit,
    /// An exit and an enter, fused.
    Switch,
    Point,
}

impl Role {
    const ALL: [Self; 4] = [Self::Enter, Self::Exit, Self::Switch, Self::Point];

    fn as_str(self) -> &'static str {
        match self {
            Self::Enter => "enter",
            Self::Exit => "exit",
            Self::Switch => "switch",
            Self::Point => "point",
        }
    }
}

/// Its operands are an index into `keys`, if there are several, and then any payload.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Placeholder {
    pub(super) role: Role,
    /// Empty for a named exit. A function's exit has its key, so that it can be pruned.
    pub(super) keys: SmallVec<[Key; 2]>,
}

impl Placeholder {
    pub(super) fn named_exit() -> Self {
        Self { role: Role::Exit, keys: SmallVec::new() }
    }

    pub(super) fn is_one(asm: &str) -> bool {
        asm.starts_with(PREFIX)
    }

    pub(super) fn parse(asm: &str) -> Option<Self> {
        let mut words = asm.strip_prefix(PREFIX)?.lines().next()?.split(' ');
        let role = words.next()?;
        let role = Role::ALL.into_iter().find(|known| known.as_str() == role)?;
        let keys = words.map(|word| u64::from_str_radix(word, 16).ok().map(Key));
        Some(Self { role, keys: keys.collect::<Option<_>>()? })
    }

    pub(super) fn build<I: Ir>(&self, builder: &mut Builder<'_, I>, args: &[I::Value]) {
        let mut text = String::with_capacity(128);
        text.extend([PREFIX, self.role.as_str()]);
        for key in &self.keys {
            // Writing to a string cannot fail.
            let _ = write!(text, " {:x}", key.0);
        }
        text.extend(["\n", UNFINISHED]);
        let constraints = ["", "v", "v,v"][args.len()];
        builder.insert(Op::Asm { text: &text, constraints, args, result: None });
    }
}
