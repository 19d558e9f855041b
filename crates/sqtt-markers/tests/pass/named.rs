//! Named markers.

use sqtt_markers::ir::{Arithmetic, Builder, Memory, Module, Type, Value, Wave};
use sqtt_markers::pass::{self, Ir, Problem, SiteKind};

use crate::support::*;

const HEADERS: [&str; 2] = ["__sqtt_named_marker_", "sqtt_marker_"];

fn is_zero(f: &mut Builder<'_>) -> Value {
    let zero = f.constant(0);
    f.arithmetic(Arithmetic::Equal, f.argument(0), zero)
}

/// A function that passes its argument on as unoptimised code does: through a stack slot.
fn add_wrapper(module: &mut Module, name: &str, callee: &str, exported: bool) {
    let mut f = module.function(name, &[Type::CONSTANT]);
    if exported {
        f.export();
    }
    let slot = f.stack_slot();
    let slot = f.cast(slot, Type::FLAT);
    f.store(f.argument(0), slot);
    let text = f.load(Type::CONSTANT, slot);
    call(&mut f, callee, &[text]);
    f.ret(None);
}

fn call_with(f: &mut Builder<'_>, callee: &str, text: &str) {
    let text = f.string(text);
    call(f, callee, &[text]);
}

#[test]
fn the_sentinels_of_both_headers_give_amds_rows_and_words() {
    for prefix in HEADERS {
        let mut module = kernel("gfx1200", |f| {
            call_with(f, &format!("{prefix}enter"), "a");
            call_with(f, &format!("{prefix}point"), "b");
            let arguments = [f.string("c"), f.constant(42)];
            call(f, &format!("{prefix}data"), &arguments);
            call_with(f, &format!("{prefix}exit"), "a");
        });
        let report = compile(&mut module, "SCOPE_CU=-1", |_| {});
        let expected = b"K:k\nU:1:a\nP:2:b\nP:3:c\nR:3:extra_payload_count=1\n\0";
        assert_eq!(module.section(".sqtt_funcmap").unwrap(), expected);
        let run = module.run("k", &[0], Wave::default(), &mut Memory::default()).unwrap();
        let sent: Vec<_> = run.trace().map(|sent| (sent.word, sent.immediate)).collect();
        assert_eq!(sent, [(6, true), (8, true), (12, true), (42, false), (1, true)]);
        assert!(!module.to_string().contains(prefix));
        assert_eq!(report.summary.marked[&SiteKind::Named], 4);
    }
}

#[test]
fn one_string_gets_an_id_for_each_kind_of_marker() {
    let mut module = kernel("gfx942", |f| {
        for _ in 0..2 {
            f.enter("x");
            f.point("x");
            f.data("x", f.argument(0));
            f.exit();
            work(f, 1);
        }
    });
    assert_eq!(
        instrument(&mut module, ""),
        "K:k\nU:1:x\nP:2:x\nP:3:x\nR:3:extra_payload_count=1\n"
    );
    assert_eq!(words_on(&module, Wave::default(), 9), [6, 8, 12, 9, 1, 6, 8, 12, 9, 1]);
}

#[test]
fn exit_and_enter_fuse_only_with_nothing_between() {
    let words_with = |between: fn(&mut Builder<'_>)| {
        let mut module = kernel("gfx1100", |f| {
            f.enter("a");
            f.exit();
            between(f);
            f.enter("b");
            f.exit();
        });
        instrument(&mut module, "");
        words(&module)
    };
    assert_eq!(words_with(|_| {}), [6, 11, 1]);
    assert_eq!(words_with(|f| call(f, "llvm.dbg.value", &[])), [6, 11, 1]);
    assert_eq!(words_with(|f| work(f, 1)), [6, 1, 10, 1]);
    assert_eq!(words_with(|f| f.exit()), [6, 1, 11, 1]);
}

#[test]
fn a_payload_is_the_first_active_lanes_value_cut_or_widened_to_a_word() {
    let mut module = kernel("gfx1100", |f| {
        let values =
            [f.lane_id(), f.constant_of(Type::I64, 7 << 32 | 5), f.constant_of(Type::BOOL, 1)];
        values.into_iter().for_each(|value| f.data("v", value));
    });
    instrument(&mut module, "");
    assert_eq!(words_on(&module, Wave { exec: 0b11000, ..Wave::default() }, 0), [4, 3, 4, 5, 4, 1]);
}

#[test]
fn nested_wrappers_are_inlined_at_every_call_with_or_without_the_early_phase() {
    let build = || {
        let mut module = Module::new("gfx1100");
        add_wrapper(&mut module, "outer", "inner", false);
        add_wrapper(&mut module, "inner", "__sqtt_named_marker_point", false);
        add_kernel(&mut module, |f| {
            call_with(f, "outer", "a");
            call_with(f, "inner", "a");
            call_with(f, "outer", "b");
        });
        module
    };
    let (mut optimised, mut unoptimised) = (build(), build());
    instrument(&mut optimised, "INSTRUMENT_FUNCTIONS=1");
    assert_eq!(late(&mut unoptimised, "").diagnostics, []);
    for module in [optimised, unoptimised] {
        assert_eq!(map(&module), "K:k\nP:1:a\nP:2:b\n");
        assert_eq!(words(&module), [4, 4, 8]);
        assert_eq!(module.functions().count(), 1);
    }
}

#[test]
fn a_function_with_its_own_literal_is_not_inlined() {
    let mut module = Module::new("gfx1100");
    let mut f = module.function("marked", &[]);
    f.point("here");
    f.ret(None);
    add_kernel(&mut module, |f| call(f, "marked", &[]));
    instrument(&mut module, "");
    assert!(module.to_string().contains("call marked"));
    assert_eq!(words(&module), [4]);
}

#[test]
fn a_wrapper_that_other_modules_can_call_marks_under_its_own_name() {
    let mut module = Module::new("gfx1100");
    add_wrapper(&mut module, "mark", "sqtt_marker_point", true);
    add_kernel(&mut module, |f| call_with(f, "mark", "a"));
    let report = late(&mut module, "").into_result().unwrap();
    assert_eq!(problems(&report), [Problem::WrapperKept]);
    assert_eq!(map(&module), "K:k\nP:1:mark\nP:2:a\n");
    assert_eq!(words(&module), [8]);
}

#[test]
fn a_recursive_wrapper_is_an_error_and_not_a_hang() {
    let mut module = Module::new("gfx1100");
    let mut f = module.function("again", &[Type::CONSTANT]);
    let name = f.argument(0);
    ["sqtt_marker_point", "again", "again"].into_iter().for_each(|to| call(&mut f, to, &[name]));
    f.ret(None);
    add_kernel(&mut module, |f| call_with(f, "again", "a"));
    assert_eq!(problems(&late(&mut module, "")), [Problem::UnresolvedName]);
}

#[test]
fn empty_functions_of_a_disabled_header_are_not_sentinels() {
    let mut module = Module::new("gfx1100");
    module.function("sqtt_marker_enter", &[Type::CONSTANT]).ret(None);
    add_kernel(&mut module, |f| f.enter("off"));
    assert_eq!(instrument(&mut module, ""), "K:k\n");
    assert_eq!(words(&module), []);
}

#[test]
fn a_name_may_be_chosen_at_run_time() {
    let by_select = |f: &mut Builder<'_>| {
        let (condition, a, b) = (is_zero(f), f.string("a"), f.string("tab"));
        let b = f.offset(b, 2);
        f.select(condition, a, b)
    };
    let by_phi = |f: &mut Builder<'_>| {
        let (entry, other, join) = (f.current_block(), f.new_block("other"), f.new_block("join"));
        let (condition, a, b) = (is_zero(f), f.string("a"), f.string("b"));
        f.branch(condition, join, other);
        f.start_block(other);
        f.jump(join);
        f.start_block(join);
        let name = f.phi(Type::CONSTANT, &[(a, entry), (b, other)]);
        f.cast(name, Type::FLAT)
    };
    for choose in [by_select, by_phi] {
        let mut module = kernel("gfx1200", |f| {
            let name = choose(f);
            call(f, "sqtt_marker_enter", &[name]);
            let value = f.constant(77);
            call(f, "sqtt_marker_data", &[name, value]);
            call(f, "sqtt_marker_exit", &[name]);
        });
        assert!(instrument(&mut module, "").starts_with("K:k\nU:1:a\nU:2:b\nP:3:a\n"));
        assert_eq!(words_on(&module, Wave::default(), 0), [6, 12, 77, 1]);
        assert_eq!(words_on(&module, Wave::default(), 1), [10, 16, 77, 1]);
    }
}

#[test]
fn a_name_that_cannot_be_known_is_an_error_at_its_line() {
    let mut module = kernel("gfx1100", |f| {
        f.set_line("k.hip", 3);
        let table = f.constant_of(Type::GLOBAL, 64);
        let name = f.load(Type::FLAT, table);
        call(f, "sqtt_marker_enter", &[name]);
        call(f, "sqtt_marker_exit", &[name]);
        f.point("");
        call_with(f, "sqtt_marker_data", "lonely");
    });
    assert_eq!(pass::early(&mut module, &config("")).diagnostics, []);
    let report = late(&mut module, "");
    assert_eq!(
        problems(&report),
        [Problem::UnresolvedName, Problem::EmptyName, Problem::MissingPayload]
    );
    let message = report.into_result().unwrap_err().to_string();
    assert!(message.starts_with("k.hip:3: in k: a marker's name must be a string literal"));
}

#[test]
fn a_variable_whose_address_escapes_does_not_give_a_name() {
    let mut module = kernel("gfx1100", |f| {
        let (slot, text) = (f.stack_slot(), f.string("stale"));
        f.store(text, slot);
        call(f, "overwrite", &[slot]);
        let name = f.load(Type::CONSTANT, slot);
        call(f, "sqtt_marker_point", &[name]);
    });
    assert_eq!(problems(&late(&mut module, "")), [Problem::UnresolvedName]);
}

#[test]
fn a_name_cannot_forge_rows() {
    let mut module = kernel("gfx1100", |f| {
        ["a@b\nK:c", "a@b\nK:c", "addr_trace_load"].into_iter().for_each(|name| f.point(name));
    });
    let report = pass::early(&mut module, &config("")).into_result().unwrap();
    assert!(matches!(
        problems(&report)[..],
        [Problem::NameChanged { .. }, Problem::NameChanged { .. }]
    ));
    assert_eq!(late(&mut module, "").map.to_string(), "K:k\nP:1:a_b_K:c\nP:2:_addr_trace_load\n");
}

#[test]
fn a_target_without_markers_is_named() {
    for processor in ["gfx803", "gfx1300", ""] {
        let target = || processor.to_owned();
        let report = late(&mut kernel(processor, |f| f.point("a")), "");
        assert_eq!(problems(&report), [Problem::UnsupportedTarget { target: target() }]);
        assert!(report.into_result().is_err());

        let report = late(&mut kernel(processor, |_| {}), "INSTRUMENT_BARRIERS=1");
        assert_eq!(problems(&report), [Problem::TargetSkipped { target: target() }]);
        assert!(!report.into_result().unwrap().changed);
    }
}
