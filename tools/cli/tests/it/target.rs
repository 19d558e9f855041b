//! `gfxkit target`.

use serde_json::{Value, json};

use crate::support::{column, gfxkit, rows};

#[test]
fn any_spelling_names_a_target() {
    let names = ["90010", "fiji", "10.3.0", "amdgpu9.50", "hipv4-amdgcn-amd-amdhsa--gfx942:xnack-"];
    let rows = rows([&["target"][..], &names].concat());
    assert_eq!(column(&rows, "target"), ["gfx90a", "gfx803", "gfx1030", "gfx950", "gfx942:xnack-"]);
    assert_eq!(column(&rows, "generation"), ["gfx9", "gfx8", "gfx10", "gfx9", "gfx9"]);
    assert_eq!(rows[4]["processor"], "gfx942");
    assert_eq!(rows[2]["wave_sizes"], json!([32, 64]));
    assert_eq!(rows[3]["limits"]["lds_per_workgroup"], 160 * 1024);
}

#[test]
fn a_version_that_is_another_processors_gc_version_says_so() {
    let outcome = gfxkit(["target", "--json", "9.4.3"]);
    assert_eq!((outcome.status, column(&outcome.rows(), "target")), (0, vec!["gfx943".into()]));
    assert!(outcome.stderr.contains("the GC IP version 9.4.3 is gfx942"), "{}", outcome.stderr);
}

#[test]
fn an_unknown_processor_has_null_properties() {
    let rows = rows(["target", "gfx1400"]);
    assert_eq!(rows[0]["processor"], "gfx1400");
    for field in ["generation", "mach", "wave_sizes", "limits", "members"] {
        assert_eq!(rows[0].get(field), Some(&Value::Null), "{field}");
    }
}

#[test]
fn a_bad_name_does_not_hide_the_others() {
    let outcome = gfxkit(["target", "--json", "gfx1100:xnack+", "\x1b[2J", "gfx1100"]);
    assert_eq!((outcome.status, column(&outcome.rows(), "target")), (2, vec!["gfx1100".into()]));
    assert!(outcome.stderr.contains("gfx1100 has no xnack setting"), "{}", outcome.stderr);
    assert!(!outcome.stderr.contains('\x1b'));
}

#[test]
fn no_name_lists_the_table() {
    let table = gfxkit(["target"]).clean().stdout;
    let listed: Vec<_> = table.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(listed, column(&rows(["target"]), "processor"));
    assert_eq!(listed.len(), gfxkit::Processor::all().len());
}

#[test]
fn the_manual_shows_real_output() {
    let sheet = gfxkit(["target", "90402:xnack-"]).clean().stdout;
    assert!(
        include_str!("../../../../docs/targets.md").contains(&format!("{sheet}```")),
        "{sheet}"
    );
}
