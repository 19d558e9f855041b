//! What is known about the registers and the stack at one point in a function.

use alloc::vec::Vec;

use iced_x86::Register;

use crate::host::links::Referent;

/// The most stack slots that are remembered. Constructors spill only a few addresses.
const MAX_SLOTS: usize = 32;

/// The content of a register or stack slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Unknown,
    /// A constant or an address.
    Number(u64),
    /// An address this far from where the stack pointer was on entry.
    Stack(u64),
    /// In an object file, the address of the GOT slot that the relocation at this place asks for.
    GotSlot(u64),
    /// The address of the imported `__hipRegisterFunction`.
    RegisterFunction,
}

impl Value {
    pub(crate) fn number(self) -> Option<u64> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        match (self, other) {
            (value, Self::Number(0)) | (Self::Number(0), value) => value,
            (Self::Number(a), Self::Number(b)) => Self::Number(a.wrapping_add(b)),
            (Self::Stack(a), Self::Number(b)) => Self::Stack(a.wrapping_add(b)),
            _ => Self::Unknown,
        }
    }

    pub(super) fn map(self, change: impl FnOnce(u64) -> u64) -> Self {
        self.number().map_or(Self::Unknown, |number| Self::Number(change(number)))
    }

    /// Its low `size` bytes.
    pub(super) fn truncated(self, size: usize) -> Self {
        match size {
            8 => self,
            4 => self.map(|number| number & u64::from(u32::MAX)),
            _ => Self::Unknown,
        }
    }

    /// Keeps only what also holds for `other`, and says whether that lost anything.
    pub(super) fn meet(&mut self, other: Self) -> bool {
        let lost = *self != other && *self != Self::Unknown;
        if lost {
            *self = Self::Unknown;
        }
        lost
    }
}

impl From<Referent<'_>> for Value {
    fn from(referent: Referent<'_>) -> Self {
        match referent {
            Referent::Address(address) => Self::Number(address),
            Referent::Import(name) if name.is(b"__hipRegisterFunction") => Self::RegisterFunction,
            _ => Self::Unknown,
        }
    }
}

/// How arguments are passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Convention {
    SystemV,
    Windows,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Slot {
    offset: u64,
    size: usize,
    value: Value,
}

#[derive(Clone)]
pub(super) struct State {
    registers: [Value; 16],
    /// The oldest first.
    stack: Vec<Slot>,
}

impl State {
    pub(super) fn at_entry() -> Self {
        let mut state = Self { registers: [Value::Unknown; 16], stack: Vec::new() };
        state.set(Register::RSP, Value::Stack(0));
        state
    }

    pub(super) fn get(&self, register: Register) -> Value {
        index(register).map_or(Value::Unknown, |at| self.registers[at].truncated(register.size()))
    }

    pub(super) fn set(&mut self, register: Register, value: Value) {
        if let Some(at) = index(register) {
            self.registers[at] = value.truncated(register.size());
        }
    }

    /// The `size` bytes at `offset` on the stack.
    pub(super) fn load(&self, offset: u64, size: usize) -> Value {
        let slot = self.stack.iter().find(|slot| slot.offset == offset && slot.size >= size);
        slot.map_or(Value::Unknown, |slot| slot.value.truncated(size))
    }

    /// Writes to memory. Only the stack is remembered, and only stack addresses can reach it.
    pub(super) fn store(&mut self, address: Value, size: usize, value: Value) {
        let Value::Stack(offset) = address else { return };
        self.stack.retain(|slot| {
            slot.offset.wrapping_sub(offset) >= size as u64
                && offset.wrapping_sub(slot.offset) >= slot.size as u64
        });
        let value = value.truncated(size);
        if value != Value::Unknown {
            if self.stack.len() == MAX_SLOTS {
                self.stack.remove(0);
            }
            self.stack.push(Slot { offset, size, value });
        }
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = u64> {
        self.registers.iter().filter_map(|value| value.number())
    }

    /// The first five integer arguments of a call made now.
    pub(super) fn arguments(&self, convention: Convention) -> [Value; 5] {
        use Register::{R8, R9, RCX, RDI, RDX, RSI, RSP};
        match convention {
            Convention::SystemV => [RDI, RSI, RDX, RCX, R8].map(|register| self.get(register)),
            Convention::Windows => {
                let fifth = match self.get(RSP) {
                    Value::Stack(top) => self.load(top.wrapping_add(32), 4),
                    _ => Value::Unknown,
                };
                [self.get(RCX), self.get(RDX), self.get(R8), self.get(R9), fifth]
            }
        }
    }

    /// Forgets what a callee may change.
    pub(super) fn after_call(&mut self, convention: Convention) {
        use Register::{R8, R9, R10, R11, RAX, RCX, RDI, RDX, RSI, RSP};
        for register in [RAX, RCX, RDX, R8, R9, R10, R11] {
            self.set(register, Value::Unknown);
        }
        match convention {
            Convention::SystemV => [RSI, RDI].into_iter().for_each(|r| self.set(r, Value::Unknown)),
            // The home area of the first four arguments, and the fifth.
            Convention::Windows => self.store(self.get(RSP), 40, Value::Unknown),
        }
    }

    /// Keeps only what also holds in `other`, and says whether that lost anything.
    pub(super) fn meet(&mut self, other: &Self) -> bool {
        let slots = self.stack.len();
        self.stack.retain(|slot| other.stack.contains(slot));
        let pairs = self.registers.iter_mut().zip(other.registers);
        pairs.fold(self.stack.len() < slots, |lost, (ours, theirs)| ours.meet(theirs) | lost)
    }
}

fn index(register: Register) -> Option<usize> {
    register.is_gpr().then(|| register.full_register().number())
}
