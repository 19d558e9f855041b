//! Finds the calls that an x86-64 function makes, and those of their arguments that are constant.
//!
//! This is constant propagation over the function's control flow. Nothing is assumed about the
//! order or choice of instructions, so any optimisation level and code model will do.

mod execute;
mod state;

use alloc::collections::btree_map::Entry;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::cell::Cell;

use iced_x86::{Code, Decoder, DecoderOptions, FlowControl, Instruction, InstructionInfoFactory};

use super::reader::Budget;
use crate::host::Error;
use crate::host::links::Pointers;
use execute::Step;
use state::State;
pub(super) use state::{Convention, Value};

/// What an instruction costs against the [`Budget`].
const INSTRUCTION_COST: usize = 32;

/// How much of a function to follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// The first instructions of its first few blocks.
    Opening,
    Whole,
}

impl Reach {
    /// The most blocks to visit, and the most instructions in each.
    fn limits(self) -> (usize, usize) {
        match self {
            Self::Opening => (6, 32),
            Self::Whole => (usize::MAX, usize::MAX),
        }
    }
}

/// A call, with what holds on every path to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Call {
    pub(super) site: u64,
    pub(super) callee: Value,
    pub(super) arguments: [Value; 5],
}

/// What following a function showed.
#[derive(Default)]
pub(super) struct Trace {
    /// By address.
    pub(super) calls: Vec<Call>,
    /// The watched addresses that a register held at a conditional branch.
    pub(super) compared: BTreeSet<u64>,
    /// Where a path ran into bytes that are no instruction.
    pub(super) undecodable: Option<u64>,
}

/// The code of one file.
pub(super) struct Program<'a, 'd> {
    pointers: &'a Pointers<'a, 'd>,
    budget: &'a Budget,
    convention: Convention,
    /// Whether instructions have relocations to apply.
    relocated: bool,
    watched: BTreeSet<u64>,
    /// The last address that was called, and what it stands for. Calls come in long runs.
    last_callee: Cell<(u64, Value)>,
}

/// The branch targets of a function, with what is known on entering each.
#[derive(Default)]
struct Blocks {
    states: BTreeMap<u64, State>,
    pending: BTreeSet<u64>,
}

impl Blocks {
    fn enter(&mut self, address: u64, state: &State) {
        let changed = match self.states.entry(address) {
            Entry::Occupied(mut known) => known.get_mut().meet(state),
            Entry::Vacant(place) => {
                place.insert(state.clone());
                true
            }
        };
        if changed {
            self.pending.insert(address);
        }
    }
}

impl<'a, 'd> Program<'a, 'd> {
    pub(super) fn new(
        pointers: &'a Pointers<'a, 'd>,
        budget: &'a Budget,
        convention: Convention,
        watched: BTreeSet<u64>,
    ) -> Self {
        Self {
            pointers,
            budget,
            convention,
            relocated: pointers.relocates_code(),
            watched,
            last_callee: Cell::new((0, Value::Unknown)),
        }
    }

    /// Follows the function at `entry`.
    pub(super) fn trace(&self, entry: u64, reach: Reach) -> Result<Trace, Error> {
        let (most_blocks, most_instructions) = reach.limits();
        let mut trace = Trace::default();
        let mut blocks = Blocks::default();
        let mut effects = InstructionInfoFactory::new();
        blocks.enter(entry, &State::at_entry());
        for _ in 0..most_blocks {
            let Some(start) = blocks.pending.pop_first() else { break };
            self.budget.spend(size_of::<State>())?;
            self.follow_block(start, most_instructions, &mut blocks, &mut effects, &mut trace)?;
        }
        trace.calls.sort_by_key(|call| call.site);
        trace.calls.dedup_by(|again, first| {
            let same = again.site == first.site;
            if same {
                first.callee.meet(again.callee);
                first.arguments.iter_mut().zip(again.arguments).for_each(|(a, b)| _ = a.meet(b));
            }
            same
        });
        Ok(trace)
    }

    fn follow_block(
        &self,
        start: u64,
        most_instructions: usize,
        blocks: &mut Blocks,
        effects: &mut InstructionInfoFactory,
        trace: &mut Trace,
    ) -> Result<(), Error> {
        let mut decoder = self.decoder(start);
        let mut state = blocks.states[&start].clone();
        let next_block = blocks.states.range(start..).nth(1).map(|(&address, _)| address);
        let mut instruction = Instruction::default();
        for _ in 0..most_instructions {
            if Some(decoder.ip()) == next_block {
                blocks.enter(decoder.ip(), &state);
                break;
            }
            self.budget.spend(INSTRUCTION_COST)?;
            decoder.decode_out(&mut instruction);
            let step = Step::new(&instruction, &decoder, self);
            match instruction.flow_control() {
                FlowControl::Next => step.execute(&mut state, effects),
                FlowControl::Call | FlowControl::IndirectCall => {
                    self.budget.spend(size_of::<Call>())?;
                    trace.calls.push(Call {
                        site: instruction.ip(),
                        callee: self.past_thunk(step.operand(0, &state)),
                        arguments: state.arguments(self.convention),
                    });
                    state.after_call(self.convention);
                }
                flow @ (FlowControl::ConditionalBranch | FlowControl::UnconditionalBranch) => {
                    if let Some(target) = step.operand(0, &state).number() {
                        blocks.enter(target, &state);
                    }
                    if flow == FlowControl::ConditionalBranch {
                        trace.compared.extend(state.numbers().filter(|n| self.watched.contains(n)));
                        blocks.enter(decoder.ip(), &state);
                    }
                    break;
                }
                _ => {
                    // A call that never returns can be the last thing in its section.
                    if instruction.is_invalid() && decoder.can_decode() {
                        trace.undecodable = Some(instruction.ip());
                    }
                    break;
                }
            }
        }
        Ok(())
    }

    fn decoder(&self, address: u64) -> Decoder<'d> {
        let image = self.pointers.image;
        let code = image.bytes_at(address).filter(|_| image.is_code(address));
        Decoder::with_ip(64, code.unwrap_or_default(), address, DecoderOptions::NONE)
    }

    /// What a call really reaches, if it goes to a PLT entry or an import thunk.
    fn past_thunk(&self, callee: Value) -> Value {
        let Some(address) = callee.number() else { return callee };
        if self.last_callee.get().0 != address {
            let mut decoder = self.decoder(address);
            let mut instruction = decoder.decode();
            if instruction.code() == Code::Endbr64 {
                instruction = decoder.decode();
            }
            let target = match instruction.flow_control() {
                FlowControl::IndirectBranch => {
                    Step::new(&instruction, &decoder, self).operand(0, &State::at_entry())
                }
                _ => callee,
            };
            self.last_callee.set((address, target));
        }
        self.last_callee.get().1
    }
}
