//! The static cost of named markers. `benches/overhead.rs` prints the figures.

use crate::tools::clang::{Clang, GFX1030, GFX1100, GFX1200, GFX1250, TARGETS};
use crate::tools::code_object::disassemble;
use crate::tools::resources::measure;

#[test]
#[ignore = "needs LLVM 22"]
fn by_default_kernels_keep_their_waves_and_gain_no_spill_or_scratch() {
    let mut lost_a_wave = Vec::new();
    for target in TARGETS {
        let [plain, marked] =
            [None, Some("")].map(|settings| measure("suite.hip", target, settings));
        assert_eq!(plain.len(), 5);
        for ((name, plain), marked) in plain.iter().zip(marked.values()) {
            let context = format!("{name} on {target}: {plain:?} became {marked:?}");
            assert!(plain.traces == 0 && marked.traces > 0, "{context}");
            if marked.occupancy < plain.occupancy {
                lost_a_wave.push(format!("{name} on {target}"));
            }
            assert!(marked.spills <= plain.spills && marked.scratch <= plain.scratch, "{context}");
        }
    }
    // Unmarked, it saves registers by loading half of a row in the middle of the arithmetic. The
    // marker between those two phases forbids that, with or without a guard.
    assert_eq!(lost_a_wave, ["outer_product on gfx1100 wave64"]);
}

#[test]
#[ignore = "needs LLVM 22"]
fn without_guard_or_boundary_a_marker_is_one_instruction() {
    let source = r#"#include "device.h"
        KERNEL k() { sqtt_marker_enter("a"); sqtt_marker_point("b"); sqtt_marker_exit("a"); }"#;
    for target in [GFX1030, GFX1100, GFX1200, GFX1250] {
        let clang = || Clang::device(target, "-O2").source("k.hip", source);
        let marked = clang().marked().env("SQTT_SCOPE_CU=-1 SQTT_MEM_BARRIER=none");
        let [plain, marked] = [clang(), marked].map(|clang| {
            let code = disassemble(&clang.output());
            code.into_iter().take_while(|at| at != "s_endpgm").collect::<Vec<_>>()
        });
        let added = ["s_ttracedata_imm 0x6", "s_ttracedata_imm 0x8", "s_ttracedata_imm 0x1"];
        assert_eq!(marked, [plain, added.map(String::from).into()].concat(), "{target}");
    }
}

/// A marker that seemed to write memory would turn the loads after it into vector loads.
#[test]
#[ignore = "needs LLVM 22"]
fn uniform_loads_stay_scalar() {
    let source = r#"#include "device.h"
        KERNEL k(const int *in, int *out) { if (block_id()) MARKER; out[thread_id()] = in[block_id()]; }"#;
    for marker in [r#"-DMARKER=sqtt_marker_point("a")"#, "-DMARKER=sqtt_marker_point(7)"] {
        for settings in ["", "SQTT_SCOPE_CU=-1", "SQTT_GUARD=branch"] {
            let clang = Clang::device(GFX1100, "-O2").marked().env(settings).args([marker]);
            let assembly = clang.source("k.hip", source).assembly();
            assert!(!assembly.contains("global_load"), "{marker} {settings}:\n{assembly}");
        }
    }
}
