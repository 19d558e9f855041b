//! A function map, prepared for decoding.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use amdgpu_target::WaveSize;
use hashbrown::HashMap;

use super::Record;
use crate::funcmap::{FuncMap, Row, RowKind};
use crate::wire::{AddressOp, ClockLayout, Marker, MarkerId};

/// What the decoder needs to know about an ID.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Meaning {
    pub(super) payload_words: u32,
    pub(super) block: Option<(AddressOp, WaveSize)>,
    pub(super) ambiguous: bool,
}

/// A map in the form that the decoder's inner loop reads.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    /// IDs are allocated in a run, so nearly all are found by their distance from the first.
    first: u32,
    run: Vec<Meaning>,
    others: HashMap<MarkerId, Meaning>,
    /// 0 if headers carry no clock.
    clock_mask: u32,
    /// The layout, if times can be corrected by it: not with payloads, which have no clock.
    pub(super) correctable: Option<ClockLayout>,
    pub(super) base_bits: Option<u8>,
}

impl Table {
    pub(super) fn new(map: &FuncMap, base_bits: Option<u8>) -> Self {
        let meaning = |id| match map.get(id) {
            Some(row) => Meaning {
                payload_words: row.payload_words(),
                block: match row.kind() {
                    RowKind::Address(op) => row.wave_size().map(|wave| (op, wave)),
                    _ => None,
                },
                ambiguous: false,
            },
            // Only as many words as every candidate has are certain to be payload.
            None => Meaning {
                payload_words: map.candidates(id).map(Row::payload_words).min().unwrap_or(0),
                block: None,
                ambiguous: true,
            },
        };
        let first = map.ids().next().map_or(0, MarkerId::get);
        let run = map.ids().zip(first..).take_while(|&(id, next)| id.get() == next);
        let run: Vec<_> = run.map(|(id, _)| meaning(id)).collect();
        Self {
            others: map.ids().skip(run.len()).map(|id| (id, meaning(id))).collect(),
            first,
            run,
            clock_mask: map.clock().map_or(0, ClockLayout::clock_mask),
            correctable: map.clock().filter(|_| !map.has_payloads()),
            base_bits,
        }
    }

    /// The ID in a header that carries a clock: an exit, or one that has an ID of the map once the
    /// clock is cleared. Numeric enters and points are not packed, and may use all 30 bits.
    #[inline(always)]
    pub(super) fn packed_id(&self, header: Record) -> Option<MarkerId> {
        if self.clock_mask == 0 || header.immediate {
            return None;
        }
        let bare = header.word & !self.clock_mask;
        let (is_exit, id) = (bare == Marker::Exit.encode(), MarkerId::of_word(bare));
        // Waves interleave, so a branch on the kind of marker would often be mispredicted.
        let place = select_unpredictable(is_exit, 0, id.get().wrapping_sub(self.first));
        ((place as usize) < self.run.len() || is_exit || self.others.contains_key(&id))
            .then_some(id)
    }

    #[inline]
    pub(super) fn meaning(&self, id: MarkerId) -> Option<Meaning> {
        let in_run = self.run.get(id.get().wrapping_sub(self.first) as usize);
        in_run.or_else(|| self.others.get(&id)).copied()
    }
}
