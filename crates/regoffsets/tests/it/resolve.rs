//! Blocks, addresses, resolving, and the choice of a table.

use amdgpu_regoffsets::IpBlock::{self, *};
use amdgpu_regoffsets::ResolveErrorKind::{self, *};
use amdgpu_regoffsets::{
    AcquireError, AddressError, Asic, BaseTable, ByteAddress, Discovery, DwordAddress, HwId,
    Origin, Pm4Offset, Pm4Window, Processor, Register,
};
use gfxkit_test_support::seeded;
use proptest::prelude::*;

use crate::builder::{Binary, Entry, any_binary, entry, sample};

fn table_of(binary: &Binary) -> BaseTable {
    Discovery::parse(&binary.bytes()).unwrap().table().unwrap()
}

fn resolved(table: &BaseTable, register: Register) -> Result<u32, ResolveErrorKind> {
    table.resolve(register).map(|address| address.0).map_err(|error| error.kind)
}

#[test]
fn blocks_have_the_numbers_and_aliases_of_amds_header() {
    let numbers =
        [Gc, Sdma7, Lsdma, IpBlock::JPEG, Vcn1, Vpe, Nbif, Isp, Aigc].map(IpBlock::number);
    assert_eq!(numbers, [1, 10, 11, 17, 18, 20, 26, 34, 36]);
    for (block, number) in IpBlock::all().zip(1..) {
        assert_eq!((block.number(), IpBlock::from_number(number)), (number, Some(block)));
        assert_eq!(block.name().to_lowercase().parse(), Ok(block));
    }
    assert_eq!([0, 37].map(IpBlock::from_number), [None; 2]);
    assert_eq!("vcn".parse(), Ok(Uvd));
    assert!("FUSE".parse::<IpBlock>().is_err());

    assert_eq!([Dce, Clk, Nbif].map(|block| block.hw_id().unwrap().0), [271, 6, 108]);
    assert_eq!(IpBlock::from_hw_id(HwId(295)), Some(Aigc));
    assert_eq!([HwId(65), HwId(286)].map(|id| id.to_string()), ["L1IMU15", "286"]);
}

#[test]
fn what_is_missing_is_named_and_a_zero_base_is_not_missing() {
    let table = Asic::Vega20.table();
    let message = |register| table.resolve(register).unwrap_err().to_string();
    assert_eq!(message(Register::new(Sdma2, 0, 0x80, 1)), "the table has no SDMA2 block");
    assert_eq!(message(Register::new(Gc, 48, 0, 0)), "GC has no instance 48");
    assert_eq!(message(Register::new(Gc, 0, 0, 32)), "GC instance 0 has no segment 32");
    assert_eq!(message(Register::new(Uvd, 1, 0, 0)), "UVD instance 1 has no segment 0");
    for block in [Nbio, Nbif] {
        assert_eq!(resolved(table, Register::new(block, 0, 1, 0)), Ok(1));
    }
}

#[test]
fn nothing_wraps() {
    let table = Asic::Vega20.table();
    assert_eq!(resolved(table, Register::new(Gc, 0, u32::MAX - 0xA000, 1)), Ok(u32::MAX));
    let below_window = 0x2200u32.wrapping_sub(0xC000);
    assert_eq!(resolved(table, Register::new(Gc, 0, below_window, 1)), Err(Overflow));

    assert_eq!(DwordAddress(u32::MAX).to_bytes(), ByteAddress(0x3_FFFF_FFFC));
    assert_eq!(ByteAddress(0x8010).to_dwords(), Ok(DwordAddress(0x2004)));
    assert!(matches!(ByteAddress(0x8012).to_dwords(), Err(AddressError::Unaligned(_))));
    assert!(matches!(ByteAddress(1 << 34).to_dwords(), Err(AddressError::TooLarge(_))));
}

#[test]
fn pm4_windows_are_checked_at_both_ends() {
    use Pm4Window::*;
    let windows = [
        (Config, 0x2000, 0xC00),
        (Sh, 0x2C00, 0x400),
        (Context, 0xA000, 0x2000),
        (Uconfig, 0xC000, 0x4000),
    ];
    for (window, start, length) in windows {
        let last = DwordAddress(start + u32::from(length) - 1);
        assert_eq!(DwordAddress(start).pm4_offset(window), Ok(Pm4Offset(0)));
        assert_eq!(last.pm4_offset(window), Ok(Pm4Offset(length - 1)));
        assert_eq!(last.pm4_window(), Some(window));
        assert_eq!(window.address(Pm4Offset(length - 1)), Some(last));
        assert_eq!(window.address(Pm4Offset(length)), None);
        assert!(DwordAddress(start - 1).pm4_offset(window).is_err());
        assert!(DwordAddress(last.0 + 1).pm4_offset(window).is_err());
    }
    assert_eq!(DwordAddress(0x3000).pm4_window(), None);
}

#[test]
fn each_processor_gets_its_own_small_table() {
    let base = |processor, block, segment| {
        BaseTable::acquire(processor, None).unwrap().base(block, 0, segment).unwrap().0
    };
    assert_eq!(base(Processor::GFX900, Sdma1, 0), 0x1460);
    assert_eq!(base(Processor::GFX906, Sdma1, 0), 0x1860);
    assert_eq!(base(Processor::GFX908, Mmhub, 1), 0x1A000);
    assert_eq!(base(Processor::GFX1030, Gc, 2), 0x1C000);
    assert_eq!(base(Processor::GFX1033, Gc, 2), 0x240_2C00);

    assert_eq!(Asic::all().len(), 14);
    for asic in Asic::all() {
        assert!(asic.table().memory_size() <= 4096, "{asic}: {}", asic.table().memory_size());
        assert_eq!(asic.table().duplicates().count(), 0);
        for &processor in asic.processors() {
            let table = BaseTable::acquire(processor, None).unwrap();
            assert_eq!(
                (table.origin(), table.processor()),
                (Origin::Static(asic), Some(processor))
            );
            assert_eq!(BaseTable::nearest(processor), Ok(table));
        }
    }
}

#[test]
fn a_near_table_comes_only_on_request() {
    let cases = [
        ("gfx942", Asic::Aldebaran),
        ("gfx9-generic", Asic::Aldebaran),
        ("gfx1031", Asic::SiennaCichlid),
        ("gfx1250", Asic::SiennaCichlid),
    ];
    for (name, asic) in cases {
        let processor = name.parse().unwrap();
        assert_eq!(
            BaseTable::acquire(processor, None),
            Err(AcquireError::NeedsDiscovery(processor))
        );
        let table = BaseTable::nearest(processor).unwrap();
        assert_eq!((table.origin(), table.origin().is_exact()), (Origin::Near(asic), false));
        assert_eq!(resolved(&table, Register::new(Gc, 8, 0, 1)), Err(MissingInstance));
    }
    let (old, unknown) = (Processor::GFX803, "gfx1999".parse().unwrap());
    assert_eq!(BaseTable::nearest(old), Err(AcquireError::AbsoluteAddresses(old)));
    assert_eq!(BaseTable::nearest(unknown), Err(AcquireError::NeedsDiscovery(unknown)));
}

#[test]
fn discovery_wins_unless_it_is_of_another_device() {
    let acquired = |name: &str, version| {
        let table = table_of(&Binary::of(vec![vec![entry(11, 0, version, &[1])]]));
        BaseTable::acquire(name.parse().unwrap(), Some(table)).map(|table| table.origin())
    };
    let fitting = [
        ("gfx90a", [9, 4, 2]),
        ("gfx940", [9, 4, 3]),
        ("gfx909", [9, 2, 2]),
        ("gfx11-generic", [11, 5, 1]),
        ("gfx1103", [11, 0, 9]),
        ("gfx1999", [19, 0, 0]),
    ];
    for (name, version) in fitting {
        assert_eq!(acquired(name, version), Ok(Origin::Discovery), "{name}");
    }
    assert!(matches!(acquired("gfx909", [9, 4, 2]), Err(AcquireError::WrongDevice { .. })));
    for name in ["gfx1150", "gfx909", "gfx12-generic", "gfx1999"] {
        assert!(
            matches!(acquired(name, [11, 5, 1]), Err(AcquireError::WrongDevice { .. })),
            "{name}"
        );
    }
}

#[test]
fn aigc_is_its_own_block() {
    let mut binary = sample();
    binary.dies[0].push(entry(295, 1, [1, 0, 0], &[0x1260, 0x6000]));
    let (table, folded) = (table_of(&binary), Register::new(Gc, 9, 4, 1));
    assert_eq!(resolved(&table, folded), Err(MissingInstance));
    assert_eq!(resolved(&table, folded.unfold_aigc()), Ok(0x6004));
    assert_eq!(folded.with_instance(7).unfold_aigc(), folded.with_instance(7));
}

#[test]
fn dies_do_not_overwrite_each_other() {
    let die = |second| vec![entry(11, 0, [9, 4, 3], &[0x2000, second])];
    let table = table_of(&Binary::of(vec![die(0xA000), die(0x1A000)]));
    assert!(table.duplicates().map(|(a, b)| (a.die(), b.die())).eq([(0, 1)]));
    assert_eq!(resolved(&table, Register::new(Gc, 0, 0, 0)), Ok(0x2000));
    assert_eq!(resolved(&table, Register::new(Gc, 0, 0, 1)), Err(Ambiguous));
    assert_eq!(resolved(&table.die(1).unwrap(), Register::new(Gc, 0, 0, 1)), Ok(0x1A000));
    assert_eq!(table.die(2), None);
}

/// Resolving, straight from the entries written.
fn expected(binary: &Binary, register: Register) -> Result<u32, ResolveErrorKind> {
    let hw_id = register.block.hw_id().unwrap().0;
    let of_block: Vec<&Entry> = binary.dies.iter().flatten().filter(|e| e.hw_id == hw_id).collect();
    let mask = if binary.wide { 0x3FFF_FFFF } else { u64::MAX };
    let mut bases: Vec<Option<u64>> = (of_block.iter().filter(|e| e.instance == register.instance))
        .map(|e| e.bases.get(usize::from(register.segment)).map(|base| base & mask))
        .collect();
    bases.dedup();
    match bases[..] {
        [] if of_block.is_empty() => Err(MissingBlock),
        [] => Err(MissingInstance),
        [None] => Err(MissingSegment),
        [Some(base)] => u32::try_from(base + u64::from(register.offset)).map_err(|_| Overflow),
        _ => Err(Ambiguous),
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn resolving_follows_the_entries(binary in any_binary(), offset in prop_oneof![0..2u32, any::<u32>()]) {
        let table = table_of(&binary);
        let instances = binary.dies.iter().flatten().map(|entry| entry.instance).take(8);
        for instance in instances.chain(0..3) {
            for (block, segment) in [Gc, Pwr, Uvd, Nbio, Nbif].into_iter().cycle().zip(0..30) {
                let register = Register::new(block, instance, offset, segment % 6);
                prop_assert_eq!(resolved(&table, register), expected(&binary, register));
            }
        }
    }
}
