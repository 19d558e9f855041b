//! Function scopes, their thresholds and their pruning.

use sqtt_markers::config::{CostWeights, Threshold};
use sqtt_markers::ir::{Arithmetic, Builder, Module, Type, Wave};
use sqtt_markers::pass::{self, Ir, Kind, SkipReason};

use crate::support::*;

/// Adds a function of `size` instructions, counting its return.
fn add_function(module: &mut Module, name: &str, size: usize) {
    let mut f = module.function(name, &[]);
    work(&mut f, size - 1);
    f.ret(None);
}

fn calling(module: &mut Module, callees: &[&str]) {
    add_kernel(module, |f| callees.iter().for_each(|callee| call(f, callee, &[])));
}

/// Deletes a function's additions, as an optimiser might.
fn shrink(module: &mut Module, name: &str) {
    let entry = module.blocks(module.find(name).unwrap()).next().unwrap();
    let is_work = |&at: &_| matches!(module.kind(at), Kind::Binary(_));
    let work: Vec<_> = module.instructions(entry).filter(is_work).collect();
    work.into_iter().for_each(|at| module.remove(at));
}

/// The size by count and by cost, with AMD's weights and then with the revised ones.
fn sizes(body: impl FnOnce(&mut Builder<'_>)) -> [[u32; 2]; 2] {
    let module = kernel("gfx942", body);
    let size =
        |unit, weights| pass::function_size(&module, module.find("k").unwrap(), unit, weights);
    let units = [Threshold::Instructions(1), Threshold::Cost(1)];
    [CostWeights::Amd, CostWeights::Revised].map(|weights| units.map(|unit| size(unit, weights)))
}

#[test]
fn sizes_follow_amds_example() {
    let example = sizes(|f| {
        f.stack_slot();
        let (global, lds) = (f.constant_of(Type::GLOBAL, 0), f.constant_of(Type::LDS, 0));
        let value = f.load(Type::I32, global);
        f.store(value, lds);
        call(f, "llvm.amdgcn.mfma.f32.4x4x1f32", &[]);
    });
    assert_eq!(example, [[4, 31], [4, 31]]);
}

#[test]
fn revised_weights_differ_where_amds_are_too_low() {
    let of_call = |callee: &'static str| sizes(|f| call(f, callee, &[]));
    assert_eq!(of_call("llvm.amdgcn.wmma.f32"), [[2, 17], [2, 17]]);
    assert_eq!(of_call("llvm.amdgcn.ds.swizzle"), [[2, 5], [2, 5]]);
    assert_eq!(of_call("llvm.dbg.value"), [[1, 1], [1, 1]]);
    assert_eq!(of_call("llvm.amdgcn.smfmac.f32"), [[2, 2], [2, 17]]);
    assert_eq!(of_call("llvm.amdgcn.swmmac.f32"), [[2, 2], [2, 17]]);
    assert_eq!(of_call("llvm.amdgcn.raw.ptr.buffer.load.i32"), [[2, 2], [2, 11]]);
    assert_eq!(of_call("llvm.lifetime.start.p5"), [[2, 1], [1, 1]]);
    let atomic = sizes(|f| {
        let pointer = f.constant_of(Type::GLOBAL, 0);
        f.atomic_add(pointer, f.argument(0));
    });
    assert_eq!(atomic, [[2, 2], [2, 11]]);
}

#[test]
fn direct_mode_marks_the_entry_and_every_return_of_large_plain_functions() {
    let mut module = Module::new("gfx1100");
    add_function(&mut module, "at_threshold", 4);
    let mut f = module.function("tail", &[]);
    work(&mut f, 9);
    f.tail_call("at_threshold", &[], Type::Void);
    let mut f = module.function("two_ways", &[Type::I32]);
    let (left, right, zero) = (f.new_block("left"), f.new_block("right"), f.constant(0));
    work(&mut f, 1);
    let condition = f.arithmetic(Arithmetic::Equal, f.argument(0), zero);
    f.branch(condition, left, right);
    for block in [left, right] {
        f.start_block(block);
        f.ret(None);
    }
    add_kernel(&mut module, |f| {
        work(f, 9);
        call(f, "tail", &[]);
        call(f, "two_ways", &[f.argument(0)]);
    });
    let report = late(&mut module, "INSTRUMENT_FUNCTIONS=4");
    assert_eq!(map(&module), "F:1:two_ways\nK:k\n");
    assert_eq!([0, 1].map(|way| words_on(&module, Wave::default(), way)), [[6, 1], [6, 1]]);
    let skipped = [(SkipReason::BelowThreshold, 1), (SkipReason::MustTailCall, 1)];
    assert_eq!(report.summary.skipped, skipped.into());
}

#[test]
fn markers_guards_and_lane_loops_do_not_count_towards_size() {
    let build = || {
        let mut module = Module::new("gfx1100");
        let mut f = module.function("small", &[]);
        let pointer = f.constant_of(Type::GLOBAL, 0);
        f.enter("a");
        let value = f.load(Type::I32, pointer);
        f.data("b", value);
        f.exit();
        f.ret(None);
        calling(&mut module, &["small"]);
        module
    };
    for (threshold, kept) in [(1, true), (2, false)] {
        let settings = format!("INSTRUMENT_FUNCTIONS={threshold} TRACE_ADDRESSES=memory");
        assert_eq!(instrument(&mut build(), &settings).contains("F:"), kept);
        assert_eq!(late(&mut build(), &settings).map.to_string().contains("F:"), kept);
    }
}

#[test]
fn inlined_functions_are_judged_by_their_early_size() {
    let mut module = Module::new("gfx1100");
    // Its call could make it grow, so it is marked early and pruned late.
    let mut f = module.function("small", &[]);
    work(&mut f, 3);
    call(&mut f, "large", &[]);
    f.ret(None);
    add_function(&mut module, "large", 6);
    calling(&mut module, &["small", "large"]);
    compile(&mut module, "INSTRUMENT_FUNCTIONS=5", inline_all);
    assert_eq!(map(&module), "F:1:large\nK:k\n");
    // Function scopes are never fused.
    assert_eq!(words(&module), [6, 1, 6, 1]);
}

#[test]
fn surviving_functions_are_measured_again() {
    let mut module = Module::new("gfx1100");
    add_function(&mut module, "shrinks", 9);
    add_function(&mut module, "part", 5);
    let mut f = module.function("grows", &[]);
    (0..2).for_each(|_| call(&mut f, "part", &[]));
    f.ret(None);
    calling(&mut module, &["shrinks", "grows"]);
    compile(&mut module, "INSTRUMENT_FUNCTIONS=5", |module| {
        module.inline_calls(|callee| callee != "grows");
        shrink(module, "shrinks");
    });
    assert_eq!(map(&module), "F:1:grows\nK:k\n");
    assert_eq!(words(&module), [6, 1]);
}

#[test]
fn a_function_that_cannot_outgrow_the_threshold_is_never_marked() {
    let mut module = Module::new("gfx1100");
    add_function(&mut module, "leaf", 3);
    let mut f = module.function("accessor", &[]);
    call(&mut f, "leaf", &[]);
    f.ret(None);
    calling(&mut module, &["accessor"]);
    let report = compile(&mut module, "INSTRUMENT_FUNCTIONS=5", |module| {
        assert!(!module.to_string().contains("asm"));
    });
    assert_eq!(report.summary.skipped[&SkipReason::BelowThreshold], 2);
    assert_eq!(map(&module), "K:k\n");
}

#[test]
fn clones_share_an_id_and_one_small_clone_prunes_all() {
    for (shrunk, expected) in [(false, vec![6, 1, 6, 1]), (true, vec![])] {
        let mut module = Module::new("gfx1100");
        add_function(&mut module, "f", 9);
        calling(&mut module, &["f", "f.clone"]);
        compile(&mut module, "INSTRUMENT_FUNCTIONS=5", |module| {
            let key =
                module.attribute(module.find("f").unwrap(), "sqtt-function").unwrap().to_owned();
            let mut clone = module.function("f.clone", &[]);
            let handle = clone.function();
            let inner = clone.call("f", &[], Type::Void);
            clone.ret(None);
            assert!(module.inline_call(inner));
            module.set_attribute(handle, "sqtt-function", &key);
            if shrunk {
                shrink(module, "f.clone");
            }
        });
        assert_eq!(words(&module), expected);
    }
}

#[test]
fn pruning_spares_numeric_markers_and_scheduling_barriers() {
    let mut module = Module::new("gfx1100");
    let mut f = module.function("small", &[]);
    let next = f.new_block("next");
    f.jump(next);
    f.start_block(next);
    intrinsic(&mut f, "sched.barrier", 0);
    f.ret(None);
    add_kernel(&mut module, |f| {
        call(f, "small", &[]);
        work(f, 1);
        [1 << 2 | 2, 1 << 2 | 1].into_iter().for_each(|word| intrinsic(f, "s.ttracedata", word));
    });
    compile(&mut module, "INSTRUMENT_FUNCTIONS=5 GUARD=branch MEM_BARRIER=none", inline_all);
    assert_eq!(outline(&module), "sched trace: full full skip:");
    assert_eq!(words(&module), [6, 5]);
}

#[test]
fn helpers_that_open_or_close_their_callers_scope_get_none_of_their_own() {
    type Body = fn(&mut Builder<'_>);
    let helpers: [(&str, Body); 6] = [
        ("open", |f| f.enter("a")),
        ("next", |f| {
            f.exit();
            f.enter("b");
        }),
        ("close", |f| f.exit()),
        ("open_indirectly", |f| call(f, "open", &[])),
        ("close_by_number", |f| numeric(f, 1)),
        ("balanced", |f| {
            ["open_indirectly", "next", "close_by_number"].iter().for_each(|to| call(f, to, &[]));
        }),
    ];
    let mut module = Module::new("gfx1100");
    for (name, body) in helpers {
        let mut f = module.function(name, &[]);
        work(&mut f, 5);
        body(&mut f);
        f.ret(None);
    }
    calling(&mut module, &["open", "balanced", "close"]);
    let report = late(&mut module, "INSTRUMENT_FUNCTIONS=2");
    assert_eq!(report.summary.skipped[&SkipReason::UnbalancedScopes], 5);
    assert_eq!(map(&module), "F:1:balanced\nK:k\nU:2:a\nU:3:b\n");
    assert_eq!(words(&module), [10, 6, 10, 15, 1, 1, 1]);
}

#[test]
fn rows_come_in_order_with_definitions_and_inline_chains() {
    let mut module = Module::new("gfx942");
    let mut f = module.function("leaf", &[]);
    f.set_line("leaf.h", 10);
    work(&mut f, 3);
    f.set_line("leaf.h", 12);
    let pointer = f.constant_of(Type::LDS, 0);
    f.load(Type::I32, pointer);
    f.ret(None);
    let mut f = module.function("middle", &[]);
    f.set_line("middle.h", 20);
    call(&mut f, "leaf", &[]);
    f.ret(None);
    add_kernel(&mut module, |f| {
        f.set_line("k.hip", 30);
        f.point("p");
        f.enter("s");
        f.set_line("k.hip", 33);
        call(f, "middle", &[]);
        f.exit();
    });
    let settings = "INSTRUMENT_FUNCTIONS=3 INSTRUMENT_BARRIERS=1 TRACE_ADDRESSES=lds";
    compile(&mut module, settings, inline_all);
    let expected = [
        "F:1:leaf@leaf.h:10",
        "K:k@k.hip:30",
        "P:2:p",
        "U:3:s",
        "P:4:barrier_signal",
        "P:5:barrier_wait",
        "P:6:barrier",
        "W:64",
        "P:7:addr_trace_lds_load@leaf.h:12 -> middle.h:20 -> k.hip:33",
        "R:7:extra_payload_count=66",
    ];
    assert_eq!(map(&module).lines().collect::<Vec<_>>(), expected);
}
