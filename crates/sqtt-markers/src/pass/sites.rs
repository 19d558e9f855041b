//! Where markers go. Everything is decided here, on the program's own instructions, before any
//! is emitted, so that no kind of marker changes where another goes.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use hashbrown::HashSet;
use smallvec::{SmallVec, smallvec};

use super::access::{Access, Operands};
use super::intrinsics::{Numeric, SCHED_BARRIER, barrier, is_debug, is_lifetime, numeric};
use super::ledger::{Entry, EntryIndex, EntryKind};
use super::phases::Pass;
use super::placeholder::{Placeholder, Role};
use super::target::Target;
use super::values::Values;
use super::{Ir, Kind, Problem, SiteKind};
use crate::config::{Config, GuardForm};
use crate::wire::{AddressOp, SystemPoint};

/// What is emitted at a site.
pub(super) enum Emission<V> {
    /// A header. With several entries, `origin`'s first operand picks one; its last is the payload
    /// of a data marker.
    Header(Role, SmallVec<[EntryIndex; 2]>),
    Numeric(Numeric<V>),
    /// The address block of `origin`.
    Addresses(EntryIndex, AddressOp, Operands),
}

pub(super) struct Site<V> {
    pub(super) before: V,
    /// The instruction that the marker is about, or replaces.
    pub(super) origin: V,
    pub(super) emission: Emission<V>,
    /// Whether no code lies between the previous site and this one, so one branch can guard both.
    pub(super) joins_previous: bool,
    /// Whether the neighbour on that side already stops the scheduler.
    pub(super) pinned_before: bool,
    pub(super) pinned_after: bool,
    /// Whether the next code is a fence or a barrier.
    pub(super) precedes_sync: bool,
}

/// The work to do in one function.
pub(super) struct Plan<I: Ir> {
    pub(super) function: I::Function,
    pub(super) target: Target,
    pub(super) sites: Vec<Site<I::Value>>,
    /// Placeholders and numeric markers, to be removed once their replacements are in.
    pub(super) obsolete: Vec<I::Value>,
    /// The words that numeric markers are known to send.
    pub(super) numeric_words: HashSet<u32>,
    /// A numeric marker whose words are not known.
    pub(super) dynamic_numeric: Option<I::Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Placeholder,
    Numeric,
    /// Debug and lifetime calls, which become no code.
    Note,
    SchedBarrier {
        blocks_all: bool,
    },
    Fence,
    Barrier(SystemPoint),
    Access(Access),
    /// A call of a real function.
    Call,
    Other,
}

impl Class {
    fn of<I: Ir>(ir: &I, at: I::Value) -> Self {
        match ir.kind(at) {
            Kind::Asm(text) if Placeholder::is_one(text) => Self::Placeholder,
            kind if numeric(ir, at, kind).is_some() => Self::Numeric,
            Kind::Call(callee) if is_debug(callee) || is_lifetime(callee) => Self::Note,
            Kind::Call(SCHED_BARRIER) => {
                let mask = ir.operand(at, 0).map(|mask| ir.kind(mask));
                Self::SchedBarrier { blocks_all: mask == Some(Kind::Constant(0)) }
            }
            Kind::Call(callee) if !callee.starts_with("llvm.") => Self::Call,
            Kind::Fence => Self::Fence,
            kind => {
                let point = if let Kind::Call(callee) = kind { barrier(callee) } else { None };
                let access = || Access::of(ir, at, kind).map(Self::Access);
                point.map(Self::Barrier).or_else(access).unwrap_or(Self::Other)
            }
        }
    }

    fn pins(self) -> bool {
        matches!(self, Self::Fence | Self::SchedBarrier { blocks_all: true })
    }
}

/// Memory operations of one kind that will share a marker.
struct Run {
    point: SystemPoint,
    last: usize,
    /// How much code the block has up to and including `last`.
    code: usize,
    ops: u32,
}

/// Walks one block at a time.
struct Scanner<'s, 'p, I: Ir> {
    pass: &'s mut Pass<'p, I>,
    system: &'s [(SystemPoint, EntryIndex)],
    plan: Plan<I>,
    values: Values<I>,
    block: Vec<(I::Value, Class)>,
    /// How many instructions that become code lie behind.
    code: usize,
    /// What `code` was at the last site that others can join.
    code_at_site: Option<usize>,
    run: Option<Run>,
}

impl<I: Ir> Pass<'_, I> {
    pub(super) fn plan(&mut self, functions: &[(I::Function, Target)]) -> Vec<Plan<I>> {
        let barriers = SystemPoint::BARRIERS.into_iter().filter(|_| self.config.barriers);
        let memory = SystemPoint::MEMORY.into_iter().filter(|_| self.config.memory.is_some());
        let entry = |point: SystemPoint| Entry::new(EntryKind::System, point.name(), String::new());
        let system: Vec<_> =
            barriers.chain(memory).map(|point| (point, self.ledger.push(entry(point)))).collect();
        functions.iter().map(|&(f, target)| Scanner::scan(self, &system, f, target)).collect()
    }
}

impl<'s, 'p, I: Ir> Scanner<'s, 'p, I> {
    fn scan(
        pass: &'s mut Pass<'p, I>,
        system: &'s [(SystemPoint, EntryIndex)],
        function: I::Function,
        target: Target,
    ) -> Plan<I> {
        let blocks: Vec<_> = pass.ir.blocks(function).collect();
        let plan = Plan {
            function,
            target,
            sites: Vec::new(),
            obsolete: Vec::new(),
            numeric_words: HashSet::new(),
            dynamic_numeric: None,
        };
        let (values, block) = (Values::new(function), Vec::new());
        let mut scanner =
            Self { pass, system, plan, values, block, code: 0, code_at_site: None, run: None };
        for block in blocks {
            let ir = &*scanner.pass.ir;
            scanner.block.clear();
            scanner.block.extend(ir.instructions(block).map(|at| (at, Class::of(ir, at))));
            (0..scanner.block.len()).for_each(|index| scanner.visit(index));
            scanner.end_run();
        }
        scanner.plan
    }

    fn class(&self, index: usize) -> Class {
        self.block.get(index).map_or(Class::Other, |instruction| instruction.1)
    }

    fn visit(&mut self, index: usize) {
        let class = self.class(index);
        match class {
            Class::Note => {}
            Class::Placeholder => self.visit_placeholder(index),
            Class::Numeric => self.visit_numeric(index),
            Class::SchedBarrier { blocks_all: true } => {
                // The header's barriers would be left outside the branch, where every wave pays.
                let Config { scope, guard, .. } = *self.pass.config;
                let neighbours = [index.wrapping_sub(1), index + 1].map(|at| self.class(at));
                if scope.needs_guard()
                    && guard == GuardForm::Branch
                    && neighbours.contains(&Class::Numeric)
                {
                    self.plan.obsolete.push(self.block[index].0);
                }
            }
            Class::Barrier(point) => self.visit_barrier(index, point),
            Class::Access(access) => self.visit_access(index, access),
            Class::Call => {
                self.end_run();
                self.pass_code(class);
            }
            Class::Fence | Class::SchedBarrier { .. } | Class::Other => self.pass_code(class),
        }
    }

    /// Steps over an instruction that becomes code.
    fn pass_code(&mut self, class: Class) {
        if self.code_at_site == Some(self.code)
            && let Some(site) = self.plan.sites.last_mut()
        {
            site.precedes_sync = matches!(class, Class::Fence | Class::Barrier(_));
        }
        self.code += 1;
    }

    fn visit_placeholder(&mut self, index: usize) {
        let at = self.block[index].0;
        self.plan.obsolete.push(at);
        let Kind::Asm(text) = self.pass.ir.kind(at) else { return };
        let ledger = &self.pass.ledger;
        let found = Placeholder::parse(text).and_then(|Placeholder { role, keys }| {
            let entries = keys.into_iter().map(|key| ledger.find(key));
            Some((role, entries.collect::<Option<SmallVec<[_; 2]>>>()?))
        });
        let Some((role, entries)) = found else {
            let text = text.lines().next().unwrap_or_default().into();
            return self.pass.diagnose(Problem::DamagedLedger { text }, self.plan.function, at);
        };
        let kind = match entries.first().map(|entry| &ledger.entries[entry.get()]) {
            Some(Entry { pruned: true, .. }) => return,
            Some(Entry { kind: EntryKind::Function { .. }, .. }) => SiteKind::Function,
            _ => SiteKind::Named,
        };
        self.end_run();
        self.add(kind, index, index, Emission::Header(role, entries));
    }

    fn visit_numeric(&mut self, index: usize) {
        let (ir, at) = (&*self.pass.ir, self.block[index].0);
        let Some(marker) = numeric(ir, at, ir.kind(at)) else { return };
        let words = match marker {
            Numeric::Full(word) => self.values.constants(ir, word),
            Numeric::Immediate(word) => Some(smallvec![word.into()]),
        };
        match words {
            Some(words) => self.plan.numeric_words.extend(words),
            None => self.plan.dynamic_numeric = self.plan.dynamic_numeric.or(Some(at)),
        }
        self.plan.obsolete.push(at);
        self.end_run();
        self.add(SiteKind::Numeric, index, index, Emission::Numeric(marker));
    }

    fn visit_barrier(&mut self, index: usize, point: SystemPoint) {
        use SystemPoint::{Barrier, BarrierSignal, BarrierWait};
        if !self.pass.config.barriers {
            return self.pass_code(Class::Barrier(point));
        }
        self.end_run();
        let is =
            |class: Option<&(_, Class)>, point| class.is_some_and(|c| c.1 == Class::Barrier(point));
        let matters = |instruction: &&(_, Class)| instruction.1 != Class::Note;
        let previous = self.block[..index].iter().rfind(matters);
        let next = self.block[index + 1..].iter().find(matters);
        let (before, after) = match point {
            BarrierSignal if is(next, BarrierWait) => (None, None),
            BarrierSignal => (None, Some(point)),
            BarrierWait if is(previous, BarrierSignal) => (Some(Barrier), None),
            _ => (Some(point), None),
        };
        before.into_iter().for_each(|point| self.add_point(SiteKind::Barrier, index, index, point));
        self.pass_code(Class::Barrier(point));
        after
            .into_iter()
            .for_each(|point| self.add_point(SiteKind::Barrier, index + 1, index, point));
    }

    fn visit_access(&mut self, index: usize, access: Access) {
        match access.block(self.pass.config.addresses) {
            Ok(Some((op, operands))) => self.add_address_site(index, op, operands),
            Ok(None) => {}
            Err(reason) => self.pass.report.summary.skip(reason),
        }
        self.pass_code(Class::Other);
        let Some(limits) = self.pass.config.memory else { return };
        let point = match access.run_point() {
            Ok(Some(point)) => point,
            Ok(None) => return,
            Err(reason) => return self.pass.report.summary.skip(reason),
        };
        let continued = self.run.take_if(|run| {
            let gap = self.code - run.code - 1;
            run.point == point && run.ops < limits.max_ops.get() && gap <= limits.max_gap as usize
        });
        self.end_run();
        let ops = continued.map_or(0, |run| run.ops) + 1;
        self.run = Some(Run { point, last: index, code: self.code, ops });
    }

    /// A call or another marker ends a run too, so that its operations count in their own scope.
    fn end_run(&mut self) {
        let Some(run) = self.run.take() else { return };
        let now = core::mem::replace(&mut self.code, run.code);
        self.add_point(SiteKind::MemoryRun, run.last + 1, run.last, run.point);
        let becomes_code = |class: &Class| {
            !matches!(class, Class::Note | Class::Placeholder | Class::Numeric)
                && *class != Class::SchedBarrier { blocks_all: true }
        };
        // Catch up with the code that was passed before the run was known to be over.
        if now > run.code {
            let next = self.block[run.last + 1..].iter().map(|at| at.1).find(becomes_code);
            self.pass_code(next.unwrap_or(Class::Other));
        }
        self.code = now;
    }

    fn add_address_site(&mut self, index: usize, op: AddressOp, operands: Operands) {
        let chain = self.pass.ir.locations(self.block[index].0);
        let chain: Vec<String> = chain.iter().map(ToString::to_string).collect();
        let kind = EntryKind::Address(op, self.plan.target.wave);
        let entry = self.pass.ledger.push(Entry::new(kind, "", chain.join(" -> ")));
        self.code_at_site = None;
        self.add(SiteKind::Address, index, index, Emission::Addresses(entry, op, operands));
        self.code_at_site = None;
    }

    fn add_point(&mut self, kind: SiteKind, before: usize, origin: usize, point: SystemPoint) {
        let entries = self.system.iter().filter(|known| known.0 == point).map(|known| known.1);
        self.add(kind, before, origin, Emission::Header(Role::Point, entries.collect()));
    }

    fn add(&mut self, kind: SiteKind, before: usize, origin: usize, emission: Emission<I::Value>) {
        let entries = match &emission {
            Emission::Header(_, entries) => &entries[..],
            Emission::Addresses(entry, ..) => core::slice::from_ref(entry),
            Emission::Numeric(_) => &[],
        };
        entries.iter().for_each(|entry| self.pass.ledger.entries[entry.get()].sites += 1);
        self.pass.report.summary.mark(kind);
        let replaces = matches!(kind, SiteKind::Named | SiteKind::Numeric | SiteKind::Function);
        let site = Site {
            before: self.block[before].0,
            origin: self.block[origin].0,
            emission,
            joins_previous: self.code_at_site == Some(self.code),
            pinned_before: self.class(before.wrapping_sub(1)).pins(),
            pinned_after: self.class(before + usize::from(replaces)).pins(),
            precedes_sync: false,
        };
        self.plan.sites.push(site);
        self.code_at_site = Some(self.code);
    }
}
