//! The instructions that send a word, and clock packing.

use amdgpu_target::Processor;
use sqtt_markers::ir::{Memory, Module, Wave};
use sqtt_markers::pass::Problem;

use crate::support::*;

const PACKED: &str = "SHADER_CLOCK_BITS=12";

fn scope(processor: &str) -> Module {
    kernel(processor, |f| {
        f.enter("a");
        work(f, 1);
        f.exit();
    })
}

#[test]
fn a_full_word_is_a_move_a_wait_and_a_trace_at_the_markers_line() {
    for (processor, wait) in [("gfx90a", 0), ("gfx1030", 3), ("gfx1200", 3)] {
        let mut module = kernel(processor, |f| {
            f.set_line("k.hip", 7);
            numeric(f, 42);
            f.set_line("k.hip", 8);
            call(f, "llvm.amdgcn.s.ttracedata", &[f.argument(0)]);
        });
        instrument(&mut module, "SCOPE_CU=-1");
        let text = module.to_string();
        let asm = format!(r#"asm "s_mov_b32 m0, $1\ns_nop {wait}\ns_ttracedata" "={{m0}},"#);
        assert!(text.contains(&format!("{asm}i\" 42  ; k.hip:7")), "{text}");
        assert!(
            text.contains(&format!("{asm}s\" %"))
                && text.contains("readfirstlane.i32 %0  ; k.hip:8")
        );
        assert!(!text.contains("llvm.amdgcn.s.ttracedata"));
    }
}

#[test]
fn every_processor_with_a_thread_trace_runs_its_markers() {
    let traced =
        Processor::all().filter_map(|processor| Some((processor, processor.info()?.trace?)));
    assert!(traced.clone().count() > 30);
    for (processor, trace) in traced {
        let mut module = scope(processor.as_str());
        assert_eq!(instrument(&mut module, "SCOPE_CU=-1 MEM_BARRIER=none"), "K:k\nU:1:a\n");
        assert_eq!(words(&module), [6, 1], "{processor}");
        let form = if trace.immediate_data { "imm" } else { "full" };
        assert_eq!(outline(&module), format!("sched {form} sched sched {form} sched"));
    }
}

#[test]
fn an_immediate_that_the_program_came_with_is_guarded_and_keeps_its_id() {
    let mut module = kernel("gfx1100", |f| {
        intrinsic(f, "s.ttracedata.imm", 4);
        f.point("a");
    });
    assert_eq!(instrument(&mut module, "GUARD=branch MEM_BARRIER=none"), "K:k\nP:2:a\n");
    assert_eq!(outline(&module), "trace: imm imm skip:");
}

#[test]
fn gfx12_packs_the_clock_from_its_own_source() {
    for (processor, source) in [
        ("gfx1200", "s.getreg 22813"),
        ("gfx12-generic", "s.getreg 22813"),
        ("gfx1250", "llvm.readcyclecounter"),
    ] {
        let mut module = scope(processor);
        let map = instrument(&mut module, PACKED);
        assert_eq!(map, "M:shader_clock_bits=12;shader_clock_shift=4\nK:k\nU:1:a\n");
        assert_eq!(module.to_string().matches(source).count(), 2);
        let wave = Wave { clock: 0x7_0005_AB00, ..Wave::default() };
        let run = module.run("k", &[0], wave, &mut Memory::default()).unwrap();
        assert!(run.trace().all(|sent| !sent.immediate));
        // The wave takes fewer than 256 cycles, which is the low digit of the field.
        let coarse: Vec<_> = run.words().iter().map(|word| word & 0xFF0F_FFFF).collect();
        assert_eq!(coarse, [0xAB00_0006, 0xAB00_0001]);
    }
}

#[test]
fn packing_touches_no_numeric_word_but_the_exit() {
    let mut module = kernel("gfx1200", |f| {
        numeric(f, 42);
        call(f, "llvm.amdgcn.s.ttracedata", &[f.argument(0)]);
        numeric(f, 1);
    });
    instrument(&mut module, "SHADER_CLOCK_BITS=4 SHADER_CLOCK_SHIFT=12");
    assert_eq!(
        words_on(&module, Wave { clock: 0x9000, ..Wave::default() }, 1),
        [42, 1, 0x9000_0001]
    );
}

#[test]
fn the_layout_is_recorded_only_if_a_word_was_packed() {
    assert_eq!(instrument(&mut scope("gfx1100"), PACKED), "K:k\nU:1:a\n");
    assert_eq!(instrument(&mut kernel("gfx1200", |f| numeric(f, 40)), PACKED), "K:k\n");
}

#[test]
fn payloads_conflict_with_packing_only_where_there_is_packing() {
    let data = |processor| late(&mut kernel(processor, |f| f.data("d", f.argument(0))), PACKED);
    assert_eq!(problems(&data("gfx1200")), [Problem::PayloadWithClock { name: "d".into() }]);
    assert!(data("gfx1200").into_result().is_err());
    assert_eq!(problems(&data("gfx942")), []);
}

#[test]
fn ids_must_fit_below_the_clock() {
    let points = |count: u32| {
        let mut module = kernel("gfx1200", |f| (0..count).for_each(|n| f.point(&n.to_string())));
        problems(&late(&mut module, "SHADER_CLOCK_BITS=28"))
    };
    assert_eq!(points(3), []);
    assert_eq!(points(4), [Problem::TooManyIds { count: 4, largest: 3 }]);
}
