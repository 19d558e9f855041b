//! The effect of one instruction on what is known.

use iced_x86::{
    Decoder, Instruction, InstructionInfoFactory, Mnemonic, OpAccess, OpKind, Register,
};

use super::Program;
use super::state::{State, Value};
use crate::host::links::Pointers;

/// An instruction, with the relocations that an object file has for it.
pub(super) struct Step<'a, 'd> {
    instruction: &'a Instruction,
    pointers: &'a Pointers<'a, 'd>,
    displacement: Option<Value>,
    immediate: Option<Value>,
}

impl<'a, 'd> Step<'a, 'd> {
    pub(super) fn new(
        instruction: &'a Instruction,
        decoder: &Decoder<'_>,
        program: &Program<'a, 'd>,
    ) -> Self {
        let pointers = program.pointers;
        let mut step = Self { instruction, pointers, displacement: None, immediate: None };
        if program.relocated {
            let fields = decoder.get_constant_offsets(instruction);
            let relocated = |offset: usize| {
                let fixup = pointers.fixup(instruction.ip().wrapping_add(offset as u64))?;
                Some(if fixup.indirect {
                    Value::GotSlot(fixup.place)
                } else {
                    fixup.referent.into()
                })
            };
            if fields.has_displacement() {
                step.displacement = relocated(fields.displacement_offset());
            }
            if fields.has_immediate() {
                step.immediate = relocated(fields.immediate_offset());
            }
        }
        step
    }

    /// Applies an instruction that does not branch.
    pub(super) fn execute(&self, state: &mut State, effects: &mut InstructionInfoFactory) {
        let instruction = self.instruction;
        let stack_step = i64::from(instruction.stack_pointer_increment());
        let result = match instruction.mnemonic() {
            Mnemonic::Mov => self.operand(1, state),
            Mnemonic::Lea => self.address(state),
            Mnemonic::Add => self.operand(0, state).plus(self.operand(1, state)),
            Mnemonic::Sub => {
                self.operand(0, state).plus(self.operand(1, state).map(u64::wrapping_neg))
            }
            Mnemonic::Xor
                if instruction.op0_kind() == OpKind::Register
                    && instruction.op0_register() == instruction.op1_register() =>
            {
                Value::Number(0)
            }
            // The short way to write -1.
            Mnemonic::Or if self.operand(1, state) == Value::Number(u64::MAX) => {
                Value::Number(u64::MAX)
            }
            Mnemonic::Push if stack_step == -8 => {
                let value = self.operand(0, state);
                let top = move_stack_pointer(state, stack_step);
                return state.store(top, 8, value);
            }
            Mnemonic::Pop if stack_step == 8 => {
                let value = self.load(state.get(Register::RSP), 8, state);
                move_stack_pointer(state, stack_step);
                value
            }
            _ => return self.forget_outputs(state, effects),
        };
        match instruction.op0_kind() {
            OpKind::Register => state.set(instruction.op0_register(), result),
            _ => state.store(self.address(state), instruction.memory_size().size(), result),
        }
    }

    fn forget_outputs(&self, state: &mut State, effects: &mut InstructionInfoFactory) {
        let writes = |access| !matches!(access, OpAccess::Read | OpAccess::CondRead);
        let effects = effects.info(self.instruction);
        if effects.used_memory().iter().any(|memory| writes(memory.access())) {
            state.store(self.address(state), self.instruction.memory_size().size(), Value::Unknown);
        }
        for used in effects.used_registers().iter().filter(|used| writes(used.access())) {
            state.set(used.register(), Value::Unknown);
        }
    }

    pub(super) fn operand(&self, operand: u32, state: &State) -> Value {
        let instruction = self.instruction;
        match instruction.op_kind(operand) {
            OpKind::Register => state.get(instruction.op_register(operand)),
            OpKind::Memory => {
                self.load(self.address(state), instruction.memory_size().size(), state)
            }
            OpKind::NearBranch64 => {
                self.immediate.unwrap_or(Value::Number(instruction.near_branch64()))
            }
            _ => self.immediate.unwrap_or_else(|| {
                instruction.try_immediate(operand).map_or(Value::Unknown, Value::Number)
            }),
        }
    }

    /// The address of the memory operand.
    fn address(&self, state: &State) -> Value {
        let instruction = self.instruction;
        if matches!(instruction.segment_prefix(), Register::FS | Register::GS) {
            return Value::Unknown;
        }
        let register = |register| match register {
            // The decoder has added the instruction pointer to the displacement.
            Register::None | Register::RIP => Value::Number(0),
            register => state.get(register),
        };
        let index = match (register(instruction.memory_index()), instruction.memory_index_scale()) {
            (index, 1) => index,
            (index, scale) => index.map(|index| index.wrapping_mul(scale.into())),
        };
        let displacement = Value::Number(instruction.memory_displacement64());
        register(instruction.memory_base())
            .plus(index)
            .plus(self.displacement.unwrap_or(displacement))
    }

    fn load(&self, address: Value, size: usize, state: &State) -> Value {
        match address {
            Value::Stack(offset) => state.load(offset, size),
            Value::Number(place) | Value::GotSlot(place) if size == 8 => {
                self.pointers.read(place).into()
            }
            _ => Value::Unknown,
        }
    }
}

/// Returns the new stack pointer.
fn move_stack_pointer(state: &mut State, step: i64) -> Value {
    let top = state.get(Register::RSP).plus(Value::Number(step.cast_unsigned()));
    state.set(Register::RSP, top);
    top
}
