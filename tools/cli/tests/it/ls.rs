//! `gfxkit ls`.

use serde_json::json;

use crate::support::{Outcome, column, command, gfxkit, rows};

#[test]
fn the_table() {
    insta::assert_snapshot!(gfxkit(["ls", "libmixed-gnu.a"]).clean().stdout);
}

#[test]
fn a_row_has_the_stored_id_the_canonical_target_and_the_place() {
    let expected = json!({
        "file": "libdemo.so", "member": null, "bundle": 0, "id": "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-",
        "target": "gfx90a:xnack-", "kind": "code-object", "stored": "plain", "size": 12120, "offset": 45056,
    });
    assert_eq!(rows(["ls", "libdemo.so"])[3], expected);
    assert_eq!(column(&rows(["ls", "ccob-v2.hipfb"]), "offset"), ["null"; 2]);
    assert_eq!(
        column(&rows(["ls", "spirv.hipfb", "--device", "gfx1030"]), "target"),
        ["amdgcnspirv"]
    );
}

#[test]
fn an_empty_selection_names_the_targets_present() {
    let outcome = gfxkit(["ls", "plain.hipfb", "--target", "gfx1101"]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (0, ""));
    assert!(
        outcome.stderr.ends_with(
            "no entry matches --target gfx1101; the targets present are gfx942, gfx1100\n"
        ),
        "{outcome:?}"
    );
}

#[test]
fn a_printed_uri_works_as_a_path() {
    let listed = rows(["ls", "--uri", "libdemo.so", "--target", "gfx942"]);
    let uris = column(&listed, "uri");
    assert!(gfxkit(["ls", "--uri", "libdemo.so"]).clean().stdout.contains(&uris[1]));
    let by_uri = rows(["ls", &uris[0], &uris[1]]);
    for field in ["target", "size", "offset"] {
        assert_eq!(column(&by_uri, field), column(&listed, field));
    }
    assert_eq!(rows(["kernels", &uris[1]]).len(), 3);
    assert_eq!(gfxkit(["ls", &uris[1].replace("size=", "size=999")]).status, 2);
    assert!(gfxkit(["ls", "--uri", "ccob-v3.hipfb"]).stderr.contains("have no URI"));
}

#[test]
fn no_code_stripped_code_and_missing_code_are_told_apart() {
    let none = gfxkit(["ls", "libno-device.so"]);
    assert!(
        none.status == 0 && none.stderr.contains("libno-device.so: no device code"),
        "{none:?}"
    );
    let stripped = gfxkit(["ls", "libdemo.debug"]);
    assert!(stripped.status == 0 && stripped.stderr.contains("stripped"), "{stripped:?}");
    let missing =
        Outcome::of(command().args(["ls", "libdemo-split.so"]).env("ROCM_KPACK_DISABLE", "1"));
    assert!(missing.status == 2 && missing.stderr.contains("kpack/demo-gfx9.kpack"), "{missing:?}");
}

#[test]
fn kpack_archives_are_searched_as_the_runtime_does() {
    let targets = |variable, value| {
        let mut command = command();
        command.args(["ls", "--json", "libdemo-split.so"]).env(variable, value);
        let targets = column(&Outcome::of(&mut command).clean().rows(), "target");
        targets[..targets.len() / 2].join(" ")
    };
    assert_eq!(
        targets("ROCM_KPACK_PATH", ""),
        "gfx90a:xnack+ gfx90a:xnack- gfx942 gfx1100 gfx12-generic"
    );
    assert_eq!(
        targets("ROCM_KPACK_PATH", "absent:kpack/demo-@GFXARCH@.kpack"),
        "gfx1100 gfx12-generic"
    );
    assert!(
        targets("ROCM_KPACK_PATH_PREFIX", "kpack/demo-gfx1100.kpack").starts_with("gfx1100 gfx90a")
    );
}

#[test]
fn thin_members_and_embedded_code_are_found() {
    assert_eq!(
        column(&rows(["ls", "libmixed-thin.a", "-t", "gfx942"]), "member"),
        ["host.o", "rdc-new.o", "small.hsaco"]
    );
    assert_eq!(rows(["ls", "--scan", "libembedded.so"]).len(), 2);
}
