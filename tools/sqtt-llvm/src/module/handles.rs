//! LLVM's objects, lists and strings as Rust values.

use std::ffi::c_char;
use std::iter::successors;

use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMValueRef};

use crate::shim::borrow;

/// A value or a function of the module.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Value(pub(super) LLVMValueRef);

/// A basic block of the module.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Block(pub(super) LLVMBasicBlockRef);

/// Walks one of LLVM's lists, which end with null.
///
/// # Safety
/// `next` must accept every element, and the list must not change during the walk.
pub(super) unsafe fn chain<T>(
    first: *mut T,
    next: unsafe extern "C" fn(*mut T) -> *mut T,
) -> impl Iterator<Item = *mut T> {
    let present = |item: *mut T| (!item.is_null()).then_some(item);
    // SAFETY: the caller's promise.
    successors(present(first), move |&item| present(unsafe { next(item) }))
}

/// A string that LLVM owns, as far as it is UTF-8.
///
/// # Safety
/// As for [`borrow`].
pub(super) unsafe fn text<'a>(data: *const c_char, size: usize) -> &'a str {
    // SAFETY: the caller's promise.
    let bytes = unsafe { borrow(data, size) };
    str::from_utf8(bytes).unwrap_or_else(|_| bytes.utf8_chunks().next().map_or("", |c| c.valid()))
}
