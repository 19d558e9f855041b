//! The whole loop: instrument, interpret, write a capture, read it.

#[path = "../../../examples/synthetic_capture/capture.rs"]
mod capture;
#[path = "../../../examples/synthetic_capture/kernel.rs"]
mod kernel;

use gfxkit::markers::config::Config;
use serde_json::Value;

use crate::support::{column, rows};

fn trace(setting: (&str, &str), options: &[&str]) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    let config = Config::from_pairs([("SQTT_INSTRUMENT_FUNCTIONS", "8"), setting]).unwrap();
    capture::write(folder.path(), &config, 0).unwrap();
    rows(["trace", folder.path().to_str().unwrap()].iter().chain(options))
}

#[test]
fn scopes_are_entered_as_often_as_the_kernel_says() {
    // The 32 waves on CU 0 and 1 do 4, 5 or 6 tiles each.
    let tiles: u64 = (0..64).filter(|wave| wave % 4 < 2).map(|wave| 4 + wave % 3).sum();
    for setting in [("SQTT_INSTRUMENT_BARRIERS", "on"), ("SQTT_SHADER_CLOCK_BITS", "12")] {
        let scopes = trace(setting, &["--demangle"]);
        assert_eq!(scopes[0]["demangled"], "dot_tile(float const*)");
        for (name, entries) in
            [("main loop", 32), ("load B", tiles), ("multiply", tiles), ("gelu(float)", 32)]
        {
            let scope = scopes.iter().find(|scope| scope["demangled"] == name).unwrap();
            assert_eq!(scope["count"], entries, "{name}");
        }
    }
}

#[test]
fn the_column_reads_are_the_worst_sites() {
    let sites = trace(("SQTT_TRACE_ADDRESSES", "memory"), &["--addresses"]);
    assert_eq!(
        column(&sites, "location"),
        ["gemm.hip:27", "gemm.hip:28", "gemm.hip:37", "gemm.hip:26"]
    );
    assert_eq!(column(&sites, "stride"), ["4096", "4096", "32", "4"]);
    assert_eq!(column(&sites, "overfetch"), ["8.0", "8.0", "2.0", "1.0"]);
}
