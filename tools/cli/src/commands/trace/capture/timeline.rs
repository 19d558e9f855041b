//! From shader cycles to real time, by `realtime.json`.

use std::path::Path;

use serde::Deserialize;

use super::json::{ByEngine, read_optional};
use crate::commands::trace::notes::Notes;

/// Samples closer than this many ticks of the real-time clock would mostly measure its rounding.
const MIN_TICKS: u64 = 100;

/// Pairs of shader clock and real-time clock, for each engine.
#[derive(Default)]
pub(crate) struct Realtime(ByEngine<(i64, u64), Header>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Header {
    metadata: Metadata,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    frequency: f64,
}

impl Realtime {
    pub(in crate::commands::trace) fn read(run: &Path, notes: &mut Notes) -> Self {
        let mut file: ByEngine<(i64, u64), Header> =
            read_optional(&run.join("realtime.json"), notes);
        for samples in file.engines.values_mut() {
            samples.sort_unstable();
            samples.dedup_by(|next, kept| {
                next.0 == kept.0 || next.1 < kept.1.saturating_add(MIN_TICKS)
            });
        }
        Self(file)
    }

    /// The timeline of `engine`, if the file gives the clock's rate. Those of one run share their
    /// zero, which is not after cycle `first` of any engine.
    pub(crate) fn timeline(&self, engine: u8, first: i64) -> Option<Timeline> {
        let engines = self.0.engines.keys().filter_map(|&engine| self.unshifted(engine));
        let zero = engines.map(|mut other| other.exact(first)).min_by(f64::total_cmp)?;
        // An engine without samples is on the same clock as the others.
        let mut timeline =
            [engine].iter().chain(self.0.engines.keys()).find_map(|&at| self.unshifted(at))?;
        timeline.points.iter_mut().for_each(|point| point.1 -= zero);
        Some(timeline)
    }

    fn unshifted(&self, engine: u8) -> Option<Timeline> {
        let frequency = Some(self.0.rest.metadata.frequency).filter(|&hertz| hertz > 0.0)?;
        let earliest =
            self.0.engines.values().filter_map(|samples| Some(samples.first()?.1)).min()?;
        let nanoseconds = |ticks: u64| (ticks - earliest) as f64 * 1e9 / frequency;
        let samples = self.0.engines.get(&engine)?.iter();
        let points: Vec<_> = samples.map(|&(cycle, ticks)| (cycle, nanoseconds(ticks))).collect();
        let &[first, .., last] = points.as_slice() else { return None };
        Some(Timeline { cycle_time: slope(first, last), points, segment: 0 })
    }
}

/// Interpolates between samples, since the shader clock follows the GPU's power state.
pub(crate) struct Timeline {
    /// Cycles and nanoseconds, both ascending. Never empty.
    points: Vec<(i64, f64)>,
    /// Nanoseconds for each cycle before the first point and after the last.
    cycle_time: f64,
    /// Where the latest time was found.
    segment: usize,
}

impl Timeline {
    /// A clock of constant rate, with its zero at cycle `first`.
    pub(crate) fn steady(megahertz: f64, first: i64) -> Self {
        Self { points: vec![(first, 0.0)], cycle_time: 1e3 / megahertz, segment: 0 }
    }

    #[inline]
    pub(crate) fn nanoseconds(&mut self, cycle: i64) -> u64 {
        (self.exact(cycle) + 0.5) as u64
    }

    #[inline]
    fn exact(&mut self, cycle: i64) -> f64 {
        let ends_before = self.points.get(self.segment + 1).is_some_and(|next| next.0 <= cycle);
        if ends_before || cycle < self.points[self.segment].0 {
            self.segment = self.points.partition_point(|point| point.0 <= cycle).saturating_sub(1);
        }
        let start = self.points[self.segment];
        let end = self.points.get(self.segment + 1).filter(|_| start.0 <= cycle);
        let cycle_time = end.map_or(self.cycle_time, |&end| slope(start, end));
        start.1 + cycle.saturating_sub(start.0) as f64 * cycle_time
    }
}

fn slope(start: (i64, f64), end: (i64, f64)) -> f64 {
    (end.1 - start.1) / end.0.saturating_sub(start.0) as f64
}
