//! Scopes that are closed on both sides of a divergent branch.

use sqtt_markers::ir::{Arithmetic, Block, Builder, Module, Type, Wave};

use crate::support::*;

const ENTER: u32 = 1 << 2 | 2;
const EXIT: u32 = 1;

/// Sends the odd lanes through one side and the even lanes through the other, and then all to `join`.
fn diverge(f: &mut Builder<'_>, join: Block, sides: [fn(&mut Builder<'_>); 2]) -> [Block; 2] {
    let (lane, one) = (f.lane_id(), f.constant(1));
    let bit = f.arithmetic(Arithmetic::And, lane, one);
    let is_odd = f.arithmetic(Arithmetic::Equal, bit, one);
    let blocks = ["odd", "even"].map(|name| f.new_block(name));
    f.branch(is_odd, blocks[0], blocks[1]);
    for (block, side) in blocks.into_iter().zip(sides) {
        f.start_block(block);
        side(f);
        f.jump(join);
    }
    f.start_block(join);
    blocks
}

/// What a wave sends from a scope with such a branch in it, and with `after` after the branch.
fn words_of(sides: [fn(&mut Builder<'_>); 2], after: fn(&mut Builder<'_>)) -> Vec<u32> {
    let mut module = Module::new("gfx1100");
    let mut helper = module.function("open", &[]);
    helper.enter("a");
    helper.ret(None);
    add_kernel(&mut module, |f| {
        f.enter("a");
        let join = f.new_block("join");
        diverge(f, join, sides);
        after(f);
    });
    instrument(&mut module, "");
    words(&module)
}

#[test]
fn exits_of_one_scope_are_sent_once_after_both_sides() {
    let busy = |f: &mut Builder<'_>| {
        f.point("b");
        f.exit();
    };
    assert_eq!(words_of([|f| f.exit(), busy], |_| {}), [ENTER, 2 << 2, EXIT]);
}

#[test]
fn scopes_that_each_side_opens_keep_their_own_exits() {
    let own = |f: &mut Builder<'_>| {
        f.enter("a");
        f.exit();
    };
    let through_helper = |f: &mut Builder<'_>| {
        call(f, "open", &[]);
        f.exit();
    };
    let expected = [ENTER, ENTER, EXIT, ENTER, EXIT, EXIT];
    assert_eq!(words_of([own; 2], |f| f.exit()), expected);
    assert_eq!(words_of([through_helper; 2], |f| f.exit()), expected);
}

#[test]
fn an_exit_does_not_move_past_work() {
    let then_work = |f: &mut Builder<'_>| {
        f.exit();
        work(f, 1);
    };
    assert_eq!(words_of([then_work; 2], |_| {}), [ENTER, EXIT, EXIT]);
}

#[test]
fn a_path_that_never_entered_goes_around_the_merged_exits() {
    let mut module = kernel("gfx1100", |f| {
        let [scoped, join] = ["scoped", "join"].map(|name| f.new_block(name));
        let one = f.constant(1);
        let wanted = f.arithmetic(Arithmetic::Equal, f.argument(0), one);
        let entry = f.current_block();
        f.branch(wanted, scoped, join);
        f.start_block(scoped);
        (0..2).for_each(|_| f.enter("a"));
        let [odd, even] = diverge(f, join, [|f| (0..2).for_each(|_| f.exit()); 2]);
        let inputs = [(7, entry), (8, even), (9, odd)].map(|(n, from)| (f.constant(n), from));
        let path = f.phi(Type::I32, &inputs);
        f.data("path", path);
    });
    instrument(&mut module, "");
    assert_eq!(words_on(&module, Wave::default(), 0), [2 << 2, 7]);
    assert_eq!(words_on(&module, Wave::default(), 1), [ENTER, ENTER, EXIT, EXIT, 2 << 2, 8]);
}
