//! The LLVM 22 model against the `; Occupancy:` comments of generated kernels.

use amdgpu_target::OccupancyModel::{Hardware, Llvm22};
use amdgpu_target::WorkgroupSize::{Exactly, UpTo};
use amdgpu_target::{
    DescriptorLayout, KernelUsage, Limiter, ProcessorInfo, WaveSize, WorkgroupSize,
};
use gfxkit_test_support::seeded;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::llvm::{HSA, llc, numbers_after, processors};

const KERNELS_PER_PROCESSOR: usize = 60;

#[derive(Clone, Debug)]
struct Kernel {
    /// The last VGPR, SGPR and AGPR touched.
    registers: (u32, u32, Option<u32>),
    lds_size: u32,
    workgroup_size: WorkgroupSize,
    wave_size: WaveSize,
    wgp_mode: bool,
    max_waves: Option<u32>,
}

fn kernels(info: &'static ProcessorInfo) -> impl Strategy<Value = Kernel> {
    let limits = info.limits;
    // Up to 6 SGPRs are reserved, and gfx802 and gfx805 have only 96.
    let last_sgpr = if limits.sgprs.is_some() { 88u32 } else { 104 };
    let agpr = (any::<bool>(), 0..256u32)
        .prop_map(|(used, last)| limits.agprs.filter(|_| used).map(|_| last));
    let heavy = (prop_oneof![0..80u32, 0..limits.addressable_vgprs], 0..last_sgpr, agpr);
    let registers = prop_oneof![1 => Just((0, 0, None)), 3 => heavy];
    let lds = prop_oneof![Just(0), 1..limits.lds_per_workgroup / 8, 1..=limits.lds_per_workgroup];
    let size = || prop_oneof![select(vec![64, 128, 256, 512, 1024]), 1..=1024u32];
    let workgroup = prop_oneof![size().prop_map(Exactly), size().prop_map(UpTo)];
    let max_waves = prop::option::weighted(0.15, 1..=limits.max_waves_per_simd);
    (registers, lds, workgroup, select(info.wave_sizes), any::<bool>(), max_waves).prop_map(
        |(registers, lds_size, workgroup_size, wave_size, wgp_mode, max_waves)| {
            let wgp_mode = wgp_mode && limits.has_wgp_mode;
            Kernel { registers, lds_size, workgroup_size, wave_size, wgp_mode, max_waves }
        },
    )
}

fn source(index: usize, kernel: &Kernel) -> String {
    let &Kernel { registers: (vgpr, sgpr, agpr), lds_size, wave_size, .. } = kernel;
    let agpr = agpr.map_or(String::new(), |agpr| format!(",~{{a{agpr}}}"));
    let sizes = match kernel.workgroup_size {
        Exactly(size) => format!("{size},{size}"),
        UpTo(size) => format!("1,{size}"),
    };
    let mode = if kernel.wgp_mode { "-cumode" } else { "+cumode" };
    let waves = kernel.max_waves.map(|max| format!(r#""amdgpu-waves-per-eu"="1,{max}""#));
    let waves = waves.unwrap_or_default();
    format!(
        r#"define amdgpu_kernel void @k{index}() "amdgpu-flat-work-group-size"="{sizes}" {waves}
            "amdgpu-lds-size"="{lds_size}" "target-features"="+wavefrontsize{wave_size},{mode}" {{
          call void asm sideeffect "", "~{{v{vgpr}}},~{{s{sgpr}}}{agpr}"()
          ret void
        }}
        "#
    )
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_llvm_model_matches_llc() {
    let mut runner = TestRunner::new(seeded(1));
    let (mut compared, mut padded) = (0, 0);
    for processor in processors() {
        let info = processor.info().unwrap();
        let strategy = prop::collection::vec(kernels(info), KERNELS_PER_PROCESSOR);
        let kernels = strategy.new_tree(&mut runner).unwrap().current();
        let module: String = kernels.iter().enumerate().map(|(i, k)| source(i, k)).collect();
        let assembly = String::from_utf8(llc(HSA, processor.as_str(), &[], &module)).unwrap();
        let labels =
            ["; Occupancy:", "; VGPRBlocks:", "; SGPRBlocks:", ".vgpr_count:", ".sgpr_count:"];
        let [waves, vgpr_blocks, sgpr_blocks, vgprs, sgprs] =
            labels.map(|label| numbers_after(label, &assembly));
        for (i, kernel) in kernels.iter().enumerate() {
            let vgpr_block = match info.descriptor_layout {
                DescriptorLayout::Gfx125 => 16,
                DescriptorLayout::Gfx90a => 8,
                _ => 256 / kernel.wave_size.lanes(),
            };
            let usage = KernelUsage {
                allocated_vgprs: (vgpr_blocks[i] + 1) * vgpr_block,
                allocated_sgprs: (sgpr_blocks[i] + 1) * 8,
                used_vgprs: Some(vgprs[i]),
                used_sgprs: Some(sgprs[i]),
                lds_size: kernel.lds_size,
                workgroup_size: kernel.workgroup_size,
                wave_size: Some(kernel.wave_size),
                wgp_mode: Some(kernel.wgp_mode),
                ..KernelUsage::default()
            };
            let ours = usage.occupancy(processor, Llvm22).unwrap();
            assert_eq!(ours.waves, waves[i], "{processor}: {kernel:?} gave {usage:?}");
            compared += 1;

            // A kernel that uses next to no registers must not be told to use fewer.
            if kernel.registers == (0, 0, None) && kernel.max_waves.is_none() && sgprs[i] < 48 {
                for model in [Llvm22, Hardware] {
                    let limiter = usage.occupancy(processor, model).unwrap().limited_by;
                    let is_register = matches!(limiter, Limiter::Vgprs | Limiter::Sgprs);
                    assert!(!is_register, "{processor}, {model}: {limiter} for {usage:?}");
                    let registers =
                        usage.savings(processor, model).map_or(0, |s| s.vgprs + s.sgprs);
                    assert_eq!(registers, 0, "{processor}, {model}: {usage:?}");
                }
                padded += u32::from(vgpr_blocks[i] > 0);
            }
        }
    }
    assert!(compared >= 3000 && padded >= 100, "{compared} kernels, {padded} padded");
}
