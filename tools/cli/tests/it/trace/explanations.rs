//! Empty and damaged traces.

use std::fs;

use serde_json::json;

use super::{Capture, KERNEL, OBJECT, RUN, SCOPES, WORDS, scopes};

#[track_caller]
fn assert_says(capture: &Capture, status: i32, message: &str) {
    let outcome = capture.trace(&[]);
    assert!(outcome.status == status && outcome.stderr.contains(message), "{outcome:#?}");
}

#[test]
fn a_folder_without_decoded_json() {
    let capture = Capture::new();
    fs::remove_dir_all(capture.path(RUN)).unwrap();
    assert_says(&capture, 2, "no thread trace here");
    fs::write(capture.path("99_7_shader_engine_0_1.att"), "raw").unwrap();
    assert_says(&capture, 2, "raw .att traces, but no decoded JSON");
}

#[test]
fn each_reason_for_having_no_records() {
    let capture = Capture::new();
    capture.set_records(&[]);
    assert_says(&capture, 2, "waves ran on CU 1, of which 1 emit by default");
    capture.set_waves(0x85, KERNEL);
    assert_says(&capture, 2, "waves ran on CU 5, but by default only CU 0-1 emit markers");
    capture.set_waves(1, "_Z5otherv");
    assert_says(&capture, 2, "the kernels that were traced (other()) have no markers");
    capture.save("occupancy.json", json!({"version": "3.0.0"}));
    assert_says(&capture, 2, "no wave was launched");
    capture.dump(OBJECT, "small.hsaco");
    assert_says(&capture, 2, "markers are not compiled in: no code object has a function map");
    capture.set_names(json!([[2, 0, "K", KERNEL, "", 0]]));
    assert_says(&capture, 2, "the function maps name no marker");
    capture.save("filenames.json", json!({"gfxv": "vega"}));
    assert_says(&capture, 2, "this version of rocprofv3 does not write shaderdata");
}

#[test]
fn records_without_a_map() {
    let capture = Capture::new();
    capture.dump(OBJECT, "small.hsaco");
    assert_says(&capture, 0, "no function map for marked(float*)");
    assert!(capture.trace(&[]).stdout.contains("event#2"));
}

#[test]
fn lost_records_unknown_ids_and_collisions() {
    let capture = Capture::new();
    capture.set_records(&[&[(101, 1), (102, 99 << 2), (110, 10), (160, 12)]]);
    assert_says(
        &capture,
        0,
        "exits without an enter: 1; scopes still open at the end of their wave: 1; payloads cut short: 1",
    );
    assert_says(&capture, 0, "not in the function map: 1, such as event#99");
    capture.dump(OBJECT, "../markers/linked.hsaco");
    assert_says(&capture, 0, "markers shown as ambiguous#ID: 1");
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    let capture = Capture::new();
    for name in ["shaderdata_0_0.json", "occupancy.json", "filenames.json"] {
        let whole = fs::read(capture.in_run(name)).unwrap();
        for length in (0..whole.len()).rev().step_by(23) {
            fs::write(capture.in_run(name), &whole[..length]).unwrap();
            assert_says(&capture, 2, &format!("{name}: EOF while parsing"));
        }
        fs::write(capture.in_run(name), whole).unwrap();
    }
}

#[test]
fn what_comes_before_damage_is_still_printed() {
    let capture = Capture::new();
    capture.set_records(&[&WORDS, &[(300, 10)], &[(400, 10)]]);
    fs::remove_file(capture.in_run("shaderdata_0_1.json")).unwrap();
    for _with_and_without_manifest in 0..2 {
        let outcome = capture.trace(&["--json"]);
        assert_eq!((outcome.status, scopes(&outcome)), (2, SCOPES.map(String::from).into()));
        assert!(
            outcome.stderr.contains("shaderdata_0_1.json") && outcome.stderr.contains("left out")
        );
        let _ = fs::remove_file(capture.in_run("filenames.json"));
    }
}

#[test]
fn records_that_contradict_their_file_are_refused() {
    let capture = Capture::new();
    for (file, message) in [
        (json!({"records_count": 1u64 << 60, "records": []}), "but there are 0"),
        (json!({"records_schema": ["value", "time"], "records": []}), "the columns are"),
        (json!({"records": [[1, 2, 3]]}), "invalid length 3"),
        (json!({"records": [[1, 2, 300, 0, 0, 0]]}), "300"),
        (json!({"type": "wave"}), "missing field `records`"),
    ] {
        capture.save("shaderdata_0_0.json", file);
        assert_says(&capture, 2, message);
    }
}

#[test]
fn a_damaged_code_object_is_an_error() {
    let capture = Capture::new();
    fs::write(capture.path(OBJECT), &fs::read(capture.path(OBJECT)).unwrap()[..200]).unwrap();
    assert_says(&capture, 2, OBJECT);
}

#[test]
fn a_manifest_cannot_name_a_file_outside_its_folder() {
    let capture = Capture::new();
    fs::rename(capture.in_run("shaderdata_0_0.json"), capture.path("outside.json")).unwrap();
    capture.save(
        "filenames.json",
        json!({"shaderdata_filenames": {"0": [["../outside.json", 0, 0]]}}),
    );
    assert_says(&capture, 2, &format!("{RUN}/outside.json"));
}

#[test]
fn a_missing_occupancy_file_is_not_blamed_on_the_buffer() {
    let capture = Capture::new();
    fs::remove_file(capture.in_run("occupancy.json")).unwrap();
    assert_says(&capture, 0, "no occupancy.json lists any launch");
    assert!(!capture.trace(&[]).stderr.contains("--att-buffer-size"));
}

#[test]
fn a_packed_clock_without_its_layout() {
    let capture = Capture::new();
    capture.set_names(json!([[2, 0, "K", KERNEL, "", 0], [2, 1, "U", "s", "", 0]]));
    capture.set_records(&[&[(110, 5 << 20 | 6), (150, 7 << 20 | 1)]]);
    assert_says(&capture, 0, "a packed clock that code.json does not describe");
}
