//! `gfxkit extract`.

use std::path::Path;

use gfxkit::codeobj::BundleWriter;
use gfxkit_test_support::{fixture, read};

use crate::support::{Outcome, column, command};

fn extract(output: &Path, args: &[&str]) -> Outcome {
    Outcome::of(command().args(["extract", "--json", "-o"]).arg(output).args(args))
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn each_entry_is_written_as_what_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("new/folder");
    let rows =
        extract(&output, &["ccob-v3.hipfb", "rdc-new.o", "spirv.hipfb", "-t", "gfx942,spirv"])
            .clean()
            .rows();
    let expected = [
        "ccob-v3.hipfb.0.gfx942.hsaco",
        "rdc-new.o.0.gfx942.bc",
        "spirv.hipfb.0.amdgcnspirv.spv",
        "spirv.hipfb.0.gfx942.hsaco",
    ];
    assert_eq!(names_in(&output), expected);
    assert!(read(&column(&rows, "path")[0]) == fixture("small.hsaco"));
    assert!(rows.iter().all(|row| row["size"] == read(row["path"].as_str().unwrap()).len()));
}

#[test]
fn an_existing_file_is_replaced_only_with_force() {
    let folder = tempfile::tempdir().unwrap();
    let existing = folder.path().join("plain.hipfb.0.gfx942.hsaco");
    std::fs::write(&existing, "mine").unwrap();
    let refused = extract(folder.path(), &["plain.hipfb"]);
    assert!(refused.status == 2 && refused.stderr.contains("--force") && refused.rows().len() == 1);
    assert_eq!(read(&existing), b"mine");
    extract(folder.path(), &["plain.hipfb", "--force"]).clean();
    assert!(read(&existing) == fixture("small.hsaco") && names_in(folder.path()).len() == 2);
}

#[test]
fn names_are_unique_and_nothing_from_the_input_forms_a_path() {
    let (inputs, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let code = fixture("small.hsaco");
    let mut writer = BundleWriter::new();
    for id in [
        "hip-amdgcn-amd-amdhsa--gfx942",
        "hip-amdgcn-amd-amdhsa-../..-gfx942",
        "../../out\x1b[2J",
        "/tmp/x",
    ] {
        writer.add_with_id(id, &code).unwrap();
    }
    for name in ["a", "b"] {
        std::fs::create_dir(inputs.path().join(name)).unwrap();
        std::fs::write(inputs.path().join(name).join("k.co"), writer.plain()).unwrap();
    }
    assert_eq!(extract(output.path(), &[inputs.path().to_str().unwrap()]).clean().rows().len(), 8);
    let names = names_in(output.path());
    assert_eq!(
        names[..4],
        [
            "k.co.0.gfx942.hsaco",
            "k.co.0.gfx942~2.hsaco",
            "k.co.0.unknown.hsaco",
            "k.co.0.unknown~2.hsaco"
        ]
    );
    assert!(names.len() == 8 && names[4..].iter().all(|name| name.starts_with("k.co~2.0.")));
}

#[test]
fn a_bundle_with_a_wrong_hash_leaves_no_file() {
    let (inputs, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (path, mut bytes) = (inputs.path().join("bad.hipfb"), fixture("ccob-v3.hipfb"));
    bytes[24] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    let outcome = extract(output.path(), &[path.to_str().unwrap()]);
    assert!(outcome.status == 2 && outcome.stderr.contains("hash"));
    assert_eq!(names_in(output.path()), [""; 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_halfway_leaves_no_file() {
    let output = tempfile::tempdir().unwrap();
    let mut limited = crate::support::command_after("trap '' XFSZ; ulimit -f 2");
    let outcome = Outcome::of(limited.args(["extract", "libdemo.so", "-o"]).arg(output.path()));
    assert!(outcome.status == 2 && outcome.stderr.contains("cannot write"), "{outcome:?}");
    assert_eq!(names_in(output.path()), [""; 0]);
}
