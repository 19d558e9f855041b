//! `gfxkit bundle`.

use std::path::Path;
use std::process::Command;

use gfxkit_test_support::{fixture, read, run};

use crate::support::{Outcome, column, command, rows};

fn bundle(output: &Path, args: &[&str]) -> Outcome {
    Outcome::of(command().args(["bundle", "--force", "-o"]).arg(output).args(args))
}

#[test]
fn it_takes_code_objects_bundles_and_named_payloads() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.hipfb");
    bundle(
        &output,
        &["v4.hsaco", "ccob-v1.hipfb", "openmp-amdgcn-amd-amdhsa--gfx950=pal.o", "--compress"],
    )
    .clean();
    let listed = rows(["ls", output.to_str().unwrap()]);
    assert_eq!(
        column(&listed, "target"),
        ["gfx906:sramecc+:xnack-", "gfx1100", "gfx942", "gfx950"]
    );
    assert_eq!(listed[0]["stored"], "zstd");

    let twice = bundle(&output, &["small.hsaco", "plain.hipfb"]);
    assert!(
        twice.status == 2
            && twice.stderr.contains("plain.hipfb: ")
            && twice.stderr.contains("two entries")
    );
    let slip = bundle(&output, &["gfx942=small.hsaco"]);
    assert!(slip.status == 2 && slip.stderr.contains("hipv4-amdgcn-amd-amdhsa--gfx942"));
    assert_eq!(bundle(&output, &["libno-device.so"]).status, 2);
    assert_eq!(rows(["ls", output.to_str().unwrap()]), listed);
}

#[cfg(unix)]
#[test]
fn an_output_that_is_a_link_is_written_through_and_only_with_force() {
    let folder = tempfile::tempdir().unwrap();
    let [link, target] = ["link", "target"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink(&target, &link).unwrap();
    assert_eq!(Outcome::of(command().args(["bundle", "plain.hipfb", "-o"]).arg(&link)).status, 2);
    assert!(!target.exists());
    bundle(&link, &["plain.hipfb"]).clean();
    assert!(link.is_symlink() && read(&target) == fixture("plain.hipfb"));
}

#[test]
#[ignore = "needs LLVM 22"]
fn clangs_bundler_unbundles_every_form() {
    let folder = tempfile::tempdir().unwrap();
    let [output, first, second] =
        ["out.hipfb", "first", "second"].map(|name| folder.path().join(name));
    for form in
        [&[][..], &["--compress"], &["--compress=zlib"], &["--compress", "--header-version=2"]]
    {
        bundle(&output, &[&["small.hsaco", "v6.hsaco"], form].concat()).clean();
        let mut unbundle = Command::new("clang-offload-bundler-22");
        unbundle.args(["--unbundle", "--type=o", "--input"]).arg(&output);
        unbundle.arg(
            "--targets=hipv4-amdgcn-amd-amdhsa--gfx942,hipv4-amdgcn-amd-amdhsa--gfx11-generic",
        );
        run(unbundle.arg("--output").arg(&first).arg("--output").arg(&second));
        assert!(
            read(&first) == fixture("small.hsaco") && read(&second) == fixture("v6.hsaco"),
            "{form:?}"
        );
        [&first, &second].into_iter().for_each(|path| std::fs::remove_file(path).unwrap());
    }
}
