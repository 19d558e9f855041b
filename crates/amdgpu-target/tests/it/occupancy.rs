//! Occupancy in cases worked by hand.

use amdgpu_target::OccupancyModel::{Hardware, HardwareWithoutTrapHandler, Llvm22};
use amdgpu_target::WorkgroupSize::{Exactly, UpTo};
use amdgpu_target::{KernelUsage, Limiter, OccupancyModel, Processor, WaveSize, WorkgroupSize};

fn kernel(allocated_vgprs: u32, allocated_sgprs: u32, lds_size: u32) -> KernelUsage {
    let workgroup_size = UpTo(256);
    KernelUsage { allocated_vgprs, allocated_sgprs, lds_size, workgroup_size, ..Default::default() }
}

fn result(usage: KernelUsage, processor: Processor, model: OccupancyModel) -> (u32, Limiter) {
    let occupancy = usage.occupancy(processor, model).unwrap();
    (occupancy.waves, occupancy.limited_by)
}

fn savings(usage: KernelUsage, processor: Processor) -> Option<(String, u32)> {
    usage.savings(processor, Hardware).map(|savings| (savings.to_string(), savings.waves))
}

#[test]
fn a_light_kernel_fills_every_slot() {
    assert_eq!(result(kernel(8, 16, 0), Processor::GFX942, Hardware), (8, Limiter::WaveSlots));
    assert_eq!(result(kernel(8, 0, 0), Processor::GFX1010, Hardware), (20, Limiter::WaveSlots));
    assert_eq!(savings(kernel(8, 16, 0), Processor::GFX942), None);
}

#[test]
fn the_trap_handler_takes_sgprs() {
    // AMD measured 7 waves for 92 SGPRs on gfx942.
    let usage = KernelUsage { used_sgprs: Some(92), ..kernel(8, 96, 0) };
    assert_eq!(result(usage, Processor::GFX942, Hardware), (7, Limiter::Sgprs));
    assert_eq!(result(usage, Processor::GFX942, HardwareWithoutTrapHandler).0, 8);
    assert_eq!(result(usage, Processor::GFX942, Llvm22).0, 8);
    assert_eq!(savings(usage, Processor::GFX942), Some(("12 SGPRs".into(), 8)));
}

#[test]
fn lds_comes_in_granules() {
    // Three groups of 21,800 bytes fit in 64 KiB, but not three of 22,016.
    let usage = kernel(8, 16, 21_800);
    assert_eq!(result(usage, Processor::GFX90A, Llvm22), (3, Limiter::Lds));
    assert_eq!(result(usage, Processor::GFX90A, Hardware), (2, Limiter::Lds));
    assert_eq!(savings(usage, Processor::GFX90A), Some(("296 bytes of LDS".into(), 3)));
    let at_launch = KernelUsage { dynamic_lds_size: 21_000, ..kernel(8, 16, 800) };
    assert_eq!(result(at_launch, Processor::GFX90A, Hardware), (2, Limiter::Lds));
}

#[test]
fn gfx6_has_more_lds_than_llvm_counts() {
    assert_eq!(result(kernel(8, 16, 32_768), Processor::GFX600, Llvm22).0, 1);
    assert_eq!(result(kernel(8, 16, 32_768), Processor::GFX600, Hardware).0, 2);
}

#[test]
fn padding_for_lds_is_blamed_on_lds() {
    let padded =
        KernelUsage { used_vgprs: Some(1), used_sgprs: Some(4), ..kernel(136, 104, 20_000) };
    for model in [Hardware, Llvm22] {
        assert_eq!(result(padded, Processor::GFX90A, model), (3, Limiter::Lds));
    }
    assert_eq!(savings(padded, Processor::GFX90A), Some(("3616 bytes of LDS".into(), 4)));

    let real = KernelUsage { used_vgprs: Some(130), ..padded };
    assert_eq!(result(real, Processor::GFX90A, Hardware), (3, Limiter::Vgprs));
    assert_eq!(savings(real, Processor::GFX90A), Some(("2 VGPRs and 3616 bytes of LDS".into(), 4)));
}

#[test]
fn registers_that_the_metadata_leaves_out_count() {
    let waves_per_eu = KernelUsage { used_vgprs: Some(5), ..kernel(248, 0, 0) };
    assert_eq!(result(waves_per_eu, Processor::GFX1100, Hardware), (5, Limiter::Vgprs));
    let agprs = KernelUsage { used_vgprs: Some(5), ..kernel(136, 16, 1024) };
    assert_eq!(result(agprs, Processor::GFX90A, Hardware), (3, Limiter::Vgprs));
    assert_eq!(savings(agprs, Processor::GFX90A), Some(("8 VGPRs".into(), 4)));
}

#[test]
fn agprs_that_tie_with_lds_must_go_too() {
    let usage = KernelUsage { used_vgprs: Some(256), ..kernel(512, 16, 65_536) };
    let both = "256 VGPRs and 32768 bytes of LDS";
    assert_eq!(savings(usage, Processor::GFX942), Some((both.into(), 2)));
}

#[test]
fn only_whole_workgroups_are_resident() {
    // Registers allow 7 waves on each of 4 SIMDs, which holds one group of 16.
    let usage = KernelUsage { workgroup_size: Exactly(1024), ..kernel(72, 16, 0) };
    assert_eq!(result(usage, Processor::GFX942, Llvm22), (7, Limiter::Vgprs));
    assert_eq!(result(usage, Processor::GFX942, Hardware), (4, Limiter::Vgprs));
    assert_eq!(savings(usage, Processor::GFX942), Some(("8 VGPRs".into(), 8)));
}

#[test]
fn workgroup_shape_can_be_the_limit() {
    for size in [128, 1024] {
        let usage = KernelUsage { workgroup_size: Exactly(size), ..kernel(8, 16, 0) };
        assert_eq!(result(usage, Processor::GFX906, Hardware), (8, Limiter::WorkgroupSize));
        assert_eq!(savings(usage, Processor::GFX906), None);
    }
}

#[test]
fn a_workgroup_that_cannot_launch_has_no_waves() {
    let sized = |size, usage| KernelUsage { workgroup_size: Exactly(size), ..usage };
    for (usage, limiter) in [
        (sized(1024, kernel(256, 16, 0)), Limiter::Vgprs),
        (sized(1025, kernel(8, 16, 0)), Limiter::WorkgroupSize),
        (kernel(8, 16, 65_537), Limiter::Lds),
    ] {
        assert_eq!(result(usage, Processor::GFX942, Hardware), (0, limiter));
    }
}

#[test]
fn dynamic_vgprs_replace_the_granule() {
    let usage = kernel(101, 0, 0);
    assert_eq!(result(usage, Processor::GFX1200, Llvm22).0, 12);
    let dynamic = KernelUsage { dynamic_vgpr_block: Some(16), ..usage };
    assert_eq!(result(dynamic, Processor::GFX1200, Llvm22).0, 13);
}

#[test]
fn nothing_is_guessed() {
    assert_eq!(kernel(8, 16, 0).occupancy("gfx1400".parse().unwrap(), Hardware), None);
    let wave32 = KernelUsage { wave_size: Some(WaveSize::Wave32), ..kernel(8, 16, 0) };
    assert_eq!(wave32.occupancy(Processor::GFX942, Hardware), None);
}

#[test]
fn a_required_size_beats_the_maximum() {
    assert_eq!(WorkgroupSize::from_metadata(Some([16, 4, 2]), Some(256)), Exactly(128));
    assert_eq!(WorkgroupSize::from_metadata(Some([0; 3]), Some(256)), UpTo(256));
    assert_eq!(WorkgroupSize::from_metadata(None, None), UpTo(1024));
}
