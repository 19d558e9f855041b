//! The map as a value.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;

use amdgpu_target::WaveSize;

use super::{Row, RowKind};
use crate::wire::{ClockLayout, MarkerId};

/// The function map of one code object. `Display` writes its rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FuncMap {
    rows: Vec<Row>,
    by_id: BTreeMap<MarkerId, Vec<usize>>,
    clock: Option<ClockLayout>,
}

impl FuncMap {
    /// An empty map.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a row.
    pub fn push(&mut self, row: Row) {
        if let Some(id) = row.id {
            self.by_id.entry(id).or_default().push(self.rows.len());
        }
        self.rows.push(row);
    }

    /// Records how headers carry the shader clock.
    pub fn set_clock(&mut self, layout: Option<ClockLayout>) {
        self.clock = layout;
    }

    /// How headers carry the shader clock, if they do.
    pub fn clock(&self) -> Option<ClockLayout> {
        self.clock
    }

    /// Every row, in the order in which it was read or added.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Whether there is nothing to write.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.clock.is_none()
    }

    /// The row that names `id`. `None` if there is none, or if rows [collide](Self::collisions).
    pub fn get(&self, id: MarkerId) -> Option<&Row> {
        let mut rows = self.candidates(id);
        let first = rows.next()?;
        rows.all(|row| same_meaning(row, first)).then_some(first)
    }

    /// Every row that has `id`.
    pub fn candidates(&self, id: MarkerId) -> impl Iterator<Item = &Row> {
        self.by_id.get(&id).into_iter().flatten().map(|&index| &self.rows[index])
    }

    /// Every ID that has a row, ascending.
    pub fn ids(&self) -> impl Iterator<Item = MarkerId> {
        self.by_id.keys().copied()
    }

    /// The IDs whose rows disagree, ascending.
    pub fn collisions(&self) -> impl Iterator<Item = Collision<'_>> {
        let colliding = self.ids().filter(|&id| self.get(id).is_none());
        colliding.map(|id| Collision { id, rows: self.candidates(id).collect() })
    }

    /// The kernels.
    pub fn kernels(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.kind == RowKind::Kernel)
    }

    /// The largest wave size of any address site: the value of the `W:` row.
    pub fn wave_size(&self) -> Option<WaveSize> {
        self.rows.iter().filter_map(Row::wave_size).max_by_key(|wave| wave.lanes())
    }

    /// Whether any marker has a payload.
    pub fn has_payloads(&self) -> bool {
        self.rows.iter().any(|row| row.payload_words > 0)
    }
}

/// Units may spell the path of one header differently, so only a site is told apart by location.
fn same_meaning(a: &Row, b: &Row) -> bool {
    (a.kind, &a.name, a.payload_words) == (b.kind, &b.name, b.payload_words)
        && (a.location == b.location || !matches!(a.kind, RowKind::Address(_)))
}

impl Extend<Row> for FuncMap {
    fn extend<I: IntoIterator<Item = Row>>(&mut self, rows: I) {
        rows.into_iter().for_each(|row| self.push(row));
    }
}

impl FromIterator<Row> for FuncMap {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        let mut map = Self::new();
        map.extend(rows);
        map
    }
}

/// An ID with more than one meaning, as when units that each count from 1 are linked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Collision<'map> {
    /// The ID.
    pub id: MarkerId,
    /// The rows that have it.
    pub rows: Vec<&'map Row>,
}

impl fmt::Display for Collision<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ID {} names", self.id)?;
        for (index, row) in self.rows.iter().enumerate() {
            let joint = if index == 0 { "" } else { " and" };
            write!(f, "{joint} {} {:?}", row.kind.as_str(), row.name)?;
        }
        Ok(())
    }
}
