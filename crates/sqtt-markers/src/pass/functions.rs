//! Function scopes: planted in every candidate, and pruned once sizes are final.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use smallvec::smallvec;

use super::builder::{Builder, function_start};
use super::calls::CallGraph;
use super::cost::function_size;
use super::intrinsics::{Numeric, numeric};
use super::ledger::{Entry, EntryKind, Key};
use super::named::Sentinel;
use super::phases::{Pass, body};
use super::placeholder::{Placeholder, Role};
use super::target::Target;
use super::values::Values;
use super::{Ir, Kind, SkipReason};
use crate::config::Threshold;
use crate::funcmap::safe_name;
use crate::wire::Marker;

/// The attribute that holds a function's key in the ledger. Clones inherit it.
const KEY: &str = "sqtt-function";

/// What a function does to the scopes of its caller.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Overhang {
    pub(super) closes: bool,
    pub(super) opens: bool,
}

impl<I: Ir> Pass<'_, I> {
    pub(super) fn plant_function_scopes(&mut self) {
        let Some(threshold) = self.config.functions else { return };
        let functions: Vec<_> = self.pending_functions().into_iter().map(|(f, _)| f).collect();
        let graph = CallGraph::new(self.ir, &functions);
        let measure = |&f| function_size(self.ir, f, threshold, self.config.cost_weights);
        let sizes: Vec<u32> = functions.iter().map(measure).collect();
        let ceilings = ceilings(self.ir, &functions, &graph, &sizes);
        let overhangs = overhangs(self.ir, &functions, &graph);
        for (index, &function) in functions.iter().enumerate() {
            if self.ir.is_entry_point(function) || self.ir.attribute(function, KEY).is_some() {
                continue;
            }
            if body(self.ir, function).any(|at| self.ir.kind(at) == Kind::MustTailCall) {
                self.report.summary.skip(SkipReason::MustTailCall);
            } else if overhangs[index] != Overhang::default() {
                self.report.summary.skip(SkipReason::UnbalancedScopes);
            } else {
                let kind = EntryKind::Function { size: sizes[index], threshold };
                let name = safe_name(self.ir.name(function));
                let key =
                    self.ledger.intern(Entry::new(kind, &name, definition(self.ir, function)));
                // Placeholders hinder the optimiser, so none go where they are sure to be pruned.
                match ceilings[index] {
                    Some(ceiling) if !exceeds(ceiling, threshold) => {
                        self.ir.set_attribute(function, KEY, "unmarked");
                    }
                    _ => self.plant_scope(function, key),
                }
                self.report.changed = true;
            }
        }
    }

    fn plant_scope(&mut self, function: I::Function, key: Key) {
        let Some(start) = function_start(self.ir, function) else { return };
        let returns = body(self.ir, function).filter(|&at| self.ir.kind(at) == Kind::Return);
        let exits: Vec<_> = returns.map(|at| (Role::Exit, at)).collect();
        for (role, at) in [(Role::Enter, start)].into_iter().chain(exits) {
            Placeholder { role, keys: smallvec![key] }
                .build(&mut Builder::before(self.ir, at), &[]);
        }
        self.ir.set_attribute(function, KEY, &format!("{:x}", key.0));
    }

    /// A function is judged by its smallest surviving copy, or else by its size before inlining.
    pub(super) fn prune_functions(&mut self, functions: &[(I::Function, Target)]) {
        let mut smallest: Vec<Option<u32>> = vec![None; self.ledger.entries.len()];
        for &(function, _) in functions {
            let key =
                self.ir.attribute(function, KEY).and_then(|k| u64::from_str_radix(k, 16).ok());
            let Some(index) = key.and_then(|key| self.ledger.find(Key(key))) else { continue };
            if let EntryKind::Function { threshold, .. } = self.ledger.entries[index.get()].kind {
                let size = function_size(self.ir, function, threshold, self.config.cost_weights);
                let smallest = &mut smallest[index.get()];
                *smallest = Some(smallest.map_or(size, |other| other.min(size)));
            }
        }
        for (entry, measured) in self.ledger.entries.iter_mut().zip(smallest) {
            if let EntryKind::Function { size, threshold } = entry.kind
                && !exceeds(measured.unwrap_or(size), threshold)
            {
                entry.pruned = true;
                self.report.summary.skip(SkipReason::BelowThreshold);
            }
        }
    }
}

/// `file:line`, or nothing without debug information.
pub(super) fn definition<I: Ir>(ir: &I, function: I::Function) -> String {
    ir.definition(function).map(|location| location.to_string()).unwrap_or_default()
}

fn exceeds(size: u32, threshold: Threshold) -> bool {
    let (Threshold::Instructions(limit) | Threshold::Cost(limit)) = threshold;
    size > limit
}

/// The size of each function with all its calls inlined. `None` if it or a callee has several
/// blocks, and so may hold a loop that unrolling would grow.
fn ceilings<I: Ir>(
    ir: &I,
    functions: &[I::Function],
    graph: &CallGraph<I::Value>,
    sizes: &[u32],
) -> Vec<Option<u32>> {
    let mut ceilings = vec![None; functions.len()];
    for caller in graph.callees_first() {
        if ir.blocks(functions[caller]).nth(1).is_none() {
            let add = |sum: u32, &(_, callee): &(_, usize)| sum.checked_add(ceilings[callee]?);
            ceilings[caller] = graph.calls[caller].iter().try_fold(sizes[caller], add);
        }
    }
    ceilings
}

/// The functions that open or close their caller's scope.
pub(super) fn overhanging<I: Ir>(
    ir: &I,
    functions: &[I::Function],
) -> impl Iterator<Item = I::Function> {
    let overhangs = overhangs(ir, functions, &CallGraph::new(ir, functions));
    let each = functions.iter().zip(overhangs);
    each.filter_map(|(&function, overhang)| (overhang != Overhang::default()).then_some(function))
}

/// Finds helpers such as a scope guard's constructor and destructor.
///
/// It reads markers in layout order, which is source order before optimisation. A function closes
/// its caller's scope if its first marker is an exit, and leaves one open if it has more enters
/// than exits. Surplus exits later on are taken for those of early returns.
fn overhangs<I: Ir>(
    ir: &I,
    functions: &[I::Function],
    graph: &CallGraph<I::Value>,
) -> Vec<Overhang> {
    let mut overhangs = vec![Overhang::default(); functions.len()];
    for caller in graph.callees_first() {
        let values = Values::new(functions[caller]);
        let mut calls = graph.calls[caller].iter().peekable();
        let (mut closes, mut has_opened, mut depth) = (false, false, 0usize);
        for at in body(ir, functions[caller]) {
            let step = match calls.next_if(|&&(call, _)| call == at) {
                Some(&(_, callee)) => overhangs[callee],
                None => marker_step(ir, &values, at),
            };
            closes |= step.closes && !has_opened;
            has_opened |= step.opens;
            depth = depth.saturating_sub(step.closes.into()) + usize::from(step.opens);
        }
        overhangs[caller] = Overhang { closes, opens: depth > 0 };
    }
    overhangs
}

pub(super) fn marker_step<I: Ir>(ir: &I, values: &Values<I>, at: I::Value) -> Overhang {
    let kind = ir.kind(at);
    let word = numeric(ir, at, kind).and_then(|numeric| match numeric {
        Numeric::Full(word) => values.known_bits(ir, word),
        Numeric::Immediate(word) => Some(word.into()),
    });
    let role = match (word.map(Marker::decode), kind) {
        (Some(Marker::Enter(_)), _) => Some(Role::Enter),
        (Some(Marker::Switch(_)), _) => Some(Role::Switch),
        (Some(Marker::Exit), _) => Some(Role::Exit),
        (_, Kind::Asm(text)) => Placeholder::parse(text).map(|placeholder| placeholder.role),
        (_, Kind::Call(callee)) if Sentinel::named(callee) == Some(Sentinel::Enter) => {
            Some(Role::Enter)
        }
        _ => None,
    };
    Overhang {
        closes: matches!(role, Some(Role::Exit | Role::Switch)),
        opens: matches!(role, Some(Role::Enter | Role::Switch)),
    }
}
