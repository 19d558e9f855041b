//! Compact storage, which keeps a million instructions within a few dozen megabytes.

use alloc::vec::Vec;
use core::fmt;
use core::num::NonZeroU32;
use core::ops::{self, Range};

/// A place in an arena. An `Option` of it takes no more room.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Index(NonZeroU32);

impl Index {
    pub(super) fn new(place: usize) -> Self {
        let number = u32::try_from(place + 1).ok().and_then(NonZeroU32::new);
        Self(number.expect("a module has fewer than 2^32 items"))
    }

    pub(super) fn get(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// One list in a [`Pool`].
#[derive(Clone, Copy, Debug)]
pub(super) struct List {
    start: u32,
    len: u32,
}

impl List {
    fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

/// Many short lists in one vector. Each has room up to the next power of two.
#[derive(Clone, Debug)]
pub(super) struct Pool<T>(Vec<T>);

impl<T: Copy> Pool<T> {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    pub(super) fn add(&mut self, items: &[T]) -> List {
        let start = self.0.len();
        if let Some(&filler) = items.last() {
            self.0.extend_from_slice(items);
            self.0.resize(start + items.len().next_power_of_two(), filler);
        }
        List { start: start as u32, len: items.len() as u32 }
    }

    pub(super) fn push(&mut self, list: &mut List, item: T) {
        if list.len == 0 || list.len.is_power_of_two() {
            *list = self.add(&[&self[*list], &[item]].concat());
        } else {
            self.0[list.range().end] = item;
            list.len += 1;
        }
    }
}

impl<T> ops::Index<List> for Pool<T> {
    type Output = [T];

    fn index(&self, list: List) -> &[T] {
        &self.0[list.range()]
    }
}

impl<T> ops::IndexMut<List> for Pool<T> {
    fn index_mut(&mut self, list: List) -> &mut [T] {
        &mut self.0[list.range()]
    }
}
