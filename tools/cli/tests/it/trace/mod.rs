//! `gfxkit trace`.

mod explanations;
mod exports;
mod layouts;
mod synthetic;

use std::fs;
use std::path::PathBuf;

use gfxkit_test_support::fixture_path;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Outcome, command};

const RUN: &str = "ui_output_agent_7_dispatch_1";
const KERNEL: &str = "_Z6markedPf";
const OBJECT: &str = "99_gfx942_code_object_id_2.out";

/// One wave of `first.hsaco`: `tile` holds `square` and a `count` of 1, which looks like an exit.
const WORDS: [(i64, u32); 6] = [(110, 10), (120, 6), (150, 1), (160, 12), (161, 1), (200, 1)];
/// Its [`Capture::scopes`], when it lives from cycle 100 to 205.
const SCOPES: [&str; 4] =
    ["tile 1 60 90", "_Z6squaref 1 30 30", "_Z6markedPf 1 15 105", "count 1 null null"];

/// A capture in rocprofv3's layout, for a test to change.
struct Capture(TempDir);

impl Capture {
    fn new() -> Self {
        let capture = Self(tempfile::tempdir().unwrap());
        fs::create_dir(capture.path(RUN)).unwrap();
        capture.dump(OBJECT, "../markers/first.hsaco");
        capture.set_waves(1, KERNEL);
        capture.set_records(&[&WORDS]);
        capture
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn in_run(&self, name: &str) -> PathBuf {
        self.path(RUN).join(name)
    }

    fn dump(&self, name: &str, fixture: &str) {
        fs::copy(fixture_path(fixture), self.path(name)).unwrap();
    }

    fn save(&self, name: &str, contents: Value) {
        fs::write(self.in_run(name), contents.to_string()).unwrap();
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn set_waves(&self, cu: u8, kernel: &str) {
        let changes = [[100, cu, 0, 3, 1, 1], [205, cu, 0, 3, 0, 1]];
        let dispatches = json!({"0": "0 / 0x0", "1": kernel});
        self.save(
            "occupancy.json",
            json!({"0": changes, "1": null, "dispatches": dispatches, "version": "3.0.0"}),
        );
    }

    /// Writes one file for each list of times and words, and the manifest.
    fn set_records(&self, files: &[&[(i64, u32)]]) {
        let _ = fs::remove_file(self.in_run("shaderdata_0_0.json"));
        let mut listed = Vec::new();
        for (index, words) in files.iter().enumerate() {
            let name = format!("shaderdata_0_{index}.json");
            let records =
                Vec::from_iter(words.iter().map(|&(time, word)| (time, word, 1, 0, 3, 0)));
            let schema = ["time", "value", "cu", "simd", "wave_id", "flags"];
            self.save(&name, json!({"records_schema": schema, "records_count": records.len(), "records": records}));
            listed.push((name, 0, 0));
        }
        let table = (!files.is_empty()).then(|| json!({"0": listed}));
        self.save(
            "filenames.json",
            json!({"gfxv": "vega", "gfxip": 9, "shaderdata_filenames": table}),
        );
    }

    /// Replaces the code object by a `code.json` that has `rows`.
    fn set_names(&self, rows: Value) {
        fs::remove_file(self.path(OBJECT)).unwrap();
        self.save("code.json", json!({"code": [], "sqtt_funcmap": rows}));
    }

    fn trace(&self, options: &[&str]) -> Outcome {
        Outcome::of(command().current_dir(self.0.path()).args(["trace", "."]).args(options))
    }

    /// Name, count, self time and total time of each row of a run without messages.
    #[track_caller]
    fn scopes(&self) -> Vec<String> {
        scopes(&self.trace(&["--json"]).clean())
    }
}

fn scopes(outcome: &Outcome) -> Vec<String> {
    let describe = |row: Value| {
        let name = row["name"].as_str().unwrap();
        format!("{name} {} {} {}", row["count"], row["self_cycles"], row["total_cycles"])
    };
    outcome.rows().into_iter().map(describe).collect()
}

#[test]
fn the_default_is_a_table_by_self_time() {
    assert_eq!(
        Capture::new().trace(&[]).clean().stdout,
        "SELF%  SELF  TOTAL  ENTRIES  MEAN  KIND      SOURCE         SCOPE\n \
          57.1    60     90        1    90  scope     -              tile\n \
          28.6    30     30        1    30  function  marked.hip:20  square(float)\n \
          14.3    15    105        1   105  kernel    marked.hip:27  marked(float*)\n\n\
         COUNT  POINT\n    1  count\n\n\
         6 records from 1 wave on CU 1\n"
    );
}
