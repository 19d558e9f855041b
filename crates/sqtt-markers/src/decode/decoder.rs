//! Sorting records into waves.

use alloc::vec::Vec;
use core::fmt;

use super::slots::SlotNumbers;
use super::wave::{Shared, SlotState};
use super::{
    Calibration, Catalog, DEFAULT_MAX_DEPTH, Event, KernelId, Occupancy, Record, Report, Slot, Wave,
};

/// Decodes a whole trace, and hands each event to `sink`.
///
/// The slices may be in any order: they are sorted by time in place, and equal times keep their
/// order. Times are corrected where a map packs the clock. Without any `occupancy`, each slot counts
/// as one wave of [`KernelId::UNKNOWN`].
pub fn decode(
    catalog: &Catalog,
    occupancy: &mut [Occupancy],
    records: &mut [Record],
    sink: impl FnMut(&Wave, Event<'_>),
) -> Report {
    occupancy.sort_by_key(|change| change.time);
    Decoder::new(catalog, sink).with_schedule(occupancy).decode_all(records)
}

/// A record or launch that is earlier than one that its slot has already had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{slot} goes back in time, from cycle {previous} to {time}")]
#[non_exhaustive]
pub struct OutOfOrder {
    /// The slot.
    pub slot: Slot,
    /// The time that came late.
    pub time: i64,
    /// The time that the slot had reached.
    pub previous: i64,
}

/// Decodes records as they come. Its memory depends on the number of slots, not of records.
///
/// The records and launches of each slot must come in time order. One decoder serves one time base,
/// which may span shader engines.
///
/// ```
/// use sqtt_markers::decode::{Catalog, Decoder, Event, Occupancy, Record, Slot};
/// use sqtt_markers::funcmap::FuncMap;
///
/// let mut catalog = Catalog::from(FuncMap::parse(b"K:k\nP:1:n\nR:1:extra_payload_count=1").0);
/// let (kernel, slot) = (catalog.kernel("k"), Slot::default());
///
/// let mut values = Vec::new();
/// let mut decoder = Decoder::new(&catalog, |_wave, event| {
///     if let Event::Point { payload, .. } = event {
///         values.extend_from_slice(payload);
///     }
/// });
/// decoder.occupancy(Occupancy::launch(0, slot, kernel))?;
/// decoder.record(Record::new(10, slot, 0x4))?;
/// decoder.record(Record::new(14, slot, 42))?;
/// assert_eq!(decoder.finish().waves, 1);
/// assert_eq!(values, [42]);
/// # Ok::<(), sqtt_markers::decode::OutOfOrder>(())
/// ```
pub struct Decoder<'c, F> {
    catalog: &'c Catalog,
    assumed: KernelId,
    schedule: &'c [Occupancy],
    numbers: SlotNumbers,
    states: Vec<SlotState<'c>>,
    shared: Shared<F>,
}

impl<'c, F: FnMut(&Wave, Event<'_>)> Decoder<'c, F> {
    /// A decoder that hands each event to `sink`.
    pub fn new(catalog: &'c Catalog, sink: F) -> Self {
        let shared = Shared {
            sink,
            report: Report::default(),
            calibration: Calibration::default(),
            calibrated: false,
            max_depth: DEFAULT_MAX_DEPTH,
        };
        Self {
            catalog,
            assumed: KernelId::UNKNOWN,
            schedule: &[],
            numbers: SlotNumbers::new(),
            states: Vec::new(),
            shared,
        }
    }

    /// Gives all launches and retirements ahead, sorted by time, instead of through
    /// [`occupancy`](Self::occupancy). Each takes effect before the first record that is not earlier.
    #[must_use]
    pub fn with_schedule(self, schedule: &'c [Occupancy]) -> Self {
        Self { schedule, ..self }
    }

    /// Takes waves whose launch is not in the trace to run `kernel`.
    #[must_use]
    pub fn with_assumed_kernel(self, kernel: KernelId) -> Self {
        Self { assumed: kernel, ..self }
    }

    /// Changes the [depth limit](DEFAULT_MAX_DEPTH).
    #[must_use]
    pub fn with_max_depth(mut self, depth: usize) -> Self {
        self.shared.max_depth = depth;
        self
    }

    /// Corrects times by what an earlier pass over the same records found.
    #[must_use]
    pub fn with_calibration(mut self, calibration: Calibration) -> Self {
        (self.shared.calibration, self.shared.calibrated) = (calibration, true);
        self
    }

    /// Takes a launch or a retirement. Only a launch ends the slot's wave, since records can arrive
    /// after retirement.
    ///
    /// # Errors
    /// If a launch is out of order. It is then left out.
    #[inline(never)]
    pub fn occupancy(&mut self, change: Occupancy) -> Result<(), OutOfOrder> {
        let catalog = self.catalog;
        let (state, shared) = self.state(change.slot);
        match change.launched {
            Some(kernel) => {
                check_order(state, change.time)?;
                state.launch(change.time, (kernel, catalog.table(kernel)), shared);
            }
            None => state.retire(change.time),
        }
        Ok(())
    }

    /// Takes a record.
    ///
    /// # Errors
    /// If it is out of order, or the schedule is. It is then left out.
    #[inline(always)]
    pub fn record(&mut self, record: Record) -> Result<(), OutOfOrder> {
        self.follow_schedule(record.time)?;
        if record.trap {
            self.shared.report.trap_records += 1;
        } else {
            let (state, shared) = self.state(record.slot);
            check_order(state, record.time)?;
            state.record(record, shared);
        }
        self.shared.report.records += 1;
        Ok(())
    }

    /// Ends the waves that are left, in the order of their slots.
    pub fn finish(mut self) -> Report {
        // Past the last record, a launch that is out of order can take no record from another wave.
        while self.follow_schedule(i64::MAX).is_err() {}
        self.states.sort_unstable_by_key(|state| state.wave.slot);
        self.states.iter_mut().for_each(|state| state.end(&mut self.shared));
        self.shared.report
    }

    /// Stops, and returns what the packed clocks of the records so far have shown.
    pub fn into_calibration(self) -> Calibration {
        self.shared.calibration
    }

    /// Sorts `records` by time, calibrates if the catalog needs it, takes them all and finishes.
    /// Records from before what this decoder has already taken are left out.
    pub fn decode_all(mut self, records: &mut [Record]) -> Report {
        let time = |record: &Record| record.time;
        if self.catalog.needs_calibration() && !self.shared.calibrated {
            let calibration = loop {
                match self.calibrate(records) {
                    Some(calibration) => break calibration,
                    None => records.sort_by_key(time),
                }
            };
            self = self.with_calibration(calibration);
        } else if !records.is_sorted_by_key(time) {
            records.sort_by_key(time);
        }
        records.iter().for_each(|&record| _ = self.record(record));
        self.finish()
    }

    /// `None` if the records are not sorted, which saves a pass to find that out. A map that can be
    /// corrected has no payloads, so no framing is needed.
    fn calibrate(&self, records: &[Record]) -> Option<Calibration> {
        let mut first = Decoder::new(self.catalog, |_, _| {})
            .with_schedule(self.schedule)
            .with_assumed_kernel(self.assumed);
        let mut previous = i64::MIN;
        for &record in records {
            if record.time < core::mem::replace(&mut previous, record.time) {
                return None;
            }
            if first.follow_schedule(record.time).is_ok() && !record.trap {
                let (state, shared) = first.state(record.slot);
                state.sample_clock(record, shared);
            }
        }
        Some(first.into_calibration())
    }

    #[inline(always)]
    fn follow_schedule(&mut self, until: i64) -> Result<(), OutOfOrder> {
        while let [change, rest @ ..] = self.schedule
            && change.time <= until
        {
            self.schedule = rest;
            self.occupancy(*change)?;
        }
        Ok(())
    }

    #[inline]
    fn state(&mut self, slot: Slot) -> (&mut SlotState<'c>, &mut Shared<F>) {
        let index = self.numbers.of(slot);
        if index == self.states.len() {
            self.add_state(Wave { slot, kernel: self.assumed, index });
        }
        (&mut self.states[index], &mut self.shared)
    }

    #[cold]
    fn add_state(&mut self, wave: Wave) {
        self.states.push(SlotState::new(wave, self.catalog.table(wave.kernel)));
    }
}

#[inline]
fn check_order(state: &SlotState<'_>, time: i64) -> Result<(), OutOfOrder> {
    if time < state.arrival {
        return Err(OutOfOrder { slot: state.wave.slot, time, previous: state.arrival });
    }
    Ok(())
}

impl<F> fmt::Debug for Decoder<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder").field("report", &self.shared.report).finish_non_exhaustive()
    }
}
