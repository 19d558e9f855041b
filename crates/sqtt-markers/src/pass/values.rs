//! What a value can be at run time, as far as that shows in unoptimised code.

use alloc::vec::Vec;
use core::cell::OnceCell;

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use super::intrinsics::{READ_FIRST_LANE, is_debug, is_lifetime};
use super::phases::body;
use super::{BinaryOp, Ir, Kind};

/// How many values one question may visit. It keeps the pass linear on long chains of phis.
const FUEL: usize = 256;

/// A value that is not a mere copy of others, plus an offset in bytes.
pub(super) type Source<V> = (V, i64);

/// What is stored in each stack slot; `None` if its address escapes.
type Slots<V> = HashMap<V, Option<Vec<V>>>;

/// Follows the values of one function through casts, selects, phis and local variables.
pub(super) struct Values<I: Ir> {
    function: I::Function,
    slots: OnceCell<Slots<I::Value>>,
}

impl<I: Ir> Values<I> {
    pub(super) fn new(function: I::Function) -> Self {
        Self { function, slots: OnceCell::new() }
    }

    /// Everything that `value` can be a copy of. `None` if there is too much.
    pub(super) fn sources(
        &self,
        ir: &I,
        value: I::Value,
    ) -> Option<SmallVec<[Source<I::Value>; 4]>> {
        self.sources_within(ir, value, &mut { FUEL })
    }

    fn sources_within(
        &self,
        ir: &I,
        value: I::Value,
        fuel: &mut usize,
    ) -> Option<SmallVec<[Source<I::Value>; 4]>> {
        let mut seen: SmallVec<[Source<I::Value>; 8]> = smallvec![(value, 0)];
        let mut sources = SmallVec::new();
        let mut next = 0;
        while let Some(&(value, offset)) = seen.get(next) {
            next += 1;
            let mut visit = |input: I::Value, offset: i64| {
                *fuel = fuel.checked_sub(1)?;
                if !seen.contains(&(input, offset)) {
                    seen.push((input, offset));
                }
                Some(())
            };
            let mut operands = (0..).map_while(|index| ir.operand(value, index));
            match ir.kind(value) {
                Kind::Cast | Kind::Call(READ_FIRST_LANE) => visit(operands.next()?, offset)?,
                Kind::Offset(bytes) => visit(operands.next()?, offset.checked_add(bytes)?)?,
                Kind::Select => operands.skip(1).try_for_each(|input| visit(input, offset))?,
                Kind::Phi => operands.try_for_each(|input| visit(input, offset))?,
                Kind::Load => match self.stored_in(ir, operands.next()?) {
                    Some(stored) => stored.iter().try_for_each(|&input| visit(input, offset))?,
                    None => sources.push((value, offset)),
                },
                _ => sources.push((value, offset)),
            }
        }
        (!sources.is_empty()).then_some(sources)
    }

    /// Every value that a 32-bit integer can have, if they are few and all known.
    pub(super) fn constants(&self, ir: &I, value: I::Value) -> Option<SmallVec<[u32; 4]>> {
        self.constants_within(ir, value, &mut { FUEL })
    }

    fn constants_within(
        &self,
        ir: &I,
        value: I::Value,
        fuel: &mut usize,
    ) -> Option<SmallVec<[u32; 4]>> {
        let mut constants = SmallVec::new();
        for (source, _) in self.sources_within(ir, value, fuel)? {
            match ir.kind(source) {
                Kind::Constant(constant) => constants.push(constant as u32),
                Kind::Binary(op) => {
                    *fuel = fuel.checked_sub(8)?;
                    let left = self.constants_within(ir, ir.operand(source, 0)?, fuel)?;
                    let right = self.constants_within(ir, ir.operand(source, 1)?, fuel)?;
                    *fuel = fuel.checked_sub(left.len() * right.len())?;
                    for a in left {
                        constants
                            .extend(right.iter().map(|&b| op.apply(a.into(), b.into()) as u32));
                    }
                }
                _ => return None,
            }
        }
        Some(constants)
    }

    /// Bits that are set in a word such as `id << 2 | 2`, even if `id` is unknown.
    pub(super) fn known_bits(&self, ir: &I, word: I::Value) -> Option<u32> {
        let (source, _) = *self.sources(ir, word)?.first()?;
        let known = match ir.kind(source) {
            Kind::Binary(BinaryOp::Or) => ir.operand(source, 1)?,
            _ => source,
        };
        self.constants(ir, known)?.first().copied()
    }

    fn stored_in(&self, ir: &I, pointer: I::Value) -> Option<&[I::Value]> {
        let slot = slot_of(ir, pointer)?;
        self.slots.get_or_init(|| survey_slots(ir, self.function)).get(&slot)?.as_deref()
    }
}

pub(super) fn slot_of<I: Ir>(ir: &I, mut pointer: I::Value) -> Option<I::Value> {
    for _ in 0..FUEL {
        match ir.kind(pointer) {
            Kind::StackSlot => return Some(pointer),
            Kind::Cast | Kind::Offset(0) => pointer = ir.operand(pointer, 0)?,
            _ => break,
        }
    }
    None
}

fn survey_slots<I: Ir>(ir: &I, function: I::Function) -> Slots<I::Value> {
    let mut slots = HashMap::new();
    for user in body(ir, function) {
        for (index, operand) in (0..).map_while(|index| ir.operand(user, index)).enumerate() {
            let Some(slot) = slot_of(ir, operand) else { continue };
            let stored = slots.entry(slot).or_insert(Some(Vec::new()));
            match (ir.kind(user), index) {
                (Kind::Load | Kind::Cast | Kind::Offset(0), _) => {}
                (Kind::Call(callee), _) if is_debug(callee) || is_lifetime(callee) => {}
                (Kind::Store, 1) => {
                    stored.iter_mut().for_each(|values| values.extend(ir.operand(user, 0)));
                }
                _ => *stored = None,
            }
        }
    }
    slots
}
