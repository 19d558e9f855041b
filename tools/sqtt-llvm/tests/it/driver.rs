//! Loading the plugin, setting it up, and hearing from it.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use sqtt_markers::config::Setting;

use crate::tools::clang::{Clang, GFX1100, GFX1200, Target, in_crate};
use crate::tools::code_object::function_map;

const POINT: &str = "#include \"device.h\"\nKERNEL k() { sqtt_marker_point(\"here\"); }";

fn compile(source: &str) -> Clang {
    Clang::device(GFX1100, "-O2").marked().source("k.hip", source)
}

fn option(clang: Clang, option: &str) -> Clang {
    clang.args(["-Xclang", "-mllvm", "-Xclang", option])
}

#[test]
#[ignore = "needs LLVM 22"]
fn an_option_wins_over_its_variable() {
    let clang = compile(POINT).env("SQTT_SCOPE_CU=1 SQTT_SCOPE_SIMD=0x3 SQTT_SUMMARY=0");
    let clang = option(option(clang, "-sqtt-marker-scope-cu=7"), "-sqtt-marker-summary=on");
    let summary = clang.warnings();
    assert!(summary.contains("SQTT_SCOPE_SIMD=0x3 SQTT_SCOPE_CU=0x7"), "{summary}");
    assert!(summary.contains("sqtt: marked named markers: 1\n"), "{summary}");
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_bad_setting_is_one_error() {
    for (clang, message) in [
        (compile(POINT).env("SQTT_INSTRUMENT_FUNCTIONS=cost=50"), r#"is "cost=50": expected N or"#),
        (compile(POINT).env("SQTT_SCOPE_CUS=1"), "the nearest is SQTT_SCOPE_CU"),
        (compile(POINT).env("SQTT_SUMMARY=loud"), r#"SQTT_SUMMARY is "loud": expected on or off"#),
        (option(compile(POINT), "-sqtt-marker-scope-cu=F"), r#"sqtt-marker-scope-cu is "F""#),
    ] {
        let messages = clang.errors();
        assert!(messages.starts_with("error: sqtt: ") && messages.contains(message), "{messages}");
        assert!(messages.contains("1 error generated"), "{messages}");
    }
    let messages = compile(POINT).env("SQTT_SCOPE_CU=0").warnings();
    assert_eq!(messages.matches("warning: sqtt: SQTT_SCOPE_CU=0x0").count(), 1, "{messages}");
}

#[test]
#[ignore = "needs LLVM 22"]
fn text_that_is_not_utf8_is_no_obstacle() {
    let mut clang = compile(&POINT.replace("here", r"caf\xE9"));
    clang.command.env("ELSEWHERE", OsStr::from_bytes(b"\xFF"));
    assert!(function_map(&clang.output()).to_string().contains("P:1:caf\u{FFFD}\n"));
}

#[test]
#[ignore = "needs LLVM 22"]
fn an_error_names_its_line_with_or_without_debug_information() {
    let source = "#include \"device.h\"\nKERNEL k(char *name) {\n  sqtt_marker_enter(name);\n}";
    for flags in [["-O0", "-g0"], ["-O2", "-g0"], ["-O2", "-g"]] {
        let messages = compile(source).args(flags).errors();
        let expected = "k.hip:3:3: error: sqtt: a marker's name must be a string literal";
        assert!(messages.contains(expected) && messages.contains("1 error"), "{messages}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn what_cannot_be_done_is_an_ordinary_error() {
    let gfx803 = Target { processor: "gfx803", lanes: 64 };
    let messages = Clang::device(gfx803, "-O2").marked().source("k.hip", POINT).errors();
    assert!(messages.contains("k.hip:2:") && messages.contains("'gfx803'"), "{messages}");

    let clang = Clang::device(GFX1200, "-O2").marked().env("SQTT_SHADER_CLOCK_BITS=12");
    let messages = clang.kernels("suite.hip").errors();
    assert!(messages.contains("has a payload") && messages.contains("1 error"), "{messages}");
}

#[test]
#[ignore = "needs LLVM 22"]
fn host_code_is_untouched() {
    let host = || {
        Clang::hip(GFX1100)
            .args(["--offload-host-only", "-O2", "-c", "-cuid=0"])
            .kernels("suite.hip")
    };
    let settings = "SQTT_INSTRUMENT_FUNCTIONS=1 SQTT_TRACE_ADDRESSES=memory SQTT_SCOPE_CU=typo";
    assert!(host().marked().env(settings).output() == host().output());
}

#[test]
#[ignore = "needs LLVM 22"]
fn opt_runs_the_phases_by_name_and_a_second_run_changes_nothing() {
    let raw = Clang::device(GFX1100, "-O2").args(["-DSQTT_ENABLED=1", "-emit-llvm"]);
    let raw = raw.args(["-Xclang", "-disable-llvm-passes"]).kernels("suite.hip").assembly();
    let run = |passes, ir| {
        Clang::opt(passes)
            .source("k.ll", ir)
            .args(["-sqtt-marker-instrument-barriers=on"])
            .assembly()
    };
    let early = run("sqtt-early", &raw);
    assert!(early.contains("sqtt.marker") && !early.contains("s_ttracedata"));
    let late = run("sqtt-late", &early);
    assert!(late.contains("s_ttracedata") && late.contains(":barrier\\0A"));
    assert_eq!(run("sqtt-early,sqtt-late", &late), run("verify", &late));
}

/// Another LLVM is played by a library that reports its version.
#[test]
#[ignore = "needs LLVM 22"]
fn another_major_version_is_refused() {
    let source =
        "void LLVMGetVersion(unsigned *a, unsigned *b, unsigned *c) { *a = 23, *b = 1, *c = 0; }";
    let library = Clang::new().args(["-shared", "-fPIC"]).source("version.c", source).output();
    let mut clang = compile(POINT);
    let path = clang.folder.path().join("version.so");
    fs::write(&path, library).unwrap();
    clang.command.env("LD_PRELOAD", path);
    let messages = clang.errors();
    let expected = "sqtt: this plugin is for LLVM 22, but was loaded into LLVM 23.1.0";
    assert!(
        messages.contains(expected) && messages.contains("unable to load plugin"),
        "{messages}"
    );
}

#[test]
fn the_manual_lists_every_setting() {
    let manual = fs::read_to_string(in_crate("../../docs/plugin.md")).unwrap();
    for setting in Setting::ALL {
        assert!(manual.contains(&format!("| `{}` |", setting.variable())), "{setting:?}");
    }
}
