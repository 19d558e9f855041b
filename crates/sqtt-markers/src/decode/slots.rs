//! Numbering the slots that a trace uses.

use alloc::boxed::Box;

use hashbrown::HashMap;

use super::Slot;

const RECENT: usize = 1 << 12;

/// Numbers slots from 0 in the order in which they first appear.
pub(super) struct SlotNumbers {
    all: HashMap<Slot, u32>,
    /// The last slot seen at each [`place`], which saves hashing every record.
    recent: Box<[(u32, u32); RECENT]>,
}

impl SlotNumbers {
    pub(super) fn new() -> Self {
        Self { all: HashMap::new(), recent: Box::new([(0, u32::MAX); RECENT]) }
    }

    #[inline]
    pub(super) fn of(&mut self, slot: Slot) -> usize {
        match self.recent[place(slot)] {
            (bits, number) if bits == slot.bits() && number != u32::MAX => number as usize,
            _ => self.look_up(slot),
        }
    }

    #[cold]
    fn look_up(&mut self, slot: Slot) -> usize {
        let next = self.all.len() as u32;
        let number = *self.all.entry(slot).or_insert(next);
        self.recent[place(slot)] = (slot.bits(), number);
        number as usize
    }
}

/// Different for all slots of a shader engine: 2 arrays of 16 units of 4 SIMDs of 32 waves.
#[inline]
fn place(Slot { engine, cu, simd, wave }: Slot) -> usize {
    let unit = usize::from(cu.rotate_left(1) ^ engine.wrapping_mul(13));
    (unit << 7 | usize::from(simd) << 5 | usize::from(wave)) % RECENT
}
