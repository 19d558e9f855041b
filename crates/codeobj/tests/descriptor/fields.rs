//! Descriptor fields that no directive sets, at the bits that LLVM's AMDGPU user guide gives.

use amdgpu_codeobj::descriptor::{KernargPreload, KernelDescriptor, Rsrc1, Rsrc2, Rsrc3};
use amdgpu_target::{Processor, WaveSize};

fn descriptor(fields: &[(usize, &[u8])]) -> KernelDescriptor {
    let mut bytes = [0; KernelDescriptor::SIZE];
    for &(offset, value) in fields {
        bytes[offset..][..value.len()].copy_from_slice(value);
    }
    KernelDescriptor::from_bytes(&bytes)
}

/// The bits that, set alone, change what `read` gives.
fn bits_of<T: PartialEq>(read: impl Fn(u32) -> T) -> Vec<u32> {
    (0..32).filter(|bit| read(1 << bit) != read(0)).collect()
}

#[test]
fn sizes_and_offsets() {
    let descriptor = descriptor(&[
        (0, &[1, 0, 0, 0, 2, 0, 0, 0, 3]),
        (16, &(-4096i64).to_le_bytes()),
        (58, &(300u16 << 7 | 70).to_le_bytes()),
    ]);
    let sizes = (descriptor.lds_size(), descriptor.scratch_size(), descriptor.kernarg_size());
    assert_eq!((sizes, descriptor.entry_offset()), ((1, 2, 3), -4096));
    let preload = KernargPreload { offset_dwords: 300, length_dwords: 70 };
    assert_eq!(descriptor.kernarg_preload(), Some(preload));
}

#[test]
fn register_blocks_depend_on_processor_and_wave_size() {
    let blocks = (48, &[2 << 6 | 9][..]);
    let (wave64, wave32) = (descriptor(&[blocks]), descriptor(&[blocks, (57, &[4])]));
    for (descriptor, processor, vgprs, sgprs) in [
        (wave64, Processor::GFX908, 40, Some(24)),
        (wave64, Processor::GFX940, 80, Some(24)),
        (wave64, Processor::GFX1100, 40, None),
        (wave32, Processor::GFX1100, 80, None),
        (wave32, Processor::GFX1250, 160, None),
    ] {
        assert_eq!(descriptor.allocated_vgprs(processor), Some(vgprs), "{processor}");
        assert_eq!(descriptor.allocated_sgprs(processor), sgprs, "{processor}");
    }
    assert_eq!(wave64.wave_size(Processor::GFX1250), Some(WaveSize::Wave32));
}

#[test]
fn an_unknown_processor_has_only_the_common_fields() {
    let future = "gfx1400".parse().unwrap();
    let all_set = descriptor(&[(44, &[0xff; 12])]);
    assert_eq!(all_set.wave_size(future), None);
    assert_eq!((all_set.allocated_vgprs(future), all_set.allocated_sgprs(future)), (None, None));
    assert_eq!((all_set.accum_offset(future), all_set.wgp_mode(future)), (None, None));
    assert_eq!((all_set.rsrc1(future).vgpr_blocks, all_set.rsrc3(future).bits), (63, u32::MAX));
}

#[test]
fn rsrc1_and_rsrc2_bits() {
    let rsrc1 = |bits| Rsrc1::decode(bits, Processor::GFX1250);
    assert_eq!(bits_of(|bits| rsrc1(bits).priority), [10, 11]);
    assert_eq!(bits_of(|bits| rsrc1(bits).disable_perf), [23]);
    assert_eq!(bits_of(|bits| rsrc1(bits).bulky), [24]);
    assert_eq!(bits_of(|bits| rsrc1(bits).debug_user), [25]);
    assert_eq!(bits_of(|bits| rsrc1(bits).flat_scratch_is_nv), [27]);

    let bit_6 = |processor| {
        let rsrc2 = Rsrc2::decode(1 << 6, processor);
        (rsrc2.trap_handler, rsrc2.dynamic_vgprs, rsrc2.user_sgprs)
    };
    assert_eq!(bit_6(Processor::GFX1100), (Some(true), None, Some(0)));
    assert_eq!(bit_6(Processor::GFX1200), (None, Some(true), Some(0)));
    assert_eq!(bit_6(Processor::GFX1250), (None, None, Some(32)));

    let processors = [Processor::GFX600, Processor::GFX1030, Processor::GFX950, Processor::GFX1250];
    let lds = processors.map(|processor| Rsrc2::decode(1 << 15, processor).lds_size);
    assert_eq!(lds, [256, 512, 1280, 2048].map(Some));
}

#[test]
fn rsrc3_bits() {
    let cdna = |bits| Rsrc3::decode(bits, Processor::GFX950);
    assert_eq!(bits_of(|bits| cdna(bits).accum_offset), [0, 1, 2, 3, 4, 5]);

    let gfx11 = |bits| Rsrc3::decode(bits, Processor::GFX1100);
    assert_eq!(bits_of(|bits| gfx11(bits).prefetch_size), [4, 5, 6, 7, 8, 9]);
    assert_eq!(bits_of(|bits| gfx11(bits).trap_on_start), [10]);
    assert_eq!(bits_of(|bits| gfx11(bits).trap_on_end), [11]);
    assert_eq!(bits_of(|bits| gfx11(bits).image_op), [31]);

    let gfx125 = |bits| Rsrc3::decode(bits, Processor::GFX1250);
    assert_eq!(bits_of(|bits| gfx125(bits).prefetch_size), [4, 5, 6, 7, 8, 9, 10, 11]);
    assert_eq!(bits_of(|bits| gfx125(bits).group_launch_guarantee), [13]);
    assert_eq!(bits_of(|bits| gfx125(bits).dynamic_vgprs), [17]);
    assert_eq!(bits_of(|bits| gfx125(bits).lds_cache_split), [18, 19, 20]);
    assert_eq!(bits_of(|bits| gfx125(bits).didt_throttle), [21]);
}
