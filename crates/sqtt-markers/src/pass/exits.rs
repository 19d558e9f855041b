//! One exit for a scope that the source closes on several paths.
//!
//! A wave runs both sides of a divergent branch. With an exit before an early `return` and another
//! at the end, it would close the scope too soon, and then close the scope around it as well. So
//! exits that are the last thing before their paths meet become one exit after that point. Each
//! lane still sees the same markers in the same order.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::builder::Builder;
use super::functions::{Overhang, marker_step, overhanging};
use super::intrinsics::{is_debug, is_lifetime};
use super::phases::Pass;
use super::placeholder::Placeholder;
use super::values::{Values, slot_of};
use super::{Ir, Kind};

/// A named exit, and the enter whose scope it closes.
#[derive(Clone, Copy)]
struct Exit<V> {
    at: V,
    enter: V,
}

/// A jump into a block.
struct WayIn<I: Ir> {
    from: I::Block,
    /// The exits that nothing but the jump follows, in order.
    exits: SmallVec<[Exit<I::Value>; 1]>,
}

type Join<I> = (<I as Ir>::Block, Vec<WayIn<I>>);

impl<I: Ir> Pass<'_, I> {
    pub(super) fn merge_exits(&mut self, mut functions: Vec<I::Function>) {
        functions.retain(|&function| has_exits_that_meet(self.ir, function));
        if functions.is_empty() {
            return;
        }
        let defined: Vec<_> = self.ir.functions().filter(|&f| self.is_defined(f)).collect();
        let helpers = overhanging(self.ir, &defined);
        let helpers: HashSet<&str> = helpers.map(|helper| self.ir.name(helper)).collect();
        let mut pending: Vec<_> =
            functions.into_iter().filter_map(|f| joins(self.ir, f, &helpers)).flatten().collect();
        drop(helpers);
        while let Some((to, ways)) = pending.pop() {
            for mut ways in by_last_scope(ways).into_iter().filter(|ways| ways.len() > 1) {
                // The scopes inside that one are next.
                pending.extend(merge_last(self.ir, to, &mut ways).map(|block| (block, ways)));
            }
        }
    }
}

/// The named exits at the end of a block that has one way out.
fn final_exits<I: Ir>(ir: &I, block: I::Block) -> SmallVec<[I::Value; 2]> {
    let mut exits = SmallVec::new();
    if ir.successors(block).count() != 1 {
        return exits;
    }
    let mut instructions = ir.instructions(block).peekable();
    let is_local = |at, index| ir.operand(at, index).is_some_and(|p| slot_of(ir, p).is_some());
    while let Some(at) = instructions.next().filter(|_| instructions.peek().is_some()) {
        match ir.kind(at) {
            Kind::Asm(text) if Placeholder::parse(text) == Some(Placeholder::named_exit()) => {
                exits.push(at);
            }
            Kind::Call(callee) if is_debug(callee) || is_lifetime(callee) => {}
            // Unoptimised code copies the result to its slot.
            Kind::Load if is_local(at, 0) => {}
            Kind::Store if is_local(at, 1) => {}
            _ => exits.clear(),
        }
    }
    exits
}

fn has_exits_that_meet<I: Ir>(ir: &I, function: I::Function) -> bool {
    let mut met = HashSet::new();
    let closing = ir.blocks(function).filter(|&block| !final_exits(ir, block).is_empty());
    closing.flat_map(|block| ir.successors(block)).any(|next| !met.insert(next))
}

/// The blocks that exits lead to, with those ways in. `None` unless the same enters are open on
/// every path to each block, and all of them are in plain sight.
fn joins<I: Ir>(ir: &I, function: I::Function, helpers: &HashSet<&str>) -> Option<Vec<Join<I>>> {
    let values = Values::new(function);
    let entry = ir.blocks(function).next()?;
    // A stack of scopes is named by its innermost enter.
    let mut outer: HashMap<I::Value, Option<I::Value>> = HashMap::new();
    let mut open_at: HashMap<_, _> = HashMap::from([(entry, None)]);
    let mut closed = HashMap::new();
    let mut pending = vec![entry];
    while let Some(block) = pending.pop() {
        let mut open = open_at[&block];
        for at in ir.instructions(block) {
            if matches!(ir.kind(at), Kind::Call(callee) if helpers.contains(callee)) {
                return None;
            }
            let Overhang { closes, opens } = marker_step(ir, &values, at);
            if closes {
                closed.insert(at, open?);
                open = outer[&open?];
            }
            if opens {
                outer.insert(at, open.replace(at));
            }
        }
        for next in ir.successors(block) {
            match open_at.insert(next, open) {
                None => pending.push(next),
                Some(other) if other != open => return None,
                Some(_) => {}
            }
        }
    }
    let mut ways: HashMap<I::Block, Vec<WayIn<I>>> = HashMap::new();
    for from in ir.blocks(function) {
        let exit = |at| Some(Exit { at, enter: *closed.get(&at)? });
        let exits: SmallVec<_> = final_exits(ir, from).into_iter().filter_map(exit).collect();
        if let Some(next) = ir.successors(from).next().filter(|_| !exits.is_empty()) {
            ways.entry(next).or_default().push(WayIn { from, exits });
        }
    }
    Some(ir.blocks(function).filter_map(|block| Some((block, ways.remove(&block)?))).collect())
}

/// The ways that end by closing the same scope, in the order of their first members.
fn by_last_scope<I: Ir>(ways: Vec<WayIn<I>>) -> Vec<Vec<WayIn<I>>> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for way in ways {
        let Some(exit) = way.exits.last() else { continue };
        let place = *places.entry(exit.enter).or_insert(groups.len());
        groups.resize_with(places.len(), Vec::new);
        groups[place].push(way);
    }
    groups
}

/// Replaces the last exit of each way by one in a new block before `to`, which it returns.
fn merge_last<I: Ir>(ir: &mut I, to: I::Block, ways: &mut [WayIn<I>]) -> Option<I::Block> {
    let from: Vec<_> = ways.iter().map(|way| way.from).collect();
    let block = ir.gather_jumps(&from, to)?;
    let exits: Vec<_> = ways.iter_mut().filter_map(|way| Some(way.exits.pop()?.at)).collect();
    let (before, origin) = (ir.instructions(block).last()?, *exits.last()?);
    Placeholder::named_exit().build(&mut Builder { ir, before, origin }, &[]);
    exits.into_iter().for_each(|exit| ir.remove(exit));
    Some(block)
}
