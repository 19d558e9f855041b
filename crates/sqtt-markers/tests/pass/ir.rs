//! The printer, the verifier, the inliner and the interpreter on their own.

use amdgpu_target::WaveSize;
use sqtt_markers::ir::{Arithmetic, Builder, Fault, Flaw, Memory, Module, Type, Wave};
use sqtt_markers::pass;

use crate::support::*;

/// `sum(n)` is `1 + 2 + ... + n`, by a loop with two ways out; `k` returns `sum(lane)`.
fn sums() -> Module {
    let mut module = Module::new("gfx942");
    let mut f = module.function("sum", &[Type::I32]);
    let (entry, n) = (f.current_block(), f.argument(0));
    let [none, body, done] = ["none", "body", "done"].map(|name| f.new_block(name));
    let (zero, one) = (f.constant(0), f.constant(1));
    let is_zero = f.arithmetic(Arithmetic::Equal, n, zero);
    f.branch(is_zero, none, body);
    f.start_block(none);
    f.ret(Some(zero));
    f.start_block(body);
    let [count, total] = [(); 2].map(|()| f.phi(Type::I32, &[(zero, entry)]));
    let next = f.arithmetic(Arithmetic::Add, count, one);
    let sum = f.arithmetic(Arithmetic::Add, total, next);
    f.add_incoming(count, next, body);
    f.add_incoming(total, sum, body);
    let again = f.arithmetic(Arithmetic::Less, next, n);
    f.branch(again, body, done);
    f.start_block(done);
    f.ret(Some(sum));

    let mut f = module.kernel("k", &[]);
    let lane = f.lane_id();
    let sum = f.call("sum", &[lane], Type::I32);
    f.ret(Some(sum));
    module
}

#[test]
fn lanes_diverge_and_meet_again_with_or_without_inlining() {
    let (plain, mut inlined) = (sums(), sums());
    inline_all(&mut inlined);
    assert_eq!(inlined.find("sum"), None);
    for module in [plain, inlined] {
        let wave = Wave { size: WaveSize::Wave64, exec: !0b100, ..Wave::default() };
        let run = module.run("k", &[], wave, &mut Memory::default()).unwrap();
        let expected = (0..64).map(|n| if n == 2 { 0 } else { n * (n + 1) / 2 });
        assert_eq!(run.results, expected.collect::<Vec<u64>>());
    }
}

#[test]
fn memory_is_shared_between_lanes_and_the_stack_is_not() {
    let mut module = Module::new("gfx942");
    let mut f = module.kernel("k", &[Type::GLOBAL]);
    let (slot, lane) = (f.stack_slot(), f.lane_id());
    f.store(lane, slot);
    let own = f.load(Type::I32, slot);
    let old = f.atomic_add(f.argument(0), own);
    let lds = f.cast(f.argument(0), Type::LDS);
    f.store(own, lds);
    f.ret(Some(old));
    let mut memory = Memory { global: [(64, 100)].into(), ..Memory::default() };
    let run =
        module.run("k", &[64], Wave { exec: 0b1110, ..Wave::default() }, &mut memory).unwrap();
    assert_eq!(run.results[..5], [0, 100, 101, 103, 0]);
    assert_eq!(memory, Memory { global: [(64, 106)].into(), lds: [(64, 3)].into() });
}

#[test]
fn a_module_prints_as_text() {
    let module = kernel("gfx942", |f| {
        f.set_line("k.hip", 2);
        let (next, seven) = (f.new_block("next"), f.constant(7));
        let product = f.arithmetic(Arithmetic::Multiply, f.argument(0), seven);
        f.jump(next);
        f.start_block(next);
        f.data("a\n", product);
    });
    let expected = r#"kernel k(%0: i32) target-cpu="gfx942" {
entry.0:
  %2: i32 = mul %0, 7  ; k.hip:2
  jump -> next.1  ; k.hip:2
next.1:
  call sqtt_marker_data "a\n", %2  ; k.hip:2
  return  ; k.hip:2
}
"#;
    assert_eq!(module.to_string(), expected);
}

fn flaw(body: impl FnOnce(&mut Builder<'_>)) -> Flaw {
    kernel("gfx1100", body).verify().unwrap_err().flaw
}

fn continue_in_new_block(f: &mut Builder<'_>) {
    let next = f.new_block("next");
    f.jump(next);
    f.start_block(next);
}

#[test]
fn the_verifier_rejects_broken_control_flow() {
    assert_eq!(flaw(|f| f.ret(None)), Flaw::Terminator);
    let dangling = flaw(|f| {
        let [never, next] = ["never", "next"].map(|name| f.new_block(name));
        f.jump(never);
        f.start_block(next);
    });
    assert_eq!(dangling, Flaw::Successor);
    let inputless = flaw(|f| {
        continue_in_new_block(f);
        f.phi(Type::I32, &[]);
    });
    assert!(matches!(inputless, Flaw::Phi(_)));
    let one_sided = flaw(|f| {
        let [side, join] = ["side", "join"].map(|name| f.new_block(name));
        let condition = f.constant_of(Type::BOOL, 1);
        f.branch(condition, side, join);
        f.start_block(side);
        let lane = f.lane_id();
        f.jump(join);
        f.start_block(join);
        f.cast(lane, Type::I64);
    });
    assert!(matches!(one_sided, Flaw::Undefined(_)));
    assert!(matches!(flaw(|f| _ = f.load(Type::I32, f.argument(0))), Flaw::Operands(_)));
    assert!(matches!(flaw(|f| call(f, "k", &[])), Flaw::Operands(_)));
}

#[test]
fn the_verifier_rejects_what_would_miscompile() {
    let late_slot = flaw(|f| {
        continue_in_new_block(f);
        f.stack_slot();
    });
    assert!(matches!(late_slot, Flaw::DynamicStackSlot(_)));
    let vector = flaw(|f| _ = f.asm("s_mov_b32 m0, $1", "={m0},s", &[f.argument(0)], Type::I32));
    assert!(matches!(vector, Flaw::Constraint(_)));
    let scc = flaw(|f| _ = f.asm("s_cmp_lg_u32 1, 0", "", &[], Type::Void));
    assert!(matches!(scc, Flaw::UndeclaredClobber(_)));
}

#[test]
fn the_interpreter_faults_instead_of_guessing() {
    let run = |module: Module| {
        let wave = Wave { max_steps: 1000, ..Wave::default() };
        module.run("k", &[0], wave, &mut Memory::default()).unwrap_err()
    };
    let hasty = "s_mov_b32 m0, 1\ns_nop 0\ns_ttracedata";
    assert_eq!(
        run(kernel("gfx1100", |f| _ = f.asm(hasty, "={m0}", &[], Type::I32))),
        Fault::M0Hazard(1)
    );
    let immediate = run(kernel("gfx942", |f| intrinsic(f, "s.ttracedata.imm", 1)));
    assert_eq!(immediate, Fault::Unsupported("s_ttracedata_imm".into()));
    let unknown = run(kernel("gfx942", |f| _ = f.call("sin", &[], Type::I32)));
    assert_eq!(unknown, Fault::Undefined("sin".into()));
    assert_eq!(run(kernel("gfx942", |f| call(f, "k", &[f.argument(0)]))), Fault::TooDeep(100));
    assert_eq!(run(kernel("gfx942", |f| work(f, 1000))), Fault::TooManySteps(1000));

    let mut unfinished = kernel("gfx942", |f| f.point("a"));
    pass::early(&mut unfinished, &config("")).into_result().unwrap();
    assert!(run(unfinished).to_string().contains("the late phase of the marker pass did not run"));
}
