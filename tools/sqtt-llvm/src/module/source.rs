//! Source locations and diagnostics.

use std::fmt::Display;
use std::ptr::null_mut;

use llvm_sys::core::{
    LLVMGetBasicBlockParent, LLVMGetInstructionParent, LLVMGetNamedFunctionWithLength,
};
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::{LLVMMetadataRef, LLVMValueRef};
use sqtt_markers::pass::{Diagnostic, SourceLocation};

use super::{Module, Value, chain};
use crate::shim::{self, borrow};

/// Whether a message fails the compilation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Severity {
    Warning,
    Error,
}

impl Module {
    pub(super) fn inline_chain(&self, instruction: Value) -> Vec<SourceLocation> {
        // SAFETY: live handles; each link of the chain is a `DILocation`, which has a scope.
        unsafe {
            chain(LLVMInstructionGetDebugLoc(instruction.0), LLVMDILocationGetInlinedAt)
                .filter_map(|at| location(LLVMDILocationGetScope(at), LLVMDILocationGetLine(at)))
                .collect()
        }
    }

    pub(super) fn defined_at(&self, function: Value) -> Option<SourceLocation> {
        // SAFETY: live handles; a subprogram is a scope.
        unsafe {
            let subprogram = LLVMGetSubprogram(function.0);
            if subprogram.is_null() {
                return None;
            }
            location(subprogram, LLVMDISubprogramGetLine(subprogram))
        }
    }

    /// Reports something about the whole module.
    pub(crate) fn report(&self, severity: Severity, message: impl Display) {
        self.emit(severity, message, null_mut(), null_mut());
    }

    pub(super) fn report_problem(&self, diagnostic: &Diagnostic, instruction: Option<Value>) {
        let severity = if diagnostic.is_error() { Severity::Error } else { Severity::Warning };
        // SAFETY: live handles; an unknown name gives null.
        let function = unsafe {
            match (instruction, &diagnostic.function) {
                (Some(at), _) => LLVMGetBasicBlockParent(LLVMGetInstructionParent(at.0)),
                (None, Some(name)) => {
                    LLVMGetNamedFunctionWithLength(self.raw, name.as_ptr().cast(), name.len())
                }
                (None, None) => null_mut(),
            }
        };
        let at = instruction.map_or(null_mut(), |at| at.0);
        self.emit(severity, &diagnostic.problem, function, at);
    }

    fn emit(
        &self,
        severity: Severity,
        message: impl Display,
        function: LLVMValueRef,
        at: LLVMValueRef,
    ) {
        let message = format!("sqtt: {message}");
        let is_error = severity == Severity::Error;
        // SAFETY: `function` and `at` are live or null.
        unsafe { shim::gfxkit_diagnose(self.raw, function, at, message.as_str().into(), is_error) }
    }
}

/// Line 0 is LLVM's mark for code that has no one source line.
///
/// # Safety
/// `scope` must be a `DIScope`.
unsafe fn location(scope: LLVMMetadataRef, line: u32) -> Option<SourceLocation> {
    let mut size = 0;
    // SAFETY: the caller's promise; metadata lives as long as the context.
    let name = unsafe {
        let file = LLVMDIScopeGetFile(scope);
        if file.is_null() || line == 0 {
            return None;
        }
        borrow(LLVMDIFileGetFilename(file, &mut size), size as usize)
    };
    Some(SourceLocation { file: String::from_utf8_lossy(name).into_owned(), line })
}
