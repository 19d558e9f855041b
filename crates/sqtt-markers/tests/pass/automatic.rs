//! Barrier and memory-run markers.

use sqtt_markers::ir::{Builder, Event, Memory, Module, Type, Wave};
use sqtt_markers::pass::{self, Problem, SiteKind, SkipReason, Unit};

use crate::support::*;

/// Appends one instruction for each letter.
fn program(f: &mut Builder<'_>, letters: &str) {
    let [global, lds, private, constant] =
        [Type::GLOBAL, Type::LDS, Type::PRIVATE, Type::CONSTANT].map(|ty| f.constant_of(ty, 64));
    let value = f.argument(0);
    for letter in letters.chars() {
        match letter {
            'L' => _ = f.load(Type::I32, global),
            'S' => f.store(value, global),
            'A' => _ = f.atomic_add(global, value),
            'l' => _ = f.load(Type::I32, lds),
            'p' => _ = f.load(Type::I32, private),
            'c' => _ = f.load(Type::I32, constant),
            '.' => work(f, 1),
            'd' => call(f, "llvm.dbg.value", &[]),
            'f' => call(f, "elsewhere", &[]),
            '*' => f.point("user"),
            '|' => {
                let next = f.new_block("next");
                f.jump(next);
                f.start_block(next);
            }
            _ => panic!("unknown letter {letter}"),
        }
    }
}

/// For each memory marker, its kind and how many accesses ran before it.
fn runs(letters: &str, limits: &str) -> String {
    let under = |guard: &str| {
        let mut module = kernel("gfx1100", |f| program(f, letters));
        let map = compile(&mut module, &format!("INSTRUMENT_MEMORY={limits} {guard}"), |_| {}).map;
        let run = module.run("k", &[0], Wave::default(), &mut Memory::default()).unwrap();
        let mut accesses = 0;
        let marker = |event: &Event| {
            accesses += usize::from(matches!(event, Event::Access { .. }));
            let Event::Trace(sent) = event else { return None };
            let row =
                map.rows().iter().find(|row| row.id().is_some_and(|id| id.get() << 2 == sent.word));
            Some(format!("{}@{accesses}", row?.name().strip_prefix("vmem_")?))
        };
        run.events.iter().filter_map(marker).collect::<Vec<_>>().join(" ")
    };
    let unguarded = under("SCOPE_CU=-1");
    assert_eq!([under("GUARD=asm"), under("GUARD=branch")], [unguarded.as_str(); 2]);
    unguarded
}

fn barriers() -> Module {
    kernel("gfx1200", |f| {
        intrinsic(f, "s.barrier.signal", 0);
        call(f, "llvm.dbg.value", &[]);
        intrinsic(f, "s.barrier.wait", 0);
        intrinsic(f, "s.barrier.signal.var", 0);
        work(f, 1);
        intrinsic(f, "s.barrier.wait", 0);
        call(f, "llvm.amdgcn.s.barrier", &[]);
    })
}

#[test]
fn a_pair_a_lone_signal_a_lone_wait_and_a_full_barrier_give_four_markers() {
    let mut module = barriers();
    let settings = "INSTRUMENT_BARRIERS=1 INSTRUMENT_MEMORY=1:0 SCOPE_CU=-1 MEM_BARRIER=none";
    let rows = "P:1:barrier_signal\nP:2:barrier_wait\nP:3:barrier\nP:4:vmem_load\nP:5:vmem_store\n";
    assert_eq!(instrument(&mut module, settings), format!("K:k\n{rows}"));
    assert_eq!(
        outline(&module).replace(" sched", ""),
        "signal imm wait signal imm imm wait imm barrier"
    );
    assert_eq!(words(&module), [3 << 2, 1 << 2, 2 << 2, 3 << 2]);
}

#[test]
fn barriers_are_not_marked_unless_asked() {
    let mut module = barriers();
    assert_eq!(instrument(&mut module, ""), "K:k\n");
    assert_eq!(outline(&module), "signal wait signal wait barrier");
}

#[test]
fn runs_break_on_size_and_kind() {
    assert_eq!(runs("LLSLLL", "2:9"), "load@2 store@3 load@5 load@6");
    assert_eq!(runs("SAS", "9:0"), "store@3");
}

#[test]
fn runs_break_on_a_gap_of_real_instructions() {
    assert_eq!(runs("L..L...L", "9:2"), "load@2 load@3");
    assert_eq!(runs("LddL", "9:0"), "load@2");
}

#[test]
fn runs_break_at_blocks_calls_and_other_markers() {
    assert_eq!(runs("L|LfL*L", "9:9"), "load@1 load@2 load@3 load@4");
}

#[test]
fn lds_stack_and_constant_loads_are_not_vector_memory() {
    assert_eq!(runs("lpc", "1:0"), "");
    assert_eq!(runs("LlL", "9:1"), "load@3");
    assert_eq!(runs("LlL", "9:0"), "load@1 load@3");
}

#[test]
fn copies_and_special_loads_are_vector_memory() {
    let (load, store) = (Some(1 << 2), Some(2 << 2));
    for (callee, spaces, word) in [
        ("llvm.amdgcn.raw.ptr.buffer.load.lds", [8, 3], load),
        ("llvm.amdgcn.struct.tbuffer.store.i32", [8, 8], store),
        ("llvm.amdgcn.raw.atomic.buffer.load.i32", [8, 8], load),
        ("llvm.amdgcn.global.load.lds", [1, 3], load),
        ("llvm.amdgcn.load.to.lds.p1", [1, 3], load),
        ("llvm.amdgcn.global.load.tr.b128", [1, 1], load),
        ("llvm.amdgcn.global.store.async.from.lds.b32", [1, 3], store),
        ("llvm.amdgcn.tensor.load.to.lds", [1, 1], load),
        ("llvm.memcpy.p1.p3.i64", [1, 3], store),
        ("llvm.memcpy.p3.p1.i64", [3, 1], load),
        ("llvm.memcpy.p5.p4.i64", [5, 4], None),
    ] {
        let mut module = kernel("gfx1100", |f| {
            let pointers = spaces.map(|space| f.constant_of(Type::Pointer(space), 0));
            call(f, callee, &pointers);
        });
        instrument(&mut module, "INSTRUMENT_MEMORY=1:0");
        assert_eq!(words(&module), word.as_slice(), "{callee}");
    }
}

#[test]
fn the_summary_has_the_settings_and_the_counts() {
    let summary =
        late(&mut kernel("gfx942", |f| program(f, "LcS*")), "INSTRUMENT_MEMORY=4:4").summary;
    assert_eq!(summary.marked, [(SiteKind::Named, 1), (SiteKind::MemoryRun, 2)].into());
    assert_eq!(summary.skipped, [(SkipReason::ConstantLoad, 1)].into());
    let text = summary.to_string();
    assert!(text.contains("SQTT_SCOPE_CU=0x3"));
    assert!(text.ends_with("marked memory runs: 2\nskipped loads from constant memory: 1"));
}

#[test]
fn conflicting_settings_are_an_error_and_leave_the_module_alone() {
    let mut settings = config("INSTRUMENT_MEMORY=1:0");
    settings.addresses.memory = true;
    let mut module = kernel("gfx942", |f| program(f, "LS*"));
    let before = module.to_string();
    for report in
        [pass::early(&mut module, &settings), pass::late(&mut module, &settings, Unit::Whole)]
    {
        assert!(matches!(report.into_result().unwrap_err().problem, Problem::Config(_)));
    }
    assert_eq!(module.to_string(), before);
}
