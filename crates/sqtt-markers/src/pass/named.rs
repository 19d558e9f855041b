//! From calls of the headers' sentinel functions to placeholders.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use smallvec::SmallVec;

use super::builder::Builder;
use super::calls::CallGraph;
use super::intrinsics::is_debug;
use super::ledger::{Entry, EntryKind, Key};
use super::phases::{Pass, Phase, body};
use super::placeholder::{Placeholder, Role};
use super::target::{Target, target_name};
use super::values::{Source, Values};
use super::{BinaryOp, Ir, Kind, Op, Problem};
use crate::funcmap::safe_name;

/// An undefined function that stands for a named marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sentinel {
    Enter,
    Exit,
    Point,
    Data,
}

impl Sentinel {
    /// Knows the names in AMD's `markers.hpp` and in its successor, `sqtt_marker.h`.
    pub(super) fn named(callee: &str) -> Option<Self> {
        let prefixes = ["__sqtt_named_marker_", "sqtt_marker_"];
        match prefixes.into_iter().find_map(|prefix| callee.strip_prefix(prefix))? {
            "enter" => Some(Self::Enter),
            "exit" => Some(Self::Exit),
            "point" => Some(Self::Point),
            "data" => Some(Self::Data),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
struct SentinelCall<V> {
    call: V,
    sentinel: Sentinel,
    directly_after_exit: bool,
}

/// Finds sentinel calls.
struct Finder {
    /// With markers disabled, the newer header defines empty functions under the sentinels' names.
    defined: Vec<String>,
}

impl Finder {
    fn calls<I: Ir>(&self, ir: &I, function: I::Function) -> Vec<SentinelCall<I::Value>> {
        let mut calls = Vec::new();
        let mut previous = None;
        for call in body(ir, function) {
            let sentinel = match ir.kind(call) {
                Kind::Call(callee) if is_debug(callee) => continue,
                Kind::Call(callee) if !self.defined.iter().any(|name| name == callee) => {
                    Sentinel::named(callee)
                }
                _ => None,
            };
            let directly_after_exit = previous == Some(Sentinel::Exit);
            calls.extend(sentinel.map(|sentinel| SentinelCall {
                call,
                sentinel,
                directly_after_exit,
            }));
            previous = sentinel;
        }
        calls
    }
}

/// A function with named markers.
struct Marked<I: Ir> {
    function: I::Function,
    calls: Vec<SentinelCall<I::Value>>,
    /// Whether it takes a marker's name as an argument.
    is_wrapper: bool,
    /// Whether a direct call of it could not be inlined.
    still_called: bool,
}

/// One name that a marker can have, and the pointer that selects it.
struct Candidate<V> {
    name: String,
    pointer: Source<V>,
}

impl<I: Ir> Pass<'_, I> {
    pub(super) fn resolve_named_markers(&mut self) {
        let (functions, declarations): (Vec<_>, Vec<_>) =
            self.ir.functions().partition(|&function| self.is_defined(function));
        let names = functions.iter().map(|&function| self.ir.name(function));
        let defined = names.filter(|name| Sentinel::named(name).is_some()).map(Into::into);
        let finder = Finder { defined: defined.collect() };
        let mut marked: Vec<_> = functions.iter().map(|&f| self.survey(&finder, f)).collect();
        if marked.iter().any(|function| function.is_wrapper) {
            self.inline_wrappers(&finder, &functions, &mut marked);
        }
        let mut planted = Vec::new();
        for function in marked.iter().filter(|function| !function.calls.is_empty()) {
            self.report.changed = true;
            if !(function.is_wrapper && self.ir.discard_if_unused(function.function)) {
                self.replace_sentinels(function);
                planted.push(function.function);
            }
        }
        self.merge_exits(planted);
        for declaration in declarations {
            if Sentinel::named(self.ir.name(declaration)).is_some() {
                self.report.changed |= self.ir.discard_if_unused(declaration);
            }
        }
    }

    fn survey(&self, finder: &Finder, function: I::Function) -> Marked<I> {
        let calls = finder.calls(self.ir, function);
        let values = Values::new(function);
        let is_wrapper = !self.ir.is_entry_point(function)
            && calls.iter().any(|marker| self.is_forwarded(&values, marker.call));
        Marked { function, calls, is_wrapper, still_called: false }
    }

    fn is_forwarded(&self, values: &Values<I>, call: I::Value) -> bool {
        let sources = self.ir.operand(call, 0).and_then(|name| values.sources(self.ir, name));
        sources.into_iter().flatten().any(|(source, _)| self.ir.kind(source) == Kind::Argument)
    }

    /// Works from the callees up, since a wrapper's caller may turn out to be a wrapper too.
    fn inline_wrappers(
        &mut self,
        finder: &Finder,
        functions: &[I::Function],
        marked: &mut [Marked<I>],
    ) {
        let graph = CallGraph::new(self.ir, functions);
        let mut settled = vec![false; functions.len()];
        for caller in graph.callees_first() {
            let mut grew = false;
            // Backwards, so that each split of a block moves little.
            for &(call, callee) in graph.calls[caller].iter().rev() {
                if settled[callee] && marked[callee].is_wrapper && self.ir.inline_call(call) {
                    grew = true;
                } else {
                    marked[callee].still_called = true;
                }
            }
            if grew {
                let still_called = marked[caller].still_called;
                marked[caller] = Marked { still_called, ..self.survey(finder, functions[caller]) };
            }
            settled[caller] = true;
        }
    }

    fn replace_sentinels(&mut self, marked: &Marked<I>) {
        if Target::of(self.ir, marked.function).is_none() {
            if self.phase == Phase::Late {
                let target = target_name(self.ir, marked.function).into();
                let first = marked.calls[0].call;
                self.diagnose(Problem::UnsupportedTarget { target }, marked.function, first);
                marked.calls.iter().for_each(|marker| self.ir.remove(marker.call));
            }
            return;
        }
        let values = Values::new(marked.function);
        // An exit waits here to see whether it is fused with the marker after it.
        let mut exit = None;
        for marker in &marked.calls {
            let (role, kind) = match marker.sentinel {
                Sentinel::Exit => {
                    self.replace_exit(exit.replace(marker.call));
                    continue;
                }
                Sentinel::Enter if marker.directly_after_exit => (Role::Switch, EntryKind::Scope),
                Sentinel::Enter => (Role::Enter, EntryKind::Scope),
                Sentinel::Point => (Role::Point, EntryKind::Point),
                Sentinel::Data => (Role::Point, EntryKind::Data),
            };
            let replaced = self
                .candidates(marked, &values, marker.call)
                .and_then(|names| self.plant(marked.function, marker.call, role, kind, &names));
            match replaced {
                Ok(()) if role == Role::Switch => {
                    exit.take().into_iter().for_each(|fused| self.ir.remove(fused));
                }
                Ok(()) => {}
                // Optimisation may yet make the name a constant.
                Err(_) if self.phase == Phase::Early => continue,
                Err(problem) => self.diagnose(problem, marked.function, marker.call),
            }
            self.ir.remove(marker.call);
        }
        self.replace_exit(exit);
    }

    fn replace_exit(&mut self, exit: Option<I::Value>) {
        let Some(call) = exit else { return };
        Placeholder::named_exit().build(&mut Builder::before(self.ir, call), &[]);
        self.ir.remove(call);
    }

    fn candidates(
        &mut self,
        marked: &Marked<I>,
        values: &Values<I>,
        call: I::Value,
    ) -> Result<Vec<Candidate<I::Value>>, Problem> {
        let name = self.ir.operand(call, 0).ok_or(Problem::UnresolvedName)?;
        let spent = self.phase == Phase::Late && marked.is_wrapper && !marked.still_called;
        if spent && self.is_forwarded(values, call) {
            self.diagnose(Problem::WrapperKept, marked.function, call);
            return Ok(vec![Candidate {
                name: self.ir.name(marked.function).into(),
                pointer: (name, 0),
            }]);
        }
        let sources = values.sources(self.ir, name).ok_or(Problem::UnresolvedName)?;
        let candidate = |pointer| Ok(Candidate { name: string_at(self.ir, pointer)?, pointer });
        sources.into_iter().map(candidate).collect()
    }

    fn plant(
        &mut self,
        function: I::Function,
        call: I::Value,
        role: Role,
        kind: EntryKind,
        candidates: &[Candidate<I::Value>],
    ) -> Result<(), Problem> {
        let payload = match kind {
            EntryKind::Data => Some(self.ir.operand(call, 1).ok_or(Problem::MissingPayload)?),
            _ => None,
        };
        let keys = candidates.iter().map(|each| self.intern_name(kind, &each.name, function, call));
        let placeholder = Placeholder { role, keys: keys.collect() };
        let name = self.ir.operand(call, 0).filter(|_| candidates.len() > 1);
        let mut builder = Builder::before(self.ir, call);
        let choice = name.map(|name| index_of(&mut builder, name, candidates));
        let payload = payload.map(|value| builder.insert(Op::Word(value, 0)));
        let args: SmallVec<[_; 2]> = choice.into_iter().chain(payload).collect();
        placeholder.build(&mut builder, &args);
        Ok(())
    }

    fn intern_name(
        &mut self,
        kind: EntryKind,
        name: &str,
        function: I::Function,
        call: I::Value,
    ) -> Key {
        let recorded = safe_name(name);
        let known = self.ledger.entries.len();
        let key = self.ledger.intern(Entry::new(kind, &recorded, String::new()));
        if let Cow::Owned(recorded) = recorded
            && self.ledger.entries.len() > known
        {
            self.diagnose(Problem::NameChanged { name: name.into(), recorded }, function, call);
        }
        key
    }
}

/// The C string that a constant pointer points at.
fn string_at<I: Ir>(ir: &I, (base, offset): Source<I::Value>) -> Result<String, Problem> {
    let Kind::Bytes(bytes) = ir.kind(base) else { return Err(Problem::UnresolvedName) };
    let rest = usize::try_from(offset).ok().and_then(|offset| bytes.get(offset..));
    match rest.ok_or(Problem::UnresolvedName)?.split(|&byte| byte == 0).next() {
        None | Some([]) => Err(Problem::EmptyName),
        Some(name) => Ok(String::from_utf8_lossy(name).into_owned()),
    }
}

/// Builds code that finds which candidate `name` points at. The low words of the addresses are
/// enough to tell, and are the same in the constant, global and flat address spaces.
fn index_of<I: Ir>(
    builder: &mut Builder<'_, I>,
    name: I::Value,
    candidates: &[Candidate<I::Value>],
) -> I::Value {
    let address = builder.insert(Op::Word(name, 0));
    let mut found = builder.ir.constant(0);
    for (index, &Candidate { pointer: (base, offset), .. }) in (0..).zip(candidates).skip(1) {
        let base = builder.insert(Op::Word(base, 0));
        let candidate = builder.with_constant(BinaryOp::Add, base, offset as u32);
        let same = builder.insert(Op::Equal(address, candidate));
        let index = builder.ir.constant(index);
        found = builder.insert(Op::Select(same, index, found));
    }
    found
}
