//! Writing and reading the function map.

use amdgpu_target::WaveSize::{Wave32, Wave64};
use gfxkit_test_support::{damaged, seeded};
use proptest::prelude::*;
use sqtt_markers::funcmap::{FuncMap, ProblemKind, Row, RowKind};
use sqtt_markers::wire::{AddressOp, ClockLayout, ClockLayoutError};

use crate::support::{id, map};

const EVERY_ROW: &str = "M:shader_clock_bits=12;shader_clock_shift=4\n\
    F:1:_Z1fv@a.hip:3\nF:4:_Z1gv\nK:_Z1kv@a.hip:9\nP:3:data\nR:3:extra_payload_count=1\n\
    U:2:ns::scope\nP:5:barrier\nW:64\n\
    P:6:addr_trace_load@a@b.h:1 -> a.hip:10\nR:6:extra_payload_count=66\n\
    P:7:addr_trace_lds_store\nR:7:extra_payload_count=66\n\0";

#[test]
fn rows_are_written_in_amds_order() {
    let mut written = FuncMap::from_iter([
        Row::address(id(6), AddressOp::Load, Wave32).with_location("a@b.h:1 -> a.hip:10"),
        Row::data(id(3), "data"),
        Row::function(id(4), "_Z1gv"),
        Row::kernel("_Z1kv").with_location("a.hip:9"),
        Row::scope(id(2), "ns::scope"),
        Row::address(id(7), AddressOp::LdsStore, Wave64),
        Row::function(id(1), "_Z1fv").with_location("a.hip:3"),
        Row::point(id(5), "barrier"),
    ]);
    written.set_clock(ClockLayout::new(12, 4).ok());
    assert_eq!(String::from_utf8(written.to_bytes()).unwrap(), EVERY_ROW);

    let read = map(EVERY_ROW);
    assert_eq!((read.clock(), read.rows().len()), (written.clock(), 8));
    assert!(written.rows().iter().all(|row| read.rows().contains(row)));
}

#[test]
fn each_site_has_its_own_wave_size() {
    let read = map(EVERY_ROW);
    assert_eq!(read.get(id(6)).unwrap().wave_size(), Some(Wave32));
    assert_eq!(read.get(id(7)).unwrap().wave_size(), Some(Wave64));
}

#[test]
fn a_site_without_a_count_takes_its_units_wave_size() {
    let read =
        map("P:1:addr_trace_load\nW:64\n\0W:32\nP:2:addr_trace_load\n\0P:3:addr_trace_load\n");
    let counts: Vec<_> = read.rows().iter().map(Row::payload_words).collect();
    assert_eq!(counts, [130, 66, 0]);
    assert_eq!(read.get(id(3)).unwrap().kind(), RowKind::Point);
}

#[test]
fn a_data_point_cannot_pose_as_a_site() {
    let read = map("W:32\nP:1:addr_trace_load\nR:1:extra_payload_count=1\n");
    assert_eq!(read.get(id(1)).unwrap().kind(), RowKind::Point);
}

#[test]
fn odd_rows_keep_their_meaning_when_rewritten() {
    for text in ["P:1:addr_trace_load\n\0W:32\nP:2:addr_trace_load", "U:1:a @"] {
        assert_eq!(map(&map(text).to_string()), map(text), "{text:?}");
    }
}

#[test]
fn line_ends_blanks_and_new_keys_are_tolerated() {
    let clean = map("K:k\nP:1:a\nR:1:extra_payload_count=2\n");
    for text in [
        "\u{feff}K:k\r\n\r\nP:1:a \t\r\nR:1:extra_payload_count=2\r\n\0\0\0",
        "\0\nK:k\0P:1:a\nR:1:later=x;extra_payload_count=2;flag",
        "K:k\nR:1:extra_payload_count=2\nP:1:a\nM:shader_clock_bits=0\nM:later=1\n",
    ] {
        assert_eq!(map(text), clean, "{text:?}");
    }
}

#[test]
fn a_bad_row_is_reported_and_skipped() {
    for (row, kind) in [
        ("X:1:a", ProblemKind::UnknownRow("X:1:a".into())),
        ("junk", ProblemKind::UnknownRow("junk".into())),
        ("F:x:a", ProblemKind::BadId("x:a".into())),
        ("F:+3:a", ProblemKind::BadId("+3:a".into())),
        ("F:3", ProblemKind::BadId("3".into())),
        ("F:1073741824:a", ProblemKind::BadId("1073741824:a".into())),
        ("U:3:", ProblemKind::EmptyName),
        ("K:@a.hip:1", ProblemKind::EmptyName),
        ("W:48", ProblemKind::BadWaveSize("48".into())),
        ("R:1:extra_payload_count=-1", ProblemKind::BadValue("extra_payload_count")),
        ("R:9:extra_payload_count=1", ProblemKind::PayloadWithoutRow(id(9))),
        ("M:shader_clock_bits=12", ProblemKind::BadValue("shader_clock_shift")),
        ("M:shader_clock_bits=30;shader_clock_shift=0", ClockLayoutError::Width(30).into()),
    ] {
        let (read, problems) = FuncMap::parse(format!("U:1:a\n\n{row}\nU:2:b\n").as_bytes());
        assert_eq!(read, map("U:1:a\nU:2:b"), "{row}");
        let problems: Vec<_> = problems.into_iter().map(|bad| (bad.line, bad.kind)).collect();
        assert_eq!(problems, [(3, kind)]);
    }
    assert_eq!(FuncMap::parse(b"\0").1[0].kind, ProblemKind::Empty);
}

#[test]
fn linked_units_collide_only_where_they_disagree() {
    let read = map("K:a\nF:3:f@x.h:1\nU:1:load\nP:2:n\nR:2:extra_payload_count=1\n\0\
         K:b\nF:3:f@./x.h:1\nU:1:store\nP:2:n\n\0");
    let collisions: Vec<_> = read.collisions().map(|collision| collision.id).collect();
    assert_eq!(collisions, [id(1), id(2)]);
    let message = read.collisions().next().unwrap().to_string();
    assert_eq!(message, r#"ID 1 names scope "load" and scope "store""#);
    assert_eq!(read.get(id(1)), None);
    assert_eq!(read.get(id(3)).unwrap().name(), "f");
}

#[test]
fn linked_units_with_different_clocks_are_reported() {
    let text = b"M:shader_clock_bits=12;shader_clock_shift=4\n\0M:shader_clock_bits=8;shader_clock_shift=4";
    let (_, problems) = FuncMap::parse(text);
    assert_eq!((problems[0].line, &problems[0].kind), (2, &ProblemKind::ClockConflict));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_name_forges_or_loses_a_row(
        name in "(addr_trace_load)?[a@:K1 \t\r\n\\x00é\u{feff}]{0,8}",
        location in "[a@:K1 \t\r\n\\x00]{0,8}",
    ) {
        let written = FuncMap::from_iter([
            Row::kernel(&name).with_location(&location),
            Row::point(id(1), &name),
            Row::address(id(2), AddressOp::Store, Wave32).with_location(&location),
        ]);
        prop_assert_eq!(FuncMap::parse(&written.to_bytes()), (written, vec![]));
    }

    #[test]
    fn a_damaged_map_keeps_its_rows_when_rewritten(bytes in damaged(EVERY_ROW.into())) {
        let (read, _) = FuncMap::parse(&bytes);
        prop_assert_eq!(FuncMap::parse(&read.to_bytes()).0.rows().len(), read.rows().len());
    }
}
