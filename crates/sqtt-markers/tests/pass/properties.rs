//! Generated modules under generated settings, and proof that the checker can fail.

use amdgpu_target::WaveSize::{Wave32, Wave64};
use gfxkit_test_support::seeded;
use proptest::prelude::*;
use proptest::sample::select;
use sqtt_markers::ir::{Arithmetic, Module, Type, Value, Wave};
use sqtt_markers::pass::{self, Ir, Kind, Op, Unit};

use crate::checker::{Verdict, check};
use crate::generator::{self, Operation, Place, Statement};
use crate::support::*;

fn settings() -> impl Strategy<Value = String> {
    let choices: [&[&str]; 6] = [
        &["", "INSTRUMENT_FUNCTIONS=1", "INSTRUMENT_FUNCTIONS=15", "INSTRUMENT_FUNCTIONS=cost:40"],
        &["", "INSTRUMENT_BARRIERS=on"],
        &[
            "",
            "INSTRUMENT_MEMORY=1:0",
            "INSTRUMENT_MEMORY=3:6",
            "TRACE_ADDRESSES=memory",
            "TRACE_ADDRESSES=lds",
            "TRACE_ADDRESSES=memory,lds",
            "SHADER_CLOCK_BITS=12",
            "SHADER_CLOCK_BITS=10 SHADER_CLOCK_SHIFT=8 INSTRUMENT_MEMORY=2:9",
        ],
        &["MEM_BARRIER=none", "MEM_BARRIER=asm", "MEM_BARRIER=fence"],
        &["", "SCOPE_CU=-1", "SCOPE_CU=-1 SCOPE_WG=5", "SCOPE_WAVE=0xb SCOPE_SIMD=7 SCOPE_WG=0xd"],
        &["GUARD=asm", "GUARD=branch", "GUARD=asm FIRST_ID=58"],
    ];
    choices.map(select).prop_map(|chosen| chosen.join(" "))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn instrumenting_changes_nothing_and_traces_what_happened(
        program in generator::program(),
        settings in settings(),
        (processor, size) in select(vec![
            ("gfx90a", Wave64), ("gfx1030", Wave32), ("gfx1100", Wave64),
            ("gfx1200", Wave32), ("gfx1250", Wave32), ("gfx12-generic", Wave64),
        ]),
        // The functions to inline, as bits; or no early phase at all.
        inlined in prop::option::weighted(0.75, 0..4u8),
        unit in select(vec![Unit::Whole, Unit::Whole, Unit::Part]),
        (seed, exec, place) in (0..256u32, any::<u64>(), prop::array::uniform4(0..4u8)),
    ) {
        let config = config(&settings);
        let plain = generator::build(&program, processor, size, config.clock.is_none());
        let mut module = plain.clone();
        if let Some(inlined) = inlined {
            prop_assert_eq!(pass::early(&mut module, &config).diagnostics, []);
            module.inline_calls(|callee| inlined >> callee[1..].parse::<u8>().unwrap() & 1 == 1);
            module.remove_unused_functions();
        }
        prop_assert_eq!(pass::late(&mut module, &config, unit).diagnostics, []);

        let selected = Wave { size, exec: exec | 1 << (seed % 32), clock: 0xFF00, ..Wave::default() };
        let [slot, simd, cu, workgroup] = place;
        let anywhere = Wave { slot, simd, cu, workgroup, exec: 0b11, ..selected };
        for (wave, seed) in [(selected, seed), (anywhere, !seed & 0xFF)] {
            prop_assert_eq!(check(&plain, &module, &config, wave, seed), Ok(()), "{}", module);
        }
    }
}

const SETTINGS: &str = "TRACE_ADDRESSES=lds GUARD=branch";

/// The verdict on a correctly instrumented kernel after `damage` has been done to it.
fn verdict(wave: Wave, damage: impl FnOnce(&mut Module)) -> Result<(), Verdict> {
    let body = vec![
        Statement::Compute(Arithmetic::Multiply, 9),
        Statement::Data(1),
        Statement::Access(Place::Pointer(Type::LDS), Operation::Store),
    ];
    let plain =
        generator::build(&[vec![Statement::Scopes(vec![(0, body)])]], "gfx1100", Wave32, true);
    let mut module = plain.clone();
    instrument(&mut module, SETTINGS);
    damage(&mut module);
    check(&plain, &module, &config(SETTINGS), wave, 0)
}

fn find(module: &Module, wanted: impl Fn(Kind<'_>) -> bool) -> Vec<Value> {
    let body =
        module.blocks(module.find("k").unwrap()).flat_map(|block| module.instructions(block));
    body.filter(|&at| wanted(module.kind(at))).collect()
}

fn traces(module: &Module) -> Vec<Value> {
    find(
        module,
        |kind| matches!(kind, Kind::Call(text) | Kind::Asm(text) if text.contains("ttracedata")),
    )
}

#[test]
fn the_checker_rejects_the_loss_or_repetition_of_any_trace() {
    let mut count = 0;
    assert_eq!(verdict(Wave::default(), |module| count = traces(module).len()), Ok(()));
    assert_eq!(count, 7);
    for index in 0..count {
        let lost = verdict(Wave::default(), |module| module.remove(traces(module)[index]));
        assert!(matches!(lost, Err(Verdict::TraceDiffers(_))), "{index}: {lost:?}");
        let extra = verdict(Wave::default(), |module| {
            let at = traces(module)[index];
            let text = "s_ttracedata_imm 6";
            module.insert(at, at, Op::Asm { text, constraints: "", args: &[], result: None });
        });
        assert!(matches!(extra, Err(Verdict::TraceDiffers(_))), "{index}: {extra:?}");
    }
}

#[test]
fn the_checker_rejects_a_wrong_map_a_missing_guard_and_changed_behaviour() {
    let renamed = verdict(Wave::default(), |module| module.embed(".sqtt_funcmap", b"U:1:other\n"));
    assert!(matches!(renamed, Err(Verdict::TraceDiffers(_))));

    let outside = Wave { cu: 2, ..Wave::default() };
    let end = |module: &Module| find(module, |kind| kind == Kind::Return)[0];
    let unguarded = verdict(outside, |module| module.move_before(traces(module)[0], end(module)));
    assert_eq!(unguarded, Err(Verdict::EmitsOutsideMasks));

    let store = |module: &Module| find(module, |kind| kind == Kind::Store)[0];
    let guarded_store =
        verdict(outside, |module| module.move_before(store(module), traces(module)[3]));
    assert_eq!(guarded_store, Err(Verdict::MemoryDiffers));

    let compute = |by| {
        let program = [vec![Statement::Compute(Arithmetic::Add, by)]];
        generator::build(&program, "gfx1100", Wave32, true)
    };
    let miscomputed = check(&compute(1), &compute(3), &config(""), outside, 0);
    assert_eq!(miscomputed, Err(Verdict::ResultsDiffer));
}
