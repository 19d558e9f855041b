// The operations on IR that LLVM's C API lacks. src/shim.rs documents them.

#include "text.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

extern "C" {

BasicBlock *gfxkit_split_block(Instruction *First, Text Name) {
  return First->getParent()->splitBasicBlock(First, StringRef(Name));
}

BasicBlock *gfxkit_gather_jumps(BasicBlock *const *From, size_t Count, BasicBlock *To) {
  return SplitBlockPredecessors(To, ArrayRef(From, Count), ".sqtt.exit");
}

void gfxkit_move_before(Instruction *Moved, Instruction *Before) {
  Moved->moveBefore(Before->getIterator());
}

bool gfxkit_inline_call(CallBase *Call) {
  InlineFunctionInfo Info;
  return InlineFunction(*Call, Info, /*MergeAttributes=*/true, /*CalleeAAR=*/nullptr,
                        /*InsertLifetime=*/false)
      .isSuccess();
}

bool gfxkit_constant_offset(Module *M, GEPOperator *Address, int64_t *Bytes) {
  const DataLayout &Layout = M->getDataLayout();
  APInt Offset(Layout.getIndexTypeSizeInBits(Address->getType()), 0);
  if (!Address->accumulateConstantOffset(Layout, Offset))
    return false;
  *Bytes = Offset.getSExtValue();
  return true;
}

void gfxkit_spare_program_memory(CallBase *Call) { Call->setOnlyAccessesInaccessibleMemory(); }

void gfxkit_keep_global(GlobalValue *Global) { appendToUsed(*Global->getParent(), {Global}); }

void gfxkit_erase_named_metadata(NamedMDNode *Node) { Node->eraseFromParent(); }

MDNode *gfxkit_loop_id(LLVMContext *Context, Text Property) {
  Metadata *Hint = MDNode::get(*Context, MDString::get(*Context, Property));
  MDNode *Loop = MDNode::getDistinct(*Context, {nullptr, Hint});
  Loop->replaceOperandWith(0, Loop);
  return Loop;
}

void gfxkit_diagnose(Module *M, Function *F, Instruction *At, Text Message, bool IsError) {
  DiagnosticSeverity Severity = IsError ? DS_Error : DS_Warning;
  LLVMContext &Context = M->getContext();
  StringRef String = Message;
  DebugLoc Location = At ? At->getDebugLoc() : DebugLoc();
  // With `srcloc`, which our header asks for, clang finds the line without debug information.
  if (At && !Location && At->hasMetadata("srcloc"))
    Context.diagnose(DiagnosticInfoInlineAsm(*At, String, Severity));
  else if (F)
    Context.diagnose(DiagnosticInfoUnsupported(*F, String, Location, Severity));
  else
    Context.diagnose(DiagnosticInfoGeneric(String, Severity));
}
}
