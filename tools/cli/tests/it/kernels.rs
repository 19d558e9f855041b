//! `gfxkit kernels` and `gfxkit metadata`.

use gfxkit_test_support::fixture;
use serde_json::json;

use crate::support::{Outcome, column, command, gfxkit, rows};

#[test]
fn the_table() {
    insta::assert_snapshot!(
        gfxkit(["kernels", "libdemo.so", "-t", "gfx942,gfx1100"]).clean().stdout
    );
}

#[test]
fn the_argument_layout() {
    insta::assert_snapshot!(gfxkit(["kernels", "opencl-printf.hsaco", "--args"]).clean().stdout);
    let arguments = &rows(["kernels", "libdemo.so", "--args", "--name", "axpy<double>"])[0]["args"];
    let layout = arguments.as_array().unwrap()[..4]
        .iter()
        .map(|it| json!([it["offset"], it["size"], it["kind"]]));
    let expected = json!([
        [0, 4, "by_value"],
        [8, 8, "by_value"],
        [16, 8, "global_buffer"],
        [24, 8, "global_buffer"]
    ]);
    assert_eq!(json!(layout.collect::<Vec<_>>()), expected);
}

#[test]
fn json_has_names_as_stored_and_null_for_what_is_unknown() {
    let row = &rows(["kernels", "libdemo.so", "-t", "gfx1100", "-n", "transpose", "--demangle"])[0];
    assert_eq!(row["name"], "_ZN4demoL9transposeENS_5ShapeEPKfPf");
    assert_eq!(row["demangled"], "demo::transpose(demo::Shape, float const*, float*)");
    assert_eq!(
        json!([row["bundle"], row["lds"], row["wave_size"], row["agprs"]]),
        json!([1, 16640, 32, null])
    );
    assert!(rows(["kernels", "small.hsaco"])[0].get("demangled").is_none());
}

#[test]
fn every_way_to_store_the_library_gives_the_same_kernels() {
    let [plain, compressed, split] = ["libdemo.so", "libdemo-compressed.so", "libdemo-split.so"]
        .map(|name| {
            let mut rows = rows(["kernels", name, "--sort", "target"]);
            rows.iter_mut().for_each(|row| row["file"] = json!(null));
            rows
        });
    assert!(plain.len() == 35 && plain == compressed && plain == split);
}

#[test]
fn sorting_puts_the_worst_first() {
    let spills = rows(["kernels", "libdemo.so", "--spills", "--sort", "spills"]);
    assert_eq!(column(&spills, "vgpr_spills"), ["296", "260", "260", "52", "52"]);
    let by_waves = rows(["kernels", "libdemo.so", "--sort", "occupancy"]);
    assert!(by_waves.is_sorted_by_key(|row| row["occupancy"].as_u64().unwrap()));
    assert!(gfxkit(["kernels", "small.hsaco", "--spills"]).stderr.contains("no kernel spills"));
}

#[test]
fn the_order_does_not_depend_on_threads() {
    let with_threads = |count| {
        Outcome::of(command().args(["kernels", "--json", "."]).env("RAYON_NUM_THREADS", count))
    };
    let (one, many) = (with_threads("1"), with_threads("9"));
    assert!(one.rows().len() > 100 && one.stdout == many.stdout && one.stderr == many.stderr);
}

#[test]
fn bitcode_is_passed_over_with_a_note() {
    let outcome = gfxkit(["kernels", "rdc-old.o"]);
    assert!(
        outcome.status == 0
            && outcome.stderr.contains("2 entries")
            && outcome.stderr.contains("bitcode")
    );
}

#[test]
fn a_damaged_entry_is_reported_after_the_rest_is_printed() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut bytes) = (folder.path().join("damaged.so"), fixture("libdemo.so"));
    bytes[45056] = 0;
    std::fs::write(&path, bytes).unwrap();
    let outcome = Outcome::of(command().args(["kernels", "--json"]).arg(path));
    assert_eq!((outcome.status, outcome.rows().len()), (2, 31));
    assert!(outcome.stderr.contains("damaged.so: bundle 0, gfx90a:xnack-: expected a code object"));
    assert!(outcome.stderr.ends_with("(at offset 45056)\n"));
}

#[test]
fn metadata_holds_the_kernels_of_every_note() {
    let row = &rows(["metadata", "several-notes.hsaco"])[0];
    assert_eq!(json!([row["target"], row["code_object_version"]]), json!(["gfx942", 6]));
    assert_eq!(row["metadata"]["amdhsa.kernels"].as_array().unwrap().len(), 4);
    let text = gfxkit(["metadata", "plain.hipfb", "-t", "gfx942"]).clean().stdout;
    assert!(
        text.starts_with("--- # plain.hipfb, bundle 0, gfx942, code object v6\n")
            && text.contains(".symbol: scale.kd")
    );
}
