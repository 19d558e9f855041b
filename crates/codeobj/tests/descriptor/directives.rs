//! Descriptors against the `.amdhsa_*` directives that `llvm-mc` made them from.

use std::collections::BTreeMap;

use amdgpu_codeobj::descriptor::{Exceptions, KernelDescriptor, Properties};
use amdgpu_target::{AgprFile, Processor, Status, WaveSize};
use gfxkit_test_support::seeded;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::Assembler;

const KERNELS: usize = 24;

type Directives = BTreeMap<String, u32>;

/// A descriptor as directives. Fields that the processor lacks are left out.
fn decoded(descriptor: &KernelDescriptor, processor: Processor) -> Directives {
    let (rsrc1, rsrc2, rsrc3) =
        (descriptor.rsrc1(processor), descriptor.rsrc2(processor), descriptor.rsrc3(processor));
    let flag = |on: bool| Some(u32::from(on));
    let property = |property| flag(descriptor.properties().contains(property));
    let exception = |exception| flag(rsrc2.exceptions.contains(exception));
    let preload = descriptor.kernarg_preload();
    let fields = [
        ("group_segment_fixed_size", Some(descriptor.lds_size())),
        ("private_segment_fixed_size", Some(descriptor.scratch_size())),
        ("kernarg_size", Some(descriptor.kernarg_size())),
        ("user_sgpr_count", rsrc2.user_sgprs),
        ("user_sgpr_private_segment_buffer", property(Properties::PRIVATE_SEGMENT_BUFFER)),
        ("user_sgpr_dispatch_ptr", property(Properties::DISPATCH_PTR)),
        ("user_sgpr_queue_ptr", property(Properties::QUEUE_PTR)),
        ("user_sgpr_kernarg_segment_ptr", property(Properties::KERNARG_SEGMENT_PTR)),
        ("user_sgpr_dispatch_id", property(Properties::DISPATCH_ID)),
        ("user_sgpr_flat_scratch_init", property(Properties::FLAT_SCRATCH_INIT)),
        ("user_sgpr_private_segment_size", property(Properties::PRIVATE_SEGMENT_SIZE)),
        ("user_sgpr_kernarg_preload_length", preload.map(|preload| preload.length_dwords.into())),
        ("user_sgpr_kernarg_preload_offset", preload.map(|preload| preload.offset_dwords.into())),
        ("wavefront_size32", flag(descriptor.wave_size(processor) == Some(WaveSize::Wave32))),
        ("uses_dynamic_stack", property(Properties::DYNAMIC_STACK)),
        ("enable_private_segment", flag(rsrc2.scratch_enabled)),
        ("system_sgpr_private_segment_wavefront_offset", flag(rsrc2.scratch_enabled)),
        ("system_sgpr_workgroup_id_x", flag(rsrc2.workgroup_id[0])),
        ("system_sgpr_workgroup_id_y", flag(rsrc2.workgroup_id[1])),
        ("system_sgpr_workgroup_id_z", flag(rsrc2.workgroup_id[2])),
        ("system_sgpr_workgroup_info", flag(rsrc2.workgroup_info)),
        ("system_vgpr_workitem_id", Some(rsrc2.workitem_id_dimensions - 1)),
        ("next_free_vgpr", descriptor.allocated_vgprs(processor)),
        ("next_free_sgpr", descriptor.allocated_sgprs(processor)),
        ("accum_offset", descriptor.accum_offset(processor)),
        ("tg_split", rsrc3.threadgroup_split.and_then(flag)),
        ("float_round_mode_32", Some(rsrc1.rounding_32 as u32)),
        ("float_round_mode_16_64", Some(rsrc1.rounding_16_64 as u32)),
        ("float_denorm_mode_32", Some(rsrc1.denormals_32 as u32)),
        ("float_denorm_mode_16_64", Some(rsrc1.denormals_16_64 as u32)),
        ("dx10_clamp", rsrc1.dx10_clamp.and_then(flag)),
        ("ieee_mode", rsrc1.ieee_mode.and_then(flag)),
        ("round_robin_scheduling", rsrc1.round_robin.and_then(flag)),
        ("fp16_overflow", rsrc1.fp16_overflow.and_then(flag)),
        ("workgroup_processor_mode", descriptor.wgp_mode(processor).and_then(flag)),
        ("memory_ordered", rsrc1.memory_ordered.and_then(flag)),
        ("forward_progress", rsrc1.forward_progress.and_then(flag)),
        ("shared_vgpr_count", rsrc3.shared_vgprs.map(|vgprs| vgprs / 8)),
        ("inst_pref_size", rsrc3.prefetch_size.map(|bytes| bytes / 128)),
        ("named_barrier_count", rsrc3.named_barriers.map(|barriers| barriers / 4)),
        ("exception_fp_ieee_invalid_op", exception(Exceptions::INVALID)),
        ("exception_fp_denorm_src", exception(Exceptions::DENORMAL_INPUT)),
        ("exception_fp_ieee_div_zero", exception(Exceptions::DIVIDE_BY_ZERO)),
        ("exception_fp_ieee_overflow", exception(Exceptions::OVERFLOW)),
        ("exception_fp_ieee_underflow", exception(Exceptions::UNDERFLOW)),
        ("exception_fp_ieee_inexact", exception(Exceptions::INEXACT)),
        ("exception_int_div_zero", exception(Exceptions::INTEGER_DIVIDE_BY_ZERO)),
    ];
    fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}

/// Fields that every processor has, but that `llvm-mc` has a directive for on some only.
const SOMETIMES_UNNAMED: [&str; 5] = [
    "user_sgpr_private_segment_buffer",
    "user_sgpr_flat_scratch_init",
    "wavefront_size32",
    "enable_private_segment",
    "system_sgpr_private_segment_wavefront_offset",
];

/// Values that `llvm-mc` accepts whatever the others are. `None` leaves the directive out.
fn values(name: &str, processor: Processor, wave_size: WaveSize) -> Option<BoxedStrategy<u32>> {
    let limits = processor.info().unwrap().limits;
    let (range, step) = match name {
        "user_sgpr_count" | "reserve_xnack_mask" | "wavefront_size32" => return None,
        "shared_vgpr_count" if wave_size == WaveSize::Wave32 => return None,
        "reserve_vcc" | "reserve_flat_scratch" => (0..=0, 1),
        "group_segment_fixed_size" | "private_segment_fixed_size" => (0..=60_000, 1),
        "kernarg_size" => (4096..=8192, 1),
        "user_sgpr_kernarg_preload_length" => (1..=1, 1),
        "user_sgpr_kernarg_preload_offset" => (0..=511, 1),
        "next_free_vgpr" => (4..=limits.addressable_vgprs / 32, 16),
        "next_free_sgpr" => (2..=11, 8),
        "accum_offset" => (1..=16, 4),
        "system_vgpr_workitem_id" => (0..=2, 1),
        "shared_vgpr_count" => (0..=15, 1),
        "named_barrier_count" => (0..=4, 1),
        "inst_pref_size" => (0..=63, 1),
        _ if name.starts_with("float_") => (0..=3, 1),
        _ => (0..=1, 1),
    };
    Some(range.prop_map(move |value| value * step).boxed())
}

fn kernel_source(index: usize, directives: &Directives) -> String {
    let lines: String =
        directives.iter().map(|(name, value)| format!(".amdhsa_{name} {value}\n")).collect();
    format!(
        ".text\nk{index}: s_endpgm\n.rodata\n.amdhsa_kernel k{index}\n{lines}.end_amdhsa_kernel\n"
    )
}

fn listed(listing: &str) -> impl Iterator<Item = Directives> {
    listing.split(".amdhsa_kernel ").skip(1).map(|kernel| {
        let pairs =
            kernel.lines().filter_map(|line| line.trim().strip_prefix(".amdhsa_")?.split_once(' '));
        pairs.map(|(name, value)| (name.to_owned(), value.parse().unwrap())).collect()
    })
}

fn check(processor: Processor, wave_size: WaveSize, runner: &mut TestRunner) {
    let info = processor.info().unwrap();
    let xnack = if info.xnack.is_supported() { ",-xnack" } else { "" };
    let features = format!("+wavefrontsize{wave_size}{xnack}");
    let assembler = Assembler { triple: "amdgcn-amd-amdhsa", processor, features: &features };

    // The listing of a minimal kernel tells which directives this processor has.
    let mut minimal =
        Directives::from([("next_free_vgpr".into(), 4), ("next_free_sgpr".into(), 4)]);
    if info.limits.agprs == Some(AgprFile::Unified) {
        minimal.insert("accum_offset".into(), 4);
    }
    let available = listed(&assembler.listing(&kernel_source(0, &minimal))).next().unwrap();
    let mut random = |name: &String| {
        Some((
            name.clone(),
            values(name, processor, wave_size)?.new_tree(runner).unwrap().current(),
        ))
    };
    let source: String = (0..KERNELS)
        .map(|index| kernel_source(index, &available.keys().filter_map(&mut random).collect()))
        .collect();

    let (section, listing) = (assembler.section(&source, ".rodata"), assembler.listing(&source));
    let (descriptors, _) = section.as_chunks();
    assert_eq!((descriptors.len(), listed(&listing).count()), (KERNELS, KERNELS));
    for (bytes, mut expected) in descriptors.iter().zip(listed(&listing)) {
        let descriptor = KernelDescriptor::from_bytes(bytes);
        expected.retain(|name, _| !name.starts_with("reserve_"));
        if info.limits.sgprs.is_none() {
            expected.remove("next_free_sgpr");
        } else if [Processor::GFX802, Processor::GFX805].contains(&processor) {
            expected.insert("next_free_sgpr".into(), 96);
        } else if !available.contains_key("reserve_flat_scratch") {
            // Without that directive, llvm-mc always reserves registers for flat scratch.
            *expected.get_mut("next_free_sgpr").unwrap() += 8;
        }
        let mut ours = decoded(&descriptor, processor);
        ours.retain(|name, _| expected.contains_key(name) || !SOMETIMES_UNNAMED.contains(&&**name));
        for name in ours.keys().chain(expected.keys()) {
            assert_eq!(ours.get(name), expected.get(name), "{name}: {processor}, wave{wave_size}");
        }

        let preloaded = descriptor.kernarg_preload().map_or(0, |preload| preload.length_dwords);
        let user_sgprs = descriptor.properties().user_sgprs() + u32::from(preloaded);
        assert_eq!(user_sgprs, expected["user_sgpr_count"], "{processor}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn every_directive_decodes_on_every_processor() {
    let mut runner = TestRunner::new(seeded(1));
    for info in Processor::all().filter_map(Processor::info) {
        for &wave_size in info.wave_sizes.iter().filter(|_| info.status == Status::Current) {
            check(info.processor, wave_size, &mut runner);
        }
    }
}
