//! Short ways to write a trace and read its events.

use sqtt_markers::decode::{Catalog, Event, Occupancy, Record, Report, Slot, decode};
use sqtt_markers::funcmap::FuncMap;
use sqtt_markers::wire::MarkerId;

pub(crate) const SLOT: Slot = Slot { engine: 0, cu: 1, simd: 0, wave: 3 };

pub(crate) fn id(id: u32) -> MarkerId {
    MarkerId::new(id).unwrap()
}

/// A map that has no bad rows.
pub(crate) fn map(text: &str) -> FuncMap {
    let (map, problems) = FuncMap::parse(text.as_bytes());
    assert_eq!(problems, []);
    map
}

/// Records of one slot from times and words.
pub(crate) fn records(slot: Slot, words: &[(i64, u32)]) -> Vec<Record> {
    words.iter().map(|&(time, word)| Record::new(time, slot, word)).collect()
}

/// The events as text, such as `+tile@10 note[42]@12 -tile@20`. A `!` marks an unclosed scope.
pub(crate) fn story(
    catalog: &Catalog,
    occupancy: &[Occupancy],
    records: &[Record],
) -> (String, Report) {
    let mut parts = Vec::new();
    let report = decode(catalog, &mut occupancy.to_vec(), &mut records.to_vec(), |wave, event| {
        let name = |id| catalog.label(wave.kernel, id);
        let text = match event {
            Event::Enter { id, .. } => format!("+{}", name(id)),
            Event::Exit { id, unclosed: false, .. } => format!("-{}", name(id)),
            Event::Exit { id, unclosed: true, .. } => format!("!{}", name(id)),
            Event::Point { id, payload: [], .. } => name(id).to_string(),
            Event::Point { id, payload, .. } => format!("{}{payload:?}", name(id)),
            Event::Addresses { id, .. } => format!("{}[..]", name(id)),
            _ => return,
        };
        parts.push(format!("{text}@{}", event.time()));
    });
    (parts.join(" "), report)
}

/// The [`story`] of one wave under one map.
pub(crate) fn one_wave(text: &str, words: &[(i64, u32)]) -> (String, Report) {
    story(&map(text).into(), &[], &records(SLOT, words))
}
