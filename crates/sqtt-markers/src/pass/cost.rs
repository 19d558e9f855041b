//! How large a function is.

use super::access::{Access, LOCAL};
use super::intrinsics::{AMDGCN, is_debug, is_lifetime};
use super::named::Sentinel;
use super::phases::body;
use super::placeholder::Placeholder;
use super::{Ir, Kind};
use crate::config::{CostWeights, Threshold};

const MATRIX: u32 = 16;
const MEMORY: u32 = 10;
const LDS: u32 = 4;

/// The size of a function in the unit of `threshold`, whose number does not matter here.
///
/// Phis, stack slots, `unreachable`, debug calls, named markers and function scopes count for
/// nothing. By cost, a matrix operation weighs 16, a memory access 10, an LDS access 4, and anything
/// else 1.
pub fn function_size<I: Ir>(
    ir: &I,
    function: I::Function,
    threshold: Threshold,
    weights: CostWeights,
) -> u32 {
    let by_cost = matches!(threshold, Threshold::Cost(_));
    let revised = weights != CostWeights::Amd;
    let size = |at| match ir.kind(at) {
        Kind::Phi | Kind::StackSlot | Kind::Unreachable => 0,
        Kind::Asm(text) if Placeholder::is_one(text) => 0,
        Kind::Call(callee) if is_debug(callee) || Sentinel::named(callee).is_some() => 0,
        Kind::Call(callee) if is_lifetime(callee) && (by_cost || revised) => 0,
        kind if by_cost => cost(ir, at, kind, revised),
        _ => 1,
    };
    body(ir, function).map(size).fold(0, u32::saturating_add)
}

fn cost<I: Ir>(ir: &I, at: I::Value, kind: Kind<'_>, revised: bool) -> u32 {
    if let Kind::Call(callee) = kind {
        match callee.strip_prefix(AMDGCN).and_then(|name| name.split_once('.')) {
            Some(("mfma" | "wmma", _)) => return MATRIX,
            Some(("smfmac" | "swmmac", _)) if revised => return MATRIX,
            Some(("ds", _)) => return LDS,
            _ => {}
        }
    }
    match Access::of(ir, at, kind).filter(|_| revised || matches!(kind, Kind::Load | Kind::Store)) {
        Some(Access::Pointer { space: LOCAL, .. } | Access::Opaque { vector: None, .. }) => LDS,
        Some(_) => MEMORY,
        None => 1,
    }
}
