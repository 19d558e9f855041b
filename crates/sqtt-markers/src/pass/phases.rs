//! The two phases, step by step.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::ids::Unit;
use super::ledger::Ledger;
use super::sites::Plan;
use super::target::{Target, target_name};
use super::{Diagnostic, Ir, Problem, Report, SkipReason};
use crate::config::Config;
use crate::funcmap;

/// The attribute of a function that the late phase has been through.
const FINISHED: &str = "sqtt-finished";

/// Plants the markers that must travel with inlining: named markers and function scopes.
///
/// They are placeholders, which carry their identity in their text and so survive any merging,
/// cloning and linking. The module cannot be assembled until [`late`] has replaced them; that may
/// happen in another process, after linking.
#[must_use = "the report may hold errors"]
pub fn early<I: Ir>(ir: &mut I, config: &Config) -> Report {
    let mut pass = Pass::new(ir, config, Phase::Early);
    if !pass.start() {
        return pass.report;
    }
    pass.resolve_named_markers();
    pass.plant_function_scopes();
    pass.finish()
}

/// Finishes a module: prunes small functions, adds the automatic markers, allocates IDs, guards,
/// bounds and lowers every marker, and embeds the function map.
///
/// It does the work of [`early`] too if that has not run. Functions that it has finished before are
/// left alone. Run it after `always_inline` functions are inlined, so that it can see which IDs the
/// numeric markers use.
#[must_use = "the report may hold errors"]
pub fn late<I: Ir>(ir: &mut I, config: &Config, unit: Unit) -> Report {
    let mut pass = Pass::new(ir, config, Phase::Late);
    if !pass.start() {
        return pass.report;
    }
    pass.resolve_named_markers();
    if !pass.ledger.has_functions() {
        pass.plant_function_scopes();
    }
    let pending = pass.pending_functions();
    pass.report_left_out();
    if pending.is_empty() {
        return pass.finish();
    }
    pass.report.changed = true;
    pass.prune_functions(&pending);
    let plans: Vec<Plan<I>> = pass.plan(&pending);
    let ids = pass.allocate_ids(&plans, unit);
    for plan in plans {
        if let Some(ids) = &ids {
            pass.emit(&plan, ids);
        }
        plan.obsolete.into_iter().for_each(|instruction| pass.ir.remove(instruction));
        pass.ir.set_attribute(plan.function, FINISHED, "true");
    }
    if !pass.report.map.is_empty() {
        pass.ir.embed(funcmap::SECTION, &pass.report.map.to_bytes());
    }
    pass.ledger.clear_entries();
    pass.finish()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Early,
    Late,
}

/// One phase at work on one module.
pub(super) struct Pass<'a, I> {
    pub(super) ir: &'a mut I,
    pub(super) config: &'a Config,
    pub(super) phase: Phase,
    pub(super) ledger: Ledger,
    pub(super) report: Report,
}

impl<'a, I: Ir> Pass<'a, I> {
    fn new(ir: &'a mut I, config: &'a Config, phase: Phase) -> Self {
        Self { ir, config, phase, ledger: Ledger::default(), report: Report::new(*config) }
    }

    /// Checks the settings and reads the ledger. Says whether the phase can go on.
    fn start(&mut self) -> bool {
        if let Err(error) = self.config.validate() {
            self.diagnose_module(Problem::Config(error));
            return false;
        }
        for text in self.ir.ledger() {
            if self.ledger.read_line(&text).is_none() {
                self.diagnose_module(Problem::DamagedLedger { text });
            }
        }
        true
    }

    fn finish(self) -> Report {
        if self.report.changed {
            self.ir.set_ledger(&self.ledger.lines());
        }
        self.report
    }

    pub(super) fn is_defined(&self, function: I::Function) -> bool {
        self.ir.blocks(function).next().is_some()
    }

    fn is_finished(&self, function: I::Function) -> bool {
        self.ir.attribute(function, FINISHED).is_some()
    }

    /// The functions that can have markers and are not finished yet.
    pub(super) fn pending_functions(&self) -> Vec<(I::Function, Target)> {
        let open = self.ir.functions().filter(|&f| self.is_defined(f) && !self.is_finished(f));
        open.filter_map(|function| Some((function, Target::of(self.ir, function)?))).collect()
    }

    /// Accounts for the definitions that are not pending.
    fn report_left_out(&mut self) {
        let mut targets = BTreeSet::<String>::new();
        for function in self.ir.functions().filter(|&f| self.is_defined(f)).collect::<Vec<_>>() {
            if self.is_finished(function) {
                self.report.summary.skip(SkipReason::AlreadyInstrumented);
            } else if Target::of(self.ir, function).is_none() {
                self.report.summary.skip(SkipReason::UnsupportedTarget);
                targets.insert(target_name(self.ir, function).into());
            }
        }
        let Config { functions, barriers, memory, addresses, .. } = *self.config;
        if functions.is_some() || barriers || memory.is_some() || addresses.any() {
            for target in targets {
                self.diagnose_module(Problem::TargetSkipped { target });
            }
        }
    }

    pub(super) fn diagnose(&mut self, problem: Problem, function: I::Function, at: I::Value) {
        let function = Some(self.ir.name(function).into());
        // The outermost call is the programmer's line; the inner ones may be a header's wrappers.
        let location = self.ir.locations(at).pop();
        self.record(Diagnostic { problem, function, location }, Some(at));
    }

    pub(super) fn diagnose_module(&mut self, problem: Problem) {
        self.record(Diagnostic { problem, function: None, location: None }, None);
    }

    fn record(&mut self, diagnostic: Diagnostic, at: Option<I::Value>) {
        self.ir.diagnose(&diagnostic, at);
        self.report.diagnostics.push(diagnostic);
    }
}

/// Every instruction of a function, in layout order.
pub(super) fn body<I: Ir>(ir: &I, function: I::Function) -> impl Iterator<Item = I::Value> {
    ir.blocks(function).flat_map(|block| ir.instructions(block))
}
