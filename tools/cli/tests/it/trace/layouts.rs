//! Every way in which the same trace can lie on disk.

use std::fs;

use gfxkit_test_support::fixture_path;
use serde_json::{Value, json};

use super::{Capture, KERNEL, OBJECT, RUN, SCOPES, WORDS, scopes};
use crate::support::{Outcome, command};

#[test]
fn files_join_in_the_order_of_their_numbers_with_or_without_a_manifest() {
    let capture = Capture::new();
    // The header of `count` is in file 9 and its payload in file 10.
    let mut files = vec![&[][..]; 9];
    files.extend([&WORDS[..4], &[(160, 1), (200, 1)]]);
    capture.set_records(&files);
    assert_eq!(capture.scopes(), SCOPES);
    capture.save("filenames.json", json!({"gfxv": "vega", "shaderdata_filenames": {}}));
    assert_eq!(capture.scopes(), SCOPES);
    fs::remove_file(capture.in_run("filenames.json")).unwrap();
    assert_eq!(capture.scopes(), SCOPES);
}

#[test]
fn records_out_of_order_are_sorted_and_written_once() {
    let capture = Capture::new();
    capture.trace(&["--events", "sorted"]).clean();
    capture.set_records(&[&WORDS[3..], &WORDS[..3]]);
    assert_eq!(capture.scopes(), SCOPES);
    capture.trace(&["--events", "unsorted"]).clean();
    assert_eq!(capture.text("sorted"), capture.text("unsorted"));
}

#[test]
fn json_as_an_editor_saves_it() {
    let capture = Capture::new();
    for name in ["filenames.json", "occupancy.json", "shaderdata_0_0.json"] {
        let value: Value =
            serde_json::from_slice(&fs::read(capture.in_run(name)).unwrap()).unwrap();
        let text = format!("\u{feff}\n{value:#}\n\n").replace('\n', "\r\n");
        fs::write(capture.in_run(name), text).unwrap();
    }
    assert_eq!(capture.scopes(), SCOPES);
}

#[test]
fn wide_values_trap_records_and_new_columns() {
    let capture = Capture::new();
    let wide =
        |&(time, word): &(i64, u32)| json!([time, u64::from(word) | !0 << 32, 1, 0, 3, 1, "new"]);
    let mut records = Vec::from_iter(WORDS.iter().map(wide));
    records.insert(1, json!([115, 1, 1, 0, 3, 2]));
    capture.save("shaderdata_0_0.json", json!({"records": records}));
    assert_eq!(capture.scopes(), SCOPES);
}

#[test]
fn one_dispatch_finds_the_code_objects_beside_it() {
    let capture = Capture::new();
    for (folder, argument) in
        [(capture.path(RUN), "."), (capture.path(""), RUN), (capture.path(""), &format!("{RUN}/"))]
    {
        let outcome =
            Outcome::of(command().current_dir(folder).args(["trace", argument, "--json"]));
        assert_eq!(scopes(&outcome.clean()), SCOPES);
    }
}

#[cfg(unix)]
#[test]
fn runs_add_up_and_links_do_not_count_twice() {
    let (capture, other) = (Capture::new(), Capture::new());
    fs::rename(other.path(RUN), capture.path("ui_output_agent_7_dispatch_2")).unwrap();
    std::os::unix::fs::symlink(RUN, capture.path("latest")).unwrap();
    std::os::unix::fs::symlink("..", capture.in_run("loop")).unwrap();
    std::os::unix::fs::symlink("nowhere", capture.path("dangling")).unwrap();
    assert_eq!(capture.scopes()[0], "tile 2 120 180");
}

#[test]
fn the_kernel_chooses_among_code_objects() {
    let capture = Capture::new();
    capture.dump("99_gfx942_code_object_id_1.out", "../markers/second.hsaco");
    capture.dump("99_gfx942_code_object_id_3.out", "small.hsaco");
    assert_eq!(capture.scopes(), SCOPES);

    capture.set_records(&[&[(110, 10), (200, 1)]]);
    capture.set_waves(1, "second");
    assert_eq!(capture.scopes()[0], "sweep 1 90 90");
    capture.set_waves(1, "1 / 0x1600");
    assert_eq!(capture.scopes(), ["sweep 1 90 90", "(code object 1 at 0x1600) 1 15 105"]);
    capture
        .save("code.json", json!({"code": [["; second", 0, 0, "second", 1, 0x1600, 0, 0, 0, 0]]}));
    assert_eq!(capture.scopes()[1], "second 1 15 105");
}

#[test]
fn a_kernel_in_two_maps_is_ambiguous_until_something_says_which_ran() {
    let capture = Capture::new();
    let rival = json!([[5, 0, "K", KERNEL, "", 0], [5, 2, "U", "rival", "", 0]]);
    capture.save("code.json", json!({"sqtt_funcmap": rival}));
    let outcome = capture.trace(&["--json"]);
    assert!(outcome.stderr.contains("is ambiguous: 2 different function maps"));
    assert!(!outcome.stdout.contains("tile") && !outcome.stdout.contains("rival"));

    let program = fixture_path("../markers/marked.hipfb");
    assert_eq!(
        scopes(&capture.trace(&["--json", "--binary", program.to_str().unwrap()]).clean()),
        SCOPES
    );

    let heading = json!([[format!("; {KERNEL}"), 0, 0, "", 2, 4096, 0, 0, 0, 0]]);
    capture.save("code.json", json!({"code": heading, "sqtt_funcmap": rival}));
    assert_eq!(capture.scopes(), SCOPES);

    capture.save("code.json", json!({"sqtt_funcmap": rival}));
    let entry = json!({"address": 4096, "code_object_id": 2});
    let events = json!([
        {"kind": "event", "time": 0, "type": 1},
        {"kind": "dispatch", "time": 90, "kernel_id": 4, "kernel_name": KERNEL, "entry_point": entry},
    ]);
    let changes = [[100, 1, 0, 3, 1, 4, 0, 0, 0, 0, 0], [205, 1, 0, 3, 0, 4, 0, 0, 0, 0, 0]];
    capture
        .save("occupancy.json", json!({"0": changes, "events": {"0": events}, "version": "3.1.0"}));
    assert_eq!(capture.scopes(), SCOPES);
}

#[test]
fn code_json_stands_in_for_a_missing_code_object() {
    let capture = Capture::new();
    let rows = json!([
        [2, 0, "K", KERNEL, "", 4096],
        [2, 1, "F", "_Z6squaref", "", 0],
        [2, 2, "U", "tile", "", 0],
        [2, 3, "P", "count", "", 0],
    ]);
    capture.set_names(rows.clone());
    assert!(capture.trace(&[]).stderr.contains("does not say which points have payloads"));

    capture.save("code.json", json!({"sqtt_funcmap": rows, "sqtt_funcmap_payloads": [[2, 3, 1]]}));
    assert_eq!(capture.scopes(), SCOPES);

    // With the code object there, its map is the one that counts.
    capture.save("code.json", json!({"sqtt_funcmap": rows}));
    capture.dump(OBJECT, "../markers/first.hsaco");
    assert_eq!(capture.scopes(), SCOPES);
}

#[test]
fn packed_clocks_correct_the_times() {
    let capture = Capture::new();
    capture.set_names(json!([]));
    let rows = json!([[2, 0, "K", KERNEL, "", 0], [2, 1, "U", "s", "", 0]]);
    capture.save("code.json", json!({"sqtt_funcmap": rows, "sqtt_funcmap_layout": [[2, 12, 4]]}));
    capture.set_records(&[&[(5000, 0x020 << 20 | 6), (5400, 0x030 << 20 | 1)]]);
    assert!(capture.scopes().contains(&"s 1 271 271".into()));
    capture.set_records(&[&[(5400, 0x030 << 20 | 1), (5000, 0x020 << 20 | 6)]]);
    assert!(capture.scopes().contains(&"s 1 271 271".into()));
}

#[test]
fn a_long_file_loses_no_record_in_any_order() {
    let capture = Capture::new();
    let mut words = Vec::from_iter((0..2500).flat_map(|n| [(110 + 4 * n, 10), (113 + 4 * n, 1)]));
    for _ in 0..2 {
        capture.set_records(&[&words]);
        assert_eq!(capture.scopes()[0], "tile 2500 7500 7500");
        words.swap(3000, 3001);
    }
}
