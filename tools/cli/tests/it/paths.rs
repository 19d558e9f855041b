//! What a PATH can be, and what is in it.
#![cfg(target_os = "linux")]

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Stdio};

use gfxkit::codeobj::BundleWriter;
use gfxkit_test_support::{fixture, run};

use crate::support::{Outcome, column, command, command_after, gfxkit};

fn on_bytes(command: &mut Command, bytes: &[u8]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), bytes).unwrap();
    Outcome::of(command.arg("input").current_dir(&folder))
}

#[test]
fn a_directory_gives_each_real_file_once_whatever_else_is_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("lib")).unwrap();
    fs::write(at("lib/k.so.1"), fixture("small.hsaco")).unwrap();
    fs::write(folder.path().join(OsStr::from_bytes(b"z\xff")), fixture("pal.o")).unwrap();
    fs::hard_link(at("lib/k.so.1"), at("lib/same")).unwrap();
    for (target, link) in [
        ("k.so.1", "lib/k.so"),
        ("..", "lib/up"),
        ("lib", "a"),
        ("loop", "loop"),
        ("absent", "dangling"),
    ] {
        symlink(target, at(link)).unwrap();
    }
    for (name, content) in [
        ("empty", &b""[..]),
        ("host.bc", b"BC\xc0\xde x86_64-pc-linux-gnu"),
        ("shader.spv", b"\x03\x02\x23\x07"),
        ("notes", b"MZ is not a program"),
        ("debug", &fixture("libdemo.debug")),
    ] {
        fs::write(at(name), content).unwrap();
    }
    run(Command::new("mkfifo").arg(at("fifo")));
    let outcome =
        Outcome::of(command_after(":").args(["ls", "--json", ".", "lib"]).current_dir(&folder))
            .clean();
    assert_eq!(column(&outcome.rows(), "file"), ["./lib/k.so.1", "./z\u{fffd}"]);
}

#[test]
fn a_named_path_that_cannot_be_read_fails_after_the_others_are_printed() {
    // Reading this file fails for root too, whom permissions would not stop.
    for bad in [
        "absent",
        "../README.md",
        "/dev/null",
        "/dev/zero",
        "/proc/self/mem",
        "memory://1#offset=0&size=8",
    ] {
        let outcome = Outcome::of(command_after(":").args(["ls", "--json", bad, "small.hsaco"]));
        assert_eq!((outcome.status, outcome.rows().len()), (2, 1), "{bad}");
        assert!(outcome.stderr.starts_with(&format!("gfxkit: {bad}: ")), "{outcome:?}");
    }
    assert!(gfxkit(["ls", "../src"]).stderr.contains("no file in it holds AMD GPU code"));
}

#[test]
fn a_pipe_is_read_and_a_closed_one_ends_quietly() {
    let mut source = Command::new("cat")
        .arg(gfxkit_test_support::fixture_path("libdemo.so"))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let piped = Outcome::of(
        command().args(["ls", "--json", "/dev/stdin"]).stdin(source.stdout.take().unwrap()),
    );
    assert!(source.wait().unwrap().success() && piped.clean().rows().len() == 10);

    for args in [
        &["kernels", "libdemo.so"][..],
        &["kernels", "libdemo.so", "--json"],
        &["metadata", "libdemo.so"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Outcome::of(command().args(args).stdout(writer)).clean();
    }
    let full = fs::File::options().write(true).open(Path::new("/dev/full")).unwrap();
    assert_eq!(Outcome::of(command().args(["ls", "libdemo.so"]).stdout(full)).status, 2);
}

#[test]
fn text_from_a_binary_cannot_drive_the_terminal() {
    let mut code = fixture("small.hsaco");
    while let Some(at) = code.windows(5).position(|window| window == b"scale") {
        code[at..][..5].copy_from_slice(b"\x1b[2J\n");
    }
    let mut writer = BundleWriter::new();
    writer.add_with_id("hip-amdgcn-amd-amdhsa-\x1b]0;\u{9b}\x07-gfx942", &code).unwrap();
    let member = writer.plain();
    let header = format!("!<arch>\n{:<48}{:<10}`\n", "\x1b[31m\r/", member.len());
    let archive = [header.as_bytes(), &member].concat();
    for args in [
        &["ls"][..],
        &["ls", "--uri"],
        &["kernels", "--args"],
        &["metadata"],
        &["size", "--by", "kernel"],
    ] {
        let text = on_bytes(command().args(args), &archive).clean().stdout;
        assert!(
            text.contains('\\') && !text.contains(|it: char| it.is_control() && it != '\n'),
            "{args:?}: {text:?}"
        );
    }
    assert_eq!(
        on_bytes(command().args(["kernels", "--json"]), &archive).rows()[0]["name"],
        "\x1b[2J\n"
    );
}

#[test]
fn claims_beyond_the_limits_are_refused_in_little_memory_and_time() {
    let refusal = |bytes: &[u8]| {
        let outcome = on_bytes(
            command_after("ulimit -v 500000").arg("kernels").env("RAYON_NUM_THREADS", "2"),
            bytes,
        );
        assert_eq!(outcome.status, 2, "{outcome:?}");
        outcome.stderr
    };
    let magic = b"__CLANG_OFFLOAD_BUNDLE__";
    let words =
        |values: &[u64]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    assert!(refusal(&[magic, &words(&[1 << 60])[..]].concat()).contains("above the limit"));

    let id = b"hipv4-amdgcn-amd-amdhsa--gfx942";
    let record = |size| [&words(&[0, size, id.len() as u64])[..], id].concat();
    let overlapping = [magic, &words(&[60_000])[..], &record(3 << 20).repeat(60_000)].concat();
    assert!(refusal(&overlapping).contains("overlapping"));

    // A true Zstandard frame: the table as a raw block, then runs of 128 KiB of zeros.
    let bomb = |runs: u64| {
        let table = [magic, &words(&[1])[..], &record(runs << 17)].concat();
        let mut frame =
            [&b"\x28\xb5\x2f\xfd\x00\x38"[..], &(table.len() << 3).to_le_bytes()[..3], &table]
                .concat();
        frame.extend([0x02, 0x00, 0x10, 0].repeat(runs as usize).into_iter().chain([1, 0, 0]));
        let sizes = words(&[32 + frame.len() as u64, table.len() as u64 + (runs << 17), 0]);
        [&b"CCOB\x03\0\x01\0"[..], &sizes, &frame].concat()
    };
    assert!(refusal(&bomb(20 << 13)).contains("above the limit"));
    assert!(refusal(&bomb(2 << 13)).contains("not enough memory"));

    let nest = |inner: Vec<u8>, _| {
        [format!("!<arch>\n{:<48}{:<10}`\n", "a/", inner.len()).into_bytes(), inner].concat()
    };
    assert!(refusal(&(0..2000).fold(Vec::new(), nest)).contains("nesting"));
}
