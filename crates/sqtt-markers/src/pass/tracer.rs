//! The instructions that send one word.
//!
//! A full word goes through M0 in inline asm, because LLVM does not put the wait between the write
//! of M0 and `s_ttracedata` that gfx10 and later need. M0 is declared as an output, as clobbering
//! it draws a warning. A guard inside the asm overwrites SCC, and declares that.
//!
//! The immediate form is asm too. LLVM takes its intrinsic for harmless when no lane is active, and
//! drops the jump over a short block that holds it.

use alloc::format;
use alloc::string::String;

use amdgpu_target::{HwRegField, ShaderClock};

use super::builder::Builder;
use super::intrinsics::READ_CYCLES;
use super::target::Target;
use super::{BinaryOp, Integer, Ir, Kind, Op};
use crate::wire::{ClockLayout, Marker};

pub(super) struct Tracer {
    pub(super) target: Target,
    clock: Option<(ClockLayout, ShaderClock)>,
    plain: String,
    guarded: String,
}

impl Tracer {
    pub(super) fn new(target: Target, layout: Option<ClockLayout>) -> Self {
        let send = send_m0(target);
        Self {
            target,
            clock: layout.zip(target.trace.clock),
            plain: format!("s_mov_b32 m0, $1\n{send}"),
            // The move may have a literal, so it stays out of the two words that are jumped over.
            guarded: format!("s_cmp_lg_u32 $2, 0\ns_mov_b32 m0, $1\ns_cbranch_scc0 2\n{send}"),
        }
    }

    pub(super) fn packs(&self) -> bool {
        self.clock.is_some()
    }

    /// Sends a header of the pass's own, in the shortest form that fits.
    pub(super) fn header<I: Ir>(
        &self,
        b: &mut Builder<'_, I>,
        marker: Marker,
        guard: Option<I::Value>,
    ) {
        match marker.immediate().filter(|_| !self.packs()) {
            Some(word) => self.short(b, word, guard),
            None => {
                let word = b.ir.constant(marker.encode());
                self.header_word(b, word, guard);
            }
        }
    }

    /// Sends a scalar header in the full form, with the clock if there is one.
    pub(super) fn header_word<I: Ir>(
        &self,
        b: &mut Builder<'_, I>,
        mut word: I::Value,
        guard: Option<I::Value>,
    ) {
        if let Some((layout, source)) = self.clock {
            let field = match source {
                ShaderClock::Register(counter) => {
                    let offset = counter.offset + layout.shift() as u8;
                    b.read_register(HwRegField::new(counter.register, offset, layout.bits() as u8))
                }
                ShaderClock::CyclesU64 => {
                    let result = Some(Integer::I64);
                    let cycles = b.insert(Op::Call { callee: READ_CYCLES, args: &[], result });
                    let low = b.insert(Op::Word(cycles, 0));
                    b.with_constant(BinaryOp::ShiftRight, low, layout.shift())
                }
            };
            let placed = b.with_constant(BinaryOp::ShiftLeft, field, layout.position());
            word = b.insert(Op::Binary(BinaryOp::Or, placed, word));
        }
        self.full(b, word, guard);
    }

    /// Sends a small constant, in the immediate form where the target has it.
    pub(super) fn short<I: Ir>(&self, b: &mut Builder<'_, I>, word: u8, guard: Option<I::Value>) {
        let word = b.ir.constant(word.into());
        if !self.target.trace.immediate_data {
            return self.full(b, word, guard);
        }
        let (text, constraints, args): (_, _, &[_]) = match guard {
            None => ("s_ttracedata_imm $0", "i", &[word]),
            Some(guard) => (
                "s_cmp_lg_u32 $1, 0\ns_cbranch_scc0 1\ns_ttracedata_imm $0",
                "i,s,~{scc}",
                &[word, guard],
            ),
        };
        b.insert(Op::Asm { text, constraints, args, result: None });
    }

    /// Sends a constant, or a value that is in a scalar register.
    pub(super) fn full<I: Ir>(
        &self,
        b: &mut Builder<'_, I>,
        word: I::Value,
        guard: Option<I::Value>,
    ) {
        let is_constant = matches!(b.ir.kind(word), Kind::Constant(_));
        let (text, constraints, args): (_, _, &[_]) = match (guard, is_constant) {
            (None, true) => (&self.plain, "={m0},i", &[word]),
            (None, false) => (&self.plain, "={m0},s", &[word]),
            (Some(guard), true) => (&self.guarded, "={m0},i,s,~{scc}", &[word, guard]),
            (Some(guard), false) => (&self.guarded, "={m0},s,s,~{scc}", &[word, guard]),
        };
        b.insert(Op::Asm { text, constraints, args, result: Some(Integer::I32) });
    }

    /// Sends both halves of EXEC.
    pub(super) fn exec<I: Ir>(&self, b: &mut Builder<'_, I>) {
        let send = send_m0(self.target);
        let text = &format!("s_mov_b32 m0, exec_lo\n{send}\ns_mov_b32 m0, exec_hi\n{send}");
        b.insert(Op::Asm { text, constraints: "={m0}", args: &[], result: Some(Integer::I32) });
    }
}

fn send_m0(target: Target) -> String {
    format!("s_nop {}\ns_ttracedata", target.trace.m0_nop)
}
