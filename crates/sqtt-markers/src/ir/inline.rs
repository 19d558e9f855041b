//! What an optimiser does between the phases, at its simplest.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::module::{Line, LineIndex, Module, Node};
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
            let result = Node::new(Opcode::Cast, Type::Void, &self.node(values[&last]).operands);
            self.become_result(call, result, after);
            return Some(());
        }
        let split = self.split_block(call, "inlined.after");
        let mut blocks = HashMap::new();
        for &original in layout.iter().rev() {
            let copy = self.add_block(caller, self.block(original).name);
            self.place_after(split.head, copy);
            blocks.insert(original, copy);
        }
        self.node_mut(split.jump).targets[0] = blocks[&layout[0]];
        let mut result = Node::new(Opcode::Phi, Type::Void, &[]);
        for &original in &body {
            let (copy, block) = (values[&original], blocks[&self.block_of(original)]);
            let node = self.node_mut(copy);
            node.targets.iter_mut().for_each(|to| *to = blocks.get(to).copied().unwrap_or(*to));
            if node.opcode == Opcode::Return {
                result.operands.extend(node.operands.drain(..));
                result.targets.push(block);
                node.opcode = Opcode::Jump;
                node.targets.push(split.tail);
            }
            self.place_copy(copy, block, None);
        }
        self.become_result(call, result, after);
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
        let arguments = self.data(callee).arguments.iter().zip(&self.node(call).operands);
        let mut values: HashMap<Value, Value> = arguments.map(|(&from, &to)| (from, to)).collect();
        let first = self.nodes.len() as u32;
        values.extend(body.iter().copied().zip((first..).map(Value)));
        for &original in body {
            let mut copy = self.node(original).clone();
            copy.operands.iter_mut().for_each(|at| *at = values.get(at).copied().unwrap_or(*at));
            copy.line = self.inlined_line(copy.line, self.node(call).line);
            self.add_node(copy);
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

    fn become_result(&mut self, call: Value, mut result: Node, after: Value) {
        self.unlink(call);
        (result.ty, result.line) = (self.node(call).ty, self.node(call).line);
        if result.ty != Type::Void {
            *self.node_mut(call) = result;
            self.link(call, self.block_of(after), Some(after));
        }
    }
}
