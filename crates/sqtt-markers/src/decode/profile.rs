//! Time by scope and by stack.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use hashbrown::HashMap;

use super::{Event, KernelId, Wave};
use crate::wire::MarkerId;

/// The call tree of a trace, summed over waves. Each kernel is a root, whose self time is what its
/// waves spent outside all scopes.
///
/// One profile can take the events of several decoders, one after the other, if they share a
/// [`Catalog`](super::Catalog). Its memory depends on the number of different stacks.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    frames: Vec<Frame>,
    roots: HashMap<KernelId, usize>,
    children: HashMap<u64, usize>,
    points: HashMap<(KernelId, MarkerId), u64>,
    /// By wave index: the current frame, and since when.
    cursors: Vec<(usize, i64)>,
}

/// One stack of scopes: a node of the call tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The kernel at the root.
    pub kernel: KernelId,
    /// The innermost scope; `None` for the kernel itself.
    pub id: Option<MarkerId>,
    /// The enclosing frame's index in [`Profile::frames`], which is lower than this one's.
    pub parent: Option<usize>,
    /// How often it was entered; for a kernel, its waves.
    pub entries: u64,
    /// The cycles spent in it but in no scope inside it.
    pub self_cycles: u64,
}

/// The time in one scope of one kernel, over all stacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScopeStats {
    /// The kernel.
    pub kernel: KernelId,
    /// The scope; `None` for the kernel itself.
    pub id: Option<MarkerId>,
    /// How often it was entered; for a kernel, its waves.
    pub entries: u64,
    /// The cycles during which it was open. Recursion counts once.
    pub total_cycles: u64,
    /// The cycles during which it was innermost.
    pub self_cycles: u64,
}

/// How often one point of one kernel was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PointStats {
    /// The kernel.
    pub kernel: KernelId,
    /// The point or address site.
    pub id: MarkerId,
    /// The number of times.
    pub count: u64,
}

impl Profile {
    /// An empty profile.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a decoder's next event. Scopes of a wave whose `Start` it did not get are ignored.
    #[inline(always)]
    pub fn add(&mut self, wave: &Wave, event: Event<'_>) {
        match event {
            Event::Start { time } => self.start(wave, time),
            Event::Enter { time, id } => {
                if let Some(parent) = self.charge(wave, time) {
                    let child = match self.children.get(&child_key(parent, id)) {
                        Some(&child) => child,
                        None => self.add_frame(wave.kernel, Some((parent, id))),
                    };
                    self.frames[child].entries += 1;
                    self.cursors[wave.index].0 = child;
                }
            }
            Event::Exit { time, .. } => {
                if let Some(parent) = self.charge(wave, time).and_then(|at| self.frames[at].parent)
                {
                    self.cursors[wave.index].0 = parent;
                }
            }
            Event::Point { id, .. } | Event::Addresses { id, .. } => {
                *self.points.entry((wave.kernel, id)).or_default() += 1;
            }
            Event::End { time } => _ = self.charge(wave, time),
        }
    }

    /// Every stack that occurred, parents before their children.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Every scope and kernel, by descending self time.
    pub fn scopes(&self) -> Vec<ScopeStats> {
        let mut totals: Vec<u64> = self.frames.iter().map(|frame| frame.self_cycles).collect();
        for (index, frame) in self.frames.iter().enumerate().rev() {
            if let Some(parent) = frame.parent {
                totals[parent] = totals[parent].saturating_add(totals[index]);
            }
        }
        let mut scopes = BTreeMap::new();
        for (frame, total) in self.frames.iter().zip(totals) {
            let Frame { kernel, id, .. } = *frame;
            let empty = ScopeStats { kernel, id, entries: 0, total_cycles: 0, self_cycles: 0 };
            let scope = scopes.entry((kernel, id)).or_insert(empty);
            // Only a scope that has been seen before can be inside itself.
            let recursive = scope.entries > 0 && self.stack(frame).skip(1).any(|up| up.id == id);
            scope.entries += frame.entries;
            scope.self_cycles = scope.self_cycles.saturating_add(frame.self_cycles);
            scope.total_cycles =
                scope.total_cycles.saturating_add(if recursive { 0 } else { total });
        }
        let mut scopes: Vec<_> = scopes.into_values().collect();
        scopes.sort_by_key(|scope| Reverse(scope.self_cycles));
        scopes
    }

    /// Every point and address site, by descending count.
    pub fn points(&self) -> Vec<PointStats> {
        let points =
            self.points.iter().map(|(&(kernel, id), &count)| PointStats { kernel, id, count });
        let mut points: Vec<_> = points.collect();
        points.sort_unstable_by_key(|point| (Reverse(point.count), point.kernel, point.id));
        points
    }

    /// One of this profile's frames and those that enclose it, innermost first.
    pub fn stack<'a>(&'a self, frame: &'a Frame) -> impl Iterator<Item = &'a Frame> {
        core::iter::successors(Some(frame), |frame| self.frames.get(frame.parent?))
    }

    fn start(&mut self, wave: &Wave, time: i64) {
        let root = self.roots.get(&wave.kernel).copied();
        let root = root.unwrap_or_else(|| self.add_frame(wave.kernel, None));
        self.frames[root].entries += 1;
        if self.cursors.len() <= wave.index {
            self.cursors.resize(wave.index + 1, (usize::MAX, 0));
        }
        self.cursors[wave.index] = (root, time);
    }

    /// Gives the time since the wave's last scope event to its current frame, and returns that.
    #[inline(always)]
    fn charge(&mut self, wave: &Wave, time: i64) -> Option<usize> {
        let (index, since) = self.cursors.get_mut(wave.index)?;
        let frame = self.frames.get_mut(*index)?;
        frame.self_cycles = frame.self_cycles.saturating_add(time.abs_diff(*since));
        *since = time;
        Some(*index)
    }

    #[cold]
    fn add_frame(&mut self, kernel: KernelId, scope: Option<(usize, MarkerId)>) -> usize {
        let (index, (parent, id)) = (self.frames.len(), scope.unzip());
        self.frames.push(Frame { kernel, id, parent, entries: 0, self_cycles: 0 });
        match scope {
            Some((parent, id)) => self.children.insert(child_key(parent, id), index),
            None => self.roots.insert(kernel, index),
        };
        index
    }
}

/// One word hashes faster than a pair.
#[inline]
fn child_key(parent: usize, id: MarkerId) -> u64 {
    (parent as u64) << u32::BITS | u64::from(id.get())
}
