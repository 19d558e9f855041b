//! Taking the delay out of arrival times.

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
    domains: HashMap<(Slot, ClockLayout), Domain>,
}

/// The headers that share one counter.
#[derive(Clone, Copy, Debug)]
struct Domain {
    first_time: i64,
    first_clock: u32,
    least_delay: i64,
    /// A clock that never moves was stripped by another tool, or is not running.
    ticks: bool,
}

impl Domain {
    /// How much more than the first header this one was delayed.
    fn delay(&self, layout: ClockLayout, time: i64, clock: u32) -> i64 {
        let period = layout.period() as i64;
        let ticks = i64::from(clock) - i64::from(self.first_clock);
        let drift = time.wrapping_sub(self.first_time).wrapping_sub(ticks);
        (drift.wrapping_add(period / 2) & (period - 1)) - period / 2
    }
}

impl Calibration {
    pub(super) fn observe(&mut self, slot: Slot, layout: ClockLayout, time: i64, clock: u32) {
        let first = Domain { first_time: time, first_clock: clock, least_delay: 0, ticks: false };
        let domain = self.domains.entry((simd_of(slot), layout)).or_insert(first);
        domain.least_delay = domain.least_delay.min(domain.delay(layout, time, clock));
        domain.ticks |= clock != domain.first_clock;
    }

    /// The cycles by which the header was certainly late: the unsampled low bits could explain the rest.
    pub(super) fn lateness(&self, slot: Slot, layout: ClockLayout, time: i64, clock: u32) -> i64 {
        let domain = self.domains.get(&(simd_of(slot), layout)).filter(|domain| domain.ticks);
        domain.map_or(0, |domain| {
            let unsampled = (1 << layout.shift()) - 1;
            (domain.delay(layout, time, clock) - domain.least_delay - unsampled).max(0)
        })
    }
}

fn simd_of(slot: Slot) -> Slot {
    Slot { wave: 0, ..slot }
}
