//! Register names.

use amdgpu_regoffsets::{
    Asic, BaseTable, Discovery, DwordAddress, GcVersion, NameError, Processor, RegisterNames,
};

use crate::builder::{Binary, Entry, entry};

fn names(version: &str) -> RegisterNames {
    RegisterNames::for_gc(version.parse().unwrap()).unwrap()
}

fn table_of(dies: Vec<Vec<Entry>>) -> BaseTable {
    Discovery::parse(&Binary::of(dies).bytes()).unwrap().table().unwrap()
}

#[test]
fn every_register_of_every_header_is_found_both_ways() {
    // The number of _BASE_IDX macros in each header.
    let counts = [
        ("9.0.1", 3337),
        ("9.1.0", 3445),
        ("9.2.1", 3469),
        ("9.4.2", 3529),
        ("9.4.3", 3600),
        ("10.1.10", 5242),
        ("10.3.0", 6186),
        ("11.0.0", 5493),
        ("11.0.3", 5669),
        ("11.5.0", 4639),
        ("12.0.0", 5159),
    ];
    for (version, count) in counts {
        let names = names(version);
        assert_eq!(names.iter().count(), count, "{version}");
        for named in names.iter() {
            assert_eq!(names.get(named.name), Ok(named));
            assert!(names.at(named.register.segment, named.register.offset).any(|at| at == named));
        }
    }
}

#[test]
fn names_move_with_the_version() {
    let address = |processor, name| BaseTable::nearest(processor).unwrap().resolve_name(name, 0);
    let status = [Processor::GFX906, Processor::GFX1010, Processor::GFX1100, Processor::GFX1201]
        .map(|processor| address(processor, "SQ_THREAD_TRACE_STATUS").unwrap().0);
    assert_eq!(status, [0xC33A, 0x2348, 0xD9F4, 0xD9F4]);

    let counter = |version| names(version).get("MC_VM_L2_PERFCOUNTER0_CFG").unwrap().register;
    assert_ne!(counter("9.2.1"), counter("9.4.3"));
    assert_eq!(
        address(Processor::GFX1100, "SQ_THREAD_TRACE_BASE").unwrap_err().to_string(),
        r#"GC 11.0.0 has no register "SQ_THREAD_TRACE_BASE""#
    );
    let unlisted = GcVersion::new(12, 1, 0);
    assert_eq!(RegisterNames::for_gc(unlisted), Err(NameError::NoNames(unlisted)));
    assert_eq!(address(Processor::GFX909, "GRBM_STATUS"), Err(NameError::NoGcVersion));
}

#[test]
fn chips_that_depart_from_their_header_are_corrected() {
    let address = |asic: Asic, name| asic.table().resolve_name(name, 0).ok().map(|at| at.0);
    assert_eq!(address(Asic::SiennaCichlid, "SDMA2_GFX_RB_CNTL"), Some(0x1C080));
    assert_eq!(address(Asic::VanGogh, "SDMA2_GFX_RB_CNTL"), None);
    assert_eq!(address(Asic::YellowCarp, "SDMA2_GFX_RB_CNTL"), None);
    assert_eq!(address(Asic::SiennaCichlid, "SPI_CONFIG_CNTL"), Some(0x244C));
    assert_eq!(address(Asic::VanGogh, "SPI_CONFIG_CNTL"), Some(0xC440));
    assert_eq!(address(Asic::Arcturus, "GRBM_STATUS"), Some(0x2004));
    assert_eq!(address(Asic::Arcturus, "UTCL2_MEM_ECC_INDEX"), Some(0x2862));
    assert_eq!(address(Asic::Arcturus, "VM_L2_MEM_ECC_CNT"), None);
    assert_eq!(names("11.0.4").get("RLC_RLCS_BOOTLOAD_STATUS").unwrap().register.offset, 0x4E7E);
}

#[test]
fn the_gc_versions_of_one_processor_share_their_names() {
    for info in Processor::all().filter_map(Processor::info) {
        for pair in info.gc_versions.windows(2) {
            let [a, b] = [pair[0], pair[1]].map(|version| RegisterNames::for_gc(version).unwrap());
            assert!(a.iter().eq(b.iter()), "{}", info.processor);
        }
    }
}

#[test]
fn names_may_be_pasted_from_a_header() {
    for spelling in ["gfx_imu_resetn", "regGFX_IMU_RESETn", "mmGFX_IMU_RESETN"] {
        assert_eq!(names("11.0.0").get(spelling).unwrap().name, "GFX_IMU_RESETn");
    }
    for other in ["", "reg", "GRBM_STATU", "ZZZ", "é"] {
        assert!(names("11.0.0").get(other).is_err());
    }
}

#[test]
fn an_address_names_its_instance_or_is_refused() {
    let gc = |number, base: u64| entry(11, number, [9, 4, 3], &[base, base + 0x8000]);
    let table = table_of(vec![vec![gc(0, 0x2000), gc(1, 0x12000)], vec![gc(1, 0x12000)]]);
    let found = table.names_at(DwordAddress(0x1C200)).unwrap();
    assert!(found.map(|at| (at.name, at.register.instance)).eq([("GRBM_GFX_INDEX", 1)]));
    assert_eq!(table.names_at(DwordAddress(0x100)).unwrap().count(), 0);

    let ambiguous = table_of(vec![vec![gc(0, 0x2000)], vec![gc(0, 0x12000)]]);
    assert!(matches!(ambiguous.names_at(DwordAddress(0xC200)), Err(NameError::Resolve(_))));
}
