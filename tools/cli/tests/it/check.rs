//! `gfxkit check`.

use std::fs;
use std::path::Path;

use gfxkit_test_support::{corpus_path, fixture};
use tempfile::TempDir;

use crate::support::{Outcome, column, command, gfxkit};

/// A folder with these files.
fn tree(files: &[(&str, Vec<u8>)]) -> TempDir {
    let root = TempDir::new().unwrap();
    for (path, bytes) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    root
}

fn check_in(folder: &Path, args: &str) -> Outcome {
    Outcome::of(command().current_dir(folder).arg("check").args(args.split(' ')))
}

/// The answer and the path of each line of the table.
fn answers(outcome: &Outcome) -> Vec<String> {
    let lines = outcome.stdout.lines().skip(1).filter(|line| !line.starts_with(' '));
    let words = lines.map(|line| line.split_whitespace().collect::<Vec<_>>());
    words.map(|words| format!("{} {}", words[0], words[2])).collect()
}

/// A fixture with the last `old` in it replaced.
fn changed(name: &str, old: &str, new: &str) -> Vec<u8> {
    let mut bytes = fixture(name);
    let at = bytes.windows(old.len()).rposition(|it| it == old.as_bytes()).unwrap();
    bytes[at..][..old.len()].copy_from_slice(new.as_bytes());
    bytes
}

#[test]
fn failures_come_first_and_exit_with_1() {
    let outcome = gfxkit("check -d gfx1100 libdemo.so demo.dll".split(' '));
    assert_eq!(answers(&outcome), ["no demo.dll", "yes libdemo.so"]);
    assert_eq!((outcome.status, outcome.stderr.as_str()), (1, ""));
    assert_eq!(
        answers(&gfxkit("check -d gfx906 v4.hsaco".split(' ')).clean()),
        ["conditional v4.hsaco"]
    );
}

#[test]
fn json_has_a_row_for_each_bundle_and_device() {
    let args = "check --json -d 120001 -d gfx1101 -d gfx1201 libdemo-compressed.so";
    let rows = gfxkit(args.split(' ')).rows();
    assert_eq!(column(&rows, "bundle"), ["0", "0", "1", "1"]);
    assert_eq!(column(&rows[..2], "device"), ["gfx1201", "gfx1101"]);
    assert_eq!(column(&rows[..2], "runs"), ["yes", "no"]);
    assert_eq!(column(&rows[..2], "chosen"), ["gfx12-generic", "null"]);
    assert_eq!(column(&rows[..2], "cause"), ["null", "no-code"]);
}

#[test]
fn lost_and_missing_kernels_are_named() {
    let id = "hipv4-amdgcn-amd-amdhsa--gfx110";
    let mut renamed = fixture("host.o");
    let code = gfxkit::Binary::parse(&renamed).unwrap().bundles()[0].offset().unwrap().0 as usize;
    for at in code..renamed.len() - 8 {
        if renamed[at..].starts_with(b"scale.kd") {
            renamed[at + 4] = b'd';
        }
    }
    let partial = changed("libdemo.so", &format!("{id}0"), &format!("{id}2"));
    let root = tree(&[("partial.so", partial), ("renamed.o", renamed)]);
    let text = check_in(root.path(), "-d gfx1100 .").stdout;
    assert!(text.contains("    lost: demo::transpose(demo::Shape,"), "{text}");
    assert!(text.contains("    host registers: scale\n    device nearest: scald\n"), "{text}");
    let rows = check_in(root.path(), "-d gfx1100 --json .").rows();
    assert_eq!(column(&rows, "overall"), ["no"; 3]);
    assert_eq!(rows[1]["lost_kernels"].as_array().unwrap().len(), 3);
    assert_eq!(rows[2]["missing_kernels"][0]["nearest"], "scald");
}

#[test]
fn loose_code_is_one_set_for_each_path_or_python_package() {
    let root = tree(&[
        ("env/lib/site-packages/a/hsa/gfx942/deep/k.co", fixture("ccob-v3.hipfb")),
        ("env/lib/site-packages/a/hsa/gfx1030/k.co", fixture("v5.hsaco")),
        ("env/lib/site-packages/b/k.co", fixture("small.hsaco")),
        ("target/c-1.0.dist-info/RECORD", Vec::new()),
        ("target/c/k.co", fixture("v5.hsaco")),
        ("target/d/k.co", fixture("small.hsaco")),
        ("plain/gfx942/k.co", fixture("small.hsaco")),
        ("plain/gfx1030/k.co", fixture("v5.hsaco")),
    ]);
    let on = |paths: &str| check_in(root.path(), &format!("-d gfx1030 {paths}"));
    assert_eq!(answers(&on("env")), ["no env/lib/site-packages/b", "yes env/lib/site-packages/a"]);
    assert_eq!(answers(&on("target")), ["no target/d", "yes target/c"]);
    assert_eq!(
        answers(&on("plain/gfx942 plain/gfx1030")),
        ["no plain/gfx942", "yes plain/gfx1030"]
    );
    assert!(on("plain").clean().stdout.contains("1 for gfx942, 1 for gfx1030"));
    assert_eq!(column(&on("plain --json").clean().rows(), "overall"), ["yes", "yes"]);
}

#[test]
fn a_file_under_two_paths_counts_for_both() {
    let root =
        tree(&[("p/gfx942/a.co", fixture("small.hsaco")), ("p/gfx1030/a.co", fixture("v5.hsaco"))]);
    let outcome = check_in(root.path(), "-d gfx942 p/gfx942 p").clean();
    assert_eq!(answers(&outcome).iter().filter(|it| it.starts_with("yes ")).count(), 2);
}

#[test]
fn a_kpack_archive_in_a_directory_is_data_for_its_library() {
    let names = ["libdemo-split.so", "kpack/demo-gfx9.kpack", "kpack/demo-gfx1100.kpack"];
    let root = tree(&names.map(|name| (name, fixture(name))));
    assert_eq!(answers(&check_in(root.path(), "-d gfx942 .").clean()), ["yes ./libdemo-split.so"]);
    fs::remove_dir_all(root.path().join("kpack")).unwrap();
    let outcome = check_in(root.path(), "-d gfx942 .");
    assert_eq!((outcome.status, outcome.stderr.as_str()), (1, ""));
    assert!(outcome.stdout.contains("the kpack archive for gfx942 is missing"));
}

#[test]
fn a_damaged_library_is_never_a_yes() {
    let broken = changed("libdemo.so", "__CLANG_OFFLOAD_BUNDLE__", "__CLANG_OFFLOAD_BUNGLE__");
    let outcome = check_in(tree(&[("lib.so", broken)]).path(), "-d gfx942 lib.so");
    assert_eq!((outcome.status, answers(&outcome)), (2, vec!["unknown lib.so".to_owned()]));
    assert_eq!(outcome.stderr.lines().count(), 1, "{}", outcome.stderr);
}

#[test]
fn without_a_device_it_reads_the_topology_and_the_environment() {
    let on = |properties: &str, variables: &[(&str, &str)], file: &str| {
        let sysfs = tree(&[
            ("class/kfd/kfd/topology/nodes/0/properties", b"simd_count 0\n".to_vec()),
            ("class/kfd/kfd/topology/nodes/1/properties", properties.into()),
        ]);
        let mut command = command();
        command.env_clear().envs(variables.iter().copied());
        Outcome::of(command.args(["check", file, "--sysfs"]).arg(sysfs.path()))
    };
    let gfx1031 = "\u{feff}simd_count 80\r\n\r\ngfx_target_version 100301\r\n";
    assert_eq!(on(gfx1031, &[], "v5.hsaco").status, 1);
    let overridden = on(gfx1031, &[("HSA_OVERRIDE_GFX_VERSION", "10.3.0")], "v5.hsaco");
    assert_eq!(overridden.status, 0);
    assert!(overridden.stderr.contains("HSA_OVERRIDE_GFX_VERSION makes this gfx1031 a gfx1030"));

    let gfx906 = "simd_count 240\ngfx_target_version 90006\ncapability 67108864\n";
    assert_eq!(answers(&on(gfx906, &[], "v4.hsaco")), ["yes v4.hsaco"]);
    let xnack = on(gfx906, &[("HSA_XNACK", "1")], "v4.hsaco");
    assert!(xnack.stdout.contains("xnack differs") && xnack.stderr.contains("HSA_XNACK=1"));

    let none = on("simd_count 0\n", &[], "v5.hsaco");
    assert!(none.status == 2 && none.stderr.contains("pass --device"), "{none:?}");
}

#[test]
fn a_closed_stdout_does_not_change_the_status() {
    for style in ["--json", "--wide"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let args = ["check", "-d", "gfx1100", style, "libdemo.so", "demo.dll"];
        let outcome = Outcome::of(command().args(args).stdout(writer));
        assert_eq!((outcome.status, outcome.stderr.as_str()), (1, ""));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn published_libraries_raise_no_false_alarm() {
    let corpus = corpus_path("");
    let outcome = check_in(&corpus, "-d gfx942,gfx1100,gfx1200 bitsandbytes-linux jax").clean();
    assert_eq!(answers(&outcome).len(), 3 * (6 + 4));
    assert_eq!(outcome.stdout.matches("architecture-specific").count(), 3 * 6);
    let outcome = check_in(&corpus, "-d gfx90a rocrand rocsparse").clean();
    assert_eq!(outcome.stdout.matches("uses gfx90a:xnack-, gfx90a:xnack+\n").count(), 2);
    assert_eq!(check_in(&corpus, "-d gfx1031 rocrand").status, 1);
}
