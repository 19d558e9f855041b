//! `gfxkit markers`.

use gfxkit_test_support::{fixture_path, read};
use serde_json::json;

use crate::support::{column, gfxkit, rows};

/// `first.hsaco` with some of its function map overwritten.
fn patched(folder: &tempfile::TempDir, old: &str, new: &str) -> String {
    let mut bytes = read(fixture_path("../markers/first.hsaco"));
    let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    bytes[at..][..old.len()].copy_from_slice(new.as_bytes());
    let path = folder.path().join("patched.hsaco");
    std::fs::write(&path, bytes).unwrap();
    path.display().to_string()
}

#[test]
fn the_table_names_every_row() {
    assert_eq!(
        gfxkit(["markers", "../markers/first.hsaco"]).clean().stdout,
        "BUNDLE  TARGET  ID  KIND      PAYLOAD  NAME\n     \
              0  gfx942   1  function        -  square(float)  at marked.hip:20\n     \
              0  gfx942   -  kernel          -  marked(float*)  at marked.hip:27\n     \
              0  gfx942   2  scope           -  tile\n     \
              0  gfx942   3  point           1  count\n     \
              0  gfx942   4  point           -  barrier\n     \
              0  gfx942   5  address       130  addr_trace_load  at marked.hip:21 -> marked.hip:29\n"
    );
}

#[test]
fn a_compressed_bundle_needs_no_extraction() {
    let all = rows(["markers", "../markers/marked.hipfb"]);
    assert_eq!(column(&all, "target"), [["gfx1100"; 6], ["gfx942"; 6]].concat());

    let one = rows(["markers", "../markers/marked.hipfb", "--target", "gfx942", "--demangle"]);
    assert_eq!(column(&one, "id"), ["1", "null", "2", "3", "4", "5"]);
    assert_eq!(column(&one, "payload_words"), ["0", "0", "0", "1", "0", "130"]);
    assert_eq!(
        (&one[0]["name"], &one[0]["demangled"]),
        (&json!("_Z6squaref"), &json!("square(float)"))
    );
    assert_eq!((&one[5]["bundle"], &one[5]["wave_size"]), (&json!(0), &json!(64)));
}

#[test]
fn colliding_ids_are_reported() {
    let outcome = gfxkit(["markers", "../markers/linked.hsaco", "--json"]);
    assert_eq!((outcome.status, outcome.rows().len()), (0, 8));
    assert!(outcome.stderr.contains(r#"gfx942: ID 2 names scope "tile" and scope "sweep""#));
    assert!(outcome.stderr.contains("SQTT_FIRST_ID"));
}

#[test]
fn a_file_without_a_map_says_so() {
    let outcome = gfxkit(["markers", "libdemo.so"]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (0, ""));
    assert!(outcome.stderr.starts_with("gfxkit: libdemo.so: no function map"));
}

#[test]
fn a_bad_row_fails_the_command_and_hides_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let outcome = gfxkit(["markers", &patched(&folder, "U:2:", "U:x:"), "--json"]);
    assert_eq!((outcome.status, outcome.rows().len()), (2, 5));
    assert!(outcome.stderr.contains("function map line 3"));
}

#[test]
fn names_cannot_drive_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let table = gfxkit(["markers", &patched(&folder, "tile", "\x1b[2J")]).clean().stdout;
    assert!(table.contains(r"\u{1b}[2J") && !table.contains('\x1b'));
}
