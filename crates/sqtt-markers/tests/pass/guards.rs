//! Guards and boundaries.

use sqtt_markers::ir::{Builder, Type, Wave};

use crate::support::*;

fn outline_of(settings: &str, body: impl FnOnce(&mut Builder<'_>)) -> String {
    let mut module = kernel("gfx1100", body);
    instrument(&mut module, settings);
    outline(&module)
}

#[test]
fn each_boundary_mode_gives_its_own_construct() {
    let of = |mode: &str| outline_of(&format!("SCOPE_CU=-1 MEM_BARRIER={mode}"), |f| f.point("a"));
    assert_eq!(of("none"), "sched imm sched");
    assert_eq!(of("asm"), "sched clobber imm clobber sched");
    assert_eq!(of("fence"), "sched lds imm lds sched");
}

#[test]
fn each_guard_form_has_its_own_shape() {
    assert_eq!(outline_of("GUARD=asm", |f| f.point("a")), "sched lds guarded lds sched");
    assert_eq!(outline_of("GUARD=branch", |f| f.point("a")), "trace: lds imm lds skip:");
    let unguarded = outline_of("GUARD=branch SCOPE_CU=0xffff", |f| f.point("a"));
    assert_eq!(unguarded, "sched lds imm lds sched");
}

#[test]
fn a_neighbour_that_stops_the_scheduler_needs_no_second_barrier() {
    let outline = outline_of("SCOPE_CU=-1 MEM_BARRIER=none", |f| {
        f.fence();
        f.point("a");
        work(f, 1);
        numeric(f, 40);
    });
    assert_eq!(outline, "fence imm sched sched full sched");
}

#[test]
fn each_mask_selects_by_its_own_field() {
    type Place = fn(u8) -> Wave;
    let fields: [(&str, Place, [u32; 2]); 4] = [
        ("WAVE", |slot| Wave { slot, ..Wave::default() }, [0x1804, 0x2017]),
        ("SIMD", |simd| Wave { simd, ..Wave::default() }, [0x0904, 0x0A17]),
        ("CU", |cu| Wave { cu, ..Wave::default() }, [0x1A04, 0x1A97]),
        ("WG", |workgroup| Wave { workgroup, ..Wave::default() }, [0x1C04, 0x2418]),
    ];
    for (field, place, operands) in fields {
        for (processor, operand) in ["gfx90a", "gfx1100"].into_iter().zip(operands) {
            let mut module = kernel(processor, |f| (0..2).for_each(|_| f.point("a")));
            instrument(&mut module, &format!("SCOPE_CU=-1 SCOPE_{field}=0x6"));
            let emitted = [0, 1, 2, 3].map(|at| words_on(&module, place(at), 0).len());
            assert_eq!(emitted, [0, 2, 2, 0], "{field} on {processor}");
            let text = module.to_string();
            assert_eq!(text.matches("s.getreg").count(), 1);
            assert!(text.contains(&format!("s.getreg {operand}\n")));
        }
    }
}

#[test]
fn adjacent_markers_share_a_branch_and_keep_their_boundaries() {
    let outline = outline_of("GUARD=branch", |f| {
        numeric(f, 42);
        call(f, "llvm.lifetime.end.p5", &[]);
        numeric(f, 1);
        f.point("a");
    });
    assert_eq!(outline, "lifetime trace: lds full lds lds full lds lds imm lds skip:");
}

#[test]
fn a_masked_scheduling_barrier_splits_the_branch_and_stays_outside() {
    let outline = outline_of("GUARD=branch MEM_BARRIER=none", |f| {
        numeric(f, 42);
        intrinsic(f, "sched.barrier", 1);
        numeric(f, 1);
    });
    assert_eq!(outline, "trace: full skip: sched+ trace: full skip:");
}

#[test]
fn the_skip_block_is_pinned_only_before_a_synchronisation() {
    let settings = "GUARD=branch MEM_BARRIER=none INSTRUMENT_BARRIERS=1 INSTRUMENT_MEMORY=9:9";
    let outline = outline_of(settings, |f| {
        f.point("a");
        call(f, "llvm.dbg.value", &[]);
        f.fence();
        f.point("b");
        work(f, 1);
        call(f, "llvm.amdgcn.s.barrier", &[]);
        let pointer = f.constant_of(Type::GLOBAL, 0);
        f.load(Type::I32, pointer);
        f.fence();
    });
    let expected = [
        "trace: imm skip: sched fence",
        "trace: imm skip:",
        "trace: imm skip: sched barrier",
        "load trace: imm skip: sched fence",
    ];
    assert_eq!(outline, expected.join(" "));
}

#[test]
fn nothing_comes_between_a_header_and_its_payload_and_no_user_code_is_guarded() {
    let body = |f: &mut Builder<'_>| {
        let pointer = f.constant_of(Type::GLOBAL, 0);
        f.data("a", f.argument(0));
        f.store(f.argument(0), pointer);
        f.point("b");
    };
    let expected = "trace: lds imm full lds skip: store trace: lds imm lds skip:";
    assert_eq!(outline_of("GUARD=branch", body), expected);
    assert!(outline_of("SCOPE_CU=-1", body).starts_with("sched lds imm full lds sched store"));
}

#[test]
fn stack_slots_stay_in_the_entry_block() {
    let outline = outline_of("GUARD=branch MEM_BARRIER=none", |f| {
        f.stack_slot();
        f.point("a");
        f.stack_slot();
    });
    assert_eq!(outline, "slot slot trace: imm skip:");
}
