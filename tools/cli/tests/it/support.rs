//! Running the command.

use std::ffi::OsStr;
use std::process::Command;

use gfxkit_test_support::fixture_path;
use serde_json::Value;

/// What a run printed, and how it ended.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Outcome {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        let status = output.status.code().unwrap_or_else(|| panic!("{}: {stderr}", output.status));
        Self { status, stdout, stderr }
    }

    /// The JSON Lines on stdout.
    pub(crate) fn rows(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Asserts that the run succeeded without a message.
    #[track_caller]
    pub(crate) fn clean(self) -> Self {
        assert_eq!((self.status, self.stderr.as_str()), (0, ""));
        self
    }
}

/// The command, in the fixtures' directory, so that they go by their bare names.
pub(crate) fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gfxkit"));
    command.current_dir(fixture_path(""));
    command
}

pub(crate) fn gfxkit(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Outcome {
    Outcome::of(command().args(args))
}

/// The rows of a clean run with `--json`.
#[track_caller]
pub(crate) fn rows(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<Value> {
    Outcome::of(command().args(args).arg("--json")).clean().rows()
}

/// One field of every row, as text.
pub(crate) fn column(rows: &[Value], field: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    rows.iter()
        .map(|row| text(row.get(field).unwrap_or_else(|| panic!("no {field} in {row}"))))
        .collect()
}

/// The command under limits that a line of shell sets, and with ten seconds before it is killed.
#[cfg(target_os = "linux")]
pub(crate) fn command_after(setup: &str) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("{setup}; exec timeout 10 \"$0\" \"$@\""));
    command.arg(env!("CARGO_BIN_EXE_gfxkit")).current_dir(fixture_path(""));
    command
}
