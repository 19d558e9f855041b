//! The C++ functions in `shim/`. LLVM's C handles are pointers to its C++ objects.

use std::ffi::c_void;
use std::marker::PhantomData;

use llvm_sys::prelude::{
    LLVMBasicBlockRef, LLVMContextRef, LLVMMetadataRef, LLVMModuleRef, LLVMNamedMDNodeRef,
    LLVMValueRef,
};

/// A borrowed string, as C++ takes it.
#[repr(C)]
pub(crate) struct Text<'a> {
    data: *const u8,
    size: usize,
    owner: PhantomData<&'a [u8]>,
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(text: &'a str) -> Self {
        Self { data: text.as_ptr(), size: text.len(), owner: PhantomData }
    }
}

impl<'a> Text<'a> {
    pub(crate) fn bytes(&self) -> &'a [u8] {
        // SAFETY: a `Text` comes from a `str` or a `std::string` that lives for `'a`.
        unsafe { borrow(self.data.cast(), self.size) }
    }
}

/// Bytes that LLVM owns.
///
/// # Safety
/// `data` must be null, or point to `size` bytes that do not change during `'a`.
pub(crate) unsafe fn borrow<'a>(data: *const std::ffi::c_char, size: usize) -> &'a [u8] {
    // SAFETY: the caller's promise.
    if data.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(data.cast(), size) } }
}

/// A registered `cl::opt<std::string>`. It is never freed.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct CompilerOption(*const c_void);

// SAFETY: LLVM writes an option only while it parses the command line, before any pass runs.
unsafe impl Sync for CompilerOption {}
// SAFETY: the option belongs to no thread.
unsafe impl Send for CompilerOption {}

unsafe extern "C" {
    /// Adds the pass to the extension points and pass names of an `llvm::PassBuilder`.
    pub(crate) fn gfxkit_register_passes(builder: *mut c_void);
    /// Registers an option with a string value. LLVM aborts if the name is taken.
    pub(crate) fn gfxkit_add_option(name: Text<'static>, help: Text<'static>) -> CompilerOption;
    /// The value of an option: empty if it was not given.
    pub(crate) safe fn gfxkit_option_value(option: CompilerOption) -> Text<'static>;
    /// Whether one of LLVM's own options is on the command line.
    pub(crate) safe fn gfxkit_option_was_given(name: Text<'_>) -> bool;

    /// `SplitBlockPredecessors`: returns the new block, or null if there can be none.
    pub(crate) fn gfxkit_gather_jumps(
        from: *const LLVMBasicBlockRef,
        count: usize,
        to: LLVMBasicBlockRef,
    ) -> LLVMBasicBlockRef;
    /// `BasicBlock::splitBasicBlock`: returns the new block, which starts with `first`.
    pub(crate) fn gfxkit_split_block(first: LLVMValueRef, name: Text<'_>) -> LLVMBasicBlockRef;
    /// `Instruction::moveBefore`.
    pub(crate) fn gfxkit_move_before(moved: LLVMValueRef, before: LLVMValueRef);
    /// `InlineFunction`: says whether it succeeded.
    pub(crate) fn gfxkit_inline_call(call: LLVMValueRef) -> bool;
    /// Stores the offset of a `getelementptr`, and says so, if it is constant.
    pub(crate) fn gfxkit_constant_offset(
        module: LLVMModuleRef,
        address: LLVMValueRef,
        bytes: &mut i64,
    ) -> bool;
    /// Limits a call to `memory(inaccessiblemem: readwrite)`.
    pub(crate) fn gfxkit_spare_program_memory(call: LLVMValueRef);
    /// Appends a global to `llvm.used`.
    pub(crate) fn gfxkit_keep_global(global: LLVMValueRef);
    /// `NamedMDNode::eraseFromParent`.
    pub(crate) fn gfxkit_erase_named_metadata(node: LLVMNamedMDNodeRef);
    /// A new `!llvm.loop` node with one property.
    pub(crate) fn gfxkit_loop_id(context: LLVMContextRef, property: Text<'_>) -> LLVMMetadataRef;
    /// Reports through the compiler's diagnostics. `function` and `at` may be null.
    pub(crate) fn gfxkit_diagnose(
        module: LLVMModuleRef,
        function: LLVMValueRef,
        at: LLVMValueRef,
        message: Text<'_>,
        is_error: bool,
    );
}
