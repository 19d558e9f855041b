//! A function map, prepared for decoding.

use alloc::vec::Vec;

use amdgpu_target::WaveSize;
use hashbrown::HashMap;

use crate::funcmap::{FuncMap, Row, RowKind};
use crate::wire::{AddressOp, ClockLayout, MarkerId};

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
    pub(super) clock: Option<ClockLayout>,
    /// A payload has no clock of its own, so a map with payloads is left uncorrected.
    pub(super) correctable: bool,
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
            clock: map.clock(),
            correctable: map.clock().is_some() && !map.has_payloads(),
            base_bits,
        }
    }

    #[inline]
    pub(super) fn meaning(&self, id: MarkerId) -> Option<Meaning> {
        let in_run = self.run.get(id.get().wrapping_sub(self.first) as usize);
        in_run.or_else(|| self.others.get(&id)).copied()
    }
}
