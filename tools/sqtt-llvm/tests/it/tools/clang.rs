//! Command lines for clang.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt, fs};

use gfxkit_test_support::run;
use tempfile::TempDir;

/// A processor and a wave size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub(crate) processor: &'static str,
    pub(crate) lanes: u32,
}

pub(crate) const GFX90A: Target = Target { processor: "gfx90a", lanes: 64 };
pub(crate) const GFX942: Target = Target { processor: "gfx942", lanes: 64 };
pub(crate) const GFX1030: Target = Target { processor: "gfx1030", lanes: 32 };
pub(crate) const GFX1100: Target = Target { processor: "gfx1100", lanes: 32 };
pub(crate) const GFX1100_WAVE64: Target = Target { processor: "gfx1100", lanes: 64 };
pub(crate) const GFX1200: Target = Target { processor: "gfx1200", lanes: 32 };
pub(crate) const GFX1250: Target = Target { processor: "gfx1250", lanes: 32 };
pub(crate) const GFX12_GENERIC: Target = Target { processor: "gfx12-generic", lanes: 32 };
pub(crate) const TARGETS: [Target; 8] =
    [GFX90A, GFX942, GFX1030, GFX1100, GFX1100_WAVE64, GFX1200, GFX1250, GFX12_GENERIC];

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} wave{}", self.processor, self.lanes)
    }
}

/// A path in this crate.
pub(crate) fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Cargo puts the library beside the test's own executable.
pub(crate) fn plugin() -> String {
    let path = env::current_exe().unwrap().with_file_name("libgfxkit_sqtt_llvm.so");
    path.to_str().unwrap().to_owned()
}

/// One compiler command, and a folder for its files.
pub(crate) struct Clang {
    pub(crate) command: Command,
    pub(crate) folder: TempDir,
}

impl Clang {
    /// Runs `program` in a new folder, with no marker settings from the environment.
    pub(crate) fn program(program: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = Command::new(program);
        command.current_dir(&folder);
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"SQTT_") {
                command.env_remove(name);
            }
        }
        Self { command, folder }
    }

    /// `opt`, with the plugin and a pipeline.
    pub(crate) fn opt(passes: &str) -> Self {
        Self::program("opt-22")
            .args([format!("-load-pass-plugin={}", plugin()), format!("-passes={passes}")])
    }

    /// Clang with our headers on its path.
    pub(crate) fn new() -> Self {
        Self::program("clang-22")
            .args(["-fverify-intermediate-code", "-Wall", "-Wextra", "-I"])
            .args([in_crate("include"), "-I".into(), in_crate("tests/kernels")])
    }

    /// For the host and device code of HIP.
    pub(crate) fn hip(target: Target) -> Self {
        Self::new()
            .args(["-x", "hip", "-std=c++17", "-nogpuinc", "-nogpulib"])
            .args([format!("--offload-arch={}", target.processor)])
            .args((target.lanes == 64).then_some("-mwavefrontsize64"))
    }

    /// For the device code of HIP.
    pub(crate) fn device(target: Target, level: &str) -> Self {
        Self::hip(target).args(["--offload-device-only", "--no-gpu-bundle-output", level])
    }

    /// For C, C++ or OpenCL, compiled straight for the device.
    pub(crate) fn freestanding(target: Target) -> Self {
        Self::new().args([
            "--target=amdgcn-amd-amdhsa",
            "-nogpulib",
            &format!("-mcpu={}", target.processor),
        ])
    }

    /// Turns the markers on and loads the plugin.
    pub(crate) fn marked(self) -> Self {
        self.args(["-DSQTT_ENABLED=1", &format!("-fpass-plugin={}", plugin())])
    }

    pub(crate) fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    /// Sets variables, given as `NAME=value` with spaces between them.
    pub(crate) fn env(mut self, settings: &str) -> Self {
        self.command.envs(settings.split_whitespace().map(|pair| pair.split_once('=').unwrap()));
        self
    }

    /// Adds a file of `tests/kernels`.
    pub(crate) fn kernels(self, name: &str) -> Self {
        self.args([in_crate("tests/kernels").join(name)])
    }

    /// Adds an input file with this content.
    pub(crate) fn source(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.folder.path().join(name), content).unwrap();
        self.args([name])
    }

    /// Runs the command, which must succeed, and returns the output file.
    pub(crate) fn output(mut self) -> Vec<u8> {
        run(self.command.args(["-o", "output"]));
        fs::read(self.folder.path().join("output")).unwrap()
    }

    /// Runs the command, which must fail without crashing, and returns its messages.
    pub(crate) fn errors(self) -> String {
        self.messages(1)
    }

    /// Runs the command, which must succeed, and returns its messages.
    pub(crate) fn warnings(self) -> String {
        self.messages(0)
    }

    fn messages(mut self, status: i32) -> String {
        let output = self.command.args(["-o", "output"]).output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(status), "{:?}\n{messages}", self.command);
        assert!(!messages.contains("Stack dump"), "{messages}");
        messages
    }

    pub(crate) fn assembly(self) -> String {
        String::from_utf8(self.args(["-S"]).output()).unwrap()
    }
}
