//! What holds for any records at all.

use std::collections::BTreeMap;

use gfxkit_test_support::seeded;
use proptest::prelude::*;
use proptest::sample::select;
use sqtt_markers::decode::{
    AddressProfile, Catalog, Event, KernelId, Occupancy, Profile, Record, Slot, decode,
};

use crate::support::map;

const MAPS: [&str; 3] = [
    "U:1:a\nU:2:b\nP:3:c\nR:3:extra_payload_count=2",
    "M:shader_clock_bits=29;shader_clock_shift=3\nU:1:a",
    "W:32\nU:1:a\nP:2:addr_trace_lds_load\nP:3:addr_trace_buffer_load\nP:4:addr_trace_load",
];

fn time() -> impl Strategy<Value = i64> {
    prop_oneof![50 => 0..1000i64, 1 => select(vec![i64::MIN, -1, i64::MAX])]
}

fn slot() -> impl Strategy<Value = Slot> {
    (0..2u8).prop_map(|wave| Slot { wave, ..Slot::default() })
}

fn record() -> impl Strategy<Value = Record> {
    let word = prop_oneof![3 => 0..20u32, 1 => any::<u32>()];
    (time(), slot(), word).prop_map(|(time, slot, word)| Record::new(time, slot, word))
}

fn change() -> impl Strategy<Value = Occupancy> {
    let launched = prop::option::of(Just(KernelId::UNKNOWN));
    (time(), slot(), launched).prop_map(|(time, slot, launched)| Occupancy { time, slot, launched })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn events_nest_and_self_times_add_up_to_the_waves(
        text in select(&MAPS[..]),
        mut occupancy in prop::collection::vec(change(), 0..6),
        mut records in prop::collection::vec(record(), 0..300),
    ) {
        let (mut profile, mut sites) = (Profile::new(), AddressProfile::default());
        let mut live = BTreeMap::new();
        let mut lifetimes = 0u64;
        let catalog = Catalog::from(map(text));
        let report = decode(&catalog, &mut occupancy, &mut records, |wave, event| {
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
                Event::End { time } => {
                    assert!(stack.is_empty());
                    lifetimes = lifetimes.saturating_add(time.abs_diff(*start));
                    live.remove(&wave.slot);
                }
                _ => {}
            }
        });
        prop_assert!(live.is_empty());
        prop_assert_eq!(report.records, records.len() as u64);
        let scopes = profile.scopes();
        prop_assert_eq!(scopes.iter().map(|s| s.self_cycles).fold(0, u64::saturating_add), lifetimes);
        prop_assert!(scopes.iter().all(|s| s.self_cycles <= s.total_cycles && s.total_cycles <= lifetimes));
        prop_assert!(sites.sites().iter().all(|s| s.needed_lines <= s.lines && s.lines <= s.active_lanes));
    }
}
