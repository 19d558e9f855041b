use std::fs;

use gfxkit_test_support::{corpus_path, expected_counts, fixture, fixture_path};
use serde_json::Value;
use tempfile::tempdir;

use crate::support::{column, gfxkit, rows};

fn sum(rows: &[Value], field: &str) -> u64 {
    rows.iter().map(|row| row[field].as_u64().unwrap()).sum()
}

#[test]
fn the_rows_of_every_form_add_up_to_the_entries() {
    let files = ["libdemo-compressed.so", "libmixed-gnu.a", "spirv.hipfb"];
    for filter in [&[][..], &["--target", "gfx942"]] {
        let whole = sum(&rows(["ls"].iter().chain(&files).chain(filter)), "size");
        for by in ["target", "file", "kernel", "template"] {
            for top in ["0", "3"] {
                let args = ["size", "--by", by, "--top", top];
                let rows = rows(args.iter().chain(&files).chain(filter));
                assert_eq!(sum(&rows, "bytes"), whole, "{by} {top}");
            }
        }
    }
}

#[test]
fn kernels_come_largest_first_with_their_code_size() {
    let listed = rows(["kernels", "libdemo.so", "--sort", "code-size"]);
    let sized = rows(["size", "libdemo.so", "--by", "kernel"]);
    assert_eq!(column(&sized[..listed.len()], "bytes"), column(&listed, "code_size"));
    assert!(sized[listed.len()..].iter().all(|row| row["name"].is_null()));
}

#[test]
fn the_table_shows_templates_and_the_rest() {
    let table = gfxkit(["size", "libdemo-compressed.so", "--by", "template", "--top", "2"]).clean();
    insta::assert_snapshot!(table.stdout, @r"
         SIZE   SHARE                    INSTANCES  COPIES  TEMPLATE
     27.0 KiB   22.6%  ████████████████          2      10  demo::gemm
      2.9 KiB    2.4%  █▊                        1       5  demo::reduce_sum
      3.7 KiB    3.1%                            4      20  [3 more templates]
      6.2 KiB    5.2%                            -       -  [called functions and alignment]
      2.2 KiB    1.8%                            -       -  [constants, variables and descriptors]
     29.9 KiB   25.0%                            -       -  [metadata]
     29.2 KiB   24.5%                            -       -  [symbols]
     18.2 KiB   15.3%                            -       -  [headers, relocations and gaps]
    119.2 KiB  100.0%                            7      35  [total]

    119.2 KiB of device code, stored in 16.1 KiB.
    ");
}

#[test]
fn a_split_library_and_its_archives_count_once_in_any_order() {
    let library = "libdemo-split.so";
    let [gfx9, gfx11, gfx12] =
        ["gfx9", "gfx1100", "gfx12-generic"].map(|it| format!("kpack/demo-{it}.kpack"));
    let expected = rows(["size", library]);
    assert_eq!(sum(&expected, "bytes"), sum(&rows(["size", "libdemo.so"]), "bytes"));
    assert_eq!(rows(["size", library, &gfx9, &gfx11, &gfx12]), expected);
    assert_eq!(rows(["size", &gfx9, library, &gfx11, &gfx12]), expected);
    assert_eq!(rows(["size", &gfx9, &gfx11, &gfx12]), expected);
}

#[test]
fn a_thin_archive_and_its_members_count_once() {
    let expected = rows(["size", "libmixed-thin.a"]);
    assert_eq!(rows(["size", "libmixed-thin.a", "host.o", "small.hsaco"]), expected);
}

#[test]
fn duplicates_are_found_across_files_and_damage_is_reported() {
    let folder = tempdir().unwrap();
    for name in ["a.so", "b.so"] {
        fs::copy(fixture_path("libdemo.so"), folder.path().join(name)).unwrap();
    }
    fs::write(folder.path().join("cut.hsaco"), &fixture("small.hsaco")[..999]).unwrap();
    let outcome = gfxkit(["size", "--json", folder.path().to_str().unwrap()]);
    assert!(outcome.status == 2 && outcome.stderr.contains("cut.hsaco"), "{outcome:?}");
    let once = sum(&rows(["kernels", "libdemo.so"]), "code_size");
    assert_eq!(sum(&outcome.rows(), "duplicated"), once);
}

#[test]
#[ignore = "needs the corpus"]
fn published_libraries_have_their_known_sizes() {
    for expected in expected_counts() {
        let rows = rows(["size", corpus_path(&expected["file"]).to_str().unwrap()]);
        let found = ["bytes", "entries", "kernels"].map(|field| sum(&rows, field).to_string());
        let known = ["code_object_bytes", "code_objects", "kernels"].map(|it| expected[it].clone());
        assert_eq!(found, known, "{}", expected["file"]);
    }
}
