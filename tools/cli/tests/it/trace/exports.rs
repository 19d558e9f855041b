//! The files that the command writes, and the address report.

use serde_json::{Value, json};

use super::{Capture, KERNEL};

/// The events of a Perfetto file other than names of tracks: phase, microseconds and name.
fn timeline(capture: &Capture) -> Vec<String> {
    let file: Value = serde_json::from_str(&capture.text("out.json")).unwrap();
    let events = file["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] != "M");
    let describe = |event: &Value| {
        let [phase, name] = ["ph", "name"].map(|key| event[key].as_str().unwrap_or(""));
        format!("{phase} {} {name}", event["ts"]).trim_end().to_owned()
    };
    events.map(describe).collect()
}

#[test]
fn the_timeline_follows_the_real_time_clock() {
    let capture = Capture::new();
    // At 100 MHz: 10 ns a cycle up to cycle 150, then 20 ns.
    let samples = [[0, 7000], [150, 7150], [250, 7350]];
    capture.save("realtime.json", json!({"metadata": {"frequency": 100_000_000}, "SE0": samples}));
    capture.trace(&["--perfetto", "out.json"]).clean();
    assert_eq!(
        timeline(&capture),
        [
            "B 1.0 marked(float*)",
            "B 1.1 tile",
            "B 1.2 square(float)",
            "E 1.5",
            "i 1.7 count",
            "E 2.5",
            "E 2.6"
        ]
    );
    assert!(capture.text("out.json").contains(r#""args":{"value":1}"#));

    capture.trace(&["--perfetto", "out.json", "--clock-mhz", "2000"]).clean();
    assert_eq!(timeline(&capture)[1], "B 0.055 tile");
}

#[test]
fn a_timeline_without_a_clock_rate_says_so() {
    let capture = Capture::new();
    capture
        .save("realtime.json", json!({"metadata": {"frequency": 0}, "SE0": [[0, 0], [100, 100]]}));
    assert!(
        capture.trace(&["--perfetto", "out.json"]).stderr.contains("each cycle as a nanosecond")
    );
    assert_eq!(timeline(&capture)[1], "B 0.11 tile");
}

#[test]
fn folded_stacks_have_one_weight_a_line() {
    let capture = Capture::new();
    capture.trace(&["--folded", "out.txt"]).clean();
    let expected =
        "marked(float*) 15\nmarked(float*);tile 60\nmarked(float*);tile;square(float) 30\n";
    assert_eq!(capture.text("out.txt"), expected);
    #[cfg(unix)]
    assert!(capture.trace(&["--folded", "/dev/stdout"]).clean().stdout.starts_with(expected));
}

#[test]
fn names_stay_text_in_every_output() {
    let capture = Capture::new();
    let name = "</title><b>\"a;b\"\u{202e} 2";
    capture.set_names(json!([[2, 0, "K", KERNEL, "", 0], [2, 2, "U", name, "", 0]]));
    capture.set_records(&[&[(110, 10), (200, 1)]]);
    let options = "--folded out.txt --flamegraph out.svg --perfetto out.json --clock-mhz 1000";
    let table = capture.trace(&Vec::from_iter(options.split(' '))).clean().stdout;

    assert!(!table.contains('\u{202e}'));
    assert_eq!(timeline(&capture)[1], format!("B 0.11 {name}"));
    assert!(capture.text("out.txt").ends_with(";</title><b>\"a,b\"\\u{202e}_2 90\n"));
    let picture = capture.text("out.svg");
    assert!(!picture.contains("<b>") && picture.contains("_2 (90 cycles, 85.71%)"));
}

#[test]
fn a_failure_leaves_the_earlier_file_and_no_other() {
    let capture = Capture::new();
    assert!(
        capture
            .trace(&["--folded", "no/such/folder"])
            .stderr
            .contains("cannot write no/such/folder")
    );

    std::fs::write(capture.path("out.json"), "earlier").unwrap();
    capture.set_records(&[]);
    assert_eq!(capture.trace(&["--perfetto", "out.json"]).status, 2);
    assert_eq!(capture.text("out.json"), "earlier");
    assert_eq!(std::fs::read_dir(capture.path("")).unwrap().count(), 3);
}

#[test]
fn addresses_keep_their_lanes_and_source_line() {
    let capture = Capture::new();
    assert!(capture.trace(&["--addresses"]).stderr.contains("no addresses were traced"));

    let lanes = (0..64).flat_map(|lane| [lane * 64, 0x7F00]);
    let words = [5 << 2, 0b1111, 1 << 31].into_iter().chain(lanes);
    capture.set_records(&[&Vec::from_iter(words.map(|word| (150, word)))]);
    let table = capture.trace(&["--addresses", "--events", "out"]).clean().stdout;
    let row = Vec::from_iter(table.lines().nth(1).unwrap().split_whitespace()).join(" ");
    assert_eq!(row, "3.0x 3.0 1.0 5.0/64 64 1 load marked.hip:21 -> marked.hip:29");
    assert_eq!(
        capture.trace(&["--addresses", "--line-size", "64", "--json"]).rows()[0]["lines"],
        5
    );

    let event: Value = serde_json::from_str(capture.text("out").lines().nth(1).unwrap()).unwrap();
    assert_eq!((&event["se"], &event["lanes"]), (&json!(0), &json!([0, 1, 2, 3, 63])));
    assert_eq!(event["addresses"][4], "0x7f0000000fc0");
}

#[test]
fn two_outputs_cannot_share_a_file() {
    let capture = Capture::new();
    let outcome = capture.trace(&["--folded", "out", "--events", "./out"]);
    assert_eq!(outcome.status, 2);
    assert!(outcome.stderr.contains("out is given for two outputs"), "{}", outcome.stderr);
    assert!(!capture.path("out").exists());
}

#[test]
fn a_name_that_ends_like_an_annotation_is_drawn_whole() {
    let capture = Capture::new();
    capture.set_names(json!([[2, 0, "K", KERNEL, "", 0], [2, 1, "U", "sum_[i]", "", 0]]));
    capture.set_records(&[&[(110, 6), (200, 1)]]);
    capture.trace(&["--flamegraph", "out.svg"]).clean();
    assert!(capture.text("out.svg").contains("<title>sum_[i]_ (90 cycles"));
}
