//! Names, numbers and the facts behind them.

use amdgpu_target::{Family, GcVersion, Generation, GfxVersion, Processor, ShaderClock};

#[test]
fn kfd_numbers_are_decimal() {
    for (number, name) in [
        (90010, "gfx90a"),
        (90012, "gfx90c"),
        (90402, "gfx942"),
        (110501, "gfx1151"),
        (140000, "gfx1400"),
    ] {
        let processor = Processor::from_kfd_version(number).unwrap();
        assert_eq!((processor.as_str(), processor.kfd_version()), (name, Some(number)));
    }
    for number in [0, 942, 1100, 90016, 91600, 640000, u32::MAX] {
        assert_eq!(Processor::from_kfd_version(number), None, "{number}");
    }
    assert_eq!(Processor::GFX11_GENERIC.kfd_version(), None);
}

#[test]
fn gc_versions_are_not_gfx_versions() {
    for (version, name) in [
        ("9.0.1", "gfx900"),
        ("9.4.0", "gfx906"),
        ("9.4.2", "gfx90a"),
        ("9.4.3", "gfx942"),
        ("9.4.4", "gfx942"),
        ("10.1.10", "gfx1010"),
        ("11.0.3", "gfx1101"),
        ("12.1.0", "gfx1250"),
        ("13.0.1", "gfx1310"),
    ] {
        let version: GcVersion = version.parse().unwrap();
        let processor = Processor::from_gc_version(version).unwrap();
        assert_eq!(processor.as_str(), name);
        assert!(processor.info().unwrap().gc_versions.contains(&version));
    }
    assert_eq!(Processor::from_gc_version(GcVersion::new(9, 0, 10)), None);
}

#[test]
fn override_versions_are_three_decimal_numbers() {
    assert_eq!("9.0.10".parse(), Ok(GfxVersion::new(9, 0, 10)));
    assert_eq!("63.255.255".parse(), Ok(GfxVersion::new(63, 255, 255)));
    for text in ["", "9.0.a", "10.3", "10.3.0.0", "10.3.0 ", "64.0.0", "9.256.0", "gfx1030"] {
        assert!(text.parse::<GfxVersion>().is_err(), "{text:?}");
    }
}

#[test]
fn generation_and_family_are_apart() {
    for (processor, generation, family) in [
        (Processor::GFX90C, Generation::Gfx9, Some(Family::Gcn)),
        (Processor::GFX90A, Generation::Gfx9, Some(Family::Cdna2)),
        (Processor::GFX1151, Generation::Gfx11, Some(Family::Rdna3_5)),
        (Processor::GFX1201, Generation::Gfx12, Some(Family::Rdna4)),
        (Processor::GFX1250, Generation::Gfx12, Some(Family::Cdna5)),
        (Processor::GFX1310, Generation::Gfx13, None),
    ] {
        let info = processor.info().unwrap();
        assert_eq!((info.generation, info.family), (generation, family), "{processor}");
    }
}

#[test]
fn generics_list_their_members() {
    let members = |generic: Processor| {
        generic.members().map(|member| member.to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(members(Processor::GFX9_GENERIC), "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c");
    assert_eq!(members(Processor::GFX9_4_GENERIC), "gfx942 gfx950");
    assert_eq!(members(Processor::GFX10_1_GENERIC), "gfx1010 gfx1011 gfx1012 gfx1013");
    assert_eq!(members(Processor::GFX12_GENERIC), "gfx1200 gfx1201");
    assert_eq!(members(Processor::GFX942), "");
    for processor in Processor::all() {
        assert_eq!(processor.is_generic(), processor.members().next().is_some(), "{processor}");
    }
}

#[test]
fn the_table_is_in_version_order() {
    assert!(Processor::all().is_sorted());
    assert!(Processor::all().filter_map(Processor::version).is_sorted());
    for processor in Processor::all() {
        let generation = processor.info().unwrap().generation;
        assert!(processor.as_str().starts_with(&generation.to_string()), "{processor}");
    }
}

#[test]
fn every_mach_value_survives_printing() {
    assert_eq!(Processor::from_mach(0), None);
    for mach in 1..=u8::MAX {
        let processor = Processor::from_mach(mach).unwrap();
        assert_eq!(processor.mach(), Some(mach));
        assert_eq!(processor.as_str().parse(), Ok(processor));
    }
    for (mach, name) in [(1, "r600"), (0x10, "turks"), (0x40, "gfx940"), (0x7f, "unknown-0x7f")] {
        assert_eq!(Processor::from_mach(mach).unwrap().as_str(), name);
    }
}

#[test]
fn well_formed_unknown_names_are_kept() {
    for name in ["gfx1400", "gfx1202", "gfx14-generic", "gfx13-5-generic", "gfx1310-strict"] {
        let processor: Processor = name.parse().unwrap();
        assert_eq!((processor.as_str(), processor.info(), processor.mach()), (name, None, None));
        assert!(processor > Processor::GFX13_GENERIC);
    }
    for name in
        ["", "gfx", "gfx11", "gfx110", "GFX90A", "gfx90g", "gfx0900", "gfx90a-xnack", "gfx9é"]
    {
        assert!(name.parse::<Processor>().is_err(), "{name:?}");
    }
}

#[test]
fn trace_fields_encode_as_in_amds_marker_pass() {
    let trace = |processor: Processor| processor.info().unwrap().trace;
    let operands = |processor| {
        let fields = trace(processor).unwrap().hw_id;
        [fields.wave, fields.simd, fields.cu, fields.workgroup].map(|field| field.encode())
    };
    assert_eq!(operands(Processor::GFX942), [0x1804, 0x0904, 0x1a04, 0x1c04]);
    assert_eq!(operands(Processor::GFX1100), [0x2017, 0x0a17, 0x1a97, 0x2418]);
    assert_eq!(trace(Processor::GFX12_5_GENERIC).unwrap().clock, Some(ShaderClock::CyclesU64));
    assert_eq!((trace(Processor::GFX803), trace(Processor::GFX1310)), (None, None));
}
