//! The payload of an address block.

use super::access::Operands;
use super::builder::Builder;
use super::intrinsics::READ_LANE;
use super::tracer::Tracer;
use super::{BinaryOp, Ir, Op};
use crate::wire::{AddressOp, BlockField, BlockShape};

/// Sends the words that follow the header, for the operation that is the builder's origin.
pub(super) fn emit_payload<I: Ir>(
    b: &mut Builder<'_, I>,
    tracer: &Tracer,
    op: AddressOp,
    operands: Operands,
) {
    let structured = u8::from(op.shape() == BlockShape::StructBuffer);
    for field in op.shape().fields() {
        match (field, operands) {
            (BlockField::Exec, _) => tracer.exec(b),
            (BlockField::Descriptor, Operands::FatPointer(pointer)) => {
                scalar_words(b, tracer, pointer, &[1, 2]);
            }
            (BlockField::ScalarOffset, Operands::FatPointer(_)) => {
                let zero = b.ir.constant(0);
                tracer.full(b, zero, None);
            }
            (BlockField::Descriptor, Operands::Buffer(at)) => scalar_words(b, tracer, at, &[0, 1]),
            (BlockField::VectorIndex, Operands::Buffer(at)) => lane_words(b, tracer, at + 1, [0]),
            (BlockField::VectorOffset, Operands::Buffer(at)) => {
                lane_words(b, tracer, at + structured + 1, [0]);
            }
            (BlockField::ScalarOffset, Operands::Buffer(at)) => {
                scalar_words(b, tracer, at + structured + 2, &[0]);
            }
            (BlockField::Address64, Operands::Address(at)) => lane_words(b, tracer, at, [0, 1]),
            (_, Operands::Address(at) | Operands::Buffer(at) | Operands::FatPointer(at)) => {
                lane_words(b, tracer, at, [0]);
            }
        }
    }
}

/// A missing operand reads as 0, so that the block keeps its length.
fn operand_word<I: Ir>(b: &mut Builder<'_, I>, operand: u8, word: u32) -> I::Value {
    match b.ir.operand(b.origin, operand.into()) {
        Some(value) => b.insert(Op::Word(value, word)),
        None => b.ir.constant(0),
    }
}

fn scalar_words<I: Ir>(b: &mut Builder<'_, I>, tracer: &Tracer, operand: u8, words: &[u32]) {
    for &word in words {
        let value = operand_word(b, operand, word);
        let value = b.scalar(value);
        tracer.full(b, value, None);
    }
}

/// Builds a loop that sends these words of an operand for each lane in turn.
fn lane_words<I: Ir, const N: usize>(
    b: &mut Builder<'_, I>,
    tracer: &Tracer,
    operand: u8,
    words: [u32; N],
) {
    let values = words.map(|word| operand_word(b, operand, word));
    let lanes = b.open_block("sqtt.lanes.loop", "sqtt.lanes.after");
    let b = &mut b.at(lanes.way_out);
    let lane = b.insert(Op::Phi);
    for value in values {
        let word = b.call(READ_LANE, &[value, lane]);
        tracer.full(b, word, None);
    }
    let next = b.with_constant(BinaryOp::Add, lane, 1);
    let condition = b.equals(next, tracer.target.wave.lanes());
    let (then, otherwise) = (lanes.after, lanes.block);
    b.replace_jump(lanes.way_out, Op::Branch { condition, then, otherwise, closes_loop: true });
    let zero = b.ir.constant(0);
    b.ir.add_incoming(lane, zero, lanes.head);
    b.ir.add_incoming(lane, next, lanes.block);
}
