//! Who calls whom.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::phases::body;
use super::{Ir, Kind};

/// The direct calls among a list of functions, which are named by their place in it.
pub(super) struct CallGraph<V> {
    /// Each function's calls in layout order, with their callees.
    pub(super) calls: Vec<Vec<(V, usize)>>,
}

impl<V: Copy> CallGraph<V> {
    pub(super) fn new<I: Ir<Value = V>>(ir: &I, functions: &[I::Function]) -> Self {
        let places: HashMap<&str, usize> = functions.iter().map(|&f| ir.name(f)).zip(0..).collect();
        let call = |instruction| match ir.kind(instruction) {
            Kind::Call(callee) => Some((instruction, *places.get(callee)?)),
            _ => None,
        };
        Self { calls: functions.iter().map(|&f| body(ir, f).filter_map(call).collect()).collect() }
    }

    /// Every function after the ones that it calls, recursion aside.
    pub(super) fn callees_first(&self) -> Vec<usize> {
        let mut order = Vec::with_capacity(self.calls.len());
        let mut seen = vec![false; self.calls.len()];
        let mut stack = Vec::new();
        for root in 0..self.calls.len() {
            if !core::mem::replace(&mut seen[root], true) {
                stack.push((root, self.calls[root].iter()));
            }
            while let Some((caller, rest)) = stack.last_mut() {
                if let Some(&(_, callee)) = rest.find(|&&(_, callee)| !seen[callee]) {
                    seen[callee] = true;
                    stack.push((callee, self.calls[callee].iter()));
                } else {
                    order.push(*caller);
                    stack.pop();
                }
            }
        }
        order
    }
}
