//! IDs, and the ledger that carries markers between phases and modules.

use sqtt_markers::funcmap::FuncMap;
use sqtt_markers::ir::{Arithmetic, Module, Type};
use sqtt_markers::pass::{self, Ir, Problem, SkipReason, Unit};

use crate::support::*;

#[test]
fn with_functions_the_markers_with_most_sites_come_first() {
    let mut module = Module::new("gfx1100");
    for name in ["once", "thrice"] {
        let mut f = module.function(name, &[]);
        work(&mut f, 5);
        f.ret(None);
    }
    add_kernel(&mut module, |f| {
        f.point("rare");
        (0..3).for_each(|_| f.point("common"));
        ["once", "thrice", "thrice", "thrice"].iter().for_each(|callee| call(f, callee, &[]));
    });
    compile(&mut module, "INSTRUMENT_FUNCTIONS=2", inline_all);
    assert_eq!(map(&module), "F:1:thrice\nF:3:once\nK:k\nP:4:rare\nP:2:common\n");
}

#[test]
fn a_name_first_seen_late_shares_its_row() {
    let mut module = Module::new("gfx1100");
    let mut f = module.function("name_of", &[]);
    let name = f.string("a");
    f.ret(Some(name));
    add_kernel(&mut module, |f| {
        f.point("other");
        f.point("a");
        let name = f.call("name_of", &[], Type::CONSTANT);
        call(f, "sqtt_marker_point", &[name]);
    });
    compile(&mut module, "INSTRUMENT_FUNCTIONS=5", inline_all);
    assert_eq!(map(&module), "K:k\nP:2:other\nP:1:a\n");
    assert_eq!(words(&module), [8, 4, 4]);
}

#[test]
fn automatic_markers_compete_for_the_immediate_form() {
    let mut module = kernel("gfx1100", |f| {
        (0..70).for_each(|n| f.point(&format!("p{n}")));
        (0..2).for_each(|_| call(f, "llvm.amdgcn.s.barrier", &[]));
    });
    assert!(instrument(&mut module, "INSTRUMENT_BARRIERS=1 SCOPE_CU=-1").contains("P:1:barrier\n"));
    let outline = outline(&module);
    assert_eq!(["imm", "full"].map(|form| outline.matches(form).count()), [62 + 2, 8]);
}

#[test]
fn ids_of_numeric_markers_are_left_free() {
    let mut module = kernel("gfx1100", |f| {
        numeric(f, 1 << 2);
        // As unoptimised code computes `id << 2 | 2`.
        let (slot, two) = (f.stack_slot(), f.constant(2));
        f.store(two, slot);
        let id = f.load(Type::I32, slot);
        let word = f.arithmetic(Arithmetic::ShiftLeft, id, two);
        let word = f.arithmetic(Arithmetic::Or, word, two);
        call(f, "llvm.amdgcn.s.ttracedata", &[word]);
        // As the newer header writes a point.
        let word = f.constant(4 << 2);
        let word = f.call("llvm.amdgcn.readfirstlane.i32", &[word], Type::I32);
        let args = [word, f.constant(3)];
        f.asm("s_mov_b32 m0, $1\n\ts_nop $2\n\ts_ttracedata", "={m0},s,i", &args, Type::I32);
        f.point("a");
        f.point("b");
    });
    assert_eq!(instrument(&mut module, ""), "K:k\nP:3:a\nP:5:b\n");
    assert_eq!(words(&module), [4, 10, 16, 12, 20]);
    assert_eq!(outline(&module).matches("guarded").count(), 5);
}

#[test]
fn a_numeric_marker_of_unknown_id_draws_a_warning_if_it_could_take_a_name() {
    for (named, expected) in [(true, vec![Problem::DynamicNumericMarker]), (false, vec![])] {
        let mut module = kernel("gfx1100", |f| {
            call(f, "llvm.amdgcn.s.ttracedata", &[f.argument(0)]);
            if named {
                f.point("a");
            }
        });
        assert_eq!(problems(&late(&mut module, "").into_result().unwrap()), expected);
    }
}

#[test]
fn parts_of_a_program_do_not_collide() {
    let linked = |unit| {
        let section = |n: u32| {
            let mut module =
                kernel("gfx1100", |f| (0..20).for_each(|m| f.point(&format!("{n}.{m}"))));
            pass::late(&mut module, &config(""), unit).map.to_bytes()
        };
        FuncMap::parse(&(0..40).flat_map(section).collect::<Vec<u8>>()).0
    };
    assert_eq!(linked(Unit::Whole).collisions().count(), 20);
    assert_eq!(linked(Unit::Part).collisions().count(), 0);
    assert_eq!(linked(Unit::Part).ids().count(), 800);
}

#[test]
fn a_first_id_overrides_the_hash() {
    for first in [1, 500] {
        let mut module = kernel("gfx1100", |f| f.point("a"));
        let report = pass::late(&mut module, &config(&format!("FIRST_ID={first}")), Unit::Part);
        assert_eq!(report.map.to_string(), format!("K:k\nP:{first}:a\n"));
    }
}

#[test]
fn the_late_phase_needs_only_the_module_and_accepts_a_merged_ledger() {
    let mut module = Module::new("gfx1100");
    let mut f = module.function("f", &[]);
    work(&mut f, 5);
    f.point("a");
    f.ret(None);
    add_kernel(&mut module, |f| {
        call(f, "f", &[]);
        f.point("b");
    });
    pass::early(&mut module, &config("INSTRUMENT_FUNCTIONS=3")).into_result().unwrap();
    let ledger = module.ledger();
    let merged: Vec<String> = ledger.iter().rev().chain(&ledger).cloned().collect();
    module.set_ledger(&merged);
    assert_eq!(late(&mut module, "").map.to_string(), "F:1:f\nK:k\nP:2:b\nP:3:a\n");
    assert_eq!(words(&module), [6, 12, 1, 8]);
}

#[test]
fn a_lost_or_damaged_ledger_is_an_error() {
    for (lines, errors) in [(vec![], 1), (vec!["point".to_owned()], 2)] {
        let mut module = kernel("gfx1100", |f| f.point("a"));
        pass::early(&mut module, &config("")).into_result().unwrap();
        module.set_ledger(&lines);
        let problems = problems(&late(&mut module, ""));
        assert_eq!(problems.len(), errors);
        assert!(problems.iter().all(|problem| matches!(problem, Problem::DamagedLedger { .. })));
    }
}

#[test]
fn running_a_phase_again_changes_nothing() {
    let settings = "INSTRUMENT_FUNCTIONS=1 INSTRUMENT_BARRIERS=1";
    let mut module = Module::new("gfx1100");
    let mut f = module.function("f", &[]);
    call(&mut f, "llvm.amdgcn.s.barrier", &[]);
    f.ret(None);
    add_kernel(&mut module, |f| f.point("a"));
    assert!(pass::early(&mut module, &config(settings)).changed);
    assert!(!pass::early(&mut module, &config(settings)).changed);
    assert!(late(&mut module, settings).changed);

    let finished = module.to_string();
    let again = compile(&mut module, settings, |_| {});
    assert_eq!(
        (again.changed, again.summary.skipped[&SkipReason::AlreadyInstrumented]),
        (false, 2)
    );
    assert_eq!(module.to_string(), finished);
}

#[test]
fn code_linked_to_a_finished_module_gets_other_ids() {
    let mut module = kernel("gfx1100", |f| f.point("a"));
    instrument(&mut module, "");
    let mut f = module.kernel("other", &[]);
    f.point("b");
    f.ret(None);
    assert_eq!(instrument(&mut module, ""), "K:k\nP:1:a\n\0K:other\nP:2:b\n");
}
