//! The fast path of resolving: a small dense grid of bases for each block.
//!
//! It answers only what is certain. Whatever is absent, listed twice or too large for the grid is
//! left to a search of the table's rows, which also finds the reason for an error.

use super::Instance;
use crate::{DwordAddress, IpBlock, Register};

/// Every device examined fits, and a whole table stays under 4 KiB.
const CAPACITY: usize = 384;
/// No offset can be added to this and stay below it, so it needs no test of its own.
const UNKNOWN: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Grid {
    start: u16,
    instances: u8,
    segments: u8,
}

#[derive(Clone)]
pub(super) struct Index {
    grids: [Grid; IpBlock::LIMIT],
    bases: [u32; CAPACITY],
}

impl Index {
    /// Loops are `while` loops so that the static tables can be built at compile time.
    pub(super) const fn new(rows: &[Instance<'_>]) -> Self {
        let grids = Self::lay_out(rows);
        let mut bases = [UNKNOWN; CAPACITY];
        let mut filled = [false; CAPACITY];
        let mut rest = rows;
        while let [row, tail @ ..] = rest {
            rest = tail;
            let Some(block) = row.block() else { continue };
            let grid = grids[block as usize];
            if row.number() >= grid.instances {
                continue;
            }
            let start = grid.start as usize + row.number() as usize * grid.segments as usize;
            let mut segment = 0;
            while segment < grid.segments as usize {
                let base = match segment.checked_sub(row.first_segment as usize) {
                    Some(at) if at < row.bases.len() => row.bases[at],
                    _ => UNKNOWN,
                };
                let slot = start + segment;
                bases[slot] = if filled[slot] && bases[slot] != base { UNKNOWN } else { base };
                filled[slot] = true;
                segment += 1;
            }
        }
        Self { grids, bases }
    }

    const fn lay_out(mut rows: &[Instance<'_>]) -> [Grid; IpBlock::LIMIT] {
        let mut sizes = [(0, 0); IpBlock::LIMIT];
        while let [row, tail @ ..] = rows {
            rows = tail;
            let Some(block) = row.block() else { continue };
            let (instances, segments) = &mut sizes[block.stored_as() as usize];
            *instances = max(*instances, row.number() as usize + 1);
            *segments = max(*segments, row.first_segment as usize + row.bases.len());
        }

        let mut grids = [Grid { start: 0, instances: 0, segments: 0 }; IpBlock::LIMIT];
        let (mut block, mut used) = (0, 0);
        while block < IpBlock::LIMIT {
            let (instances, segments) = sizes[block];
            if max(instances, segments) <= 255 && used + instances * segments <= CAPACITY {
                grids[block] = Grid {
                    start: used as u16,
                    instances: instances as u8,
                    segments: segments as u8,
                };
                used += instances * segments;
            }
            block += 1;
        }
        grids[IpBlock::Nbif as usize] = grids[IpBlock::Nbif.stored_as() as usize];
        grids
    }

    #[inline]
    pub(super) fn resolve(&self, register: Register) -> Option<DwordAddress> {
        let grid = &self.grids[register.block as usize];
        if register.instance >= grid.instances || register.segment >= grid.segments {
            return None;
        }
        let row = usize::from(register.instance) * usize::from(grid.segments);
        let base =
            *self.bases.get(usize::from(grid.start) + row + usize::from(register.segment))?;
        let address = u64::from(base) + u64::from(register.offset);
        (address < u64::from(UNKNOWN)).then_some(DwordAddress(address as u32))
    }
}

const fn max(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}
