use amdgpu_analysis::Binary;
use amdgpu_analysis::check::{Verdict, check};
use amdgpu_analysis::codeobj::{BundleWriter, Limits};
use gfxkit_test_support::fixture;

use crate::support::{answer, line, verdict};

fn set(names: &[&str], device: &str) -> String {
    let mut set = Verdict::new(device.parse().unwrap());
    for name in names {
        set.extend(verdict(&fixture(name), device).bundles().iter().cloned());
    }
    line(&set)
}

#[test]
fn a_set_runs_if_any_member_does() {
    let names = ["small.hsaco", "v5.hsaco", "ccob-v3.hipfb"];
    let counts = "4 loose code objects: 2 for gfx942, 1 for gfx1030, 1 for gfx1100";
    assert_eq!(set(&names, "gfx1030"), format!("yes: uses gfx1030; {counts}"));
    assert_eq!(set(&names, "gfx1100"), format!("yes: uses gfx1100; {counts}"));
    assert_eq!(set(&names, "gfx1031"), format!("no: no code for gfx1031; {counts}"));
}

#[test]
fn a_set_gives_the_reason_of_its_nearest_miss() {
    assert!(set(&["small.hsaco", "v4.hsaco"], "gfx906:xnack+").starts_with("no: xnack differs"));
}

#[test]
fn embedded_code_is_loose() {
    let bytes = [fixture("libdemo.so"), fixture("plain.hipfb"), fixture("v5.hsaco")].concat();
    let binary = Binary::scan(&bytes, &Limits::default()).unwrap();
    let verdict = check(&binary, "gfx942".parse().unwrap()).unwrap();
    let loose: Vec<_> = verdict.bundles().iter().map(|it| it.is_loose).collect();
    assert_eq!(loose, [false, false, true, true]);
    assert_eq!(verdict.runs().as_str(), "yes");
}

#[test]
fn a_spirv_module_by_itself_counts_for_nothing() {
    let bundle = fixture("spirv.hipfb");
    let binary = Binary::parse(&bundle).unwrap();
    let module = binary.entries().flatten().find(|it| it.target_id().is_none()).unwrap();
    assert!(verdict(module.data().unwrap(), "gfx942").bundles().is_empty());
}

#[test]
fn an_empty_entry_does_not_run() {
    let mut writer = BundleWriter::new();
    writer.add_with_id("hipv4-amdgcn-amd-amdhsa--gfx942", &[]).unwrap();
    assert_eq!(answer(&writer.plain(), "gfx942"), "no: the entry for gfx942 is empty");
}

#[test]
fn generic_code_older_than_the_device_is_refused() {
    const GENERIC_VERSION_BYTE: usize = 51;
    let mut code = fixture("v6.hsaco");
    assert_eq!(answer(&code, "gfx1151"), "yes: uses gfx11-generic");
    code[GENERIC_VERSION_BYTE] = 0;
    assert!(answer(&code, "gfx1151").starts_with("no: the loader refuses the gfx11-generic code"));
}
