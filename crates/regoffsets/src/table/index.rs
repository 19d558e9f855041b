//! The fast path of resolving: two loads from small fixed arrays.
//!
//! It answers only the plain cases. An instance that is absent, listed twice, starts with a
//! placeholder or does not fit here is left to a search of the table's rows, which also finds the
//! reason for an error.

use super::Instance;
use crate::{DwordAddress, IpBlock, Register};

/// Every device examined fits within these two, and a whole table stays under 4 KiB.
const INSTANCES: usize = 16;
const BASES: usize = 1 << u8::BITS;

/// Where an instance's bases are.
#[derive(Clone, Copy)]
struct Span {
    start: u8,
    length: u8,
}

#[derive(Clone)]
pub(super) struct Index {
    spans: [[Span; INSTANCES]; IpBlock::LIMIT],
    bases: [u32; BASES],
}

/// Fills an index, at compile time for the static tables.
pub(super) struct IndexBuilder {
    index: Index,
    seen: [[bool; INSTANCES]; IpBlock::LIMIT],
    used: usize,
}

impl IndexBuilder {
    pub(super) const fn new() -> Self {
        let spans = [[Span { start: 0, length: 0 }; INSTANCES]; IpBlock::LIMIT];
        let index = Index { spans, bases: [0; BASES] };
        Self { index, seen: [[false; INSTANCES]; IpBlock::LIMIT], used: 0 }
    }

    pub(super) const fn add(&mut self, instance: Instance<'_>) {
        let (Some(block), number @ ..INSTANCES) = (instance.block(), instance.number() as usize)
        else {
            return;
        };
        let span = &mut self.index.spans[block as usize][number];
        let length = instance.bases.len();
        if core::mem::replace(&mut self.seen[block as usize][number], true) {
            span.length = 0;
        } else if instance.first_segment == 0 && self.used + length < BASES {
            *span = Span { start: self.used as u8, length: length as u8 };
            let (_, free) = self.index.bases.split_at_mut(self.used);
            free.split_at_mut(length).0.copy_from_slice(instance.bases);
            self.used += length;
        }
    }

    pub(super) const fn finish(mut self) -> Index {
        let spans = &mut self.index.spans;
        spans[IpBlock::Nbif as usize] = spans[IpBlock::Nbif.stored_as() as usize];
        self.index
    }
}

impl Index {
    #[inline]
    pub(super) fn resolve(&self, register: &Register) -> Option<DwordAddress> {
        let span = self.spans[register.block as usize].get(usize::from(register.instance))?;
        if register.segment >= span.length {
            return None;
        }
        let base = self.bases[usize::from(span.start + register.segment)];
        base.checked_add(register.offset).map(DwordAddress)
    }
}
