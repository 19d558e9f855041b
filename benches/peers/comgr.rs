//! Building and running `comgr.cpp`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use gfxkit::Binary;
use gfxkit_test_support::run;

pub(crate) struct Comgr {
    program: PathBuf,
    library: PathBuf,
    layout: PathBuf,
}

impl Comgr {
    /// Links the comgr under `$COMGR_PREFIX`, or else the system's.
    pub(crate) fn build(scratch: &Path, library: &Path, binary: &Binary<'_>) -> Self {
        let (program, layout) = (scratch.join("comgr"), scratch.join("layout"));
        let mut compile = Command::new("c++");
        compile.args(["-O2", "-std=c++17", "benches/peers/comgr.cpp", "-o"]).arg(&program);
        if let Ok(prefix) = std::env::var("COMGR_PREFIX") {
            compile.args(
                ["-I{}/include", "-L{}/lib", "-Wl,-rpath,{}/lib"]
                    .map(|it| it.replace("{}", &prefix)),
            );
        }
        run(compile.arg("-lamd_comgr"));

        let lines = binary.bundles().iter().map(|bundle| {
            let targets = bundle.entries().map(|entry| entry.unwrap().target_id().unwrap());
            let isas: String =
                targets.map(|target| format!(" amdgcn-amd-amdhsa--{target}")).collect();
            format!("{}{isas}\n", bundle.offset().unwrap())
        });
        std::fs::write(&layout, lines.collect::<String>()).unwrap();
        Self { program, library: library.into(), layout }
    }

    pub(crate) fn command(&self, job: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.arg(job).arg(&self.library).stdin(File::open(&self.layout).unwrap());
        command
    }

    /// The CPU time of `job` without the process's start, having checked what it counted.
    pub(crate) fn cpu(&self, job: &str, expected: usize) -> Duration {
        let output = run(&mut self.command(job));
        let (count, seconds) = output.trim().split_once(' ').unwrap();
        assert_eq!(count.parse(), Ok(expected), "comgr's count for {job}");
        Duration::from_secs_f64(seconds.parse().unwrap())
    }
}
