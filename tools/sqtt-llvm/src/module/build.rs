//! Building the instructions that the pass asks for.

use std::ffi::{c_char, c_uint};

use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use llvm_sys::prelude::{LLVMMetadataRef, LLVMTypeRef, LLVMValueRef};
use llvm_sys::target::{LLVMGetModuleDataLayout, LLVMSizeOfTypeInBits};
use llvm_sys::{
    LLVMAtomicOrdering, LLVMAttributeFunctionIndex, LLVMInlineAsmDialect, LLVMIntPredicate,
    LLVMOpcode, LLVMTypeKind,
};
use sqtt_markers::pass::{BinaryOp, Integer, Op};

use super::{Block, Module, Value};
use crate::shim;

const UNNAMED: *const c_char = c"".as_ptr();

impl Module {
    pub(super) fn build(&mut self, before: Value, origin: Value, op: Op<Value, Block>) -> Value {
        let builder = self.builder;
        // SAFETY: live handles; the builder has a position before anything is built.
        Value(unsafe {
            if matches!(op, Op::Phi) {
                LLVMPositionBuilderBeforeInstrAndDbgRecords(builder, before.0);
            } else {
                LLVMPositionBuilderBefore(builder, before.0);
            }
            LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(origin.0));
            match op {
                Op::Call { callee, args, result } => self.call_function(callee, args, result),
                Op::Asm { text, constraints, args, result } => {
                    self.asm(text, constraints, args, result)
                }
                Op::LdsFence => self.lds_fence(),
                Op::Binary(op, a, b) => LLVMBuildBinOp(builder, opcode(op), a.0, b.0, UNNAMED),
                Op::Equal(a, b) => {
                    LLVMBuildICmp(builder, LLVMIntPredicate::LLVMIntEQ, a.0, b.0, UNNAMED)
                }
                Op::Select(condition, a, b) => {
                    LLVMBuildSelect(builder, condition.0, a.0, b.0, UNNAMED)
                }
                Op::Word(value, index) => self.word(value, index),
                Op::Phi => LLVMBuildPhi(builder, self.integer_type(32), UNNAMED),
                Op::Branch { condition, then, otherwise, closes_loop } => {
                    let branch = LLVMBuildCondBr(builder, condition.0, then.0, otherwise.0);
                    if closes_loop {
                        let hint = "llvm.loop.unroll.disable".into();
                        self.annotate(
                            branch,
                            "llvm.loop",
                            shim::gfxkit_loop_id(self.context, hint),
                        );
                    }
                    branch
                }
            }
        })
    }

    fn integer_type(&self, bits: u32) -> LLVMTypeRef {
        // SAFETY: the context outlives the module.
        unsafe { LLVMIntTypeInContext(self.context, bits) }
    }

    pub(super) fn integer(&self, bits: u32, value: u32) -> LLVMValueRef {
        // SAFETY: the type is an integer type.
        unsafe { LLVMConstInt(self.integer_type(bits), value.into(), 0) }
    }

    fn signature(&self, args: &[Value], result: Option<Integer>) -> LLVMTypeRef {
        // SAFETY: live handles; LLVM copies the list.
        unsafe {
            let result = match result {
                Some(Integer::I32) => self.integer_type(32),
                Some(Integer::I64) => self.integer_type(64),
                None => LLVMVoidTypeInContext(self.context),
            };
            let mut types: Vec<_> = args.iter().map(|arg| LLVMTypeOf(arg.0)).collect();
            LLVMFunctionType(result, types.as_mut_ptr(), types.len() as c_uint, 0)
        }
    }

    fn call_function(&self, name: &str, args: &[Value], result: Option<Integer>) -> LLVMValueRef {
        let signature = self.signature(args, result);
        // SAFETY: LLVM copies the name. It knows an intrinsic by its name, and adds its attributes.
        let callee = unsafe {
            LLVMGetOrInsertFunction(self.raw, name.as_ptr().cast(), name.len(), signature)
        };
        let call = self.wave_call(signature, callee, args, false);
        // Where paths join, the back end takes the last call on each for a store unless it is a
        // barrier, and gives up scalar loads. This barrier becomes no instruction.
        if name == "llvm.amdgcn.s.getreg" {
            self.call_function("llvm.amdgcn.wave.barrier", &[], None);
        }
        call
    }

    fn asm(
        &self,
        text: &str,
        constraints: &str,
        args: &[Value],
        result: Option<Integer>,
    ) -> LLVMValueRef {
        let signature = self.signature(args, result);
        let (side_effects, align_stack, can_throw) = (1, 0, 0);
        // SAFETY: LLVM copies both strings.
        let asm = unsafe {
            LLVMGetInlineAsm(
                signature,
                text.as_ptr().cast(),
                text.len(),
                constraints.as_ptr().cast(),
                constraints.len(),
                side_effects,
                align_stack,
                LLVMInlineAsmDialect::LLVMInlineAsmDialectATT,
                can_throw,
            )
        };
        self.wave_call(signature, asm, args, constraints.contains("~{memory}"))
    }

    /// A call with the properties that [`Op`] requires.
    fn wave_call(
        &self,
        signature: LLVMTypeRef,
        callee: LLVMValueRef,
        args: &[Value],
        touches_memory: bool,
    ) -> LLVMValueRef {
        let mut args: Vec<_> = args.iter().map(|arg| arg.0).collect();
        // SAFETY: `build` placed the builder, and `signature` was made from these arguments.
        unsafe {
            let count = args.len() as c_uint;
            let call =
                LLVMBuildCall2(self.builder, signature, callee, args.as_mut_ptr(), count, UNNAMED);
            for name in ["convergent", "nounwind", "nocallback", "nofree", "willreturn"] {
                let kind = LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len());
                let attribute = LLVMCreateEnumAttribute(self.context, kind, 0);
                LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, attribute);
            }
            if !touches_memory {
                shim::gfxkit_spare_program_memory(call);
            }
            call
        }
    }

    fn lds_fence(&self) -> LLVMValueRef {
        let scope = "workgroup";
        // SAFETY: `build` placed the builder; LLVM copies the strings.
        unsafe {
            let scope = LLVMGetSyncScopeID(self.context, scope.as_ptr().cast(), scope.len());
            let ordering = LLVMAtomicOrdering::LLVMAtomicOrderingAcquireRelease;
            let fence = LLVMBuildFenceSyncScope(self.builder, ordering, scope, UNNAMED);
            self.annotate(fence, "mmra", self.strings(&["amdgpu-synchronize-as", "local"]));
            fence
        }
    }

    fn word(&self, Value(value): Value, index: u32) -> LLVMValueRef {
        let (builder, word_type) = (self.builder, self.integer_type(32));
        // SAFETY: live handles; `build` placed the builder; each cast suits the type that it gets.
        unsafe {
            let of = LLVMTypeOf(value);
            let bits = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(self.raw), of) as u32;
            if index * 32 >= bits {
                return self.integer(32, 0);
            }
            let mut whole = match LLVMGetTypeKind(of) {
                LLVMTypeKind::LLVMVectorTypeKind if LLVMGetElementType(of) == word_type => {
                    let index = self.integer(32, index);
                    return LLVMBuildExtractElement(builder, value, index, UNNAMED);
                }
                LLVMTypeKind::LLVMPointerTypeKind => {
                    LLVMBuildPtrToInt(builder, value, self.integer_type(bits), UNNAMED)
                }
                _ => LLVMBuildBitCast(builder, value, self.integer_type(bits), UNNAMED),
            };
            if index > 0 {
                whole = LLVMBuildLShr(builder, whole, self.integer(bits, index * 32), UNNAMED);
            }
            LLVMBuildIntCast2(builder, whole, word_type, 0, UNNAMED)
        }
    }

    /// A metadata tuple of strings.
    pub(super) fn strings(&self, strings: &[&str]) -> LLVMMetadataRef {
        // SAFETY: LLVM copies the strings and the list.
        unsafe {
            let string =
                |s: &&str| LLVMMDStringInContext2(self.context, s.as_ptr().cast(), s.len());
            let mut items: Vec<_> = strings.iter().map(string).collect();
            LLVMMDNodeInContext2(self.context, items.as_mut_ptr(), items.len())
        }
    }

    fn annotate(&self, instruction: LLVMValueRef, kind: &str, node: LLVMMetadataRef) {
        // SAFETY: both callers pass an instruction and a node that they have just made.
        unsafe {
            let size = kind.len() as c_uint;
            let kind = LLVMGetMDKindIDInContext(self.context, kind.as_ptr().cast(), size);
            LLVMSetMetadata(instruction, kind, LLVMMetadataAsValue(self.context, node));
        }
    }
}

fn opcode(op: BinaryOp) -> LLVMOpcode {
    match op {
        BinaryOp::Add => LLVMOpcode::LLVMAdd,
        BinaryOp::And => LLVMOpcode::LLVMAnd,
        BinaryOp::Or => LLVMOpcode::LLVMOr,
        BinaryOp::ShiftLeft => LLVMOpcode::LLVMShl,
        BinaryOp::ShiftRight => LLVMOpcode::LLVMLShr,
    }
}
