//! The suite for every target, level, `-g` setting and mode: the IR verifies, the object links,
//! and its code agrees with its function map.

use std::collections::BTreeSet;

use sqtt_markers::funcmap::{FuncMap, RowKind};
use sqtt_markers::wire::{AddressOp, Marker};

use crate::modes::{MODES, Mode, for_each_target};
use crate::tools::clang::Target;
use crate::tools::code_object::{
    constant_markers, disassemble, function_map, names, names_in_code, reads_guard_condition,
};

for_each_target!(check_target);

fn check_target(target: Target) {
    for level in ["-O0", "-O2", "-O3"] {
        for debug in ["-g0", "-g"] {
            for mode in MODES {
                println!("{target} {level} {debug} {mode:?}");
                let object = mode.suite(target, level).args([debug]).output();
                let map = function_map(&object);
                check_map(&map, target, mode, debug == "-g");
                check_code(&disassemble(&object), &map, target, level, mode);
            }
        }
    }
}

fn check_map(map: &FuncMap, target: Target, mode: Mode, has_debug_info: bool) {
    assert_eq!(map.collisions().count(), 0);
    let kernels = ["histogram", "matmul", "outer_product", "reduce", "templates"];
    assert_eq!(names(map, RowKind::Kernel), kernels);
    let scopes =
        "accumulate count evaluate fetch gather load multiply settle shuffle store tile tree";
    assert_eq!(names(map, RowKind::Scope).join(" "), scopes);
    assert_eq!(names(map, RowKind::Function).contains(&"settle"), mode.has("FUNCTIONS"));
    assert_eq!(map.clock().is_some(), mode.has("CLOCK") && target.processor.starts_with("gfx12"));
    assert_eq!(
        map.wave_size().map(|wave| wave.lanes()),
        mode.has("ADDRESSES").then_some(target.lanes)
    );
    if mode.has("ADDRESSES") {
        use AddressOp::*;
        for op in [Load, Store, Atomic, BufferLoad, BufferStore, BackwardPermute] {
            assert!(!names(map, RowKind::Address(op)).is_empty(), "no {op:?}");
        }
    }
    for row in
        map.rows().iter().filter(|row| matches!(row.kind(), RowKind::Kernel | RowKind::Function))
    {
        let is_located = row.location().is_some_and(|at| at.contains("suite.hip:"));
        assert_eq!(is_located, has_debug_info, "{row:?}");
    }
}

fn check_code(code: &[String], map: &FuncMap, target: Target, level: &str, mode: Mode) {
    let mut expected: BTreeSet<_> =
        map.ids().map(|id| map.get(id).unwrap().name().into()).collect();
    // Without optimisation, a numbered marker's word is computed at run time.
    expected.extend((level != "-O0").then(|| "#1000".to_owned()));
    // Two are chosen at run time, and two have their IDs whether they are used or not.
    for name in ["odd", "even", "barrier_signal", "barrier_wait"] {
        expected.remove(name);
    }
    assert_eq!(names_in_code(code, map), expected);

    let markers = constant_markers(code, map);
    assert!(markers.contains(&Marker::Exit));
    for row in map.rows().iter().filter(|row| matches!(row.kind(), RowKind::Address(_))) {
        assert!(markers.contains(&Marker::Point(row.id().unwrap())), "{row:?} is not in the code");
    }

    let is_gfx9 = target.processor.starts_with("gfx9");
    let has_immediates = code.iter().any(|at| at.starts_with("s_ttracedata_imm"));
    assert_eq!(has_immediates, !is_gfx9 && map.clock().is_none());
    let reads_position = code.iter().any(|at| at.starts_with("s_getreg") && at.contains("HW_ID"));
    assert_eq!(reads_position, !mode.has("SCOPE_CU=-1"));
    for pair in code.windows(2).filter(|pair| pair[1] == "s_ttracedata") {
        assert_eq!(pair[0], if is_gfx9 { "s_nop 0" } else { "s_nop 3" });
    }
    assert_eq!(reads_guard_condition(code), None);
}
