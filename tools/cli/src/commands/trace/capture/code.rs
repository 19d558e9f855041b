//! `code.json`: where the kernels are, and a copy of the function maps.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use gfxkit::markers::funcmap::{FuncMap, Row};
use gfxkit::markers::wire::{AddressOp, ClockLayout, MarkerId};
use gfxkit::target::WaveSize;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::json::{Columns, Rows, read_optional};
use crate::commands::trace::notes::Notes;

const FILE: &str = "code.json";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Code {
    /// Instruction text, three columns that do not matter here, code object and address.
    code: Rows<(String, IgnoredAny, IgnoredAny, IgnoredAny, u64, u64)>,
    /// Code object, ID, kind, name, location and address.
    sqtt_funcmap: Rows<(u64, u32, String, String, String, u64)>,
    /// Code object, clock bits and clock shift.
    sqtt_funcmap_layout: Rows<(u64, u32, u32)>,
    /// Code object, ID and count. rocprofv3 does not write this table.
    sqtt_funcmap_payloads: Rows<(u64, u32, u32)>,
}

/// A kernel's first instruction.
pub(super) struct EntryPoint<'a> {
    pub(super) object: u64,
    pub(super) address: u64,
    pub(super) symbol: &'a str,
}

fn rows<T>(table: &Rows<T>) -> impl Iterator<Item = &T> {
    table.iter().flatten().map(|Columns(row)| row)
}

impl Code {
    pub(super) fn read(run: &Path, notes: &mut Notes) -> Self {
        read_optional(&run.join(FILE), notes)
    }

    /// The kernels that ran: the listing heads each with a comment.
    pub(super) fn listed_kernels(&self) -> impl Iterator<Item = EntryPoint<'_>> {
        rows(&self.code).filter_map(|&(ref text, _, _, _, object, address)| {
            Some(EntryPoint { object, address, symbol: text.strip_prefix("; ")? })
        })
    }

    /// The kernels of the function maps, whether they ran or not.
    pub(super) fn mapped_kernels(&self) -> impl Iterator<Item = EntryPoint<'_>> {
        let kernels = rows(&self.sqtt_funcmap).filter(|row| row.2 == "K");
        kernels.map(|row| EntryPoint { object: row.0, address: row.5, symbol: &row.3 })
    }

    /// Whether the copies of the maps say which markers have payloads.
    pub(super) fn has_payload_counts(&self) -> bool {
        self.sqtt_funcmap_payloads.is_some()
    }

    /// The map of each code object. An address site without a count is taken to be in waves of `wave`.
    pub(super) fn maps(
        &self,
        run: &Path,
        wave: WaveSize,
        notes: &mut Notes,
    ) -> BTreeMap<u64, FuncMap> {
        let counts: HashMap<_, _> = rows(&self.sqtt_funcmap_payloads)
            .map(|&(object, id, count)| ((object, id), count))
            .collect();
        let mut maps = BTreeMap::<u64, FuncMap>::new();
        for (object, id, kind, name, location, _) in rows(&self.sqtt_funcmap) {
            let count = counts.get(&(*object, *id)).copied();
            match row(kind, *id, name, count, wave) {
                Some(row) => maps.entry(*object).or_default().push(row.with_location(location)),
                None => notes.warn(&run.join(FILE), format!("unknown row {kind}:{id}:{name}")),
            }
        }
        for &(object, bits, shift) in rows(&self.sqtt_funcmap_layout).filter(|row| row.1 > 0) {
            match ClockLayout::new(bits, shift) {
                Ok(layout) => maps.entry(object).or_default().set_clock(Some(layout)),
                Err(error) => notes.warn(&run.join(FILE), error),
            }
        }
        maps
    }
}

fn row(kind: &str, id: u32, name: &str, count: Option<u32>, wave: WaveSize) -> Option<Row> {
    let id = MarkerId::new(id)?;
    let site = AddressOp::from_name(name)
        .and_then(|op| Some((op, count.map_or(Some(wave), |count| op.shape().wave_size(count))?)));
    let row = match (kind, site) {
        ("P", Some((op, wave))) => return Some(Row::address(id, op, wave)),
        ("P", None) => Row::point(id, name),
        ("F", _) => Row::function(id, name),
        ("U", _) => Row::scope(id, name),
        ("K", _) => Row::kernel(name),
        _ => return None,
    };
    Some(row.with_payload_words(count.unwrap_or(0)))
}
