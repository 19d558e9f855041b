//! The ledger, as named metadata with one string in each node.

use std::ffi::CStr;
use std::ptr::null_mut;

use llvm_sys::core::*;

use super::{Module, text};
use crate::shim;

const LEDGER: &CStr = c"gfxkit.sqtt.ledger";

impl Module {
    pub(super) fn read_ledger(&self) -> Vec<String> {
        // SAFETY: the vector has room for every operand, and each of those is a node.
        unsafe {
            let count = LLVMGetNamedMetadataNumOperands(self.raw, LEDGER.as_ptr());
            let mut nodes = vec![null_mut(); count as usize];
            LLVMGetNamedMetadataOperands(self.raw, LEDGER.as_ptr(), nodes.as_mut_ptr());
            let line = |node| {
                let string = if LLVMGetNumOperands(node) == 1 {
                    LLVMGetOperand(node, 0)
                } else {
                    null_mut()
                };
                let mut size = 0;
                // An empty line is damage, which the pass reports.
                if string.is_null() {
                    return String::new();
                }
                text(LLVMGetMDString(string, &mut size), size as usize).to_owned()
            };
            nodes.into_iter().map(line).collect()
        }
    }

    pub(super) fn write_ledger(&mut self, lines: &[String]) {
        // SAFETY: no handle to the old node is kept.
        unsafe {
            let old = LLVMGetNamedMetadata(self.raw, LEDGER.as_ptr(), LEDGER.count_bytes());
            if !old.is_null() {
                shim::gfxkit_erase_named_metadata(old);
            }
            for line in lines {
                let node = LLVMMetadataAsValue(self.context, self.strings(&[line]));
                LLVMAddNamedMetadataOperand(self.raw, LEDGER.as_ptr(), node);
            }
        }
    }
}
