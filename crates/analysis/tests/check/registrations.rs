use amdgpu_analysis::check::Runs;
use gfxkit_test_support::fixture;

use crate::support::{answer, line, rename, replace, verdict};

#[test]
fn a_kernel_that_no_target_holds_fails_with_the_nearest_name() {
    let mut library = fixture("libdemo.so");
    rename(&mut library, "gfx", "axpyIdE", "axpyIeE");
    let verdict = verdict(&library, "gfx942");
    assert_eq!(line(&verdict), "no: the host registers 1 kernel that no target holds");
    let [missing] = verdict.missing_kernels()[..] else { panic!("{verdict:?}") };
    assert_eq!(missing.name, "_ZN4demo4axpyIdEEviT_PKS1_PS1_");
    // The instance for `float` is as similar, but the host registers that one.
    assert_eq!(missing.nearest.as_deref(), Some("_ZN4demo4axpyIeEEviT_PKS1_PS1_"));
}

#[test]
fn a_kernel_that_only_other_targets_hold_is_counted_and_passes() {
    let mut library = fixture("libdemo.so");
    rename(&mut library, "gfx942", "axpyIdE", "axpyIeE");
    assert_eq!(
        answer(&library, "gfx942"),
        "yes: uses gfx942; 1 architecture-specific kernel in other targets only"
    );
    assert_eq!(answer(&library, "gfx1100"), "yes: uses gfx1100");
}

#[test]
fn sound_files_of_every_kind_raise_no_alarm() {
    let names = "librdc-old.so librdc-new.so libaarch64.so libriscv64.so libno-sections.so \
                 libopenmp.so demo.dll demo.lib host.o libmixed-gnu.a";
    for name in names.split(' ') {
        let verdict = verdict(&fixture(name), "gfx942");
        assert_eq!(verdict.runs(), Runs::Yes, "{name}: {verdict}");
        assert!(verdict.bundles().iter().all(|it| it.best().architecture_specific == 0), "{name}");
    }
}

#[test]
fn host_symbols_show_a_missing_kernel_where_constructors_cannot_be_read() {
    let mut library = fixture("libaarch64.so");
    let binary = amdgpu_analysis::Binary::parse(&library).unwrap();
    let [first, last] = binary.bundles() else { panic!("{binary:?}") };
    let code_start = first.offset().unwrap().0 as usize;
    let code_end = (last.offset().unwrap().0 + last.stored_size()) as usize;
    drop(binary);
    for host_part in [0..code_start, code_end..library.len()] {
        replace(&mut library, host_part, "storeIiE", "storeIjE");
    }
    let verdict = verdict(&library, "gfx942");
    let [missing] = verdict.missing_kernels()[..] else { panic!("{verdict:?}") };
    assert_eq!(missing.name, "_Z5storeIjEvPT_");
    assert_eq!(missing.nearest.as_deref(), Some("_Z5storeIiEvPT_"));
}
