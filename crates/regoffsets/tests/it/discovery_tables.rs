//! The discovery binary's other tables, on generated input.

use amdgpu_regoffsets::discovery::GcField::{self, *};
use amdgpu_regoffsets::discovery::{Codecs, DiscoveryErrorKind as Kind, NpsRange};
use amdgpu_regoffsets::{Discovery, HwId};
use gfxkit_test_support::seeded;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::builder::{harvest_table, info_table, sample};

/// A version, its size in bytes, and the word number of some of its fields.
type GcLayout = ((u16, u16), usize, &'static [(GcField, usize)]);

const GC_LAYOUTS: [GcLayout; 8] = [
    ((1, 0), 88, &[(Wgp1PerSa, 2), (WaveSize, 11), (ArraysPerSe, 16), (Gl2as, 18)]),
    ((1, 1), 100, &[(TcpsPerSa, 19), (Tcps, 21)]),
    ((1, 2), 132, &[(TcpsPerWgp, 22), (L1DataCachePerSqc, 26), (Gl2cSize, 29)]),
    ((1, 3), 164, &[(TcpSizePerCu, 30), (ScalarCachePerSqc, 34), (TccLineSize, 37)]),
    ((1, 4), 164, &[(Rwgp0PerSa, 30), (Rwgp0PerSa1, 31), (Twgp1PerSa1, 37)]),
    ((1, 5), 184, &[(TccLineSize, 37), (Wgp0PerSa1, 38), (ResidencyWaySize, 41)]),
    ((2, 0), 80, &[(CusPerSa, 1), (ArraysPerSe, 2), (LdsSize, 14), (PackersPerSc, 16)]),
    ((2, 1), 108, &[(TcpsPerSa, 17), (CusPerSqc, 20), (TccSize, 23)]),
];

fn with_table(slot: usize, table: Vec<u8>) -> Vec<u8> {
    sample().with_table(slot, table).bytes()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn gc_info_round_trips(words in vec(any::<u32>(), 43)) {
        for (version, size, places) in GC_LAYOUTS {
            let words = &words[..(size - 12) / 4];
            let bytes = with_table(1, info_table(b"GC\0\0", version, words));
            let info = Discovery::parse(&bytes).unwrap().gc_info().unwrap().unwrap();
            let used = words.len() - usize::from(version == (1, 5));
            prop_assert!(info.fields().map(|(_, value)| value).eq(words[..used].iter().copied()));
            for &(field, word) in places {
                prop_assert_eq!(info.get(field), Some(words[word]));
            }
            prop_assert_eq!(info.compute_units(), None);

            let bytes = with_table(1, info_table(b"GC\0\0", version, &words[..used - 1]));
            let kind = Discovery::parse(&bytes).unwrap().gc_info().unwrap_err().kind;
            prop_assert!(matches!(kind, Kind::Truncated { .. }), "{}", kind);
        }
    }

    #[test]
    fn harvest_round_trips(listed in vec((1..=u16::MAX, any::<u8>()), 0..=32)) {
        let bytes = with_table(2, harvest_table(&listed));
        let found = Discovery::parse(&bytes).unwrap().harvest().unwrap().unwrap().instances;
        prop_assert!(found.into_iter().eq(listed.iter().map(|&(id, number)| (HwId(id), number))));
    }

    #[test]
    fn vcn_info_round_trips(count in 0..=4u32, mut words in vec(any::<u32>(), 21)) {
        words[0] = count;
        let bytes = with_table(3, info_table(b"VCN\0", (1, 0), &words));
        let info = Discovery::parse(&bytes).unwrap().vcn_info().unwrap().unwrap();
        prop_assert_eq!(info.instances.len(), count as usize);
        for (found, stored) in info.instances.iter().zip(words[1..].chunks(4)) {
            prop_assert_eq!([found.instance, found.disabled.bits()], &stored[..2]);
            prop_assert_eq!(found.disabled.contains(Codecs::HEVC), stored[1] & 4 != 0);
        }
    }

    #[test]
    fn mall_info_round_trips(words in vec(any::<u32>(), 9), major in 1..=2u16, reversed: bool) {
        let id = if reversed { b"LLAM" } else { b"MALL" };
        let bytes = with_table(4, info_table(id, (major, 0), &words));
        let info = Discovery::parse(&bytes).unwrap().mall_info().unwrap().unwrap();
        prop_assert_eq!(info.size_per_umc, words[0]);
        let expected = [1, 2, 3].map(|word| (major == 1).then_some(words[word]));
        prop_assert_eq!([info.doubled_umcs, info.halved_umcs, info.config], expected);
    }

    #[test]
    fn nps_info_round_trips(count in 0..=12u32, mut words in vec(any::<u32>(), 50)) {
        words[1] = count;
        let bytes = with_table(5, info_table(b"NPS\0", (1, 0), &words));
        let info = Discovery::parse(&bytes).unwrap().nps_info().unwrap().unwrap();
        let wide = |pair: &[u32]| u64::from(pair[1]) << 32 | u64::from(pair[0]);
        let ranges = words[2..].chunks(4).map(|w| NpsRange { base: wide(w), limit: wide(&w[2..]) });
        prop_assert_eq!(info.partition_type, words[0]);
        prop_assert!(info.ranges.into_iter().eq(ranges.take(count as usize)));
    }
}

#[test]
fn one_unreadable_table_does_not_hide_the_rest() {
    let bytes = sample()
        .with_table(1, info_table(b"GC\0\0", (1, 9), &[0; 60]))
        .with_table(3, info_table(b"VCN\0", (1, 0), &[5; 21]))
        .with_table(4, b"not a MALL table".to_vec())
        .bytes();
    let discovery = Discovery::parse(&bytes).unwrap();
    assert_eq!(
        discovery.gc_info().unwrap_err().to_string(),
        "GC info table, byte 0x100: version 1.9 is not supported"
    );
    assert_eq!(
        discovery.vcn_info().unwrap_err().kind,
        Kind::CountTooLarge { count: 5, capacity: 4 }
    );
    assert!(matches!(discovery.mall_info().unwrap_err().kind, Kind::Signature { .. }));
    assert_eq!(discovery.nps_info(), Ok(None));
    assert_eq!(discovery.table().unwrap().instances().len(), 7);
}

#[test]
fn a_wrong_nps_checksum_refuses_that_table_alone() {
    let mut bytes = with_table(5, info_table(b"NPS\0", (1, 0), &[0; 50]));
    // Swapping the bytes of its checksum leaves the binary's own intact.
    bytes.swap(54, 55);
    let kind = Discovery::parse(&bytes).unwrap().nps_info().unwrap_err().kind;
    assert!(matches!(kind, Kind::Checksum { .. }));
    assert!(Discovery::parse_lenient(&bytes).unwrap().nps_info().unwrap().is_some());
}
