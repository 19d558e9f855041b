//! gfxkit beside its peers, on published libraries: `cargo bench --bench peers [-- FILTER]`.
//!
//! It prints the table of `docs/performance.md`, which also says what it needs.

mod comgr;
mod library;
mod timing;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use gfxkit::Binary;
use gfxkit_test_support::{corpus_path, release_command};

use crate::comgr::Comgr;
use crate::library::Output;
use crate::timing::Goal::{TimesFaster, Within};
use crate::timing::{Contest, wall};

fn main() {
    let filter = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    let corpus = corpus_path("");
    let sparse = corpus_path("rocsparse/usr/lib/x86_64-linux-gnu/librocsparse.so.0.1");
    let compressed = corpus_path("bitsandbytes-linux/bitsandbytes/libbitsandbytes_rocm72.so");
    let (sparse_bytes, compressed_bytes) = (library::map(&sparse), library::map(&compressed));
    let (sparse_binary, compressed_binary) =
        (Binary::parse(&sparse_bytes).unwrap(), Binary::parse(&compressed_bytes).unwrap());

    let target_tmp = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let command = release_command(target_tmp);
    let gfxkit =
        |args: &[&str], paths: &[&Path]| wall(Command::new(&command).args(args).args(paths));
    let scratch = tempfile::tempdir_in(target_tmp).unwrap();
    let in_new_folder =
        |job: &dyn Fn(&Path) -> Duration| job(tempfile::tempdir_in(&scratch).unwrap().path());

    let comgr = Comgr::build(scratch.path(), &sparse, &sparse_binary);
    let [arguments, symbols] =
        [library::every_field, library::name_maps].map(|job| library::cpu(&sparse, job).1);
    comgr.cpu("lookup", sparse_binary.entries().count());
    let comgr_fields =
        ("comgr, every field", &(|| comgr.cpu("fields", arguments)) as timing::Job<'_>);
    let comgr_names = ("comgr, name map", &(|| comgr.cpu("names", symbols)) as timing::Job<'_>);
    let kernels_json = || gfxkit(&["kernels", "--json"], &[&sparse]);
    let extract = || in_new_folder(&|folder| gfxkit(&["extract", "-o"], &[folder, &sparse]));
    let copy = || {
        in_new_folder(&|folder| {
            wall(Command::new("cp").arg("--reflink=never").arg(&sparse).arg(folder))
        })
    };
    // It writes beside its input.
    let objdump = || {
        in_new_folder(&|folder| {
            std::os::unix::fs::symlink(&sparse, folder.join("lib.so")).unwrap();
            wall(
                Command::new("llvm-objdump-22")
                    .args(["--offloading", "lib.so"])
                    .current_dir(folder),
            )
        })
    };

    let contests = [
        Contest {
            job: "Library: every field of every kernel and argument",
            ours: &|| library::cpu(&sparse, library::every_field).0,
            peer: comgr_fields,
            goal: TimesFaster(20.0),
        },
        Contest {
            job: "Library: symbol-to-name maps",
            ours: &|| library::cpu(&sparse, library::name_maps).0,
            peer: comgr_names,
            goal: TimesFaster(15.0),
        },
        Contest {
            job: "`kernels --json`",
            ours: &kernels_json,
            peer: comgr_fields,
            goal: TimesFaster(10.0),
        },
        Contest {
            job: "`kernels`, the demangled table",
            ours: &|| gfxkit(&["kernels"], &[&sparse]),
            peer: ("`kernels --json`", &kernels_json),
            goal: Within(3.0),
        },
        Contest {
            job: "`ls`",
            ours: &|| gfxkit(&["ls"], &[&sparse]),
            peer: ("comgr, look-up (whole process)", &|| wall(&mut comgr.command("lookup"))),
            goal: TimesFaster(3.0),
        },
        Contest { job: "`extract`", ours: &extract, peer: ("`cp`", &copy), goal: Within(1.2) },
        Contest {
            job: "`extract`",
            ours: &extract,
            peer: ("`llvm-objdump-22 --offloading`", &objdump),
            goal: Within(1.0),
        },
        Contest {
            job: "`kernels --json`, compressed library",
            ours: &|| gfxkit(&["kernels", "--json"], &[&compressed]),
            peer: ("libzstd, one thread", &|| library::libzstd(&compressed_binary, Output::Fresh)),
            goal: Within(1.5),
        },
        Contest {
            job: "`kernels --json`, compressed library",
            ours: &|| gfxkit(&["kernels", "--json"], &[&compressed]),
            peer: ("libzstd, into paged-in memory", &|| {
                library::libzstd(&compressed_binary, Output::PagedIn)
            }),
            goal: Within(1.5),
        },
        Contest {
            job: "`hosts --json`",
            ours: &|| gfxkit(&["hosts", "--json"], &[&sparse]),
            peer: comgr_names,
            goal: TimesFaster(5.0),
        },
        Contest {
            job: "`check --device gfx90a`, whole corpus",
            ours: &|| gfxkit(&["check", "--device", "gfx90a"], &[&corpus]),
            peer: comgr_names,
            goal: Within(1.0),
        },
        Contest {
            job: "`diff` against itself",
            ours: &|| gfxkit(&["diff"], &[&sparse, &sparse]),
            peer: ("`kernels --json`", &kernels_json),
            goal: Within(3.0),
        },
        Contest {
            job: "`size --by kernel`",
            ours: &|| gfxkit(&["size", "--by", "kernel"], &[&sparse]),
            peer: ("`kernels --json`", &kernels_json),
            goal: Within(3.0),
        },
    ];
    println!("{}", Contest::HEADING);
    for contest in contests.iter().filter(|contest| contest.job.contains(&filter)) {
        println!("{}", contest.run());
    }
}
