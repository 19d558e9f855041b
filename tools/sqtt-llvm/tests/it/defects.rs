//! Ways in which LLVM's optimiser and back end break naive instrumentation.

use sqtt_markers::funcmap::{self, RowKind};
use sqtt_markers::wire::AddressOp;

use crate::tools::clang::{Clang, GFX90A, GFX1100, GFX1100_WAVE64, GFX1200, Target};
use crate::tools::code_object::{disassemble, function_map, names, reads_guard_condition};
use crate::tools::machine::{Decoded, Machine, decoded};

fn marked(target: Target, level: &str, code: &str) -> Clang {
    Clang::device(target, level).marked().source("k.hip", format!("#include \"device.h\"\n{code}"))
}

/// What thread 37 of kernel `k` records.
fn trace(machine: &Machine, argument: u32, target: Target) -> Decoded {
    decoded(&machine.map(), &machine.launch("k", argument).records[&(0, 37)], 37 % target.lanes)
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_guard_does_not_change_the_condition_that_a_select_reads() {
    let code = r#"KERNEL k(int *out, int a, int b, int c, int d) {
        out[0] = a < b ? c : d;
        sqtt_marker_point("between");
        out[1] = a < b ? d : c;
    }"#;
    for target in [GFX90A, GFX1100] {
        let clang = marked(target, "-O2", code).env("SQTT_MEM_BARRIER=none");
        let ir = clang.args(["-emit-llvm"]).assembly();
        let compile = |ir: &str| {
            let llc = Clang::program("llc-22").args(["-filetype=obj", "-mcpu", target.processor]);
            disassemble(&llc.source("k.ll", ir).output())
        };
        assert_eq!(reads_guard_condition(&compile(&ir)), None);
        let undeclared = compile(&ir.replace(",~{scc}", ""));
        assert!(reads_guard_condition(&undeclared).is_some(), "{undeclared:#?}");
    }
}

/// A wave whose lanes disagree runs every exit that is in the code.
#[test]
#[ignore = "needs LLVM 22"]
fn a_scope_with_an_early_return_has_one_exit() {
    let code = r#"KERNEL k(float *, float *, float *out, unsigned n) {
        if (n == 1) return;
        sqtt_marker_enter("outer");
        sqtt_marker_enter("inner");
        if (thread_id() >= n) {
            sqtt_marker_exit("inner");
            sqtt_marker_exit("outer");
            return;
        }
        out[thread_id()] = 1;
        sqtt_marker_exit("inner");
        sqtt_marker_exit("outer");
    }"#;
    for level in ["-O0", "-O2"] {
        let clang = || marked(GFX1100, level, code).args(["-g"]);
        let code = disassemble(&clang().output());
        assert_eq!(code.iter().filter(|at| at.starts_with("s_ttracedata")).count(), 4, "{code:#?}");
        let machine = Machine::new(clang(), GFX1100);
        for n in [20, 50] {
            assert_eq!(trace(&machine, n, GFX1100).story, "outer(inner())");
        }
        assert!(machine.launch("k", 1).records.is_empty());
    }
}

/// Scalar instructions ignore EXEC, so only a jump keeps such a marker from being sent.
#[test]
#[ignore = "needs LLVM 22"]
fn a_marker_that_no_lane_reaches_is_jumped_over() {
    let code = r#"KERNEL k(int *out, unsigned n) {
        if (thread_id() > n) sqtt_marker_point("rare");
        *out = 1;
    }"#;
    for target in [GFX90A, GFX1100] {
        for settings in ["", "SQTT_SCOPE_CU=-1", "SQTT_GUARD=branch"] {
            let code = disassemble(&marked(target, "-O2", code).env(settings).output());
            let first = |text| code.iter().position(|at| at.starts_with(text));
            let (jump, trace) = (first("s_cbranch_execz"), first("s_ttracedata"));
            assert!(jump.is_some() && jump < trace, "{target} {settings}: {code:#?}");
        }
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_markers_fence_leaves_the_caches_alone() {
    let code = r#"KERNEL k(int *out) { out[0] = 1; sqtt_marker_point("a"); out[1] = out[9]; }"#;
    let ir = marked(GFX1200, "-O2", code).args(["-emit-llvm"]).assembly();
    let invalidates = |ir: &str| {
        let llc = Clang::program("llc-22").args(["-mcpu=gfx1200", "-filetype=obj"]);
        disassemble(&llc.source("k.ll", ir).output()).iter().any(|at| at.starts_with("global_inv"))
    };
    assert!(!invalidates(&ir));
    assert!(invalidates(&ir.replace("amdgpu-synchronize-as", "ignored")));
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_map_joins_what_llvm_used_already_lists() {
    let module = r#"target triple = "amdgcn-amd-amdhsa"
        @kept = internal addrspace(1) global i32 7
        @llvm.used = appending global [1 x ptr]
            [ptr addrspacecast (ptr addrspace(1) @kept to ptr)], section "llvm.metadata"
        define amdgpu_kernel void @k() "target-cpu"="gfx1100" { ret void }"#;
    let ir = Clang::opt("sqtt-late").source("k.ll", module).assembly();
    let used = ir.lines().find(|line| line.starts_with("@llvm.used")).unwrap();
    assert!(used.contains("@kept") && used.contains(funcmap::SYMBOL), "{used}");
}

/// `tiny` is pruned and `big` is renumbered, after both were inlined into both branches.
#[test]
#[ignore = "needs LLVM 22"]
fn markers_that_two_branches_share_keep_their_names() {
    let code = r#"
        static __device__ float tiny(float x) { return x + 1; }
        extern "C" inline __device__ float big(float x) {
            return ((((x * x + 1) * x + 2) * x + 3) * x + 4) * x + 5;
        }
        KERNEL k(const float *a, const float *b, volatile float *out, unsigned which) {
            float x = a[thread_id()];
            if (which) {
                sqtt_marker_enter("both");
                out[0] = big(tiny(x));
                sqtt_marker_point("left");
                sqtt_marker_exit("both");
            } else {
                sqtt_marker_enter("both");
                out[1] = big(tiny(x)) * b[0];
                sqtt_marker_point("right");
                sqtt_marker_exit("both");
            }
        }"#;
    for settings in ["", "SQTT_SHADER_CLOCK_BITS=12"] {
        let clang = marked(GFX1200, "-O3", code).env("SQTT_INSTRUMENT_FUNCTIONS=6").env(settings);
        let machine = Machine::new(clang, GFX1200);
        for (which, story) in [(1, "both(left )"), (0, "both(right )")] {
            let trace = trace(&machine, which, GFX1200);
            assert_eq!((trace.story.as_str(), trace.automatic), (story, vec!["big".to_owned()]));
        }
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn values_in_vector_registers_reach_m0() {
    let code = r#"
        __device__ __noinline__ int helper(unsigned id, int *base) {
            sqtt_marker_point(id);
            sqtt_marker_data("id", id);
            auto buffer = __builtin_amdgcn_make_buffer_rsrc(base, 0, 64, 0);
            return __builtin_amdgcn_raw_buffer_load_b32(buffer, 0, id, 0);
        }
        KERNEL k(int *out) { out[0] = helper(thread_id(), out + thread_id()); }"#;
    for (target, level) in [(GFX90A, "-O2"), (GFX1100, "-O0"), (GFX1200, "-O2")] {
        let object = marked(target, level, code).env("SQTT_TRACE_ADDRESSES=memory").output();
        let code = disassemble(&object);
        let count = |text| code.iter().filter(|at| at.starts_with(text)).count();
        assert_eq!(count("s_mov_b32 m0, v"), 0);
        assert!(count("s_mov_b32 m0, s") >= 5 && count("v_readfirstlane") >= 3, "{code:#?}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn names_pass_through_wrappers_without_optimisation() {
    let code = r#"
        __device__ __noinline__ void inner(const char *name) { sqtt_marker_enter(name); }
        static __device__ void outer(const char *name) { inner(name); }
        KERNEL k(float *, float *, float *, unsigned) {
            outer("first");
            outer(&"the second"[4]);
            sqtt_marker_exit("");
            sqtt_marker_exit(nullptr);
        }"#;
    let machine = Machine::new(marked(GFX1100, "-O0", code), GFX1100);
    assert_eq!(trace(&machine, 0, GFX1100).story, "first(second())");
}

#[test]
#[ignore = "needs LLVM 22"]
fn wave64_on_gfx11_traces_the_upper_lanes() {
    let code = "KERNEL k(float *, float *, float *out, unsigned) { out[thread_id()] = 1; }";
    let clang = marked(GFX1100_WAVE64, "-O2", code).env("SQTT_TRACE_ADDRESSES=memory");
    let machine = Machine::new(clang, GFX1100_WAVE64);
    assert!(machine.map().to_string().contains("W:64\n"));
    let launch = machine.launch("k", 0);
    let trace = decoded(&machine.map(), &launch.records[&(0, 37)], 37);
    assert_eq!(trace.addresses, [(AddressOp::Store, launch.output_address + 4 * 37)]);
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_guarded_entry_marker_leaves_the_stack_static() {
    let code = r#"
        __device__ __noinline__ int pick(unsigned i) {
            volatile int table[8] = {1, 2, 3};
            return table[i % 8];
        }
        KERNEL k(int *out) { *out = pick(thread_id()); }"#;
    for level in ["-O0", "-O2"] {
        let clang =
            marked(GFX1100, level, code).env("SQTT_GUARD=branch SQTT_INSTRUMENT_FUNCTIONS=1");
        let assembly = clang.assembly();
        assert!(assembly.contains("s_ttracedata"));
        assert!(assembly.contains("pickj.has_dyn_sized_stack, 0"), "{assembly}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_function_map_survives_garbage_collection_of_sections() {
    let clang = marked(GFX1100, "-O2", r#"KERNEL k() { sqtt_marker_point("here"); }"#);
    let object = clang.args(["-Xoffload-linker", "--gc-sections"]).output();
    assert_eq!(names(&function_map(&object), RowKind::Point), ["here"]);
}

#[test]
#[ignore = "needs LLVM 22"]
fn every_form_of_buffer_descriptor_is_traced() {
    for target in [GFX90A, GFX1200] {
        let opt = Clang::opt("sqtt-late").args(["-mcpu", target.processor]).kernels("buffers.ll");
        let bitcode = opt.env("SQTT_TRACE_ADDRESSES=memory").output();
        let llc = Clang::program("llc-22").args(["-filetype=obj", "-mcpu", target.processor]);
        let map = function_map(&llc.source("k.bc", bitcode).output());
        let sites = map.rows().iter().filter_map(|row| row.name().strip_prefix("addr_trace_"));
        assert_eq!(
            Vec::from_iter(sites).join(" "),
            "buffer_load struct_buffer_load buffer_atomic struct_buffer_store buffer_store"
        );
    }
}
