//! The pass's IR trait over an LLVM module.
//!
//! Every `unsafe` block here rests on one fact, which its comment calls "live handles": a handle is
//! made only from an object of the module, and [`Ir`] forbids using it after that object is removed.

mod build;
mod embed;
mod handles;
mod kind;
mod ledger;
mod source;

use std::ffi::c_uint;

use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMBuilderRef, LLVMContextRef, LLVMModuleRef};
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMLinkage, LLVMTypeKind};
use sqtt_markers::pass::{Diagnostic, Ir, Kind, Op, SourceLocation, Split};

use crate::shim;
use handles::{Block, Value, chain, text};
pub(crate) use source::Severity;

/// LLVM's numbers for `amdgpu_vs`, `_gs`, `_ps`, `_cs`, `_kernel`, `_hs`, `_ls` and `_es`, and for
/// `spir_kernel`.
const ENTRY_CONVENTIONS: [c_uint; 9] = [87, 88, 89, 90, 91, 93, 95, 96, 76];

/// A module that the pass manager has lent to the plugin.
pub(crate) struct Module {
    raw: LLVMModuleRef,
    context: LLVMContextRef,
    builder: LLVMBuilderRef,
}

impl Module {
    /// # Safety
    /// `raw` must be a valid module that nothing else uses until the result is dropped.
    pub(crate) unsafe fn new(raw: LLVMModuleRef) -> Self {
        // SAFETY: the caller's promise.
        unsafe {
            let context = LLVMGetModuleContext(raw);
            let builder = LLVMCreateBuilderInContext(context);
            Self { raw, context, builder }
        }
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: `new` made the builder, and nothing else has it.
        unsafe { LLVMDisposeBuilder(self.builder) }
    }
}

impl Ir for Module {
    type Function = Value;
    type Block = Block;
    type Value = Value;

    fn functions(&self) -> impl Iterator<Item = Value> {
        // SAFETY: the list cannot change while `self` is borrowed.
        unsafe { chain(LLVMGetFirstFunction(self.raw), LLVMGetNextFunction) }.map(Value)
    }

    fn name(&self, function: Value) -> &str {
        let mut size = 0;
        // SAFETY: live handles; the name cannot change while `self` is borrowed.
        unsafe { text(LLVMGetValueName2(function.0, &mut size), size) }
    }

    fn is_entry_point(&self, function: Value) -> bool {
        // SAFETY: live handles.
        ENTRY_CONVENTIONS.contains(&unsafe { LLVMGetFunctionCallConv(function.0) })
    }

    fn attribute(&self, function: Value, key: &str) -> Option<&str> {
        let mut size = 0;
        // SAFETY: live handles; attributes live as long as the context.
        unsafe {
            let attribute = LLVMGetStringAttributeAtIndex(
                function.0,
                LLVMAttributeFunctionIndex,
                key.as_ptr().cast(),
                key.len() as c_uint,
            );
            (!attribute.is_null())
                .then(|| text(LLVMGetStringAttributeValue(attribute, &mut size), size as usize))
        }
    }

    fn set_attribute(&mut self, function: Value, key: &str, value: &str) {
        // SAFETY: live handles; LLVM copies both strings.
        unsafe {
            let attribute = LLVMCreateStringAttribute(
                self.context,
                key.as_ptr().cast(),
                key.len() as c_uint,
                value.as_ptr().cast(),
                value.len() as c_uint,
            );
            LLVMAddAttributeAtIndex(function.0, LLVMAttributeFunctionIndex, attribute);
        }
    }

    fn blocks(&self, function: Value) -> impl Iterator<Item = Block> {
        // SAFETY: live handles; the list cannot change while `self` is borrowed.
        unsafe { chain(LLVMGetFirstBasicBlock(function.0), LLVMGetNextBasicBlock) }.map(Block)
    }

    fn instructions(&self, block: Block) -> impl Iterator<Item = Value> {
        // SAFETY: live handles; the list cannot change while `self` is borrowed.
        unsafe { chain(LLVMGetFirstInstruction(block.0), LLVMGetNextInstruction) }.map(Value)
    }

    fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        // SAFETY: live handles; every block ends with a terminator, which has that many successors.
        unsafe {
            let last = LLVMGetBasicBlockTerminator(block.0);
            (0..LLVMGetNumSuccessors(last)).map(move |index| Block(LLVMGetSuccessor(last, index)))
        }
    }

    fn kind(&self, value: Value) -> Kind<'_> {
        self.classify(value)
    }

    fn operand(&self, value: Value, index: usize) -> Option<Value> {
        self.nth_operand(value, index)
    }

    fn address_space(&self, value: Value) -> Option<u32> {
        // SAFETY: live handles; only a pointer type is asked for its address space.
        unsafe {
            let of = LLVMTypeOf(value.0);
            (LLVMGetTypeKind(of) == LLVMTypeKind::LLVMPointerTypeKind)
                .then(|| LLVMGetPointerAddressSpace(of))
        }
    }

    fn constant(&mut self, value: u32) -> Value {
        Value(self.integer(32, value))
    }

    fn insert(&mut self, before: Value, origin: Value, op: Op<'_, Value, Block>) -> Value {
        self.build(before, origin, op)
    }

    fn add_incoming(&mut self, phi: Value, mut value: Value, mut block: Block) {
        // SAFETY: live handles; each "array" has one element.
        unsafe { LLVMAddIncoming(phi.0, &mut value.0, &mut block.0, 1) }
    }

    fn split_block(&mut self, first: Value, name: &str) -> Split<Value, Block> {
        // SAFETY: live handles; the split ends `head` with a jump.
        unsafe {
            let head = LLVMGetInstructionParent(first.0);
            let tail = shim::gfxkit_split_block(first.0, name.into());
            let jump = Value(LLVMGetBasicBlockTerminator(head));
            Split { head: Block(head), jump, tail: Block(tail) }
        }
    }

    fn gather_jumps(&mut self, from: &[Block], to: Block) -> Option<Block> {
        let from: Vec<_> = from.iter().map(|block| block.0).collect();
        // SAFETY: live handles; LLVM only reads the list.
        let block = unsafe { shim::gfxkit_gather_jumps(from.as_ptr(), from.len(), to.0) };
        (!block.is_null()).then_some(Block(block))
    }

    fn move_before(&mut self, instruction: Value, before: Value) {
        // SAFETY: live handles.
        unsafe { shim::gfxkit_move_before(instruction.0, before.0) }
    }

    fn remove(&mut self, instruction: Value) {
        // SAFETY: live handles; no use is left to dangle.
        unsafe {
            if !LLVMGetFirstUse(instruction.0).is_null() {
                LLVMReplaceAllUsesWith(instruction.0, LLVMGetPoison(LLVMTypeOf(instruction.0)));
            }
            LLVMInstructionEraseFromParent(instruction.0);
        }
    }

    fn ledger(&self) -> Vec<String> {
        self.read_ledger()
    }

    fn set_ledger(&mut self, lines: &[String]) {
        self.write_ledger(lines);
    }

    fn embed(&mut self, section: &str, bytes: &[u8]) {
        self.add_section(section, bytes);
    }

    fn locations(&self, instruction: Value) -> Vec<SourceLocation> {
        self.inline_chain(instruction)
    }

    fn definition(&self, function: Value) -> Option<SourceLocation> {
        self.defined_at(function)
    }

    fn inline_call(&mut self, call: Value) -> bool {
        // SAFETY: live handles, and `call` is checked to be a call.
        matches!(self.kind(call), Kind::Call(_)) && unsafe { shim::gfxkit_inline_call(call.0) }
    }

    fn discard_if_unused(&mut self, function: Value) -> bool {
        use LLVMLinkage::*;
        // SAFETY: live handles; only a function with no uses is deleted.
        unsafe {
            let discardable = LLVMIsDeclaration(function.0) != 0
                || matches!(
                    LLVMGetLinkage(function.0),
                    LLVMInternalLinkage
                        | LLVMPrivateLinkage
                        | LLVMLinkOnceAnyLinkage
                        | LLVMLinkOnceODRLinkage
                        | LLVMAvailableExternallyLinkage
                );
            let unused = discardable && LLVMGetFirstUse(function.0).is_null();
            if unused {
                LLVMDeleteFunction(function.0);
            }
            unused
        }
    }

    fn diagnose(&mut self, diagnostic: &Diagnostic, instruction: Option<Value>) {
        self.report_problem(diagnostic, instruction);
    }
}
