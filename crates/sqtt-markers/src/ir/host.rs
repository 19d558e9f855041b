//! The in-memory IR as a host of the pass.

use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashSet;

use super::module::{Line, Module};
use super::pool::Index;
use super::types::{Arithmetic, Block, Function, Opcode, Type, Value};
use crate::pass::{BinaryOp, Integer, Ir, Kind, Op, SourceLocation, Split};

const BINARY: [(BinaryOp, Arithmetic); 5] = [
    (BinaryOp::Add, Arithmetic::Add),
    (BinaryOp::And, Arithmetic::And),
    (BinaryOp::Or, Arithmetic::Or),
    (BinaryOp::ShiftLeft, Arithmetic::ShiftLeft),
    (BinaryOp::ShiftRight, Arithmetic::ShiftRight),
];

impl Ir for Module {
    type Function = Function;
    type Block = Block;
    type Value = Value;

    fn functions(&self) -> impl Iterator<Item = Function> {
        (0..self.functions.len())
            .map(|place| Function(Index::new(place)))
            .filter(|&f| self.data(f).entry.is_some())
    }

    fn name(&self, function: Function) -> &str {
        self.text(self.data(function).name)
    }

    fn is_entry_point(&self, function: Function) -> bool {
        self.data(function).is_kernel
    }

    fn attribute(&self, function: Function, key: &str) -> Option<&str> {
        self.data(function).attributes.get(key).map(String::as_str)
    }

    fn set_attribute(&mut self, function: Function, key: &str, value: &str) {
        self.data_mut(function).attributes.insert(key.into(), value.into());
    }

    fn blocks(&self, function: Function) -> impl Iterator<Item = Block> {
        self.layout(function)
    }

    fn instructions(&self, block: Block) -> impl Iterator<Item = Value> {
        self.contents(block)
    }

    fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        Module::successors(self, block).iter().copied()
    }

    fn kind(&self, value: Value) -> Kind<'_> {
        let node = self.node(value);
        match node.opcode {
            Opcode::Argument => Kind::Argument,
            Opcode::Constant(number) if matches!(node.ty, Type::Integer(..=64)) => {
                Kind::Constant(self.numbers[number.get()] as u64)
            }
            Opcode::String(text) => Kind::Bytes(self.text(text).as_bytes()),
            Opcode::Cast if !matches!(node.ty, Type::Integer(..32)) => Kind::Cast,
            Opcode::Offset(bytes) => Kind::Offset(bytes.into()),
            Opcode::Arithmetic(op) => {
                let known = BINARY.into_iter().find(|pair| pair.1 == op);
                known.map_or(Kind::Other, |pair| Kind::Binary(pair.0))
            }
            Opcode::Select => Kind::Select,
            Opcode::Phi => Kind::Phi,
            Opcode::StackSlot => Kind::StackSlot,
            Opcode::Load => Kind::Load,
            Opcode::Store => Kind::Store,
            Opcode::AtomicAdd | Opcode::CompareExchange => Kind::Atomic,
            Opcode::Fence { .. } => Kind::Fence,
            Opcode::Call { must_tail: true, .. } => Kind::MustTailCall,
            Opcode::Call { callee, .. } => Kind::Call(self.text(callee)),
            Opcode::Asm { text, .. } => Kind::Asm(self.text(text)),
            Opcode::Return => Kind::Return,
            Opcode::Unreachable => Kind::Unreachable,
            _ => Kind::Other,
        }
    }

    fn operand(&self, value: Value, index: usize) -> Option<Value> {
        self.operands(value).get(index).copied()
    }

    fn address_space(&self, value: Value) -> Option<u32> {
        match self.node(value).ty {
            Type::Pointer(space) => Some(space.into()),
            Type::Void | Type::Integer(_) => None,
        }
    }

    fn constant(&mut self, value: u32) -> Value {
        self.add_constant(Type::I32, value.into())
    }

    fn insert(&mut self, before: Value, origin: Value, op: Op<'_, Value, Block>) -> Value {
        if let Op::Word(value, 0) = op
            && self.node(value).ty == Type::I32
        {
            return value;
        }
        let instruction = self.translate(op);
        self.node_mut(instruction).line = self.node(origin).line;
        self.link(instruction, self.block_of(before), Some(before));
        instruction
    }

    fn add_incoming(&mut self, phi: Value, value: Value, block: Block) {
        let phi = &mut self.nodes[phi.0.get()];
        self.operand_lists.push(&mut phi.operands, value);
        self.target_lists.push(&mut phi.targets, block);
    }

    fn split_block(&mut self, first: Value, name: &str) -> Split<Value, Block> {
        let (head, name) = (self.block_of(first), self.intern(name));
        let tail = self.add_block(self.block(head).function, name);
        self.place_after(head, tail);
        let mut moving = Some(first);
        while let Some(instruction) = moving {
            moving = self.node(instruction).next;
            self.unlink(instruction);
            self.link(instruction, tail, None);
        }
        for index in 0..self.successors(tail).len() {
            let mut at = self.block(self.successors(tail)[index]).first;
            while let Some(phi) = at.filter(|&at| self.node(at).opcode == Opcode::Phi) {
                let sources = self.targets_mut(phi).iter_mut();
                sources.filter(|from| **from == head).for_each(|from| *from = tail);
                at = self.node(phi).next;
            }
        }
        let jump = self.add_node(Opcode::Jump, Type::Void, &[]);
        self.set_targets(jump, &[tail]);
        self.node_mut(jump).line = self.node(first).line;
        self.link(jump, head, None);
        Split { head, jump, tail }
    }

    fn gather_jumps(&mut self, from: &[Block], to: Block) -> Option<Block> {
        let (&last, name) = (from.last()?, self.intern("gathered"));
        let block = self.add_block(self.block(to).function, name);
        self.place_after(last, block);
        let gathered: HashSet<Block> = from.iter().copied().collect();
        let is_phi = |&at: &Value| self.node(at).opcode == Opcode::Phi;
        for phi in self.contents(to).take_while(is_phi).collect::<Vec<_>>() {
            let inputs = self.operands(phi).iter().copied().zip(self.targets(phi).iter().copied());
            let (moved, mut kept): (Vec<_>, Vec<_>) =
                inputs.partition(|(_, source)| gathered.contains(source));
            let part = self.add_node(Opcode::Phi, self.node(phi).ty, &[]);
            self.link(part, block, None);
            kept.push((part, block));
            for (phi, inputs) in [(part, moved), (phi, kept)] {
                let (values, sources): (Vec<_>, Vec<_>) = inputs.into_iter().unzip();
                self.node_mut(phi).operands = self.operand_lists.add(&values);
                self.set_targets(phi, &sources);
            }
        }
        let jump = self.add_node(Opcode::Jump, Type::Void, &[]);
        self.set_targets(jump, &[to]);
        self.link(jump, block, None);
        for &source in from {
            self.set_targets(self.block(source).last?, &[block]);
        }
        Some(block)
    }

    fn move_before(&mut self, instruction: Value, before: Value) {
        self.unlink(instruction);
        self.link(instruction, self.block_of(before), Some(before));
    }

    fn remove(&mut self, instruction: Value) {
        self.unlink(instruction);
    }

    fn ledger(&self) -> Vec<String> {
        self.ledger.clone()
    }

    fn set_ledger(&mut self, lines: &[String]) {
        self.ledger = lines.into();
    }

    fn embed(&mut self, section: &str, bytes: &[u8]) {
        self.sections.entry(section.into()).or_default().extend(bytes);
    }

    fn locations(&self, instruction: Value) -> Vec<SourceLocation> {
        self.line_chain(self.node(instruction).line).map(|line| self.location(line)).collect()
    }

    fn definition(&self, function: Function) -> Option<SourceLocation> {
        self.line_chain(self.data(function).definition).next().map(|line| self.location(line))
    }

    fn inline_call(&mut self, call: Value) -> bool {
        self.inline(call).is_some()
    }

    fn discard_if_unused(&mut self, function: Function) -> bool {
        let data = self.data(function);
        let name = data.name;
        if data.is_exported || self.symbol(name).calls > 0 {
            return false;
        }
        self.body(function).collect::<Vec<_>>().into_iter().for_each(|at| self.unlink(at));
        self.data_mut(function).entry = None;
        self.symbol_mut(name).function = None;
        true
    }
}

impl Module {
    fn location(&self, line: Line) -> SourceLocation {
        SourceLocation { file: self.text(line.file).into(), line: line.number }
    }

    fn translate(&mut self, op: Op<'_, Value, Block>) -> Value {
        let type_of = |result| match result {
            None => Type::Void,
            Some(Integer::I32) => Type::I32,
            Some(Integer::I64) => Type::I64,
        };
        match op {
            Op::Call { callee, args, result } => {
                let callee = self.intern(callee);
                self.add_node(Opcode::Call { callee, must_tail: false }, type_of(result), args)
            }
            Op::Asm { text, constraints, args, result } => {
                let (text, constraints) = (self.intern(text), self.intern(constraints));
                self.add_node(Opcode::Asm { text, constraints }, type_of(result), args)
            }
            Op::LdsFence => self.add_node(Opcode::Fence { lds_only: true }, Type::Void, &[]),
            Op::Binary(op, a, b) => {
                let pair = BINARY.into_iter().find(|pair| pair.0 == op);
                let (_, op) = pair.expect("the table has every operation");
                self.add_node(Opcode::Arithmetic(op), Type::I32, &[a, b])
            }
            Op::Equal(a, b) => {
                self.add_node(Opcode::Arithmetic(Arithmetic::Equal), Type::BOOL, &[a, b])
            }
            Op::Select(condition, a, b) => {
                self.add_node(Opcode::Select, Type::I32, &[condition, a, b])
            }
            Op::Word(value, index) => self.add_node(Opcode::Word(index), Type::I32, &[value]),
            Op::Phi => self.add_node(Opcode::Phi, Type::I32, &[]),
            Op::Branch { condition, then, otherwise, closes_loop } => {
                let branch = self.add_node(
                    Opcode::Branch { no_unroll: closes_loop },
                    Type::Void,
                    &[condition],
                );
                self.set_targets(branch, &[then, otherwise]);
                branch
            }
        }
    }
}
