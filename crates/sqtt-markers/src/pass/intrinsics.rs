//! The calls that the pass makes and recognises.

use super::{Ir, Kind};
use crate::wire::SystemPoint;

pub(super) const AMDGCN: &str = "llvm.amdgcn.";
pub(super) const GET_REGISTER: &str = "llvm.amdgcn.s.getreg";
pub(super) const READ_CYCLES: &str = "llvm.readcyclecounter";
pub(super) const READ_FIRST_LANE: &str = "llvm.amdgcn.readfirstlane.i32";
pub(super) const READ_LANE: &str = "llvm.amdgcn.readlane.i32";
pub(super) const SCHED_BARRIER: &str = "llvm.amdgcn.sched.barrier";
const TRACE: &str = "llvm.amdgcn.s.ttracedata";
const TRACE_IMMEDIATE: &str = "llvm.amdgcn.s.ttracedata.imm";

pub(super) fn is_debug(callee: &str) -> bool {
    callee.starts_with("llvm.dbg.") || callee == "llvm.pseudoprobe"
}

pub(super) fn is_lifetime(callee: &str) -> bool {
    callee.starts_with("llvm.lifetime.")
}

/// The point that marks a barrier intrinsic standing alone.
pub(super) fn barrier(callee: &str) -> Option<SystemPoint> {
    match callee.strip_prefix("llvm.amdgcn.s.barrier")? {
        "" => Some(SystemPoint::Barrier),
        ".signal" | ".signal.var" | ".signal.isfirst" => Some(SystemPoint::BarrierSignal),
        ".wait" => Some(SystemPoint::BarrierWait),
        _ => None,
    }
}

/// A trace instruction that the program came with.
#[derive(Clone, Copy, Debug)]
pub(super) enum Numeric<V> {
    Full(V),
    Immediate(u8),
}

/// Recognises a trace intrinsic, or the M0 sequence that AMD's newer header spells out in asm.
pub(super) fn numeric<I: Ir>(ir: &I, at: I::Value, kind: Kind<'_>) -> Option<Numeric<I::Value>> {
    match kind {
        Kind::Call(TRACE) => ir.operand(at, 0).map(Numeric::Full),
        Kind::Call(TRACE_IMMEDIATE) => match ir.kind(ir.operand(at, 0)?) {
            Kind::Constant(word) => Some(Numeric::Immediate(word as u8)),
            _ => None,
        },
        // Any further operand is the length of the `s_nop`.
        Kind::Asm(text) if is_m0_sequence(text) => ir.operand(at, 0).map(Numeric::Full),
        _ => None,
    }
}

fn is_m0_sequence(asm: &str) -> bool {
    let lines = asm.lines().map(str::trim);
    let mut steps = lines.filter(|line| !line.is_empty() && !line.starts_with("s_nop "));
    matches!(steps.next(), Some("s_mov_b32 m0, $0" | "s_mov_b32 m0, $1"))
        && steps.eq(["s_ttracedata"])
}
