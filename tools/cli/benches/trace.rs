//! `gfxkit trace` beside a typed `serde_json` parse of the same files, in CPU time and peak memory.
//!
//! ```text
//! cargo bench -p gfxkit-cli --bench trace [-- RECORDS]
//! ```
//!
//! Each job is a process of its own, measured by GNU time (`/usr/bin/time`).

#[path = "../examples/synthetic_capture/capture.rs"]
mod capture;
#[path = "../examples/synthetic_capture/kernel.rs"]
mod kernel;

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use gfxkit::markers::config::Config;
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RECORDS: usize = 10_000_000;
const REPEATS: usize = 3;
const PARSE_ONLY: &str = "--parse-only";

#[derive(Deserialize)]
struct Shaderdata {
    records: Vec<(i64, u64, u8, u8, u8, u8)>,
}

/// The peer: it reads the files of records into typed vectors, and nothing else.
fn parse_only(folder: &Path) -> Result<()> {
    let mut records = 0;
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with("shaderdata_") {
            records +=
                serde_json::from_slice::<Shaderdata>(&fs::read(entry.path())?)?.records.len();
        }
    }
    println!("{records}");
    Ok(())
}

/// The least CPU seconds of a few runs, and that run's peak memory in MiB.
fn measure(program: &Path, arguments: &[&str], folder: &Path) -> Result<(f64, f64)> {
    let mut best = (f64::INFINITY, 0.0);
    for _ in 0..REPEATS {
        let mut time = Command::new("/usr/bin/time");
        time.args(["-f", "%U %S %M"]).arg(program).args(arguments).current_dir(folder);
        let output = time.stdout(Stdio::null()).output()?;
        let text = String::from_utf8(output.stderr)?;
        let figures: Vec<f64> = text.split_whitespace().map_while(|it| it.parse().ok()).collect();
        let [user, system, kibibytes] = figures[..] else { return Err(text.into()) };
        if user + system < best.0 {
            best = (user + system, kibibytes / 1024.0);
        }
    }
    Ok(best)
}

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if arguments == [PARSE_ONLY] {
        return parse_only(Path::new("."));
    }
    // `cargo test --benches` runs this too, without --bench.
    let default = if arguments.iter().any(|it| it == "--bench") { RECORDS } else { 0 };
    let at_least = arguments.iter().find_map(|it| it.parse().ok()).unwrap_or(default);
    let gfxkit = Path::new(env!("CARGO_BIN_EXE_gfxkit"));
    let common = [("SQTT_INSTRUMENT_FUNCTIONS", "8"), ("SQTT_SCOPE_CU", "-1")];
    for (setting, jobs) in [
        (
            ("SQTT_INSTRUMENT_BARRIERS", "on"),
            &["", "--perfetto out.json", "--flamegraph out.svg"][..],
        ),
        (("SQTT_TRACE_ADDRESSES", "memory,lds"), &["", "--addresses"]),
        (("SQTT_SHADER_CLOCK_BITS", "12"), &["", "--perfetto out.json"]),
    ] {
        let folder = tempfile::tempdir()?;
        let config = Config::from_pairs(common.into_iter().chain([setting]))?;
        let records = capture::write(folder.path(), &config, at_least)?;
        println!("{records} records, {}={}", setting.0, setting.1);
        let (peer, memory) = measure(&env::current_exe()?, &[PARSE_ONLY], folder.path())?;
        println!("  {:<36} {peer:5.2} s        {memory:4.0} MiB", "serde_json");
        for job in jobs {
            let job = format!("trace . {job}");
            let (seconds, memory) =
                measure(gfxkit, &Vec::from_iter(job.split_whitespace()), folder.path())?;
            println!("  gfxkit {job:<29} {seconds:5.2} s {:5.2}x {memory:4.0} MiB", seconds / peer);
        }
    }
    Ok(())
}
