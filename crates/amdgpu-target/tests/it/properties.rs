//! What holds for every target and every kernel.

use amdgpu_target::FeatureState::{Any, Off, On};
use amdgpu_target::OccupancyModel::{Hardware, HardwareWithoutTrapHandler, Llvm22};
use amdgpu_target::WorkgroupSize::{Exactly, UpTo};
use amdgpu_target::{
    ElfTarget, Feature, KernelUsage, Limiter, OffloadTarget, Processor, Spelling, TargetId,
    kfd_devices,
};
use gfxkit_test_support::{damaged, seeded};
use proptest::prelude::*;
use proptest::sample::select;

fn known() -> impl Strategy<Value = Processor> {
    select(Processor::all().collect::<Vec<_>>())
}

fn targets() -> impl Strategy<Value = TargetId> {
    let processors = prop_oneof![
        3 => known(),
        1 => (1..=u8::MAX).prop_filter_map("0", Processor::from_mach),
        1 => "gfx[1-5][0-9]([0-9a-f]{2}(-strict)?|(-[0-9])?-generic)"
            .prop_map(|name| name.parse().unwrap()),
    ];
    let state = || select(vec![Any, Off, On]);
    (processors, state(), state()).prop_map(|(processor, xnack, sramecc)| {
        TargetId::new(processor).with(Feature::Xnack, xnack).with(Feature::Sramecc, sramecc)
    })
}

fn damaged_text(text: &str) -> impl Strategy<Value = String> + use<> {
    damaged(text.into()).prop_map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

prop_compose! {
    fn kernels()(
        allocated_vgprs in 0..300u32,
        allocated_sgprs in 0..112u32,
        lds_size in prop_oneof![Just(0), 0..70_000u32],
        workgroup_size in prop_oneof![(1..=1024u32).prop_map(Exactly), (1..=1024u32).prop_map(UpTo)],
        wgp_mode: Option<bool>,
    ) -> KernelUsage {
        let rest = KernelUsage { lds_size, workgroup_size, wgp_mode, ..Default::default() };
        KernelUsage { allocated_vgprs, allocated_sgprs, ..rest }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn printed_targets_parse_back(target in targets()) {
        use Spelling::{Alias, Canonical, FullName, ThreeFieldName, VersionedName};
        for spelling in [Canonical, Alias, FullName, ThreeFieldName, VersionedName] {
            let text = target.spelled(spelling);
            prop_assert_eq!(text.parse(), Ok(target), "{}", text);
            prop_assert_eq!(TargetId::parse_lenient(&text.to_uppercase()), Ok(target));
        }
        for mode in target.modes().filter(|mode| mode.xnack() == On || mode.sramecc() == On) {
            prop_assert_eq!(mode.spelled(Spelling::V3).parse(), Ok(mode));
        }
    }

    #[test]
    fn e_flags_decode_to_what_was_encoded(id in targets(), generic_version: u8) {
        let target = ElfTarget { id, generic_version };
        let decoded = target.to_e_flags(64, 4).and_then(|flags| ElfTarget::from_e_flags(64, 4, flags));
        prop_assert_eq!(decoded, id.processor().mach().map(|_| target));
    }

    #[test]
    fn code_runs_in_each_of_its_own_modes(target in targets()) {
        prop_assert!(target.modes().next().is_some());
        for mode in target.modes() {
            prop_assert!(mode.xnack() != Any && mode.sramecc() != Any);
            prop_assert!(target.runs_on(mode).is_ok());
        }
    }

    #[test]
    fn damaged_names_give_a_target_or_a_printable_error(text in prop_oneof![
        damaged_text("amdgpu12.50s-amd-amdhsa-unknown-"),
        damaged_text("amdgcn-amd-amdhsa--gfx9-4-generic:sramecc+:xnack-"),
        damaged_text("gfx906+xnack+sram-ecc"),
        "(gfx|amdgpu|AMD:AMDGPU:)?[-+:.0-9a-cé]{0,30}",
    ]) {
        let triple = text.parse().map(OffloadTarget::target_id).transpose();
        for result in triple.into_iter().chain([text.parse(), TargetId::parse_lenient(&text)]) {
            match result {
                Ok(target) => prop_assert_eq!(target.to_string().parse(), Ok(target)),
                Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
            }
        }
    }

    #[test]
    fn damaged_topology_gives_a_device_or_a_printable_error(
        text in damaged_text("simd_count 416\ngfx_target_version 90010\ncapability 67108864\n"),
        value in damaged_text("9.0.10"),
    ) {
        for found in kfd_devices([(3, text)], [("HSA_OVERRIDE_GFX_VERSION_3", value)]) {
            match found {
                Ok(device) => prop_assert_eq!(device.node, 3),
                Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
            }
        }
    }

    #[test]
    fn a_range_of_sizes_gives_its_best(usage in kernels(), processor in known(), max in 1..=1024u32) {
        let waves = |workgroup_size| {
            KernelUsage { workgroup_size, ..usage }.occupancy(processor, Hardware).unwrap().waves
        };
        let best = (1..=max).step_by(32).map(|size| waves(Exactly(size))).max();
        prop_assert_eq!(Some(waves(UpTo(max))), best);
    }

    #[test]
    fn savings_are_enough_and_all_needed(usage in kernels(), processor in known()) {
        let now = usage.occupancy(processor, Hardware).unwrap();
        let Some(savings) = usage.savings(processor, Hardware) else {
            prop_assert!(matches!(now.limited_by, Limiter::WaveSlots | Limiter::WorkgroupSize));
            return Ok(());
        };
        let after = |[vgprs, sgprs, lds]: [u32; 3]| KernelUsage {
            allocated_vgprs: usage.allocated_vgprs - vgprs,
            allocated_sgprs: usage.allocated_sgprs - sgprs,
            lds_size: usage.lds_size - lds,
            ..usage
        }.occupancy(processor, Hardware).unwrap().waves;
        let saved = [savings.vgprs, savings.sgprs, savings.lds_size];
        prop_assert!(savings.waves > now.waves && after(saved) == savings.waves);
        prop_assert!(matches!(now.limited_by, Limiter::Vgprs | Limiter::Sgprs | Limiter::Lds));
        for resource in (0..3).filter(|&resource| saved[resource] > 0) {
            let mut less = saved;
            less[resource] -= 1;
            prop_assert_eq!(after(less), now.waves);
        }
    }

    #[test]
    fn absurd_counts_stay_in_range(
        n in prop::array::uniform8(select(vec![0, 1, 7, 64, 1025, 1 << 31, u32::MAX])),
        exact: bool,
        processor in known(),
    ) {
        let usage = KernelUsage {
            allocated_vgprs: n[0],
            allocated_sgprs: n[1],
            used_vgprs: Some(n[2]),
            used_sgprs: Some(n[3]),
            lds_size: n[4],
            dynamic_lds_size: n[5],
            workgroup_size: if exact { Exactly(n[6]) } else { UpTo(n[6]) },
            dynamic_vgpr_block: Some(n[7]),
            ..Default::default()
        };
        for model in [Hardware, HardwareWithoutTrapHandler, Llvm22] {
            let occupancy = usage.occupancy(processor, model).unwrap();
            prop_assert!(occupancy.waves <= occupancy.max_waves);
            let gained = usage.savings(processor, model).map(|savings| savings.waves);
            prop_assert!(gained.is_none_or(|waves| waves > occupancy.waves));
        }
    }
}
