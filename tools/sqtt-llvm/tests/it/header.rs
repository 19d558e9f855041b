//! Our device header in each language, and the declarations of AMD's two.

use sqtt_markers::funcmap::RowKind;

use crate::tools::clang::{Clang, GFX90A, GFX1100};
use crate::tools::code_object::{disassemble, function_map, names};
use crate::tools::machine::{Machine, decoded};

const EVERY_CALL: &str = r#"
    sqtt_marker_enter("scope");
    sqtt_marker_point("point");
    sqtt_marker_data("data", *out);
    sqtt_marker_exit("scope");
    sqtt_marker_enter(100);
    sqtt_marker_point(101u);
    sqtt_marker_exit(100);
    sqtt_marker_enter_id(102);
    sqtt_marker_point_id(103);
    sqtt_marker_exit_id(102);
    sqtt_marker_enter("scope");
    sqtt_marker_exit(0);
"#;

#[test]
#[ignore = "needs LLVM 22"]
fn every_call_works_in_every_language() {
    let hip = r#"extern "C" __attribute__((global)) void k(unsigned *out)"#;
    let opencl = "kernel void k(global unsigned *out)";
    let c = "void k(unsigned *out)";
    let cpp = r#"extern "C" void k(unsigned *out)"#;
    for level in ["-O0", "-O2"] {
        let freestanding =
            |standard| Clang::freestanding(GFX1100).args([standard, level, "-fvisibility=default"]);
        for (clang, file, head) in [
            (Clang::device(GFX1100, level), "k.hip", hip),
            (freestanding("-std=c99"), "k.c", c),
            (freestanding("-std=c++11"), "k.cpp", cpp),
            (freestanding("-cl-std=CL1.2"), "k.cl", opencl),
            (freestanding("-cl-std=CL2.0"), "k.cl", opencl),
        ] {
            let source = format!("#include <gfxkit/sqtt.h>\n{head} {{ {EVERY_CALL} }}\n");
            let clang = clang.marked().args(["-Werror", "-pedantic"]).source(file, source);
            let machine = Machine::new(clang, GFX1100);
            let trace = decoded(&machine.map(), &machine.launch("k", 0).records[&(0, 0)], 0);
            let story = "scope(point data=0 )#100(#101 )#102(#103 )scope()";
            assert_eq!(trace.story, story, "{file} {level}");
        }
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn disabled_markers_compile_to_nothing() {
    for level in ["-O0", "-O2"] {
        let [with, without] = [EVERY_CALL.replace("*out", "7"), String::new()].map(|calls| {
            let source =
                format!("#include \"device.h\"\nKERNEL k(int *out) {{ {calls} *out = 1; }}");
            disassemble(
                &Clang::device(GFX1100, level).args(["-Werror"]).source("k.hip", source).output(),
            )
        });
        assert_eq!(with, without);
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_function_for_host_and_device_can_have_markers() {
    let source = format!(
        "#include \"device.h\"
        __host__ __device__ void both(unsigned *out) {{ {EVERY_CALL} }}
        void host(unsigned *out) {{ both(out); sqtt_marker_point(\"host\"); }}
        KERNEL k(unsigned *out) {{ both(out); }}"
    );
    let clang = Clang::hip(GFX1100).marked().args(["-O2", "-c", "-Werror"]);
    let object = String::from_utf8_lossy(&clang.source("k.hip", source).output()).into_owned();
    assert!(object.contains("U:1:scope\n") && !object.contains("sqtt_marker_"));
}

#[test]
#[ignore = "needs LLVM 22"]
fn numbered_markers_need_no_plugin_and_named_ones_say_that_they_do() {
    let compile = |call: &str| {
        let source = format!("#include \"device.h\"\nKERNEL k() {{ {call}; }}");
        Clang::device(GFX90A, "-O2").args(["-DSQTT_ENABLED=1"]).source("k.hip", source)
    };
    assert!(compile("sqtt_marker_point(5)").assembly().contains("s_ttracedata"));
    let messages = compile("sqtt_marker_point(\"a\")").errors();
    assert!(
        messages.contains("k.hip:2:") && messages.contains("need -fpass-plugin="),
        "{messages}"
    );
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_paths_and_macros_of_amds_headers_lead_to_ours() {
    for (path, switch) in [
        ("rocprof_trace_decoder/cxx/markers.hpp", "SQTT_ENABLED"),
        ("amd_sqtt_marker/sqtt_marker.h", "AMD_SQTT_MARKER_ENABLE"),
    ] {
        let source = format!(
            "#undef SQTT_ENABLED\n#define {switch} 1\n#include <{path}>
            __attribute__((global)) void k() {{ sqtt_marker_point(\"here\"); }}"
        );
        let object = Clang::device(GFX1100, "-O2").marked().source("k.hip", source).output();
        assert_eq!(names(&function_map(&object), RowKind::Point), ["here"]);
    }
}

/// `markers.hpp` calls `__sqtt_named_marker_*` from inline wrappers. `sqtt_marker.h` declares the
/// calls themselves, and sends numbers with asm.
#[test]
#[ignore = "needs LLVM 22"]
fn the_calls_that_amds_headers_make_are_understood() {
    let source = r#"
        #define DEVICE __attribute__((device))
        #define WRAPPER static inline DEVICE __attribute__((always_inline)) void
        extern "C" {
        DEVICE void __sqtt_named_marker_enter(const char *), __sqtt_named_marker_exit(const char *);
        DEVICE void __sqtt_named_marker_data(const char *, unsigned), sqtt_marker_point(const char *);
        }
        WRAPPER open(const char *name) { __sqtt_named_marker_enter(name); }
        WRAPPER close(const char *name) { __sqtt_named_marker_exit(name); }
        WRAPPER data(const char *name, unsigned value) { __sqtt_named_marker_data(name, value); }
        WRAPPER number(unsigned id) {
            unsigned m0, word = __builtin_amdgcn_readfirstlane(id << 2);
            asm volatile("s_mov_b32 m0, %1\ns_nop %2\ns_ttracedata" : "={m0}"(m0) : "s"(word), "i"(3));
        }
        extern "C" __attribute__((global)) void k(float *, float *, float *, unsigned n) {
            open("scope"); data("data", n); sqtt_marker_point("point"); number(1); close("scope");
        }"#;
    for level in ["-O0", "-O2"] {
        let clang = Clang::device(GFX1100, level).marked().args(["-Werror"]);
        let machine = Machine::new(clang.source("k.hip", source), GFX1100);
        let launch = machine.launch("k", 9);
        let trace = decoded(&machine.map(), &launch.records[&(0, 0)], 0);
        assert_eq!(trace.story, "scope(data=9 point #1 )", "{level}");
        assert!(!launch.records.contains_key(&(1, 0)), "a marker escaped the guard at {level}");
    }
}
