//! What an optimiser does between the phases, at its simplest.

use alloc::vec::Vec;
use core::hash::Hash;

use hashbrown::HashMap;

use super::module::{Line, LineIndex, Module};
use super::pool::Index;
use super::types::{Block, Function, Opcode, Type, Value};
use crate::pass::Ir;

impl Module {
    /// Inlines the calls whose callee's name `wanted` accepts, and returns how many.
    ///
    /// It goes through the functions once, in order, so define callees first to flatten a chain of
    /// calls. A function is not inlined into itself, nor is one that has a tail call.
    pub fn inline_calls(&mut self, mut wanted: impl FnMut(&str) -> bool) -> usize {
        let mut inlined = 0;
        for caller in self.functions().collect::<Vec<_>>() {
            let is_wanted = |&at: &Value| self.callee(at).is_some_and(|f| wanted(self.name(f)));
            let calls: Vec<Value> = self.body(caller).filter(is_wanted).collect();
            inlined += calls.into_iter().rev().filter_map(|call| self.inline(call)).count();
        }
        inlined
    }

    /// Removes the local functions that nothing calls, going once from the last to the first.
    pub fn remove_unused_functions(&mut self) {
        for function in self.functions().collect::<Vec<_>>().into_iter().rev() {
            self.discard_if_unused(function);
        }
    }

    fn callee(&self, call: Value) -> Option<Function> {
        match self.node(call).opcode {
            Opcode::Call { callee, must_tail: false } => self.symbol(callee).function,
            _ => None,
        }
    }

    pub(super) fn inline(&mut self, call: Value) -> Option<()> {
        let (callee, after) = (self.callee(call)?, self.node(call).next?);
        let caller = self.block(self.block_of(call)).function;
        let body: Vec<Value> = self.body(callee).collect();
        let is_tail_call =
            |&at| matches!(self.node(at).opcode, Opcode::Call { must_tail: true, .. });
        if caller == callee || body.iter().any(is_tail_call) {
            return None;
        }
        let values = self.copy_nodes(call, callee, &body);
        let layout: Vec<Block> = self.layout(callee).collect();
        let (&last, _) = body.split_last()?;
        // The call itself becomes the result, so that its users need no change.
        if layout.len() == 1 && self.node(last).opcode == Opcode::Return {
            for original in &body[..body.len() - 1] {
                self.place_copy(values[original], self.block_of(call), Some(call));
            }
            let result = self.operands(values[&last]).to_vec();
            self.become_result(call, Opcode::Cast, &result, after);
            return Some(());
        }
        let split = self.split_block(call, "inlined.after");
        let mut blocks = HashMap::new();
        for &original in layout.iter().rev() {
            let copy = self.add_block(caller, self.block(original).name);
            self.place_after(split.head, copy);
            blocks.insert(original, copy);
        }
        self.targets_mut(split.jump)[0] = blocks[&layout[0]];
        let (mut results, mut exits) = (Vec::new(), Vec::new());
        for &original in &body {
            let (copy, block) = (values[&original], blocks[&self.block_of(original)]);
            let mut targets = mapped(self.targets(original), &blocks);
            if self.node(copy).opcode == Opcode::Return {
                results.extend(self.operands(copy));
                exits.push(block);
                targets.push(split.tail);
                self.rewrite(copy, Opcode::Jump, &[]);
            }
            self.set_targets(copy, &targets);
            self.place_copy(copy, block, None);
        }
        self.set_targets(call, &exits);
        self.become_result(call, Opcode::Phi, &results, after);
        Some(())
    }

    /// Copies of a callee's instructions, in no block yet, that use each other and the call's
    /// arguments.
    fn copy_nodes(
        &mut self,
        call: Value,
        callee: Function,
        body: &[Value],
    ) -> HashMap<Value, Value> {
        let arguments = self.data(callee).arguments.iter().zip(self.operands(call));
        let mut values: HashMap<Value, Value> = arguments.map(|(&from, &to)| (from, to)).collect();
        let copies = (self.nodes.len()..).map(|place| Value(Index::new(place)));
        values.extend(body.iter().copied().zip(copies));
        for &original in body {
            let node = *self.node(original);
            let copy =
                self.add_node(node.opcode, node.ty, &mapped(self.operands(original), &values));
            self.node_mut(copy).line = self.inlined_line(node.line, self.node(call).line);
        }
        values
    }

    fn inlined_line(
        &mut self,
        own: Option<LineIndex>,
        call: Option<LineIndex>,
    ) -> Option<LineIndex> {
        let chain: Vec<Line> = self.line_chain(own).collect();
        let outermost_first = chain.into_iter().rev();
        outermost_first
            .fold(call, |inlined_at, line| Some(self.add_line(Line { inlined_at, ..line })))
    }

    /// Stack slots go to the top of the function.
    fn place_copy(&mut self, copy: Value, block: Block, before: Option<Value>) {
        match self.data(self.block(block).function).entry {
            Some(entry) if self.node(copy).opcode == Opcode::StackSlot => {
                self.link(copy, entry, self.block(entry).first);
            }
            _ => self.link(copy, block, before),
        }
    }

    fn rewrite(&mut self, instruction: Value, opcode: Opcode, operands: &[Value]) {
        self.node_mut(instruction).operands = self.operand_lists.add(operands);
        self.node_mut(instruction).opcode = opcode;
    }

    fn become_result(&mut self, call: Value, opcode: Opcode, operands: &[Value], after: Value) {
        self.unlink(call);
        if self.node(call).ty != Type::Void {
            self.rewrite(call, opcode, operands);
            self.link(call, self.block_of(after), Some(after));
        }
    }
}

/// `items`, with each that has a copy replaced by it.
fn mapped<T: Copy + Eq + Hash>(items: &[T], copies: &HashMap<T, T>) -> Vec<T> {
    items.iter().map(|item| *copies.get(item).unwrap_or(item)).collect()
}
