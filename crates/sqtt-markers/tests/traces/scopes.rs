//! Waves, scopes, payloads and the profile.

use sqtt_markers::decode::{Catalog, Decoder, KernelId, Occupancy, Profile, Record, Slot, decode};

use crate::support::{SLOT, id, map, one_wave, records, story};

const MAP: &str = "K:k\nU:1:a\nP:2:b\nP:3:c\nR:3:extra_payload_count=1\nU:4:d\n\0";

#[test]
fn enter_point_data_and_exit() {
    let (text, report) = one_wave(MAP, &[(1, 6), (2, 8), (3, 12), (4, 42), (5, 0), (6, 1)]);
    assert_eq!(text, "+a@1 b@2 c[42]@3 -a@6");
    assert!(report.is_clean());
    assert_eq!((report.records, report.waves, report.unlaunched_waves), (6, 1, 1));
}

#[test]
fn a_fused_word_leaves_then_enters() {
    assert_eq!(one_wave(MAP, &[(1, 6), (2, 19), (3, 1)]).0, "+a@1 -a@2 +d@2 -d@3");
}

#[test]
fn a_payload_is_never_a_marker() {
    for word in [0, 1, 6, 12] {
        let text = one_wave(MAP, &[(1, 6), (2, 12), (2, word), (3, 1)]).0;
        assert_eq!(text, format!("+a@1 c[{word}]@2 -a@3"));
    }
}

#[test]
fn flags_decide_and_the_map_only_names() {
    let (text, report) = one_wave(MAP, &[(1, 10), (2, 4), (3, 396), (4, 1)]);
    assert_eq!(text, "+b@1 a@2 event#99@3 -b@4");
    assert_eq!(report.unknown_ids, 1);
    assert_eq!(Vec::from_iter(report.unknown_examples), [(KernelId::UNKNOWN, id(99))]);
}

#[test]
fn an_orphan_exit_is_counted_and_later_scopes_nest() {
    let (text, report) = one_wave(MAP, &[(1, 1), (2, 6), (3, 18), (4, 1), (5, 1)]);
    assert_eq!((text.as_str(), report.orphan_exits), ("+a@2 +d@3 -d@4 -a@5", 1));
}

#[test]
fn trap_records_are_dropped_even_inside_a_payload() {
    let mut trace = records(SLOT, &[(1, 12), (2, 7), (3, 42)]);
    trace[1] = trace[1].with_flags(2);
    let (text, report) = story(&map(MAP).into(), &[], &trace);
    assert_eq!((text.as_str(), report.trap_records), ("c[42]@1", 1));
}

#[test]
fn a_wave_lasts_until_its_slot_is_launched_again() {
    let mut catalog = Catalog::from(map(MAP));
    let k = catalog.kernel("k");
    let occupancy = [
        Occupancy::launch(0, SLOT, k),
        Occupancy::retire(15, SLOT),
        Occupancy::launch(30, SLOT, k),
        Occupancy::retire(50, SLOT),
        Occupancy::launch(60, SLOT, k),
    ];
    // The first wave's last exit comes after retirement; its outer scope and a payload are lost.
    let trace = records(SLOT, &[(5, 6), (10, 18), (20, 1), (21, 12), (30, 1), (40, 6)]);
    let (text, report) = story(&catalog, &occupancy, &trace);
    assert_eq!(text, "+a@5 +d@10 -d@20 !a@21 +a@40 !a@50");
    assert_eq!((report.unclosed_scopes, report.orphan_exits, report.short_blocks), (2, 1, 1));
    assert_eq!((report.launches, report.waves, report.unlaunched_waves), (3, 2, 0));
}

#[test]
fn every_part_of_a_slot_separates_waves() {
    for other in [
        Slot { engine: 9, ..SLOT },
        Slot { cu: 0x81, ..SLOT },
        Slot { simd: 9, ..SLOT },
        Slot { wave: 9, ..SLOT },
    ] {
        let trace = [Record::new(1, SLOT, 6), Record::new(2, other, 1), Record::new(3, SLOT, 1)];
        assert_eq!(story(&map(MAP).into(), &[], &trace).0, "+a@1 -a@3");
    }
}

#[test]
fn each_kernel_is_named_by_its_own_map() {
    let mut catalog = Catalog::new();
    let first = catalog.add_map(map("K:x\nK:both\nP:1:one"), None);
    catalog.add_map(map("K:y\nK:both\nP:1:two"), None);
    assert_eq!(catalog.add_map(map("K:x\nK:both\nP:1:one"), None), first);

    let mut kernels = ["x", "y", "both", "neither"].map(|name| catalog.kernel(name)).to_vec();
    kernels.extend([KernelId::UNKNOWN, catalog.kernel_in("both", Some(first))]);
    let launches =
        kernels.iter().zip(0..).map(|(&kernel, time)| Occupancy::launch(time, SLOT, kernel));
    let trace: Vec<_> = (0..6).map(|time| Record::new(time, SLOT, 4)).collect();
    let (text, _) = story(&catalog, &launches.collect::<Vec<_>>(), &trace);
    assert_eq!(text, "one@0 two@1 event#1@2 event#1@3 event#1@4 one@5");
}

#[test]
fn a_colliding_id_gets_neither_name() {
    let (text, report) = one_wave("U:1:a\n\0U:1:b\n\0", &[(1, 6), (2, 1)]);
    assert_eq!((text.as_str(), report.ambiguous_ids), ("+ambiguous#1@1 -ambiguous#1@2", 1));
}

#[test]
fn unsorted_records_are_sorted_stably_or_refused() {
    let words = [(9, 1), (5, 12), (5, 6), (1, 6)];
    assert_eq!(one_wave(MAP, &words).0, "+a@1 c[6]@5 -a@9");

    let catalog = Catalog::new();
    let mut decoder = Decoder::new(&catalog, |_, _| {});
    decoder.record(Record::new(9, SLOT, 1)).unwrap();
    decoder.record(Record::new(5, Slot::default(), 1)).unwrap();
    let error = decoder.record(Record::new(5, SLOT, 1)).unwrap_err();
    assert_eq!(error.to_string(), "SE 0 CU 1 SIMD 0 slot 3 goes back in time, from cycle 9 to 5");
    assert!(decoder.occupancy(Occupancy::launch(8, SLOT, KernelId::UNKNOWN)).is_err());
}

#[test]
fn scopes_past_the_depth_limit_still_balance() {
    let (catalog, mut profile) = (Catalog::from(map(MAP)), Profile::new());
    let mut trace =
        records(SLOT, &[(0, 6), (1, 18), (2, 6), (3, 6), (4, 1), (5, 1), (6, 1), (7, 1)]);
    let report = Decoder::new(&catalog, |wave, event| profile.add(wave, event))
        .with_max_depth(2)
        .decode_all(&mut trace);
    assert_eq!((report.too_deep, report.orphan_exits, report.unclosed_scopes), (2, 0, 0));
    let times: Vec<_> = profile.frames().iter().map(|frame| frame.self_cycles).collect();
    assert_eq!(times, [0, 2, 5]);
}

#[test]
fn the_profile_counts_entries_and_recursion_once() {
    let mut catalog = Catalog::from(map(MAP));
    let k = catalog.kernel("k");
    // a(10..100) holds d(20..70), which holds a(30..45); a point interrupts nothing.
    let words = [(10, 6), (20, 18), (30, 6), (40, 8), (45, 1), (70, 1), (100, 1)];
    let slots = [SLOT, Slot::default()];
    let mut occupancy =
        slots.map(|at| [Occupancy::launch(0, at, k), Occupancy::retire(101, at)]).concat();
    let mut profile = Profile::new();
    let mut trace = slots.map(|slot| records(slot, &words)).concat();
    decode(&catalog, &mut occupancy, &mut trace, |wave, event| profile.add(wave, event));

    let scopes = profile.scopes().into_iter();
    let scopes: Vec<_> = scopes.map(|s| (s.id, s.entries, s.total_cycles, s.self_cycles)).collect();
    assert_eq!(scopes, [(Some(id(1)), 4, 180, 110), (Some(id(4)), 2, 100, 70), (None, 2, 202, 22)]);
    assert_eq!((profile.points()[0].id, profile.points()[0].count), (id(2), 2));
}
