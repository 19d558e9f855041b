//! Packed headers and time correction.

use sqtt_markers::decode::{Record, Slot};

use crate::support::{SLOT, map, one_wave, records, story};

const MAP: &str = "M:shader_clock_bits=12;shader_clock_shift=4\nP:1:p\nU:2:s\n";

fn points(samples: &[(i64, u32)]) -> Vec<(i64, u32)> {
    samples.iter().map(|&(time, field)| (time, field << 20 | 4)).collect()
}

#[test]
fn delays_come_out_whatever_the_phase() {
    for phase in [0, 0x123, 0xFD0] {
        let samples = [(5000, 0x020), (5400, 0x030), (5530, 0x040)];
        let (text, report) =
            one_wave(MAP, &points(&samples.map(|(t, c)| (t, (c + phase) & 0xFFF))));
        assert_eq!((text.as_str(), report.corrected_times), ("p@5000 p@5271 p@5527", 2));
    }
}

#[test]
fn the_clock_may_wrap() {
    assert_eq!(one_wave(MAP, &points(&[(70000, 0xFFE), (70300, 0x002)])).0, "p@70000 p@70079");
}

#[test]
fn a_later_header_corrects_an_earlier_one() {
    assert_eq!(one_wave(MAP, &points(&[(5200, 0x020), (5256, 0x030)])).0, "p@5015 p@5256");
}

#[test]
fn waves_share_a_phase_only_within_a_simd() {
    let [early, late] = points(&[(5000, 0x020), (5400, 0x030)])[..] else { unreachable!() };
    for (other, expected) in [(Slot { wave: 7, ..SLOT }, 5271), (Slot { simd: 1, ..SLOT }, 5400)] {
        let trace = [records(SLOT, &[early]), records(other, &[late])].concat();
        assert_eq!(story(&map(MAP).into(), &[], &trace).0, format!("p@5000 p@{expected}"));
    }
}

#[test]
fn constant_clocks_immediates_and_payload_maps_are_not_corrected() {
    assert_eq!(one_wave(MAP, &points(&[(5000, 0), (5400, 0)])).0, "p@5000 p@5400");

    let trace =
        [Record::new(5000, SLOT, 0x020 << 20 | 4), Record::new(9000, SLOT, 4).with_flags(1)];
    assert_eq!(story(&map(MAP).into(), &[], &trace).0, "p@5000 p@9000");

    let with_payload = format!("{MAP}P:3:d\nR:3:extra_payload_count=1");
    let words = [(5000, 0x020 << 20 | 4), (5400, 0x030 << 20 | 12), (5401, 0xFFF0_0001)];
    assert_eq!(one_wave(&with_payload, &words).0, "p@5000 d[4293918721]@5400");
}

#[test]
fn unknown_ids_keep_the_plain_layout_and_their_place() {
    let numeric_enter = 0x40009 << 2 | 2;
    let words = [(5000, 0x020 << 20 | 4), (5390, numeric_enter), (5400, 0x030 << 20 | 1)];
    assert_eq!(one_wave(MAP, &words).0, "p@5000 +event#262153@5390 -event#262153@5390");
}
