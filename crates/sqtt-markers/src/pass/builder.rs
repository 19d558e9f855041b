//! A place to insert at.

use amdgpu_target::HwRegField;

use super::intrinsics::{GET_REGISTER, READ_FIRST_LANE, SCHED_BARRIER};
use super::{BinaryOp, Integer, Ir, Kind, Op};

pub(super) struct Builder<'a, I: Ir> {
    pub(super) ir: &'a mut I,
    pub(super) before: I::Value,
    /// The instruction whose source location new ones take.
    pub(super) origin: I::Value,
}

impl<'a, I: Ir> Builder<'a, I> {
    pub(super) fn before(ir: &'a mut I, instruction: I::Value) -> Self {
        Self { ir, before: instruction, origin: instruction }
    }

    pub(super) fn insert(&mut self, op: Op<'_, I::Value, I::Block>) -> I::Value {
        self.ir.insert(self.before, self.origin, op)
    }

    pub(super) fn with_constant(&mut self, op: BinaryOp, a: I::Value, b: u32) -> I::Value {
        let b = self.ir.constant(b);
        self.insert(Op::Binary(op, a, b))
    }

    pub(super) fn equals(&mut self, a: I::Value, b: u32) -> I::Value {
        let b = self.ir.constant(b);
        self.insert(Op::Equal(a, b))
    }

    pub(super) fn call(&mut self, callee: &str, args: &[I::Value]) -> I::Value {
        self.insert(Op::Call { callee, args, result: Some(Integer::I32) })
    }

    pub(super) fn read_register(&mut self, field: HwRegField) -> I::Value {
        let operand = self.ir.constant(field.encode().into());
        self.call(GET_REGISTER, &[operand])
    }

    /// A 32-bit value in a scalar register: the first active lane's, unless it is a constant.
    pub(super) fn scalar(&mut self, value: I::Value) -> I::Value {
        match self.ir.kind(value) {
            Kind::Constant(_) => value,
            _ => self.call(READ_FIRST_LANE, &[value]),
        }
    }

    pub(super) fn sched_barrier(&mut self) {
        let mask = self.ir.constant(0);
        self.insert(Op::Call { callee: SCHED_BARRIER, args: &[mask], result: None });
    }

    /// Opens up an empty block at this place. The builder stays at the start of the block after it.
    pub(super) fn open_block(&mut self, name: &str, after_name: &str) -> Opening<I> {
        let after = self.ir.split_block(self.before, after_name);
        let inner = self.ir.split_block(after.jump, name);
        Opening {
            head: inner.head,
            way_in: inner.jump,
            block: inner.tail,
            way_out: after.jump,
            after: after.tail,
        }
    }

    /// Replaces a jump by a two-way branch.
    pub(super) fn replace_jump(&mut self, jump: I::Value, branch: Op<'_, I::Value, I::Block>) {
        self.ir.insert(jump, self.origin, branch);
        self.ir.remove(jump);
    }

    /// A builder for another place, with the same source location.
    pub(super) fn at(&mut self, before: I::Value) -> Builder<'_, I> {
        Builder { ir: self.ir, before, origin: self.origin }
    }
}

/// Three blocks in a row, joined by two jumps.
pub(super) struct Opening<I: Ir> {
    pub(super) head: I::Block,
    pub(super) way_in: I::Value,
    pub(super) block: I::Block,
    pub(super) way_out: I::Value,
    pub(super) after: I::Block,
}

/// The first instruction of a function after its leading stack slots.
pub(super) fn function_start<I: Ir>(ir: &I, function: I::Function) -> Option<I::Value> {
    let entry = ir.blocks(function).next()?;
    ir.instructions(entry).find(|&instruction| ir.kind(instruction) != Kind::StackSlot)
}
