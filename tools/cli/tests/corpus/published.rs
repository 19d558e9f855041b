//! The command on published libraries, against independent counts and `llvm-readobj`.
//!
//! There is a lot to read, so run these with `--release`.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use gfxkit::metadata::Metadata;
use gfxkit_test_support::{corpus_path, expected_counts, read, run};
use rayon::prelude::*;
use serde_json::Value;

/// Of a file above this size, only some code objects are compared field by field.
const SMALL: u64 = 200 << 20;
const SAMPLE_STEP: usize = 20;

/// The fields of `kernels --json`, and the keys that they come from.
const KERNEL_FIELDS: [(&str, &str); 11] = [
    ("name", ".name"),
    ("symbol", ".symbol"),
    ("vgprs", ".vgpr_count"),
    ("agprs", ".agpr_count"),
    ("sgprs", ".sgpr_count"),
    ("vgpr_spills", ".vgpr_spill_count"),
    ("sgpr_spills", ".sgpr_spill_count"),
    ("lds", ".group_segment_fixed_size"),
    ("scratch", ".private_segment_fixed_size"),
    ("kernarg_size", ".kernarg_segment_size"),
    ("wave_size", ".wavefront_size"),
];

fn rows<T: Send>(args: &[&str], path: &Path, keep: impl Fn(Value) -> T + Sync) -> Vec<T> {
    let output = run(Command::new(env!("CARGO_BIN_EXE_gfxkit")).args(args).arg("--json").arg(path));
    output.par_lines().map(|line| keep(serde_json::from_str(line).unwrap())).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn the_counts_are_as_expected() {
    let files = expected_counts();
    assert!(!files.is_empty());
    for expected in files {
        let path = corpus_path(&expected["file"]);
        let entries =
            rows(&["ls"], &path, |row| (row["bundle"].as_u64(), row["size"].as_u64().unwrap()));
        let arguments = rows(&["kernels", "--args"], &path, |row| {
            assert!(
                ["code_size", "allocated_vgprs", "occupancy"]
                    .iter()
                    .all(|it| row[it].as_u64() > Some(0)),
                "{row}"
            );
            row["args"].as_array().unwrap().len()
        });
        let counts = [
            ("bundles", entries.iter().map(|(bundle, _)| bundle).collect::<BTreeSet<_>>().len()),
            ("code_objects", entries.len()),
            ("code_object_bytes", entries.iter().map(|&(_, size)| size as usize).sum()),
            ("kernels", arguments.len()),
            ("arguments", arguments.iter().sum()),
        ];
        for (what, count) in counts {
            assert_eq!(count.to_string(), expected[what], "{what} of {}", path.display());
        }
    }
}

#[test]
#[ignore = "needs the corpus and LLVM 22"]
fn every_metadata_field_is_what_llvm_readobj_prints() {
    for expected in expected_counts() {
        let (path, folder) = (corpus_path(&expected["file"]), tempfile::tempdir().unwrap());
        let extract = ["extract", "-o", folder.path().to_str().unwrap()];
        let objects = rows(&extract, &path, |row| row["path"].as_str().unwrap().to_owned());
        assert_eq!(objects.len().to_string(), expected["code_objects"]);
        let step = if path.metadata().unwrap().len() > SMALL { SAMPLE_STEP } else { 1 };
        objects.par_iter().step_by(step).for_each(|object| compare_with_readobj(Path::new(object)));
    }
}

fn compare_with_readobj(object: &Path) {
    let notes = run(Command::new("llvm-readobj-22").arg("--notes").arg(object));
    let yaml = notes.split_once("Metadata: ---\n").unwrap().1.split_once("\n...").unwrap().0;
    let expected: Value = serde_yaml_ng::from_str(&yaml.replace(" !str ", " !!str ")).unwrap();
    let name = object.display();

    assert!(
        rows(&["metadata"], object, |mut row| row["metadata"].take()) == [expected.clone()],
        "{name}"
    );

    // Written back from the typed model, so that this holds for every typed field too.
    let bytes = read(object);
    let typed = gfxkit::Module::parse(&bytes).unwrap().metadata().program().unwrap();
    assert!(typed.kernels.iter().all(|kernel| kernel.unknown.is_empty()), "{name}");
    let written = typed.to_msgpack().unwrap();
    let written = serde_json::to_value(Metadata::from_msgpack(&written).document().unwrap());
    assert!(written.unwrap() == expected, "{name}");

    let (listed, kernels) =
        (rows(&["kernels"], object, |row| row), expected["amdhsa.kernels"].as_array().unwrap());
    assert_eq!(listed.len(), kernels.len(), "{name}");
    for (row, kernel) in listed.iter().zip(kernels) {
        for (field, key) in KERNEL_FIELDS.into_iter().filter(|(_, key)| kernel.get(key).is_some()) {
            assert_eq!(row[field], kernel[key], "{field} in {name}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs the corpus"]
fn the_largest_library_is_read_in_64_mib_of_heap() {
    let library = corpus_path("rocsparse/usr/lib/x86_64-linux-gnu/librocsparse.so.0.1");
    for job in ["ls", "kernels", "kernels --json --demangle", "metadata --json"] {
        // This limit counts all private writable memory, and not the mapped file.
        let script = format!("ulimit -d 65536; exec \"$0\" {job} \"$1\" >/dev/null");
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_gfxkit")]).arg(&library);
        run(command.env("RAYON_NUM_THREADS", "2"));
    }
}
