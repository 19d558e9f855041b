//! Taking the delay out of arrival times.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::{Record, Slot};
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
    /// The domain of a packed header. `cached` remembers it for the rest of the wave.
    #[inline(always)]
    pub(super) fn domain(
        &mut self,
        cached: &mut Option<usize>,
        header: Record,
        layout: ClockLayout,
    ) -> &mut Domain {
        let index =
            *cached.get_or_insert_with(|| self.find(header.slot, header.time, header.word, layout));
        &mut self.domains[index]
    }

    /// Whether observing `header` would leave a domain as it is.
    #[inline]
    pub(super) fn covers(&self, domain: usize, header: Record) -> bool {
        let domain = &self.domains[domain];
        domain.ticks && domain.delay(header) >= domain.least_delay
    }

    #[cold]
    fn find(&mut self, slot: Slot, arrival: i64, word: u32, layout: ClockLayout) -> usize {
        *self.indices.entry((Slot { wave: 0, ..slot }, layout)).or_insert_with(|| {
            self.domains.push(Domain::new(arrival, word, layout));
            self.domains.len() - 1
        })
    }
}

/// The headers that share one counter. A period divides 2^32, so the arithmetic wraps in 32 bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Domain {
    layout: ClockLayout,
    period_mask: u32,
    /// The delay that the bits below the clock field could explain.
    unsampled: u32,
    /// Makes the first header's delay half a period, which leaves room for shorter and longer ones.
    bias: u32,
    least_delay: u32,
    first_clock: u32,
    /// A clock that never moves was stripped by another tool, or is not running.
    ticks: bool,
}

impl Domain {
    fn new(arrival: i64, word: u32, layout: ClockLayout) -> Self {
        let (half, (_, first_clock)) = ((layout.period() / 2) as u32, layout.unpack(word));
        Self {
            layout,
            period_mask: (layout.period() - 1) as u32,
            unsampled: (1 << layout.shift()) - 1,
            bias: half.wrapping_sub(arrival as u32).wrapping_add(first_clock),
            least_delay: half,
            first_clock,
            ticks: false,
        }
    }

    #[inline]
    pub(super) fn observe(&mut self, header: Record) {
        self.least_delay = self.least_delay.min(self.delay(header));
        self.ticks |= self.clock(header) != self.first_clock;
    }

    /// The cycles by which a header was certainly late.
    #[inline]
    pub(super) fn lateness(&self, header: Record) -> i64 {
        let excess = self.delay(header).saturating_sub(self.least_delay);
        if self.ticks { excess.saturating_sub(self.unsampled).into() } else { 0 }
    }

    /// A header's delay, up to a constant.
    #[inline]
    fn delay(&self, header: Record) -> u32 {
        (header.time as u32).wrapping_sub(self.clock(header)).wrapping_add(self.bias)
            & self.period_mask
    }

    #[inline]
    fn clock(&self, header: Record) -> u32 {
        self.layout.unpack(header.word).1
    }
}
