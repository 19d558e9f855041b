//! `gfxkit regs`.

use std::fs;
use std::path::Path;

use gfxkit_test_support::{data_path, read};
use serde_json::json;

use crate::support::{Outcome, column, gfxkit, rows};

const SAMPLE: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../crates/regoffsets/tests/sample_discovery.bin");

#[track_caller]
fn refused(outcome: Outcome, message: &str) {
    assert_eq!((outcome.status, outcome.stdout.as_str()), (2, ""));
    assert!(outcome.stderr.contains(message), "{}", outcome.stderr);
}

fn write_instance(device: &Path, folder: &str, bases: &str) {
    let folder = device.join("ip_discovery/die").join(folder);
    fs::create_dir_all(&folder).unwrap();
    for (name, text) in
        [("base_addr", bases), ("major", "9\n"), ("minor", "4\n"), ("revision", "3\n")]
    {
        fs::write(folder.join(name), text).unwrap();
    }
}

#[test]
fn blocks_versions_and_bases_are_listed() {
    insta::assert_snapshot!(gfxkit(["regs", "--discovery", SAMPLE]).clean().stdout, @r"
    gfx1151, GC 11.5.1, from discovery binary:
    BLOCK  HW_ID  INSTANCE  VERSION  NOTE          DWORD BASES, FROM SEGMENT 0
    PWR       10         0  9.0.0    -             -
    GC        11         0  11.5.1   -             0x1260 0xA000 0x2402C00
    UVD       12         0  4.0.6    -             0x7800 0x7E00
    UVD       12         1  4.0.7    harvest flag  0x7B00 0x20000
    ATHUB     35         0  3.3.0    -             0xC00 0x13300
    NBIO     108         0  7.11.1   -             0x0 0x14 0xD20
    286      286         0  4.0.3    -             0x2403000
    ");
    let vcn = rows(["regs", "--target", "gfx906:xnack-", "--block", "vcn", "--instance", "1"]);
    let expected = json!({
        "block": "UVD", "hw_id": 12, "die": 0, "instance": 1, "version": null, "harvest_flag": null,
        "segment": 1, "dword_address": 0x9000, "byte_address": 0x24000,
        "target": "gfx906", "origin": "static table vega20", "exact": true,
    });
    assert_eq!(vcn, [expected]);
}

#[test]
fn each_block_that_is_missing_is_named() {
    let notes = gfxkit(["regs", "-t", "gfx906", "-b", "VCN,GC,FOO", "-i", "1"]).stderr;
    assert!(notes.contains("GC has no instance 1") && notes.contains(r#"no block "FOO""#));
    assert!(!notes.contains("VCN"), "{notes}");
}

#[test]
fn names_and_addresses_lead_to_each_other() {
    let found = |option, value| rows(["regs", "--target", "gfx1030", option, value]);
    let index = found("--name", "GRBM_GFX_INDEX");
    assert_eq!((index.len(), &index[0]["dword_address"]), (1, &json!(0xC200)));
    assert_eq!(
        (&index[0]["pm4_window"], &index[0]["pm4_offset"]),
        (&json!("uconfig"), &json!(0x200))
    );
    assert_eq!(found("--address", "0xc200"), index);
    assert_eq!(found("--address", "49664"), index);
    assert_eq!(found("--byte-address", "0x30800"), index);
    assert_eq!(found("--name", "sq_thread_trace_*").len(), 23);
    assert_eq!(found("--name", "*THREAD_TRACE*").len(), found("--name", "**thread*trace*").len());
    assert_eq!(found("--name", "GRBM_G*X_IND*X"), index);
    assert!(gfxkit(["regs", "-t", "gfx1030", "-a", "0x30800"]).stderr.contains("--byte-address"));

    let outcome =
        gfxkit(["regs", "--json", "-t", "gfx1030", "-n", "NOPE,GRBM_GFX_INDEX", "-a", "1"]);
    assert_eq!((outcome.status, outcome.rows()), (2, index));
    assert!(outcome.stderr.contains(r#"GC 10.3.0 has no register "NOPE""#));
    assert!(outcome.stderr.contains("no GC register has dword address 0x1"));
}

#[test]
fn nothing_is_guessed_unless_asked() {
    refused(gfxkit(["regs", "--target", "gfx942"]), "gfx942 has no static table");
    refused(gfxkit(["regs", "--target", "gfx803", "--near"]), "addresses are absolute");
    refused(
        gfxkit(["regs", "-t", "gfx1100", "--discovery", SAMPLE]),
        "GC 11.5.1, which is not gfx1100",
    );
    refused(
        gfxkit(["regs", "-t", "gfx906", "-n", "GRBM_STATUS", "-i", "1"]),
        "GC has no instance 1",
    );

    let near = gfxkit(["regs", "--json", "--target", "gfx1100", "--near", "--name", "GRBM_STATUS"]);
    assert_eq!((near.status, column(&near.rows(), "exact")), (0, vec!["false".into()]));
    assert!(near.stderr.contains("near table sienna_cichlid"));
}

#[test]
fn a_binary_may_be_compressed_or_from_debugfs() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("discovery");
    let run = |bytes: &[u8], options: &[&str]| {
        fs::write(&file, bytes).unwrap();
        gfxkit([&["regs", "--json", "--discovery", file.to_str().unwrap()], options].concat())
    };
    let compressed = |bytes: &[u8]| {
        let mut frame = Vec::with_capacity(4096);
        zstd_safe::compress(&mut frame, bytes, 3).unwrap();
        frame
    };
    let mut sample = read(SAMPLE);
    assert_eq!(
        run(&compressed(&sample), &[]).clean().rows(),
        rows(["regs", "--discovery", SAMPLE])
    );
    refused(run(&compressed(&vec![0; 2 << 20]), &[]), "within 1 MiB");
    refused(run(&sample[..100], &[]), "only 100 are left");

    sample[148] ^= 1;
    refused(run(&sample, &[]), "--lenient");
    let lenient = run(&sample, &["--lenient"]);
    assert_eq!((lenient.status, &lenient.rows()[0]["exact"]), (0, &json!(false)));
    assert!(lenient.stderr.contains("IP list, byte 0x3c: the checksum is"));
}

#[test]
fn a_sysfs_tree_is_read_past_a_damaged_file() {
    let device = tempfile::tempdir().unwrap();
    let path = device.path().to_str().unwrap();
    refused(gfxkit(["regs", "--sysfs", path]), "no ip_discovery/die folder");

    write_instance(device.path(), "0/11/0", "0x00002000\n0x0000A000\n");
    write_instance(device.path(), "0/11/1", "\u{FEFF}0x00012000\r\n\r\n0x0001A000\r\n");
    let run = |below, options: &[&str]| {
        let root = format!("{path}{below}");
        gfxkit(
            [&["regs", "--json", "--sysfs", &root, "--name", "GRBM_GFX_INDEX"], options].concat(),
        )
    };
    let addresses = |outcome: &Outcome| column(&outcome.rows(), "dword_address");
    for below in ["", "/ip_discovery", "/ip_discovery/die/"] {
        assert_eq!(addresses(&run(below, &[]).clean()), ["49664", "115200"]);
    }

    write_instance(device.path(), "0/35/0", "0x0000");
    let outcome = run("", &[]);
    assert_eq!((outcome.status, addresses(&outcome).len()), (2, 2));
    assert!(outcome.stderr.contains("base_addr: expected 0x and 8 hex digits"));

    write_instance(device.path(), "1/11/0", "0x00022000\n0x0002A000\n");
    let outcome = run("", &[]);
    assert_eq!(addresses(&outcome), ["115200"]);
    assert!(outcome.stderr.contains("GC instance 0 is listed more than once"));
    assert_eq!(addresses(&run("", &["--die", "1"])), ["180736"]);
}

#[test]
#[ignore = "needs the third-party samples"]
fn a_real_dump_gives_the_address_that_pal_has() {
    let dump = data_path("regoffsets/discovery/gfx1151_discovery.bin");
    let found =
        rows(["regs", "--discovery", dump.to_str().unwrap(), "-n", "SQ_THREAD_TRACE_STATUS"]);
    assert_eq!(
        (&found[0]["target"], &found[0]["dword_address"]),
        (&json!("gfx1151"), &json!(0xD9F4))
    );
}
