use amdgpu_analysis::Binary;
use amdgpu_analysis::check::{Problem, Runs, check};
use amdgpu_analysis::codeobj::Limits;
use amdgpu_analysis::codeobj::kpack::Kpack;
use gfxkit_test_support::{damaged, fixture, seeded};
use proptest::proptest;

use crate::support::{answer, line, relabel, verdict};

#[test]
fn the_own_processor_goes_before_generic_code_and_spirv() {
    for name in ["libdemo.so", "libdemo-compressed.so"] {
        assert_eq!(answer(&fixture(name), "gfx942"), "yes: uses gfx942");
        assert_eq!(answer(&fixture(name), "gfx1201"), "yes: uses gfx12-generic");
    }
    assert_eq!(answer(&fixture("spirv.hipfb"), "gfx942"), "yes: uses gfx942");
    assert_eq!(answer(&fixture("spirv.hipfb"), "gfx1030"), "yes: uses SPIR-V");
}

#[test]
fn a_near_processor_is_no_match() {
    let verdict = verdict(&fixture("libdemo.so"), "gfx1101");
    let built = "gfx90a:xnack-, gfx90a:xnack+, gfx942, gfx1100, gfx12-generic";
    assert_eq!(line(&verdict), format!("no: no code for gfx1101; built for {built}"));
    assert!(verdict.lost_kernels().is_empty(), "naming them all would say nothing");
}

#[test]
fn an_open_feature_passes_if_both_modes_are_covered_and_else_is_a_condition() {
    let both = fixture("libdemo.so");
    assert_eq!(answer(&both, "gfx90a"), "yes: uses gfx90a:xnack-, gfx90a:xnack+");

    let without = |id| {
        let mut library = both.clone();
        relabel(&mut library, 1, id, "gfx908:xnack-");
        answer(&library, "gfx90a")
    };
    assert_eq!(
        without("gfx90a:xnack+"),
        "conditional: only with xnack off (the default); uses gfx90a:xnack-"
    );
    assert_eq!(
        without("gfx90a:xnack-"),
        "conditional: only with xnack on (HSA_XNACK=1); uses gfx90a:xnack+"
    );
}

#[test]
fn bundles_that_need_opposite_modes_do_not_run() {
    let mut library = fixture("libdemo.so");
    relabel(&mut library, 0, "gfx90a:xnack+", "gfx908:xnack+");
    relabel(&mut library, 1, "gfx90a:xnack-", "gfx908:xnack-");
    let verdict = verdict(&library, "gfx90a");
    assert!(verdict.bundles().iter().all(|it| matches!(it.runs(), Runs::Conditional(_))));
    assert_eq!(verdict.runs(), Runs::No);
    assert!(line(&verdict).starts_with("no: its bundles need opposite settings"), "{verdict}");
    assert!(line(&verdict).contains("bundle 1: xnack differs"), "{verdict}");
}

#[test]
fn a_feature_that_differs_is_named() {
    let code = fixture("v4.hsaco");
    let built = "built for gfx906:sramecc+:xnack-";
    assert_eq!(
        answer(&code, "gfx906:xnack+"),
        format!("no: xnack differs: {built}, and the device has it on")
    );
    assert_eq!(
        answer(&code, "gfx906:sramecc-"),
        format!("no: sramecc differs: {built}, and the device has it off")
    );
    assert!(answer(&code, "gfx906:xnack-").starts_with("conditional: only with sramecc on;"));
}

#[test]
fn partial_cover_names_the_lost_kernels() {
    let mut library = fixture("libdemo.so");
    relabel(&mut library, 1, "gfx1100", "gfx1102");
    let verdict = verdict(&library, "gfx1100");
    let start = "no: only 1 of 2 bundles covers it, 3 kernels lost; bundle 1: no code for gfx1100;";
    assert!(line(&verdict).starts_with(start), "{verdict}");
    assert_eq!(
        verdict.lost_kernels(),
        [
            "_ZN4demo4gemmILi16ELi12EEEvNS_5ShapeEPKfS3_Pf",
            "_ZN4demo4gemmILi4ELi4EEEvNS_5ShapeEPKfS3_Pf",
            "_ZN4demoL9transposeENS_5ShapeEPKfPf"
        ]
    );
}

#[test]
fn a_mislabelled_entry_does_not_run() {
    let mut library = fixture("libdemo.so");
    (0..2).for_each(|bundle| relabel(&mut library, bundle, "gfx1100", "gfx1101"));
    assert_eq!(
        answer(&library, "gfx1101"),
        "no: the entry labelled gfx1101 holds gfx1100 code, which the loader refuses"
    );
}

#[test]
fn a_split_library_needs_the_archive_of_its_device() {
    let (library, archive) = (fixture("libdemo-split.so"), fixture("kpack/demo-gfx9.kpack"));
    let mut binary = Binary::parse(&library).unwrap();
    let on = |binary: &Binary<'_>, device: &str| check(binary, device.parse().unwrap()).unwrap();
    assert!(
        line(&on(&binary, "gfx942")).starts_with("no: the kpack archive for gfx942 is missing")
    );

    binary.attach_kpacks(&[Kpack::parse(&archive, &Limits::default()).unwrap()]);
    assert_eq!(line(&on(&binary, "gfx942")), "yes: uses gfx942");
    let other = on(&binary, "gfx1100");
    let problem = other.bundles()[0].problem();
    assert!(matches!(problem, Some(Problem::MissingKpack { built, .. }) if built.len() == 3));
}

#[test]
fn unlinked_code_is_judged_by_its_target() {
    for name in ["rdc-old.o", "rdc-new.o", "openmp.o", "text-bundle.s"] {
        assert_eq!(answer(&fixture(name), "gfx942"), "yes: uses gfx942, once it is linked");
        assert_eq!(verdict(&fixture(name), "gfx1030").runs(), Runs::No);
    }
    assert_eq!(answer(b"BC\xc0\xde\0\0\0\0", "gfx942"), "yes: no code for any AMD GPU");
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn damage_never_panics_or_leaves_an_answer_unexplained(bytes in damaged(fixture("demo.dll"))) {
        if let Ok(Ok(verdict)) = Binary::parse(&bytes).map(|it| check(&it, "gfx942".parse().unwrap())) {
            assert!(!verdict.to_string().is_empty());
        }
    }
}
