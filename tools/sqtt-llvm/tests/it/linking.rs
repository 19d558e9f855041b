//! Several translation units in one code object.

use sqtt_markers::funcmap::{FuncMap, RowKind};
use sqtt_markers::wire::MarkerId;

use crate::tools::clang::{Clang, GFX1100, plugin};
use crate::tools::code_object::{device_code, disassemble, function_map, names, names_in_code};

const SHARED: &str = r#"#include "device.h"
    inline __device__ __noinline__ int shared(int x) { sqtt_marker_point("shared"); return x * x; }
    __device__ int library(int);
"#;
const FIRST: &str = r#"KERNEL first(int *out) {
        sqtt_marker_enter("outer");
        *out = library(shared(*out));
        sqtt_marker_exit("outer");
    }"#;
const SECOND: &str = r#"__device__ int library(int x) { sqtt_marker_data("value", x); return shared(x); }
    KERNEL second(int *out) { sqtt_marker_point("alone"); *out = 1; }"#;

/// Compiles the two units with `-fgpu-rdc`, and links them into a shared library.
fn rdc(level: &str) -> Clang {
    Clang::hip(GFX1100)
        .args([level, "-fgpu-rdc", "-fPIC", "-shared", "-no-hip-rt", "-DSQTT_ENABLED=1"])
        .source("first.hip", [SHARED, FIRST].concat())
        .source("second.hip", [SHARED, SECOND].concat())
}

fn at_link_time(clang: Clang) -> Clang {
    clang.args(["-Xoffload-linker", &format!("--load-pass-plugin={}", plugin())])
}

/// Checks that each marker in the library's code has its own name.
fn checked_map(clang: Clang) -> FuncMap {
    let object = device_code(&clang.output());
    let map = function_map(&object);
    assert_eq!(map.collisions().count(), 0, "{map}");
    assert_eq!(names(&map, RowKind::Kernel), ["first", "second"]);
    let found = names_in_code(&disassemble(&object), &map);
    assert_eq!(Vec::from_iter(found), ["alone", "outer", "shared", "value"]);
    map
}

fn has_small_ids(map: &FuncMap) -> bool {
    map.ids().all(|id| id <= MarkerId::MAX_IMMEDIATE)
}

#[test]
#[ignore = "needs LLVM 22"]
fn relocatable_units_get_ids_of_their_own_by_default() {
    for level in ["-O0", "-O2"] {
        for driver in ["--no-offload-new-driver", "--offload-new-driver"] {
            checked_map(rdc(level).marked().args([driver]));
        }
    }
    checked_map(rdc("-O2").marked().args(["-Xoffload-linker", "--gc-sections"]));
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_thin_link_imports_marked_functions_and_keeps_their_names() {
    let thin = || rdc("-O2").marked().args(["--no-offload-new-driver", "-foffload-lto=thin"]);
    checked_map(thin());
    checked_map(at_link_time(thin().env("SQTT_DEFER_TO_LINK=1")));
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_linker_leaves_finished_units_alone() {
    let settings = "SQTT_INSTRUMENT_BARRIERS=1";
    let once = checked_map(rdc("-O2").marked().env(settings));
    assert_eq!(checked_map(at_link_time(rdc("-O2").marked().env(settings))), once);
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_linker_numbers_the_whole_program() {
    for level in ["-O0", "-O2"] {
        let deferred = rdc(level).marked().env("SQTT_DEFER_TO_LINK=1");
        assert!(has_small_ids(&checked_map(at_link_time(deferred))));
        assert!(has_small_ids(&checked_map(at_link_time(rdc(level)))));
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn deferring_to_a_linker_without_the_plugin_fails() {
    let messages = rdc("-O2").marked().env("SQTT_DEFER_TO_LINK=1").errors();
    assert!(messages.contains("SQTT marker not finished"), "{messages}");
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_whole_program_counts_from_one() {
    for driver in ["--no-offload-new-driver", "--offload-new-driver"] {
        let clang =
            Clang::hip(GFX1100).marked().env("SQTT_DEFER_TO_LINK=1").args([driver, "-O2", "-c"]);
        assert!(has_small_ids(&function_map(&device_code(&clang.kernels("suite.hip").output()))));
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn objects_linked_as_machine_code_get_ids_of_their_own_by_default() {
    let object = |name: &str, settings: &str| {
        let source = format!(
            "#include <gfxkit/sqtt.h>\nvoid {name}(void) {{ sqtt_marker_point(\"{name}\"); }}"
        );
        Clang::freestanding(GFX1100)
            .marked()
            .env(settings)
            .args(["-c"])
            .source("a.c", source)
            .output()
    };
    for (settings, collisions) in [("", 0), ("SQTT_FIRST_ID=1", 1)] {
        let lld = Clang::program("ld.lld-22").args(["-shared"]);
        let lld = lld.source("a.o", object("a", settings)).source("b.o", object("b", settings));
        let map = function_map(&lld.output());
        assert_eq!(names(&map, RowKind::Point), ["a", "b"]);
        assert_eq!(map.collisions().count(), collisions);
    }
}
