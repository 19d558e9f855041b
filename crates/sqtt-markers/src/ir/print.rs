//! A module as text, for people and for tests.

use core::fmt;

use super::module::Module;
use super::types::{Arithmetic, Block, Function, Opcode, Type, Value};
use crate::pass::Ir;

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.functions().try_for_each(|function| self.write_function(function, f))?;
        self.ledger.iter().try_for_each(|line| writeln!(f, "ledger {line:?}"))?;
        for (name, bytes) in &self.sections {
            writeln!(f, "section {name} \"{}\"", bytes.escape_ascii())?;
        }
        Ok(())
    }
}

impl Module {
    fn write_function(&self, function: Function, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let data = self.data(function);
        let keyword = if data.is_kernel { "kernel" } else { "function" };
        write!(f, "{keyword} {}(", self.name(function).escape_debug())?;
        for (index, &argument) in data.arguments.iter().enumerate() {
            write!(
                f,
                "{}{argument}: {}",
                if index == 0 { "" } else { ", " },
                self.node(argument).ty
            )?;
        }
        f.write_str(")")?;
        data.attributes.iter().try_for_each(|(key, value)| write!(f, " {key}={value:?}"))?;
        f.write_str(" {\n")?;
        for block in self.layout(function) {
            self.write_label(block, f)?;
            f.write_str(":\n")?;
            self.contents(block).try_for_each(|at| self.write_instruction(at, f))?;
        }
        f.write_str("}\n")
    }

    fn write_label(&self, block: Block, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.text(self.block(block).name).escape_debug(), block.0.get())
    }

    fn write_instruction(&self, at: Value, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let node = self.node(at);
        f.write_str("  ")?;
        if node.ty != Type::Void {
            write!(f, "{at}: {} = ", node.ty)?;
        }
        self.write_opcode(node.opcode, f)?;
        for (index, &operand) in self.operands(at).iter().enumerate() {
            f.write_str(if index == 0 { " " } else { ", " })?;
            match self.node(operand).opcode {
                constant if constant.is_constant() => self.write_opcode(constant, f)?,
                _ => write!(f, "{operand}")?,
            }
        }
        for (index, &block) in self.targets(at).iter().enumerate() {
            let arrow = if node.opcode == Opcode::Phi { " <- " } else { " -> " };
            f.write_str(if index == 0 { arrow } else { ", " })?;
            self.write_label(block, f)?;
        }
        for (index, line) in self.line_chain(node.line).enumerate() {
            let lead = if index == 0 { "  ; " } else { " -> " };
            write!(f, "{lead}{}:{}", self.text(line.file).escape_debug(), line.number)?;
        }
        f.write_str("\n")
    }

    fn write_opcode(&self, opcode: Opcode, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match opcode {
            Opcode::Constant(number) => return write!(f, "{}", self.numbers[number.get()]),
            Opcode::String(text) => return write!(f, "{:?}", self.text(text)),
            Opcode::Offset(bytes) => return write!(f, "offset({bytes})"),
            Opcode::Word(index) => return write!(f, "word({index})"),
            Opcode::Call { callee, must_tail } => {
                let keyword = if must_tail { "tail_call" } else { "call" };
                return write!(f, "{keyword} {}", self.text(callee).escape_debug());
            }
            Opcode::Asm { text, constraints } => {
                return write!(f, "asm {:?} {:?}", self.text(text), self.text(constraints));
            }
            Opcode::Arithmetic(op) => mnemonic(op),
            Opcode::Argument => "argument",
            Opcode::Cast => "cast",
            Opcode::Select => "select",
            Opcode::Phi => "phi",
            Opcode::StackSlot => "stack_slot",
            Opcode::Load => "load",
            Opcode::Store => "store",
            Opcode::AtomicAdd => "atomic_add",
            Opcode::CompareExchange => "compare_exchange",
            Opcode::Fence { lds_only: true } => "fence.lds",
            Opcode::Fence { lds_only: false } => "fence",
            Opcode::Jump => "jump",
            Opcode::Branch { no_unroll: true } => "branch.no_unroll",
            Opcode::Branch { no_unroll: false } => "branch",
            Opcode::Return => "return",
            Opcode::Unreachable => "unreachable",
        })
    }
}

fn mnemonic(op: Arithmetic) -> &'static str {
    match op {
        Arithmetic::Add => "add",
        Arithmetic::Subtract => "sub",
        Arithmetic::Multiply => "mul",
        Arithmetic::And => "and",
        Arithmetic::Or => "or",
        Arithmetic::Xor => "xor",
        Arithmetic::ShiftLeft => "shl",
        Arithmetic::ShiftRight => "shr",
        Arithmetic::Equal => "eq",
        Arithmetic::Less => "lt",
    }
}
