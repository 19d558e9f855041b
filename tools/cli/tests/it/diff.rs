use std::fs;
use std::path::Path;

use gfxkit_test_support::{corpus_path, fixture, fixture_path};
use serde_json::json;
use tempfile::tempdir;

use crate::support::{Outcome, column, command, gfxkit};

const BASE: &str = "../diff/base.hipfb";
const BASELINE: &str = "../diff/baseline-0.1.jsonl";

fn build(name: &str) -> String {
    format!("../diff/{name}.hipfb")
}

fn diff(old: impl AsRef<Path>, new: impl AsRef<Path>, options: &[&str]) -> Outcome {
    Outcome::of(command().arg("diff").args([old.as_ref(), new.as_ref()]).args(options))
}

fn baseline() -> String {
    String::from_utf8(fixture(BASELINE)).unwrap()
}

fn with_baseline(content: impl AsRef<[u8]>, new: &str, options: &[&str]) -> Outcome {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("saved"), content).unwrap();
    diff(folder.path().join("saved"), build(new), options)
}

#[test]
fn each_kind_of_regression_is_found_against_a_binary_and_a_baseline() {
    for (new, status, change, worse) in [
        ("spills", 1, "changed", &["spills", "scratch", "registers", "code-size"][..]),
        ("scratch", 1, "changed", &["scratch"]),
        ("occupancy", 1, "changed", &["occupancy", "registers", "code-size"]),
        ("added-spills", 1, "added", &["spills", "added"]),
        ("lost-target", 1, "removed", &["lost-target", "removed"]),
        ("registers", 0, "changed", &["registers", "code-size"]),
        ("lds", 0, "changed", &["lds"]),
        ("added", 0, "added", &["added"]),
        ("signature", 0, "changed", &[]),
    ] {
        for old in [BASE, BASELINE] {
            let outcome = diff(old, build(new), &["--json"]);
            assert_eq!(outcome.status, status, "{new}: {outcome:?}");
            let rows = outcome.rows();
            assert_eq!(rows.len(), if new == "lost-target" { 5 } else { 2 }, "{new}");
            for row in rows {
                let found = json!([row["change"], row["regression"], row["worse"]]);
                assert_eq!(found, json!([change, status == 1, worse]), "{new}");
            }
        }
        for kind in worse {
            assert_eq!(diff(BASE, build(new), &["--fail-on", kind]).status, 1, "{new} {kind}");
        }
    }
}

#[test]
fn gains_pass_and_the_gate_can_be_chosen() {
    for old in ["base", "spills", "scratch", "occupancy", "added-spills", "lost-target"] {
        assert!(diff(build(old), BASE, &[]).clean().stdout.ends_with("No regressions.\n"));
    }
    diff(BASE, build("spills"), &["--fail-on", "occupancy,lds"]).clean();
    diff(BASE, build("spills"), &["--fail-on", "none"]).clean();
    assert_eq!(diff(BASE, build("lds"), &["--fail-on", "any"]).status, 1);
    assert_eq!(diff(BASE, BASE, &["--fail-on", "spils"]).status, 2);
}

#[test]
fn the_table_and_the_comment_put_the_worst_first() {
    let (old, new) = (build("registers"), build("spills"));
    insta::assert_snapshot!(diff(&old, &new, &["--top", "3"]).stdout, @r"
    REGRESSION       CHANGE   TARGET    VGPR  SGPR  VSPILL  SCRATCH  WAVES      CODE  KERNEL
    spills, scratch  changed  gfx1100   6→24     2    0→42    0→172     16  136→2416  cramped
    spills, scratch  changed  gfx942    6→48     8    0→18     0→76      8  128→1928  cramped
                     changed  gfx942   18→10     8       0        0      8   416→224  roomy
    And 1 more; --top 0 shows all.

    4 changed, 0 added, 0 removed, 6 unchanged.
    2 kernels regressed (spills: 2, scratch: 2).
    ");
    let comment = diff(build("signature"), build("lost-target"), &["--format", "markdown"]);
    insta::assert_snapshot!(comment.stdout, @r"
    **5 kernels regressed (lost-target: 5).** 1 changed, 0 added, 5 removed, 4 unchanged.

    - Lost target `gfx1100`, with 5 kernels.

    | CHANGE | TARGET | VGPR | SGPR | WAVES | CODE | KERNEL |
    | --- | --- | --: | --: | --: | --: | --- |
    | changed | `gfx942` | 1 | **10→12** | 8 | **40→52** | `clear(float*, int)`<br>was `clear(float*, long)` |
    ");
}

#[test]
fn the_table_shows_a_replaced_target_and_a_padded_allocation() {
    let saved = baseline().replace("\"gfx942\"", "\"gfx942:xnack-\"");
    let table = with_baseline(&saved, "base", &[]).clean().stdout;
    assert!(table.contains("gfx942:xnack-→gfx942") && !table.contains("ALLOC"), "{table}");
    assert!(table.contains("5 changed, 0 added, 0 removed, 5 unchanged"), "{table}");

    let saved = baseline().replacen("\"allocated_vgprs\":8", "\"allocated_vgprs\":96", 1);
    let table = with_baseline(&saved, "base", &[]).clean().stdout;
    assert!(table.contains("ALLOC") && table.contains("96→8"), "{table}");
}

#[test]
fn names_stay_text() {
    let saved = baseline().replace("\"roomy\"", r#""a|`<b>\n\u001b""#);
    let saved = saved.replace("\"staged\"", "\"<img>@me\"");
    let comment = with_baseline(&saved, "base", &["--format", "markdown"]).stdout;
    assert!(comment.contains("| <code>a&#124;&#96;&#60;b&#62;&#92;n&#92;u&#123;1b&#125;</code> |"));
    assert!(comment.contains("| `<img>@me` |"));
    assert!(with_baseline(&saved, "base", &[]).stdout.contains(r"a|`<b>\n\u{1b}"));
}

#[test]
fn todays_listing_is_a_baseline() {
    let folder = tempdir().unwrap();
    let saved = folder.path().join("saved");
    let files = ["libdemo.so", "libmixed-gnu.a", "pal.o", "librdc-old.so", "v4.hsaco"];
    for file in files {
        fs::write(&saved, gfxkit(["kernels", "--json", "--args", "--demangle", file]).stdout)
            .unwrap();
        let outcome = diff(&saved, file, &["--json", "--fail-on", "any"]);
        assert_eq!((outcome.status, &*outcome.stdout), (0, ""), "{file}");
    }
}

#[test]
fn a_baseline_reads_the_same_however_it_was_saved() {
    let expected = diff(BASELINE, build("spills"), &[]).stdout;
    for saved in [
        format!("\u{feff}{}", baseline().replace('\n', "\r\n")),
        format!("\n {}", baseline().replace('\n', " \n\n")),
        baseline().trim_end().replace(",\"", ",\n  \""),
        baseline().replace("{\"file\"", "{\"later\":{\"a\":[1.5]},\"file\""),
    ] {
        assert_eq!(with_baseline(saved, "spills", &[]).stdout, expected);
    }
}

#[test]
fn a_broken_baseline_never_passes() {
    let utf16 = format!("\u{feff}{}", baseline());
    for (saved, cause) in [
        (Vec::new(), "empty"),
        ("\u{feff}\r\n".into(), "empty"),
        (baseline()[..baseline().len() - 2].into(), "cut off in line 10"),
        (utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-16"),
        (format!("[{}]", baseline().trim_end().replace('\n', ",")).into(), "JSON array"),
        (gfxkit(["ls", "--json", BASE]).stdout.into(), "missing field `name`"),
        (gfxkit(["size", "--by=kernel", "--json", BASE]).stdout.into(), "missing field"),
        (gfxkit(["kernels", BASE]).stdout.into(), "saved"),
    ] {
        let outcome = with_baseline(saved, "base", &[]);
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""), "{cause}");
        assert!(outcome.stderr.contains(cause), "{cause}: {}", outcome.stderr);
    }
}

#[test]
fn kernels_that_a_baseline_lacks_are_pointed_out() {
    let saved: String = baseline().split_inclusive('\n').take(7).collect();
    let outcome = with_baseline(&saved, "base", &[]);
    assert!(outcome.stderr.contains("lacks 3 kernels") && !outcome.stdout.contains("No regr"));
    assert_eq!(with_baseline(&saved, "base", &["--fail-on", "default,added"]).status, 1);
}

#[test]
fn having_nothing_to_compare_is_no_pass() {
    assert_eq!(diff("libno-device.so", BASE, &[]).status, 2);
    assert_eq!(diff(BASE, "missing", &[]).status, 2);
    assert_eq!(diff(BASE, BASE, &["--target", "gfx906"]).status, 2);
    assert_eq!(diff(BASE, "libno-device.so", &[]).status, 1);
    assert_eq!(diff(BASE, "libno-device.so", &["--fail-on", "spills"]).status, 2);
}

#[test]
fn a_selection_applies_to_both_sides() {
    for (old, option) in [(BASE, "--target"), (BASELINE, "--target"), (BASELINE, "--device")] {
        diff(old, build("lost-target"), &[option, "gfx942"]).clean();
        assert_eq!(diff(old, build("lost-target"), &[option, "gfx1100"]).status, 1);
    }
}

#[test]
fn directories_pair_like_files() {
    let root = tempdir().unwrap();
    let files = [("old/a", "base"), ("old/b", "spills"), ("new/a", "spills"), ("new/b", "base")];
    for (path, name) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::copy(fixture_path(&build(name)), path).unwrap();
    }
    let (old, new) = (root.path().join("old"), root.path().join("new"));
    let rows = diff(&old, &new, &["--json"]).rows();
    assert_eq!(column(&rows, "regression"), ["true", "true", "false", "false"]);
    assert_eq!(rows[0]["new"]["file"], new.join("a").to_str().unwrap());

    fs::write(new.join("a"), fixture(BASE)).unwrap();
    fs::write(new.join("cut"), &fixture(BASE)[..500]).unwrap();
    let outcome = diff(&old, &new, &[]);
    assert!(outcome.status == 2 && outcome.stdout.contains("Incomplete"), "{outcome:?}");
}

#[test]
fn a_closed_pipe_keeps_the_status() {
    for format in ["table", "markdown", "json"] {
        let (_, closed) = std::io::pipe().unwrap();
        let args = ["diff", BASE, &build("spills"), "--format", format];
        let outcome = Outcome::of(command().args(args).stdout(closed));
        assert_eq!((outcome.status, &*outcome.stderr), (1, ""));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_published_library_equals_its_baseline() {
    let library = corpus_path("bitsandbytes-linux/bitsandbytes/libbitsandbytes_rocm714.so");
    let folder = tempdir().unwrap();
    let saved = folder.path().join("saved");
    let listing = Outcome::of(command().args(["kernels", "--json"]).arg(&library)).clean();
    fs::write(&saved, listing.stdout).unwrap();
    let summary = diff(&saved, &library, &[]).clean().stdout;
    assert_eq!(summary, "0 changed, 0 added, 0 removed, 6323 unchanged.\nNo regressions.\n");
}
