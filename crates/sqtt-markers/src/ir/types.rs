//! Handles, types and opcodes.

use core::fmt;

use super::pool::Index;

/// A function of a [`Module`](super::Module). Handles mean nothing in any other module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function(pub(super) Index);

/// A basic block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(pub(super) Index);

/// An instruction, an argument or a constant. It prints as `%n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub(super) Index);

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0.get())
    }
}

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// No value.
    Void,
    /// An integer of 1 to 128 bits. The widest also stands for `<4 x i32>`.
    Integer(u8),
    /// A pointer into the address space with this number in LLVM.
    Pointer(u8),
}

impl Type {
    /// A boolean.
    pub const BOOL: Self = Self::Integer(1);
    /// A 32-bit integer.
    pub const I32: Self = Self::Integer(32);
    /// A 64-bit integer.
    pub const I64: Self = Self::Integer(64);
    /// A pointer into any memory.
    pub const FLAT: Self = Self::Pointer(0);
    /// A pointer into global memory.
    pub const GLOBAL: Self = Self::Pointer(1);
    /// A pointer into the local data share.
    pub const LDS: Self = Self::Pointer(3);
    /// A pointer into constant memory.
    pub const CONSTANT: Self = Self::Pointer(4);
    /// A pointer into a lane's stack.
    pub const PRIVATE: Self = Self::Pointer(5);
    /// A 32-bit offset with a buffer descriptor above it.
    pub const BUFFER_POINTER: Self = Self::Pointer(7);
    /// A buffer descriptor.
    pub const DESCRIPTOR: Self = Self::Pointer(8);

    /// The bits that a value of this type has.
    pub(super) fn mask(self) -> u128 {
        let bits = match self {
            Self::Void => 0,
            Self::Integer(bits) => bits.into(),
            Self::LDS => 32,
            Self::BUFFER_POINTER | Self::DESCRIPTOR => 128,
            Self::Pointer(_) => 64,
        };
        !u128::MAX.checked_shl(bits).unwrap_or(0)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Integer(bits) => write!(f, "i{bits}"),
            Self::Pointer(space) => write!(f, "ptr({space})"),
        }
    }
}

/// Wrapping, unsigned arithmetic. The result has the type of the left operand, which may be a
/// pointer; that of a comparison is a boolean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Arithmetic {
    /// `a + b`
    Add,
    /// `a - b`
    Subtract,
    /// `a * b`
    Multiply,
    /// `a & b`
    And,
    /// `a | b`
    Or,
    /// `a ^ b`
    Xor,
    /// `a << b`
    ShiftLeft,
    /// `a >> b`
    ShiftRight,
    /// `a == b`
    Equal,
    /// `a < b`
    Less,
}

/// A string in the module's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Symbol(pub(super) Index);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Opcode {
    Argument,
    /// A place in the module's table of numbers.
    Constant(Index),
    String(Symbol),
    Cast,
    Offset(i32),
    Word(u32),
    Arithmetic(Arithmetic),
    Select,
    Phi,
    StackSlot,
    Load,
    Store,
    AtomicAdd,
    CompareExchange,
    Fence {
        lds_only: bool,
    },
    Call {
        callee: Symbol,
        must_tail: bool,
    },
    Asm {
        text: Symbol,
        constraints: Symbol,
    },
    Jump,
    Branch {
        no_unroll: bool,
    },
    Return,
    Unreachable,
}

impl Opcode {
    pub(super) fn is_terminator(self) -> bool {
        matches!(self, Self::Jump | Self::Branch { .. } | Self::Return | Self::Unreachable)
    }

    pub(super) fn is_constant(self) -> bool {
        matches!(self, Self::Constant(_) | Self::String(_))
    }
}
