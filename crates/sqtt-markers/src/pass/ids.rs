//! Giving each entry of the ledger its ID and its row.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use hashbrown::HashSet;

use super::functions::definition;
use super::intrinsics::Numeric;
use super::ledger::{Entry, EntryIndex, EntryKind, Key};
use super::phases::Pass;
use super::sites::{Emission, Plan};
use super::{Ir, Kind, Problem};
use crate::funcmap::Row;
use crate::wire::{ClockLayout, Marker, MarkerId};

/// How much of its code object a module is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    /// All of it that has markers. IDs count from 1, or from
    /// [`first_id`](crate::config::Config::first_id).
    #[default]
    Whole,
    /// One of several modules that are finished apart and linked later, as with `-fgpu-rdc`.
    ///
    /// Unless `first_id` is set, a hash of the module's markers picks a range in the upper half of
    /// the IDs. The immediate form is then out of reach. Should two ranges overlap, readers report
    /// the [collision](crate::funcmap::FuncMap::collisions) and do not guess.
    Part,
}

/// The ID of each entry.
pub(super) struct Ids(Vec<Option<MarkerId>>);

impl Ids {
    pub(super) fn of(&self, entry: EntryIndex) -> Option<MarkerId> {
        self.0[entry.get()]
    }
}

impl<I: Ir> Pass<'_, I> {
    /// Allocates IDs and writes the report's function map. `None` after an error.
    pub(super) fn allocate_ids(&mut self, plans: &[Plan<I>], unit: Unit) -> Option<Ids> {
        let clock = self.config.clock.filter(|_| plans.iter().any(|plan| self.packs(plan)));
        let ids = self.check_payloads(clock).and_then(|()| self.number(plans, unit, clock));
        let ids = ids.map_err(|problem| self.diagnose_module(problem)).ok()?;

        let dynamic = plans.iter().find_map(|plan| Some((plan.function, plan.dynamic_numeric?)));
        if let Some((function, at)) = dynamic.filter(|_| ids.0.iter().any(Option::is_some)) {
            self.diagnose(Problem::DynamicNumericMarker, function, at);
        }
        let ir = &*self.ir;
        let kernels = plans.iter().map(|plan| plan.function).filter(|&f| ir.is_entry_point(f));
        let map = &mut self.report.map;
        map.set_clock(clock);
        map.extend(kernels.map(|f| Row::kernel(ir.name(f)).with_location(&definition(ir, f))));
        let entries = self.ledger.entries.iter().zip(&ids.0);
        map.extend(entries.filter_map(|(entry, &id)| Some(row(entry, id?))));
        Some(ids)
    }

    /// Whether some word of this function will carry the clock, if one is configured.
    fn packs(&self, plan: &Plan<I>) -> bool {
        let is_packed = |emission: &Emission<_>| match *emission {
            Emission::Numeric(marker) => is_numeric_exit(self.ir, marker),
            Emission::Header(..) | Emission::Addresses(..) => true,
        };
        plan.target.trace.clock.is_some() && plan.sites.iter().any(|site| is_packed(&site.emission))
    }

    fn check_payloads(&self, clock: Option<ClockLayout>) -> Result<(), Problem> {
        let name = self.ledger.entries.iter().find_map(|entry| match entry.kind {
            EntryKind::Data => Some(entry.name.as_str()),
            EntryKind::Address(op, _) => Some(op.name()),
            _ => None,
        });
        match clock.and(name) {
            Some(name) => Err(Problem::PayloadWithClock { name: name.into() }),
            None => Ok(()),
        }
    }

    fn number(
        &mut self,
        plans: &[Plan<I>],
        unit: Unit,
        clock: Option<ClockLayout>,
    ) -> Result<Ids, Problem> {
        let largest = clock.map_or(MarkerId::MAX, ClockLayout::max_id).get();
        // A reader masks the clock's bits off a word before it looks the ID up.
        let words = plans.iter().flat_map(|plan| &plan.numeric_words);
        let numeric: HashSet<u32> = words.map(|&w| MarkerId::of_word(w).get() & largest).collect();
        let entries = &self.ledger.entries;
        let mut order: Vec<usize> = (0..entries.len()).filter(|&at| !entries[at].pruned).collect();
        let first = match (self.config.first_id, unit) {
            (Some(first), _) => first.get(),
            (None, Unit::Whole) => MarkerId::FIRST.get(),
            (None, Unit::Part) => hashed_start(entries, order.len() + numeric.len(), largest),
        };
        let is_free = |id: &u32| {
            !numeric.contains(id) && !self.ledger.taken.iter().any(|taken| taken.contains(id))
        };
        let free: Vec<u32> = (first..=largest).filter(is_free).take(order.len()).collect();
        if free.len() < order.len() {
            return Err(Problem::TooManyIds { count: order.len(), largest });
        }

        // AMD's order is kept while every ID fits the immediate form: it ranks the named markers
        // and functions, and only if there are functions. Otherwise all compete for the small IDs.
        let ranked = if free.last() > Some(&MarkerId::MAX_IMMEDIATE.get()) {
            order.len()
        } else if self.ledger.has_functions() {
            let is_automatic = |kind| matches!(kind, EntryKind::System | EntryKind::Address(..));
            order.partition_point(|&at| !is_automatic(entries[at].kind))
        } else {
            0
        };
        order[..ranked].sort_by_key(|&at| Reverse(entries[at].sites));
        let mut ids = vec![None; entries.len()];
        order.iter().zip(&free).for_each(|(&at, &id)| ids[at] = MarkerId::new(id));
        self.ledger.taken.extend(free.last().map(|&last| first..=last));
        Ok(Ids(ids))
    }
}

/// The one numeric word that is packed with the clock.
pub(super) fn is_numeric_exit<I: Ir>(ir: &I, marker: Numeric<I::Value>) -> bool {
    let exit = Marker::Exit.encode();
    match marker {
        Numeric::Full(word) => ir.kind(word) == Kind::Constant(exit.into()),
        Numeric::Immediate(word) => u32::from(word) == exit,
    }
}

/// A start for `count` IDs that other modules are unlikely to reach. The lower half is left to
/// their numeric markers.
fn hashed_start(entries: &[Entry], count: usize, largest: u32) -> u32 {
    let hash = entries.iter().fold(Key(Key::EMPTY.0 ^ count as u64), |hash, entry| {
        let identity = (entry.kind, entry.sites, entry.pruned);
        hash.with(&alloc::format!("{identity:?}")).with(&entry.name).with(&entry.location)
    });
    let half = largest / 2 + 1;
    match u64::from(half).checked_sub(count as u64) {
        Some(slack) => half + (hash.0 % (slack + 1)) as u32,
        None => MarkerId::FIRST.get(),
    }
}

fn row(entry: &Entry, id: MarkerId) -> Row {
    let row = match entry.kind {
        EntryKind::Function { .. } => Row::function(id, &entry.name),
        EntryKind::Scope => Row::scope(id, &entry.name),
        EntryKind::Point | EntryKind::System => Row::point(id, &entry.name),
        EntryKind::Data => Row::data(id, &entry.name),
        EntryKind::Address(op, wave) => Row::address(id, op, wave),
    };
    row.with_location(&entry.location)
}
