//! Taking the delay out of arrival times.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::Slot;
use crate::wire::ClockLayout;

/// How the packed clock of each SIMD relates to trace time.
///
/// A record's time is its arrival, which lags the instruction by a varying delay. The packed clock
/// has no delay but an unknown phase. The least delayed header of a SIMD gives the phase, so a first
/// pass over the records finds it ([`Decoder::into_calibration`](super::Decoder::into_calibration))
/// and a second uses it ([`Decoder::with_calibration`](super::Decoder::with_calibration)).
/// Delays must differ by less than half of the layout's [period](ClockLayout::period).
#[derive(Clone, Debug, Default)]
pub struct Calibration {
    domains: Vec<Domain>,
    indices: HashMap<(Slot, ClockLayout), usize>,
}

impl Calibration {
    /// The domain of a header. `cached` remembers it for the rest of the wave.
    #[inline]
    pub(super) fn domain(&mut self, cached: &mut Option<usize>, sample: Sample) -> &mut Domain {
        let index = *cached.get_or_insert_with(|| self.find(sample));
        &mut self.domains[index]
    }

    #[cold]
    fn find(&mut self, first: Sample) -> usize {
        let simd = Slot { wave: 0, ..first.slot };
        *self.indices.entry((simd, first.layout)).or_insert_with(|| {
            self.domains.push(Domain { first, least_delay: 0, ticks: false });
            self.domains.len() - 1
        })
    }
}

/// The two times of a packed header.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub(super) slot: Slot,
    pub(super) layout: ClockLayout,
    pub(super) arrival: i64,
    pub(super) clock: u32,
}

/// The headers that share one counter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Domain {
    first: Sample,
    least_delay: i64,
    /// A clock that never moves was stripped by another tool, or is not running.
    ticks: bool,
}

impl Domain {
    #[inline]
    pub(super) fn observe(&mut self, sample: Sample) {
        self.least_delay = self.least_delay.min(self.delay(sample));
        self.ticks |= sample.clock != self.first.clock;
    }

    /// The cycles by which a header was certainly late: the unsampled bits could explain the rest.
    #[inline]
    pub(super) fn lateness(&self, sample: Sample) -> i64 {
        let unsampled = (1 << sample.layout.shift()) - 1;
        if self.ticks { (self.delay(sample) - self.least_delay - unsampled).max(0) } else { 0 }
    }

    /// How much more than the first header this one was delayed.
    #[inline]
    fn delay(&self, sample: Sample) -> i64 {
        let period = sample.layout.period() as i64;
        let ticks = i64::from(sample.clock) - i64::from(self.first.clock);
        let drift = sample.arrival.wrapping_sub(self.first.arrival).wrapping_sub(ticks);
        (drift.wrapping_add(period / 2) & (period - 1)) - period / 2
    }
}
