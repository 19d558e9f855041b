use std::collections::BTreeSet;

use gfxkit_test_support::{corpus_path, expected_counts, fixture};
use serde_json::Value;

use crate::support::{column, gfxkit, rows};

fn kernels_by_bundle(rows: &[Value]) -> BTreeSet<[String; 3]> {
    let place = |row: &Value| ["member", "bundle", "name"].map(|field| row[field].to_string());
    rows.iter().map(place).collect()
}

#[test]
fn each_kernel_is_tied_to_the_bundle_that_kernels_shows() {
    for file in [
        "libdemo.so",
        "libdemo-compressed.so",
        "libdemo-split.so",
        "libno-sections.so",
        "librdc-old.so",
        "librdc-new.so",
        "libaarch64.so",
        "demo.dll",
        "demo.lib",
    ] {
        let [hosts, kernels] = ["hosts", "kernels"].map(|command| rows([command, file]));
        assert_eq!(kernels_by_bundle(&hosts), kernels_by_bundle(&kernels), "{file}");
    }
}

#[test]
fn archives_name_their_members() {
    let thin = rows(["hosts", "libmixed-thin.a"]);
    assert_eq!(column(&thin, "member"), ["host.o", "rdc-new.o"]);
    assert_eq!(column(&thin, "route"), ["constructor", "table"]);
    let bundles = column(&rows(["hosts", "libmixed-gnu.a"]), "bundle");
    assert_eq!(bundles, ["0", "1", "1", "1", "2", "3"]);
}

#[test]
fn addresses_are_those_that_nm_prints() {
    let first = &rows(["hosts", "libdemo.so", "--demangle"])[1];
    assert_eq!(first["demangled"], "demo::axpy<float>(int, float, float const*, float*)");
    assert_eq!((first["key"].as_u64(), first["stub"].as_u64()), (Some(0x25f38), Some(0x247d0)));
    let table = gfxkit(["hosts", "libdemo.so"]).clean().stdout;
    assert!(table.contains("0  0x25f38  0x247d0  demo::axpy<float>("), "{table}");
}

#[test]
fn a_file_without_host_code_says_so() {
    let outcome = gfxkit(["hosts", "small.hsaco"]);
    assert_eq!((outcome.status, &*outcome.stdout), (0, ""));
    assert!(outcome.stderr.contains("small.hsaco: no host machine code"), "{outcome:?}");
}

#[test]
fn an_unresolved_call_is_counted_after_the_rest_is_printed() {
    // `mov r9, r8` passes the name. Make it `mov r9, r10`.
    let mut bytes = fixture("demo.dll");
    let at = bytes.windows(4).position(|code| code == b"\x4d\x89\xc1\xe8").unwrap();
    bytes[at + 2] = 0xd1;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let outcome = gfxkit(["hosts", "--json", file.path().to_str().unwrap()]);
    assert_eq!((outcome.status, outcome.rows().len()), (2, 3));
    assert!(outcome.stderr.contains("(1 unresolved)"), "{}", outcome.stderr);
}

#[test]
#[ignore = "needs the corpus"]
fn published_libraries_have_the_expected_registrations() {
    for expected in expected_counts().iter().filter(|row| row["registrations"] != "-") {
        let hosts = rows(["hosts", corpus_path(&expected["file"]).to_str().unwrap()]);
        assert_eq!(hosts.len().to_string(), expected["registrations"], "{}", expected["file"]);
        assert!(hosts.iter().all(|row| row["bundle"].is_u64() && row["stub"].is_u64()));
    }
}
