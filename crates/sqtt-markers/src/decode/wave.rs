//! The state machine of one wave slot.

use alloc::vec::Vec;

use super::table::{Meaning, Table};
use super::{AddressBlock, Calibration, Event, KernelId, Record, Report, Wave};
use crate::wire::{Marker, MarkerId};

/// What all slots of a decoder share.
pub(super) struct Shared<F> {
    pub(super) sink: F,
    pub(super) report: Report,
    pub(super) calibration: Calibration,
    pub(super) calibrated: bool,
    pub(super) max_depth: usize,
}

/// A header whose payload is still arriving.
#[derive(Clone, Copy)]
struct Pending {
    id: MarkerId,
    meaning: Meaning,
}

pub(super) struct SlotState<'c> {
    pub(super) wave: Wave,
    /// The time of the latest record or launch. Nothing earlier may follow.
    pub(super) arrival: i64,
    table: &'c Table,
    /// The wave's place in the calibration.
    domain: Option<usize>,
    launched: Option<i64>,
    retired: Option<i64>,
    started: bool,
    /// The time of the latest event.
    now: i64,
    scopes: Vec<(MarkerId, i64)>,
    /// Open scopes past the depth limit.
    hidden_scopes: u64,
    pending: Option<Pending>,
    payload: Vec<u32>,
}

impl<'c> SlotState<'c> {
    pub(super) fn new(wave: Wave, table: &'c Table) -> Self {
        Self {
            wave,
            arrival: i64::MIN,
            table,
            domain: None,
            launched: None,
            retired: None,
            started: false,
            now: i64::MIN,
            scopes: Vec::new(),
            hidden_scopes: 0,
            pending: None,
            payload: Vec::new(),
        }
    }

    pub(super) fn launch<F: FnMut(&Wave, Event<'_>)>(
        &mut self,
        time: i64,
        (kernel, table): (KernelId, &'c Table),
        shared: &mut Shared<F>,
    ) {
        self.retired = self.retired.map(|retired| retired.min(time));
        self.end(shared);
        shared.report.launches += 1;
        (self.wave.kernel, self.table, self.domain) = (kernel, table, None);
        (self.arrival, self.launched, self.retired) = (time, Some(time), None);
    }

    pub(super) fn retire(&mut self, time: i64) {
        self.retired = Some(time);
    }

    #[inline(always)]
    pub(super) fn record<F: FnMut(&Wave, Event<'_>)>(
        &mut self,
        record: Record,
        shared: &mut Shared<F>,
    ) {
        self.arrival = record.time;
        if let Some(pending) = self.pending {
            self.payload.push(record.word);
            if self.payload.len() == pending.meaning.payload_words as usize {
                self.finish_payload(pending, shared);
            }
            return;
        }
        let (id, time) = self.header(record, shared);
        if !self.started {
            self.start(time, shared);
        }
        // A corrected time never overtakes an uncorrected one: a wave's words are in program order.
        self.now = self.now.max(time);
        // The flags are read from the word as it came, so that this branch does not wait for the map.
        let marker = Marker::decode(record.word);
        match marker {
            Marker::Nop => return,
            Marker::Exit => return self.exit(false, shared),
            Marker::Point(_) => {}
            Marker::Enter(_) | Marker::Switch(_) => {
                if matches!(marker, Marker::Switch(_)) {
                    self.exit(false, shared);
                }
                self.enter(id, shared);
            }
        }
        let meaning = self.meaning(id, &mut shared.report);
        if meaning.payload_words > 0 {
            self.pending = Some(Pending { id, meaning });
        } else if matches!(marker, Marker::Point(_)) {
            (shared.sink)(&self.wave, Event::Point { time: self.now, id, payload: &[] });
        }
    }

    /// Ends the slot's wave, if it sent anything.
    pub(super) fn end<F: FnMut(&Wave, Event<'_>)>(&mut self, shared: &mut Shared<F>) {
        if !core::mem::take(&mut self.started) {
            return;
        }
        shared.report.short_blocks += u64::from(self.pending.take().is_some());
        shared.report.unclosed_scopes += self.scopes.len() as u64;
        self.payload.clear();
        self.hidden_scopes = 0;
        self.now = self.now.max(self.retired.unwrap_or(self.arrival));
        while !self.scopes.is_empty() {
            self.exit(true, shared);
        }
        (shared.sink)(&self.wave, Event::End { time: self.now });
    }

    #[cold]
    fn start<F: FnMut(&Wave, Event<'_>)>(&mut self, first: i64, shared: &mut Shared<F>) {
        shared.report.waves += 1;
        shared.report.unlaunched_waves += u64::from(self.launched.is_none());
        (self.started, self.now) = (true, self.launched.unwrap_or(first));
        (shared.sink)(&self.wave, Event::Start { time: self.now });
    }

    /// The ID in a header, and when it was sent.
    #[inline(always)]
    fn header<F>(&mut self, record: Record, shared: &mut Shared<F>) -> (MarkerId, i64) {
        let Some(id) = self.table.packed_id(record) else {
            return (MarkerId::of_word(record.word), record.time);
        };
        let Some(layout) = self.table.correctable else { return (id, record.time) };
        let domain = shared.calibration.domain(&mut self.domain, record, layout);
        if !shared.calibrated {
            domain.observe(record);
            return (id, record.time);
        }
        let late = domain.lateness(record);
        shared.report.corrected_times += u64::from(late > 0);
        (id, record.time.saturating_sub(late))
    }

    /// Only calibrates. Few headers change the calibration, so that is asked first.
    #[inline(always)]
    pub(super) fn sample_clock<F>(&mut self, header: Record, shared: &mut Shared<F>) {
        if !self.domain.is_some_and(|domain| shared.calibration.covers(domain, header)) {
            self.header(header, shared);
        }
    }

    #[inline]
    fn meaning(&self, id: MarkerId, report: &mut Report) -> Meaning {
        let Some(meaning) = self.table.meaning(id) else {
            report.unknown_ids += 1;
            report.add_example((self.wave.kernel, id));
            return Meaning::default();
        };
        report.ambiguous_ids += u64::from(meaning.ambiguous);
        meaning
    }

    #[inline(always)]
    fn enter<F: FnMut(&Wave, Event<'_>)>(&mut self, id: MarkerId, shared: &mut Shared<F>) {
        if self.scopes.len() < shared.max_depth {
            self.scopes.push((id, self.now));
            (shared.sink)(&self.wave, Event::Enter { time: self.now, id });
        } else {
            self.hidden_scopes += 1;
            shared.report.too_deep += 1;
        }
    }

    #[inline(always)]
    fn exit<F: FnMut(&Wave, Event<'_>)>(&mut self, unclosed: bool, shared: &mut Shared<F>) {
        if self.hidden_scopes > 0 {
            self.hidden_scopes -= 1;
        } else if let Some((id, entered)) = self.scopes.pop() {
            (shared.sink)(&self.wave, Event::Exit { time: self.now, id, entered, unclosed });
        } else {
            shared.report.orphan_exits += 1;
        }
    }

    fn finish_payload<F: FnMut(&Wave, Event<'_>)>(
        &mut self,
        Pending { id, meaning }: Pending,
        shared: &mut Shared<F>,
    ) {
        let (time, words, base_bits) = (self.now, self.payload.as_slice(), self.table.base_bits);
        let event = match meaning.block {
            Some((op, wave)) => {
                Event::Addresses { time, id, block: AddressBlock { op, wave, base_bits, words } }
            }
            None => Event::Point { time, id, payload: words },
        };
        (shared.sink)(&self.wave, event);
        self.pending = None;
        self.payload.clear();
    }
}
