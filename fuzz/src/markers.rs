//! Function maps, the marker configuration and the decoder.

use std::collections::{BTreeMap, HashSet};

use gfxkit::Processor;
use gfxkit::markers::config::Config;
use gfxkit::markers::decode::{
    AddressProfile, Catalog, Decoder, Event, KernelId, Occupancy, Profile, Record, Slot, decode,
};
use gfxkit::markers::funcmap::{FuncMap, safe_name};

use crate::{keep, ok, pairs, print};

/// A function map's section, or settings as `name=value` lines.
pub fn function_maps(data: &[u8]) {
    let (map, problems) = FuncMap::parse(data);
    problems.iter().for_each(print);
    map.collisions().for_each(|collision| keep(collision.to_string()));
    map.ids().for_each(|id| assert!(map.get(id).is_some() || map.candidates(id).count() > 1));
    keep((map.kernels().count(), map.has_payloads()));
    let (read, problems) = FuncMap::parse(&map.to_bytes());
    // Units that disagree cannot be written as one.
    if !map.is_empty() && map.collisions().next().is_none() {
        assert_eq!(problems, []);
        assert_eq!(HashSet::<_>::from_iter(read.rows()), HashSet::from_iter(map.rows()));
        assert_eq!(read.clock(), map.clock());
    }
    keep(Catalog::from(map));

    let Ok(text) = str::from_utf8(data) else { return };
    assert_eq!(safe_name(&safe_name(text)), safe_name(text));
    if let Some(config) = ok(Config::from_pairs(pairs(text, '\n'))) {
        config.warnings().for_each(print);
        assert_eq!(Config::from_pairs(pairs(&config.to_string(), ' ')).unwrap(), config);
    }
}

/// A function map, a byte 0xFF, and then eight bytes for each step of a trace: what happens, the
/// slot, the signed time since the last step, and the word.
pub fn decoder(data: &[u8]) {
    let mut parts = data.splitn(2, |&byte| byte == 0xff);
    let (section, steps) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let mut catalog = Catalog::new();
    let processor = Processor::all().nth(section.len() % (Processor::all().len() + 1));
    catalog.add_map(FuncMap::parse(section).0, processor);
    let kernels = [KernelId::UNKNOWN, catalog.kernel("k"), catalog.kernel_in("other", None)];

    let (mut occupancy, mut records, mut time) = (Vec::new(), Vec::new(), 0i64);
    let mut streaming = Decoder::new(&catalog, |_, event| keep(event)).with_max_depth(3);
    for &[what, slot, low, high, a, b, c, d] in steps.as_chunks().0 {
        let slot =
            Slot { engine: slot >> 6, cu: slot >> 4 & 3, simd: slot >> 2 & 3, wave: slot & 3 };
        let elapsed = i64::from(i16::from_le_bytes([low, high]));
        time = time.saturating_add(if what & 0x80 == 0 { elapsed } else { elapsed << 48 });
        if what & 0x40 == 0 {
            let record = Record::new(time, slot, u32::from_le_bytes([a, b, c, d])).with_flags(what);
            keep(streaming.record(record));
            records.push(record);
        } else {
            let launched = kernels.get(usize::from(what & 3)).copied();
            let change = Occupancy { time, slot, launched };
            keep(streaming.occupancy(change));
            occupancy.push(change);
        }
    }
    streaming.finish();
    profile(&catalog, &mut occupancy, &mut records);
}

/// Events nest and keep their order, and self times add up to the lifetimes of the waves.
fn profile(catalog: &Catalog, occupancy: &mut [Occupancy], records: &mut [Record]) {
    let (mut profile, mut sites) = (Profile::new(), AddressProfile::default());
    let (mut live, mut lifetimes) = (BTreeMap::new(), 0u64);
    let report = decode(catalog, occupancy, records, |wave, event| {
        profile.add(wave, event);
        sites.add(wave, event);
        if let Event::Start { time } = event {
            assert!(live.insert(wave.slot, (time, time, Vec::new())).is_none());
        }
        let (start, now, stack) = live.get_mut(&wave.slot).unwrap();
        assert!(std::mem::replace(now, event.time()) <= event.time());
        match event {
            Event::Enter { time, id } => stack.push((id, time)),
            Event::Exit { id, entered, .. } => assert_eq!(stack.pop(), Some((id, entered))),
            Event::Point { id, .. } => keep(catalog.label(wave.kernel, id).to_string()),
            Event::Addresses { block, .. } => {
                let lanes = block.active_lanes().count();
                assert!(block.addresses().is_none_or(|addresses| addresses.count() <= lanes));
                keep(block.buffer());
            }
            Event::End { time } => {
                assert!(stack.is_empty());
                lifetimes = lifetimes.saturating_add(time.abs_diff(*start));
                live.remove(&wave.slot);
            }
            _ => {}
        }
    });
    assert!(live.is_empty());
    assert_eq!(report.records, records.len() as u64);
    let self_cycles = profile.scopes().iter().map(|it| it.self_cycles).fold(0, u64::saturating_add);
    assert_eq!(self_cycles, lifetimes);
    keep((profile.points(), profile.frames().last().map(|frame| profile.stack(frame).count())));
    for site in sites.sites() {
        assert!(site.needed_lines <= site.lines && site.lines <= site.active_lanes);
        keep((site.overfetch(), site.stride()));
    }
}
