//! Saying what LLVM's values are.

use std::ffi::c_uint;

use llvm_sys::core::*;
use llvm_sys::{LLVMOpcode, LLVMTailCallKind, LLVMTypeKind, LLVMValueKind};
use sqtt_markers::pass::{BinaryOp, Ir, Kind};

use super::{Module, Value, text};
use crate::shim::{self, borrow};

impl Module {
    pub(super) fn classify(&self, value: Value) -> Kind<'_> {
        use LLVMValueKind::*;
        // SAFETY: live handles; each accessor is used on its own kind of value.
        unsafe {
            match LLVMGetValueKind(value.0) {
                LLVMInstructionValueKind => {
                    self.operation(value, LLVMGetInstructionOpcode(value.0))
                }
                LLVMConstantExprValueKind => self.operation(value, LLVMGetConstOpcode(value.0)),
                LLVMConstantIntValueKind if width(value).is_some_and(|bits| bits <= 64) => {
                    Kind::Constant(LLVMConstIntGetZExtValue(value.0))
                }
                LLVMGlobalVariableValueKind => self.bytes(value).map_or(Kind::Other, Kind::Bytes),
                LLVMArgumentValueKind => Kind::Argument,
                _ => Kind::Other,
            }
        }
    }

    pub(super) fn nth_operand(&self, value: Value, index: usize) -> Option<Value> {
        use LLVMValueKind::*;
        // SAFETY: live handles; only users are asked, and only for operands that they have.
        unsafe {
            let count = match LLVMGetValueKind(value.0) {
                LLVMInstructionValueKind if !LLVMIsACallInst(value.0).is_null() => {
                    LLVMGetNumArgOperands(value.0) as usize
                }
                LLVMInstructionValueKind | LLVMConstantExprValueKind => {
                    LLVMGetNumOperands(value.0) as usize
                }
                _ => 0,
            };
            (index < count).then(|| Value(LLVMGetOperand(value.0, index as c_uint)))
        }
    }

    /// The kind of an instruction or constant expression that has `opcode`.
    fn operation(&self, value: Value, opcode: LLVMOpcode) -> Kind<'_> {
        use LLVMOpcode::*;
        let is_wide = |value| width(value).is_some_and(|bits| bits >= 32);
        let arithmetic = |op| if width(value).is_some() { Kind::Binary(op) } else { Kind::Other };
        let first_operand = || self.nth_operand(value, 0);
        match opcode {
            LLVMCall => self.call(value),
            LLVMLoad => Kind::Load,
            LLVMStore => Kind::Store,
            LLVMAtomicRMW | LLVMAtomicCmpXchg => Kind::Atomic,
            LLVMFence => Kind::Fence,
            LLVMPHI => Kind::Phi,
            LLVMSelect => Kind::Select,
            LLVMRet => Kind::Return,
            LLVMUnreachable => Kind::Unreachable,
            LLVMAdd => arithmetic(BinaryOp::Add),
            LLVMAnd => arithmetic(BinaryOp::And),
            LLVMOr => arithmetic(BinaryOp::Or),
            LLVMShl => arithmetic(BinaryOp::ShiftLeft),
            LLVMLShr => arithmetic(BinaryOp::ShiftRight),
            LLVMAddrSpaceCast => Kind::Cast,
            LLVMZExt | LLVMTrunc if is_wide(value) => Kind::Cast,
            LLVMSExt if first_operand().is_some_and(is_wide) => Kind::Cast,
            LLVMGetElementPtr => self.offset(value).map_or(Kind::Other, Kind::Offset),
            LLVMAlloca
                if first_operand().is_some_and(|n| matches!(self.kind(n), Kind::Constant(_))) =>
            {
                Kind::StackSlot
            }
            _ => Kind::Other,
        }
    }

    fn call(&self, call: Value) -> Kind<'_> {
        let mut size = 0;
        // SAFETY: `operation` passes a live call; asm text lives as long as the context.
        unsafe {
            if LLVMGetTailCallKind(call.0) == LLVMTailCallKind::LLVMTailCallKindMustTail {
                return Kind::MustTailCall;
            }
            let callee = LLVMGetCalledValue(call.0);
            match LLVMGetValueKind(callee) {
                LLVMValueKind::LLVMFunctionValueKind => Kind::Call(self.name(Value(callee))),
                LLVMValueKind::LLVMInlineAsmValueKind => {
                    Kind::Asm(text(LLVMGetInlineAsmAsmString(callee, &mut size), size))
                }
                _ => Kind::Other,
            }
        }
    }

    fn offset(&self, address: Value) -> Option<i64> {
        let mut bytes = 0;
        // SAFETY: `operation` passes a live `getelementptr`.
        unsafe { shim::gfxkit_constant_offset(self.raw, address.0, &mut bytes) }.then_some(bytes)
    }

    /// The contents of a constant array of bytes.
    fn bytes(&self, global: Value) -> Option<&[u8]> {
        let mut size = 0;
        // SAFETY: `classify` passes a live variable; constants live as long as the context.
        unsafe {
            let contents = LLVMGetInitializer(global.0);
            if contents.is_null() || LLVMIsGlobalConstant(global.0) == 0 {
                None
            } else if !LLVMIsAConstantAggregateZero(contents).is_null() {
                // This is how LLVM holds `""`.
                Some(&[0])
            } else if !LLVMIsAConstantDataArray(contents).is_null()
                && LLVMIsConstantString(contents) != 0
            {
                Some(borrow(LLVMGetAsString(contents, &mut size), size))
            } else {
                None
            }
        }
    }
}

/// The number of bits in an integer; `None` for any other type.
fn width(value: Value) -> Option<u32> {
    // SAFETY: live handles; only an integer type is asked for its width.
    unsafe {
        let of = LLVMTypeOf(value.0);
        (LLVMGetTypeKind(of) == LLVMTypeKind::LLVMIntegerTypeKind).then(|| LLVMGetIntTypeWidth(of))
    }
}
