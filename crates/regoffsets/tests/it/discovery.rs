//! The discovery binary's header and IP list, on generated input.

use amdgpu_regoffsets::discovery::{DiscoveryErrorKind as Kind, IpEntry, Part, TableKind};
use amdgpu_regoffsets::{Discovery, HwId, IpBlock, IpVersion, Origin, Processor};
use gfxkit_test_support::{damaged, read, seeded};
use proptest::prelude::*;

use crate::builder::{Binary, Entry, any_binary, entry, sample};

const IP_LIST: Part = Part::Table(TableKind::IpList);

fn written_back(parsed: IpEntry<'_>) -> Entry {
    let IpVersion { major, minor, revision } = parsed.version();
    let fuses = u8::from(parsed.encode_disabled()) << 7 | u8::from(parsed.decode_disabled()) << 6;
    let low_bits = parsed.harvest_bits().xor(parsed.sub_revision()).unwrap();
    Entry {
        hw_id: parsed.hw_id().0,
        instance: parsed.instance(),
        version: [major, minor, revision | fuses],
        last_byte: parsed.variant().unwrap_or(0) << 4 | low_bits,
        bases: parsed.raw_bases().unwrap().collect(),
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_version_round_trips(binary in any_binary(), trailer in any::<[u8; 5]>()) {
        let bytes = [binary.bytes(), trailer.to_vec()].concat();
        let discovery = Discovery::parse(&bytes).unwrap();
        let list = discovery.ip_list();
        prop_assert_eq!(discovery.version().major, binary.header_major);
        prop_assert_eq!((list.version(), list.has_wide_bases()), (binary.list_version, binary.wide));

        let mut dies = vec![Vec::new(); list.die_count().into()];
        list.entries().for_each(|entry| dies[usize::from(entry.die())].push(written_back(entry)));
        let mut expected = binary.dies.clone();
        if binary.list_version < 3 {
            expected.iter_mut().flatten().for_each(|entry| entry.last_byte &= 0xF);
        }
        prop_assert_eq!(dies, expected);
        prop_assert_eq!(discovery.table().unwrap().instances().len(), list.entries().count());
    }

    #[test]
    fn any_changed_byte_is_a_located_error(
        binary in any_binary(),
        place in any::<prop::sample::Index>(),
        change in 1..=255u8,
    ) {
        let mut bytes = binary.bytes();
        // The checksum does not cover the header's version.
        let at = 8 + place.index(bytes.len() - 8);
        bytes[at] ^= change;
        let error = Discovery::parse(&bytes).unwrap_err();
        let place = format!("byte {:#x}", error.offset);
        prop_assert!(error.to_string().contains(&place));
        if matches!(error.kind, Kind::Checksum { .. }) && at >= bytes.len() - 4 {
            prop_assert_eq!(error.part, IP_LIST);
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn lenient_reading_of_damage_is_never_called_exact(bytes in damaged(sample().bytes())) {
        let Ok(discovery) = Discovery::parse_lenient(&bytes) else { return Ok(()) };
        let _ = discovery.gc_info().map(|info| info.map(|info| info.compute_units()));
        let _ = (discovery.vcn_info(), discovery.mall_info(), discovery.nps_info());
        if let Ok(table) = discovery.table() {
            let failures = discovery.checksum_failures().count();
            prop_assert_eq!(table.origin().is_exact(), failures == 0);
            prop_assert!(failures == 0 || Discovery::parse(&bytes).is_err());
        }
    }
}

#[test]
fn the_committed_sample_is_the_builders() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sample_discovery.bin");
    if std::env::var_os("GFXKIT_WRITE_SAMPLE").is_some() {
        std::fs::write(path, sample().bytes()).unwrap();
    }
    assert_eq!(read(path), sample().bytes(), "set GFXKIT_WRITE_SAMPLE=1 to write it again");
}

#[test]
fn the_table_keeps_versions_harvest_and_unknown_blocks() {
    let bytes = sample().bytes();
    let table = Discovery::parse(&bytes).unwrap().table().unwrap();
    assert_eq!((table.origin(), table.processor()), (Origin::Discovery, Some(Processor::GFX1151)));

    let vcn: Vec<_> = table
        .instances_of(IpBlock::VCN)
        .map(|i| (i.version().unwrap(), i.harvest_flag()))
        .collect();
    assert_eq!(
        vcn,
        [(IpVersion::new(4, 0, 6), Some(false)), (IpVersion::new(4, 0, 7), Some(true))]
    );
    assert_eq!(table.base(IpBlock::VCN, 1, 1).unwrap().0, 0x2_0000);

    let unknown = table.instances().last().unwrap();
    assert_eq!((unknown.hw_id(), unknown.name(), unknown.block()), (Some(HwId(286)), None, None));
    assert_eq!(unknown.base(0).unwrap().0, 0x240_3000);
}

#[test]
fn every_truncation_is_an_error() {
    let bytes = sample().bytes();
    for length in 0..bytes.len() {
        for parse in [Discovery::parse, Discovery::parse_lenient] {
            let kind = parse(&bytes[..length]).unwrap_err().kind;
            assert!(matches!(kind, Kind::Truncated { .. }), "{length}: {kind}");
        }
    }
}

#[test]
fn structural_faults_are_named_and_placed() {
    // The list starts at 60, its die at 140 and the first entry at 144.
    let cases: [(usize, u8, &str); 9] = [
        (0, 0, "IP discovery binary, byte 0x0: the signature is 0x28211400, not 0x28211407"),
        (4, 3, "IP discovery binary, byte 0x4: version 3.0 is not supported"),
        (12, 0, "IP discovery binary, byte 0x0: there is no IP list"),
        (60, b'X', "IP list, byte 0x3c: the signature is 0x53445058, not 0x53445049"),
        (64, 5, "IP list, byte 0x40: version 5.0 is not supported"),
        (72, 17, "IP list, byte 0x48: 17 items are declared, but there is room for 16"),
        (76, 20, "IP list, byte 0x4c: a die is placed at byte 0x14, outside the list"),
        (140, 1, "IP list, byte 0x8c: die 0 has the ID 1"),
        (147, 200, "IP list, byte 0x90: needs 808 bytes, but only 108 are left"),
    ];
    for (at, byte, message) in cases {
        let mut bytes = sample().bytes();
        bytes[at] = byte;
        assert_eq!(Discovery::parse_lenient(&bytes).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_debugfs_dump_reads_leniently() {
    let mut bytes = sample().bytes();
    let revision = bytes.iter().rposition(|&byte| byte == 0x87).unwrap();
    bytes[revision] = 7;

    let error = Discovery::parse(&bytes).unwrap_err();
    assert!(matches!((error.part, error.kind), (IP_LIST, Kind::Checksum { .. })));
    let discovery = Discovery::parse_lenient(&bytes).unwrap();
    assert!(discovery.checksum_failures().map(|error| error.part).eq([Part::Binary, IP_LIST]));
    let table = discovery.table().unwrap();
    assert_eq!(table.origin(), Origin::UnverifiedDiscovery);
    assert_eq!(table.base(IpBlock::Gc, 0, 1).unwrap().0, 0xA000);
}

#[test]
fn wide_bases_are_masked_and_withheld_once_packed() {
    let gc = entry(11, 0, [9, 4, 3], &[0x5_C000_2000, 0xA000]);
    let mut bytes = Binary { list_version: 4, wide: true, ..Binary::of(vec![vec![gc]]) }.bytes();
    let table = Discovery::parse_lenient(&bytes).unwrap().table().unwrap();
    assert_eq!(table.base(IpBlock::Gc, 0, 0).unwrap().0, 0x2000);

    // What Linux does to its working copy.
    bytes[152..160].copy_from_slice(&[0x00, 0x20, 0, 0, 0x00, 0xA0, 0, 0]);
    let discovery = Discovery::parse_lenient(&bytes).unwrap();
    assert_eq!(discovery.processor(), Some(Processor::GFX942));
    assert!(discovery.ip_list().entries().all(|entry| entry.bases().is_none()));
    assert_eq!(discovery.table().unwrap_err().kind, Kind::UnverifiedWideBases);
}

#[test]
fn tables_from_the_future_are_listed() {
    let mut binary = Binary { header_major: 2, ..sample() };
    binary.tables.push(b"NEW!".to_vec());
    let bytes = binary.bytes();
    let discovery = Discovery::parse(&bytes).unwrap();
    let last = discovery.directory().last().unwrap();
    assert_eq!((last.slot, &discovery.bytes()[last.offset.into()..]), (6, &b"NEW!"[..]));
}
