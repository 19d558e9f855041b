//! Guards and boundaries, and the markers inside them.

use alloc::vec::Vec;

use super::addresses::emit_payload;
use super::builder::{Builder, function_start};
use super::ids::{Ids, is_numeric_exit};
use super::intrinsics::{Numeric, READ_FIRST_LANE};
use super::ledger::{EntryIndex, EntryKind, Ledger};
use super::phases::Pass;
use super::placeholder::Role;
use super::sites::{Emission, Plan, Site};
use super::target::Target;
use super::tracer::Tracer;
use super::{BinaryOp, Ir, Kind, Op};
use crate::config::{Boundary, Config, GuardForm, ScopeMasks};
use crate::wire::Marker;

impl<I: Ir> Pass<'_, I> {
    pub(super) fn emit(&mut self, plan: &Plan<I>, ids: &Ids) {
        if plan.sites.is_empty() {
            return;
        }
        let Some(start) = gather_stack_slots(self.ir, plan.function) else { return };
        let selected =
            is_selected(&mut Builder::before(self.ir, start), plan.target, self.config.scope);
        let emitter = Emitter {
            config: self.config,
            ledger: &self.ledger,
            ids,
            tracer: Tracer::new(plan.target, self.config.clock),
            selected,
        };
        // Backwards, so that splitting a block moves each instruction once and not once per site.
        let together = |a: &Site<_>, b: &Site<_>| b.joins_previous || a.before == b.before;
        for sites in plan.sites.chunk_by(together).rev() {
            for run in sites.chunk_by(|_, next| next.joins_previous) {
                emitter.emit_run(self.ir, run);
            }
        }
    }
}

/// Moves the entry block's stack slots to its top, where no split can make them dynamic, and
/// returns the instruction after them.
fn gather_stack_slots<I: Ir>(ir: &mut I, function: I::Function) -> Option<I::Value> {
    let start = function_start(ir, function)?;
    let rest = ir.instructions(ir.blocks(function).next()?).skip_while(|&at| at != start);
    let stragglers: Vec<_> = rest.filter(|&at| ir.kind(at) == Kind::StackSlot).collect();
    stragglers.into_iter().for_each(|slot| ir.move_before(slot, start));
    Some(start)
}

/// Builds 1 for a wave that the masks select and 0 for any other. `None` if they select all.
fn is_selected<I: Ir>(
    builder: &mut Builder<'_, I>,
    target: Target,
    masks: ScopeMasks,
) -> Option<I::Value> {
    let mut all = None;
    for (field, mask) in masks.restricted() {
        let id = builder.read_register(target.register_field(field));
        let mask = builder.ir.constant(mask);
        let bit = builder.insert(Op::Binary(BinaryOp::ShiftRight, mask, id));
        all = Some(all.map_or(bit, |all| builder.insert(Op::Binary(BinaryOp::And, all, bit))));
    }
    let bit = builder.with_constant(BinaryOp::And, all?, 1);
    Some(builder.call(READ_FIRST_LANE, &[bit]))
}

struct Emitter<'a, V> {
    config: &'a Config,
    ledger: &'a Ledger,
    ids: &'a Ids,
    tracer: Tracer,
    selected: Option<V>,
}

impl<V: Copy> Emitter<'_, V> {
    /// Emits sites that no code separates.
    fn emit_run<I: Ir<Value = V>>(&self, ir: &mut I, run: &[Site<V>]) {
        let Some(last) = run.last() else { return };
        let is_block = matches!(last.emission, Emission::Addresses(..));
        let branch_on =
            self.selected.filter(|_| is_block || self.config.guard == GuardForm::Branch);
        let Some(selected) = branch_on else {
            for site in run {
                let builder = &mut Builder { ir, before: site.before, origin: site.origin };
                if is_block || !site.pinned_before {
                    builder.sched_barrier();
                }
                self.emit_site(builder, site, self.selected);
                if is_block || !site.pinned_after {
                    builder.sched_barrier();
                }
            }
            return;
        };
        let builder = &mut Builder { ir, before: last.before, origin: last.origin };
        let condition = builder.equals(selected, 1);
        let guarded = match is_block {
            true => builder.open_block("sqtt.addr.trace", "sqtt.addr.skip"),
            false => builder.open_block("sqtt.trace", "sqtt.skip"),
        };
        let (then, otherwise) = (guarded.block, guarded.after);
        let branch = Op::Branch { condition, then, otherwise, closes_loop: false };
        builder.replace_jump(guarded.way_in, branch);
        if last.precedes_sync {
            builder.sched_barrier();
        }
        for site in run {
            let builder = &mut Builder { ir, before: guarded.way_out, origin: site.origin };
            self.emit_site(builder, site, None);
        }
    }

    /// With `guard`, each trace instruction is skipped inside its asm unless that value is 1.
    fn emit_site<I: Ir<Value = V>>(
        &self,
        b: &mut Builder<'_, I>,
        site: &Site<V>,
        guard: Option<V>,
    ) {
        self.boundary(b);
        match site.emission {
            Emission::Header(role, ref entries) => self.header(b, role, entries, guard),
            Emission::Numeric(marker) if self.tracer.packs() && is_numeric_exit(b.ir, marker) => {
                self.tracer.header(b, Marker::Exit, guard);
            }
            Emission::Numeric(Numeric::Immediate(word)) => self.tracer.short(b, word, guard),
            Emission::Numeric(Numeric::Full(word)) => {
                let word = b.scalar(word);
                self.tracer.full(b, word, guard);
            }
            Emission::Addresses(entry, op, operands) => {
                self.tracer.header(b, self.marker(Role::Point, Some(entry)), guard);
                emit_payload(b, &self.tracer, op, operands);
            }
        }
        self.boundary(b);
    }

    fn header<I: Ir<Value = V>>(
        &self,
        b: &mut Builder<'_, I>,
        role: Role,
        entries: &[EntryIndex],
        guard: Option<V>,
    ) {
        let first = entries.first().copied();
        let choice = if entries.len() > 1 { b.ir.operand(b.origin, 0) } else { None };
        let is_data = first.is_some_and(|at| self.ledger.entries[at.get()].kind == EntryKind::Data);
        let payload = is_data.then(|| b.ir.operand(b.origin, choice.is_some().into())).flatten();
        let payload = payload.map(|value| b.scalar(value));
        if let Some(choice) = choice {
            let mut word = b.ir.constant(self.marker(role, first).encode());
            for (index, &entry) in (0..).zip(entries).skip(1) {
                let chosen = b.equals(choice, index);
                let other = b.ir.constant(self.marker(role, Some(entry)).encode());
                word = b.insert(Op::Select(chosen, other, word));
            }
            let word = b.scalar(word);
            self.tracer.header_word(b, word, guard);
        } else {
            self.tracer.header(b, self.marker(role, first), guard);
        }
        if let Some(payload) = payload {
            self.tracer.full(b, payload, guard);
        }
    }

    fn marker(&self, role: Role, entry: Option<EntryIndex>) -> Marker {
        match (role, entry.and_then(|entry| self.ids.of(entry))) {
            (Role::Exit, _) => Marker::Exit,
            (Role::Enter, Some(id)) => Marker::Enter(id),
            (Role::Switch, Some(id)) => Marker::Switch(id),
            (Role::Point, Some(id)) => Marker::Point(id),
            (_, None) => Marker::Nop,
        }
    }

    fn boundary<I: Ir<Value = V>>(&self, b: &mut Builder<'_, I>) {
        let op = match self.config.boundary {
            Boundary::None => return,
            Boundary::Asm => {
                Op::Asm { text: "", constraints: "~{memory}", args: &[], result: None }
            }
            Boundary::Fence => Op::LdsFence,
        };
        b.insert(op);
    }
}
