//! Adding a section that linkers keep.

use std::ffi::CString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use llvm_sys::core::*;
use llvm_sys::{LLVMLinkage, LLVMVisibility};
use sqtt_markers::funcmap::SYMBOL;

use super::Module;
use crate::shim;

const GLOBAL_ADDRESS_SPACE: u32 = 1;

impl Module {
    /// AMDGPU's back end does not set `SHF_GNU_RETAIN` on what `llvm.used` lists, so a small
    /// section that has the flag refers to the bytes. Module asm is copied to every partition of a
    /// link-time build and is not told of renamed symbols, so the symbol is hidden, not local, and
    /// is named after its contents. The asm defines no label, not even `.`: ThinLTO would then refuse
    /// to import the functions that have markers.
    pub(super) fn add_section(&mut self, section: &str, bytes: &[u8]) {
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((section, bytes));
        let symbol = format!("{SYMBOL}.{hash:016x}");
        let anchor = format!(
            ".pushsection .rodata.sqtt_anchor,\"aR\",@progbits\n\
             .long {symbol}@rel32@lo\n\
             .popsection"
        );
        let [symbol, section] =
            [&symbol, section].map(|name| CString::new(name).expect("names hold no NUL"));
        // SAFETY: LLVM copies every string, and the global is new.
        unsafe {
            let contents =
                LLVMConstStringInContext2(self.context, bytes.as_ptr().cast(), bytes.len(), 1);
            let global = LLVMAddGlobalInAddressSpace(
                self.raw,
                LLVMTypeOf(contents),
                symbol.as_ptr(),
                GLOBAL_ADDRESS_SPACE,
            );
            LLVMSetInitializer(global, contents);
            LLVMSetGlobalConstant(global, 1);
            LLVMSetLinkage(global, LLVMLinkage::LLVMWeakODRLinkage);
            LLVMSetVisibility(global, LLVMVisibility::LLVMHiddenVisibility);
            LLVMSetSection(global, section.as_ptr());
            LLVMSetAlignment(global, 1);
            shim::gfxkit_keep_global(global);
            LLVMAppendModuleInlineAsm(self.raw, anchor.as_ptr().cast(), anchor.len());
        }
    }
}
