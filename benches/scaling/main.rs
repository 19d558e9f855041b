//! How time and memory grow with inputs of awkward shapes: `cargo bench --bench scaling [-- FILTER]`.
//!
//! Each cell has the time on the large input, and how many times that is the time on a tenth of it.
//! It needs LLVM 22, GNU time and about 6 GB of free disk.

mod inputs;

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use gfxkit::{Binary, Launch};
use gfxkit_test_support::{read, release_command};

/// `IN` stands for the input, and `OUT` for a new folder.
const JOBS: [&str; 9] = [
    "ls IN",
    "kernels --json IN",
    "kernels IN",
    "metadata --json IN",
    "extract IN -o OUT",
    "hosts IN",
    "check --device gfx1100 IN",
    "diff IN IN",
    "size --by kernel IN",
];
const ROUNDS: usize = 3;

fn main() {
    let filter = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    let target_tmp = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let gfxkit = release_command(target_tmp);
    let titles = JOBS.map(|job| format!("`{}`", job.split(" IN").next().unwrap()));
    println!(
        "| Input | Library | {} | Most memory |\n{}|",
        titles.join(" | "),
        "|---".repeat(JOBS.len() + 3)
    );
    for (description, write) in inputs::SHAPES.iter().filter(|(it, _)| it.contains(&filter)) {
        let scratch = tempfile::tempdir_in(target_tmp).unwrap();
        let inputs = [1, 10].map(|scale| {
            let path = scratch.path().join(format!("input-{scale}"));
            write(&path, scale);
            path
        });
        let cell = |time: &mut dyn FnMut(&Path) -> Duration| {
            let [small, large] =
                inputs.each_ref().map(|input| (0..ROUNDS).map(|_| time(input)).min().unwrap());
            format!("{} ms, {:.1}x", large.as_millis(), large.div_duration_f64(small))
        };
        let mut most_kib = 0;
        let cells = JOBS.map(|job| {
            cell(&mut |input| {
                let (time, kib) = command(&gfxkit, job, input, scratch.path());
                most_kib = most_kib.max(kib);
                time
            })
        });
        println!(
            "| {description} | {} | {} | {} MiB |",
            cell(&mut library),
            cells.join(" | "),
            most_kib >> 10
        );
    }
}

/// The wall time and the peak resident memory in KiB, which counts mapped pages of the input too.
fn command(gfxkit: &Path, job: &str, input: &Path, scratch: &Path) -> (Duration, u64) {
    let output = tempfile::tempdir_in(scratch).unwrap();
    let arguments = job.split(' ').map(|word| match word {
        "IN" => input,
        "OUT" => output.path(),
        _ => Path::new(word),
    });
    let mut command = Command::new("time");
    command.args(["-f", "%M"]).arg(gfxkit).args(arguments).stdout(Stdio::null());
    let start = Instant::now();
    let outcome = command.output().unwrap();
    let elapsed = start.elapsed();
    let messages = String::from_utf8(outcome.stderr).unwrap();
    assert!(matches!(outcome.status.code(), Some(0 | 1)), "{command:?}: {messages}");
    (elapsed, messages.lines().last().unwrap().parse().unwrap())
}

/// One thread's time for the occupancy and arguments of every kernel, from bytes in memory.
fn library(input: &Path) -> Duration {
    if input.is_dir() {
        return input.read_dir().unwrap().map(|entry| library(&entry.unwrap().path())).sum();
    }
    let bytes = read(input);
    let start = Instant::now();
    for kernel in gfxkit::kernels(&Binary::parse(&bytes).unwrap()) {
        let kernel = kernel.unwrap();
        black_box((kernel.occupancy(&Launch::default()), kernel.arguments().count()));
    }
    start.elapsed()
}
