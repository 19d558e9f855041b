//! Registrations in files built in many ways, against what the files do when they run.

use std::process::Command;

use amdgpu_codeobj::host::{BundleLocation, Error, HostFile, Route};
use gfxkit_test_support::{fixture_path, read, run};
use tempfile::TempDir;

use crate::{COUNT, find, names, registrations};

const UNITS: [&str; 2] = ["scale", "count"];

struct Workshop(TempDir);

impl Workshop {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let sources = fixture_path("../src");
        for name in ["hip.h", "scale.hip", "count.hip", "imports.def", "windows.c"] {
            std::fs::copy(sources.join(name), folder.path().join(name)).unwrap();
        }
        std::fs::write(folder.path().join("runtime.c"), include_str!("runtime.c")).unwrap();
        for unit in UNITS {
            std::fs::write(folder.path().join(unit), unit).unwrap();
        }
        Self(folder)
    }

    fn run(&self, line: &str) -> String {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        run(command.args(words).current_dir(&self.0))
    }

    fn read(&self, name: &str) -> Vec<u8> {
        read(self.0.path().join(name))
    }

    /// Compiles each unit for the host alone, and checks the object.
    fn compile(&self, flags: &str) {
        for (unit, kernels) in UNITS.into_iter().zip([&["scale"][..], &COUNT]) {
            self.run(&format!(
                "clang-22 -x hip -nogpuinc -nogpulib --offload-host-only --no-offload-new-driver \
                 -fno-exceptions -Xclang -fcuda-include-gpubinary -Xclang {unit} {flags} \
                 -c {unit}.hip -o {unit}.o"
            ));
            let object = self.read(&format!("{unit}.o"));
            assert_eq!(followed(&object).len(), kernels.len(), "{unit}.o with {flags}");
            assert_eq!(names(&registrations(&object)), kernels, "{unit}.o with {flags}");
        }
    }
}

/// The registrations as `runtime.c` prints them, all of which must come from the code.
fn followed(bytes: &[u8]) -> Vec<String> {
    let all = registrations(bytes);
    assert_eq!(all.unresolved, []);
    let lines = all.found.iter().map(|found| {
        assert_eq!(found.route, Route::Constructor);
        let Some(BundleLocation::Offset(at)) = found.bundle else { panic!("{found:?}") };
        let unit = bytes[at as usize..][..5].escape_ascii();
        format!("{unit} {} {:x} {:x}", found.name, found.key, found.stub.unwrap())
    });
    lines.collect()
}

fn check_linux(compile: &[&str], links: &[&str]) {
    let shop = Workshop::new();
    shop.run("clang-22 -shared -fPIC runtime.c -o runtime.so");
    shop.run("clang-22 -fPIC -c runtime.c");
    for flags in compile {
        shop.compile(flags);
        for link in links {
            for linker in ["bfd", "lld-22"] {
                shop.run(&format!("clang-22 -fuse-ld={linker} scale.o count.o {link} -o linked"));
                let printed = if link.contains("-shared") {
                    shop.run("clang-22 runtime.o -rdynamic -Wl,--no-as-needed ./linked -o loader");
                    shop.run("env ./loader")
                } else {
                    shop.run("env ./linked")
                };
                let expected = Vec::from_iter(printed.lines());
                assert_eq!(expected.len(), 4);
                shop.run("llvm-objcopy-22 --strip-all linked stripped");
                shop.run("llvm-objcopy-22 --strip-sections linked bare");
                for name in ["linked", "stripped", "bare"] {
                    println!("{name} with {flags}, {link} and {linker}");
                    assert_eq!(followed(&shop.read(name)), expected);
                }
            }
        }
    }
}

#[test]
#[ignore = "needs LLVM 22 and GNU ld"]
fn position_independent_code() {
    check_linux(&["-O0 -fPIC", "-O2 -fPIC"], &["-pie ./runtime.so", "-shared"]);
}

#[test]
#[ignore = "needs LLVM 22 and GNU ld"]
fn fixed_addresses() {
    check_linux(&["-O0 -fno-pic", "-O2 -fno-pic"], &["-no-pie ./runtime.so"]);
}

#[test]
#[ignore = "needs LLVM 22 and GNU ld"]
fn other_code_models_and_hardening() {
    let flags = [
        "-O0 -fPIC -mcmodel=large",
        "-O2 -fPIC -mcmodel=large",
        "-O2 -fPIC -mcmodel=medium -mlarge-data-threshold=0",
        "-Oz -fPIC -fno-plt -ffunction-sections -fdata-sections",
        "-O3 -fPIC -fcf-protection -fstack-protector-all -fno-omit-frame-pointer",
    ];
    check_linux(&flags, &["-shared -Wl,-z,now,-z,pack-relative-relocs,--gc-sections"]);
}

#[test]
#[ignore = "needs LLVM 22 and GNU ld"]
fn a_runtime_that_is_linked_in() {
    check_linux(&["-O0 -fPIE", "-Oz -fPIE"], &["-pie runtime.o"]);
}

#[test]
#[ignore = "needs LLVM 22"]
fn windows() {
    let shop = Workshop::new();
    let target = "--target=x86_64-pc-windows-msvc";
    shop.run("llvm-dlltool-22 -m i386:x86-64 -d imports.def -l hip.lib");
    shop.run(&format!("clang-22 {target} -c windows.c -o windows.o"));
    for flags in ["-O0", "-O2", "-Oz", "-O2 -march=x86-64-v4"] {
        shop.compile(&format!("{target} {flags}"));
        shop.run(
            "lld-link-22 /dll /noentry /nodefaultlib /debug:symtab /merge:.CRT=.rdata \
             /out:demo.dll scale.o count.o windows.o hip.lib",
        );
        let symbols = shop.run("llvm-nm-22 demo.dll");
        let address = |name: String| {
            let line = symbols.lines().find(|line| line.ends_with(&format!(" {name}"))).unwrap();
            line.split(' ').next().unwrap().trim_start_matches('0')
        };
        let expected = [
            ("scale scale", "", "scale"),
            ("count _Z5counti", "?", "count@@YAXH@Z"),
            ("count _ZL5resetv", "?", "reset@@YAXXZ"),
            ("count _Z5storeIiEvPT_", "??$", "store@H@@YAXPEAH@Z"),
        ]
        .map(|(kernel, before, after)| {
            let key = address(format!("{before}{after}"));
            format!("{kernel} {key} {}", address(format!("{before}__device_stub__{after}")))
        });
        assert_eq!(followed(&shop.read("demo.dll")), expected, "{flags}");
    }
}

/// An object with a table of the 32-byte entries that LLVM 19 and earlier write.
fn short_table(name_length: usize, entries: usize) -> Vec<u8> {
    let source = format!(
        r#"
        .text
        stub: ret
        .section .rodata
        handle: .quad stub
        name: .fill {name_length}, 1, 'k'
        .byte 0
        .section hip_offloading_entries, "a"
        .quad handle, name, 4, 0
        .rept {entries}
        .quad handle, name, 0, 0
        .endr
        "#
    );
    let shop = Workshop::new();
    std::fs::write(shop.0.path().join("table.s"), source).unwrap();
    shop.run("llvm-mc-22 -triple=x86_64-linux-gnu -filetype=obj table.s -o table.o");
    shop.read("table.o")
}

#[test]
#[ignore = "needs LLVM 22"]
fn short_entries_are_read_and_variables_passed_over() {
    assert_eq!(names(&registrations(&short_table(3, 2))), ["kkk"; 2]);
}

#[test]
#[ignore = "needs LLVM 22"]
fn entries_that_share_a_huge_name_are_refused() {
    let bytes = short_table(60_000, 5_000);
    let refusal = HostFile::parse(&bytes).unwrap().registrations().err();
    assert_eq!(refusal, Some(Error::TooMuchWork { limit: 256 * bytes.len() as u64 }));
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_table_keeps_its_own_bundle_through_a_partial_link() {
    let shop = Workshop::new();
    std::fs::copy(fixture_path("rdc-new.o"), shop.0.path().join("rdc.o")).unwrap();
    shop.run(
        "clang-22 -r --hip-link -no-hip-rt -nogpulib -fgpu-rdc --offload-new-driver \
         --offload-arch=gfx942 rdc.o -o partial.o",
    );
    shop.compile("-O2 -fPIC");
    shop.run("ld.lld-22 -shared -s partial.o count.o -o mixed.so");
    for (file, count) in [("partial.o", 1), ("mixed.so", 4)] {
        let bytes = shop.read(file);
        let all = registrations(&bytes);
        assert_eq!((all.found.len(), &all.unresolved[..]), (count, &[][..]), "{file}");
        let bundle = BundleLocation::Offset(find(&bytes, b"__CLANG_OFFLOAD_BUNDLE__") as u64);
        let first = &all.found[0];
        assert_eq!(
            (&*first.name, first.route, first.bundle),
            ("scale", Route::Table, Some(bundle))
        );
    }
}
