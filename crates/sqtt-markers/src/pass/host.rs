//! What the pass needs from a compiler.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::hash::Hash;

use super::Diagnostic;

/// A module in SSA form that the pass can read and edit.
///
/// A host only translates: it says what its values are with [`Kind`], and builds the [`Op`]s that
/// it is asked for. Intrinsics, attributes, address spaces and asm constraints have LLVM's names
/// and numbers. The methods with a default are optional; each says what is lost without it.
///
/// Handles must stay valid until the thing they name is removed. The pass takes linear time if
/// each method takes time in proportion to what it returns or moves.
///
/// A wave runs both sides of a divergent branch, so lanes that leave a function through different
/// `return`s would close its scope twice. Merge such returns first, as clang does.
pub trait Ir {
    /// Names a function.
    type Function: Copy;
    /// Names a basic block.
    type Block: Copy + Eq + Hash;
    /// Names an instruction (and so its result), an argument or a constant.
    type Value: Copy + Eq + Hash;

    /// The functions in module order. Declarations, which have no blocks, may be left out.
    fn functions(&self) -> impl Iterator<Item = Self::Function>;

    /// The symbol name, as [`Kind::Call`] spells it.
    fn name(&self, function: Self::Function) -> &str;

    /// Whether the hardware starts waves here: a kernel or a graphics or compute shader.
    fn is_entry_point(&self, function: Self::Function) -> bool;

    /// A string attribute: `target-cpu`, `target-features`, or one that the pass has set.
    /// `target-cpu` is required, and is a bare processor name such as `gfx90a`.
    fn attribute(&self, function: Self::Function, key: &str) -> Option<&str>;

    /// Sets a string attribute. It must stay on the function, and be copied to its clones.
    fn set_attribute(&mut self, function: Self::Function, key: &str, value: &str);

    /// The blocks in layout order, the entry block first.
    fn blocks(&self, function: Self::Function) -> impl Iterator<Item = Self::Block>;

    /// The instructions in order: phis first, and one terminator last.
    fn instructions(&self, block: Self::Block) -> impl Iterator<Item = Self::Value>;

    /// What a value is.
    fn kind(&self, value: Self::Value) -> Kind<'_>;

    /// Operand `index`, in the order that [`Kind`] gives, or `None` past the last.
    ///
    /// A host that reports [`Kind::StackSlot`] must list the operands of [`Kind::Other`] too, so
    /// that the pass sees a slot's address escape.
    fn operand(&self, value: Self::Value, index: usize) -> Option<Self::Value>;

    /// The address space of a pointer, or `None` for a value of any other type.
    fn address_space(&self, value: Self::Value) -> Option<u32>;

    /// The constant `value` as a 32-bit integer.
    fn constant(&mut self, value: u32) -> Self::Value;

    /// Builds `op` directly before the instruction `before`, at the source location of the
    /// instruction `origin`, and returns its result. An op with no effects may be folded to a
    /// constant or to a value that already exists.
    fn insert(
        &mut self,
        before: Self::Value,
        origin: Self::Value,
        op: Op<'_, Self::Value, Self::Block>,
    ) -> Self::Value;

    /// Tells a phi made by [`Op::Phi`] to take `value` when control comes from `block`.
    /// Only address tracing needs it.
    fn add_incoming(&mut self, phi: Self::Value, value: Self::Value, block: Self::Block);

    /// Moves `first` and all that follows it in its block to a new block, placed next in the
    /// layout, and ends the old block with a jump to the new one. Phis in the successors must now
    /// name the new block. The pass splits from the end of a block towards its start. Only
    /// branch guards and address tracing need it.
    fn split_block(&mut self, first: Self::Value, name: &str) -> Split<Self::Value, Self::Block>;

    /// Moves an instruction so that it directly precedes `before`.
    fn move_before(&mut self, instruction: Self::Value, before: Self::Value);

    /// Deletes an instruction. Any use of its result becomes undefined.
    fn remove(&mut self, instruction: Self::Value);

    /// The lines last given to [`set_ledger`](Self::set_ledger).
    fn ledger(&self) -> Vec<String>;

    /// Replaces the lines of text that one phase leaves for the next.
    ///
    /// They belong to the module: they are saved with it, and linking two modules joins their
    /// lines in any order, as LLVM does with named metadata.
    fn set_ledger(&mut self, lines: &[String]);

    /// Adds `bytes` to the object's allocated, read-only section `section`, with alignment 1.
    /// Nothing refers to them, yet they must survive optimisation and `--gc-sections`.
    fn embed(&mut self, section: &str, bytes: &[u8]);

    /// Where a block's terminator can lead, once for each edge. Without it, a scope that is closed
    /// on both sides of a divergent branch is closed twice.
    fn successors(&self, _block: Self::Block) -> impl Iterator<Item = Self::Block> {
        core::iter::empty()
    }

    /// Makes the blocks `from`, whose only successor is `to`, reach it through one new block, and
    /// returns that. It holds a jump, and the phis that those of `to` then need. A host implements
    /// this together with [`successors`](Self::successors).
    fn gather_jumps(&mut self, _from: &[Self::Block], _to: Self::Block) -> Option<Self::Block> {
        None
    }

    /// Where an instruction comes from: its own line, then each call that it was inlined through.
    /// Without it, address sites and diagnostics have no location.
    fn locations(&self, _instruction: Self::Value) -> Vec<SourceLocation> {
        Vec::new()
    }

    /// Where a function is defined. Without it, its row in the function map has no location.
    fn definition(&self, _function: Self::Function) -> Option<SourceLocation> {
        None
    }

    /// Replaces a direct call by the callee's body, whatever the callee's attributes, and says
    /// whether it did. Without it, a marker's name cannot be passed through a wrapper.
    fn inline_call(&mut self, _call: Self::Value) -> bool {
        false
    }

    /// Deletes a function, and says so, if nothing uses it and other modules cannot need it: a
    /// declaration, or a local or inline definition. Without it, spent wrappers stay behind.
    fn discard_if_unused(&mut self, _function: Self::Function) -> bool {
        false
    }

    /// Hears each diagnostic while the instruction at fault still exists, for hosts with a
    /// diagnostics engine of their own. The phase's report lists the same diagnostics.
    fn diagnose(&mut self, _diagnostic: &Diagnostic, _instruction: Option<Self::Value>) {}
}

/// What [`Ir::split_block`] made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Split<V, B> {
    /// The block that was split.
    pub head: B,
    /// The jump that now ends `head`.
    pub jump: V,
    /// The new block.
    pub tail: B,
}

/// What a value is, as far as the pass cares. When in doubt, it is [`Other`](Self::Other).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind<'a> {
    /// An integer constant, zero-extended.
    Constant(u64),
    /// The address of a constant array of bytes, such as a string literal with its NUL.
    Bytes(&'a [u8]),
    /// An argument of the function.
    Argument,
    /// Operand 0 as a pointer into another address space, or as an integer of 32 bits or more.
    /// An instruction or a constant expression.
    Cast,
    /// The pointer in operand 0 plus so many bytes. An instruction or a constant expression.
    Offset(i64),
    /// Integer arithmetic on operands 0 and 1.
    Binary(BinaryOp),
    /// Operand 1 if operand 0 is true, else operand 2.
    Select,
    /// One of its operands, by where control came from.
    Phi,
    /// An `alloca` of constant size.
    StackSlot,
    /// A load through operand 0.
    Load,
    /// A store of operand 0 through operand 1.
    Store,
    /// An atomic read-modify-write or compare-and-exchange through operand 0.
    Atomic,
    /// A memory fence.
    Fence,
    /// A direct call of the function or intrinsic with this name. The operands are its arguments.
    Call(&'a str),
    /// A call that nothing may separate from the `return` after it.
    MustTailCall,
    /// Inline assembly with this text. The operands are its inputs.
    Asm(&'a str),
    /// A return from the function.
    Return,
    /// A terminator that is never reached.
    Unreachable,
    /// Anything else, branches and indirect calls included.
    Other,
}

/// An instruction for a host to build. Integers have 32 bits unless it says otherwise.
///
/// [`Call`](Self::Call) and [`Asm`](Self::Asm) act on the wave as a whole, so they are convergent.
/// They must not be deleted or reordered with one another, but they touch none of the program's
/// memory. Telling the optimiser so (`memory(inaccessiblemem: readwrite)` in LLVM) keeps it from
/// turning scalar loads into vector loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op<'a, V, B> {
    /// A call of an intrinsic: `s.getreg`, `readfirstlane.i32`, `readlane.i32` or `sched.barrier`
    /// after `llvm.amdgcn.`, or `llvm.readcyclecounter`.
    Call {
        /// The full name, such as `llvm.amdgcn.readlane.i32`.
        callee: &'a str,
        /// The arguments.
        args: &'a [V],
        /// The type of the result, if there is one.
        result: Option<Integer>,
    },
    /// Inline assembly with side effects.
    Asm {
        /// One instruction a line; `$n` is the operand of constraint `n`.
        text: &'a str,
        /// LLVM's constraint string. With `~{memory}` in it, the asm does count as touching memory.
        constraints: &'a str,
        /// The inputs.
        args: &'a [V],
        /// The type of the output, if there is one. The pass never uses its value.
        result: Option<Integer>,
    },
    /// `fence syncscope("workgroup") acq_rel` that orders LDS only: in LLVM, with
    /// `!mmra !{!"amdgpu-synchronize-as", !"local"}`.
    LdsFence,
    /// Integer arithmetic.
    Binary(BinaryOp, V, V),
    /// Whether two integers are equal, as a boolean.
    Equal(V, V),
    /// The second value if the first, a boolean, is true; else the third.
    Select(V, V, V),
    /// Bits `32 * n` and up of an integer, pointer or vector of any size, as a 32-bit integer:
    /// truncated, or filled with zeros.
    Word(V, u32),
    /// A phi with no inputs yet; see [`Ir::add_incoming`].
    Phi,
    /// A branch on a boolean that all lanes agree on. The pass then removes the block's old
    /// terminator.
    Branch {
        /// The boolean.
        condition: V,
        /// Where to go if it is true.
        then: B,
        /// Where to go if it is false.
        otherwise: B,
        /// Whether this closes a loop, which must then not be unrolled.
        closes_loop: bool,
    },
}

/// The type of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integer {
    /// 32 bits.
    I32,
    /// 64 bits.
    I64,
}

/// Wrapping, unsigned integer arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    /// `a + b`
    Add,
    /// `a & b`
    And,
    /// `a | b`
    Or,
    /// `a << b`
    ShiftLeft,
    /// `a >> b`
    ShiftRight,
}

impl BinaryOp {
    /// The result for two constants.
    pub const fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => a.wrapping_shr(b as u32),
        }
    }
}

/// A line of source code. It prints as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceLocation {
    /// The file's name in the debug information, without the compilation directory.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
