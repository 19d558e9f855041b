//! PAL's older form, reshaped as one pipeline of the newer.

use alloc::vec::Vec;
use alloc::{format, vec};

use super::registers::rsrc1;
use crate::error::{ErrorKind, Result};
use crate::tree::{Content, Entries, Node};
use crate::{HardwareStage, Limits};

/// The first of each run of pseudo-registers, which has one for each stage.
const PSEUDO_REGISTERS: [(&str, u32); 3] = [
    (".scratch_memory_size", 0x1000_0044),
    (".sgpr_count", 0x1000_0028),
    (".vgpr_count", 0x1000_0021),
];

/// The list of pipelines. `.registers` has every pair as stored.
pub(crate) fn pipelines(payload: &[u8], limits: &Limits) -> Result<Node<'static>> {
    let (pairs, rest) = payload.as_chunks::<8>();
    if !rest.is_empty() {
        return Err(ErrorKind::Truncated { inside: "a register pair" }.at(8 * pairs.len()));
    }
    limits.check_values(2 * pairs.len(), 0)?;
    let split = |pair| (u64::from_le_bytes(pair) as u32, (u64::from_le_bytes(pair) >> 32) as u32);
    let pairs: Vec<(u32, u32)> = pairs.iter().copied().map(split).collect();
    let registers = pairs.iter().enumerate().map(|(index, &(key, value))| {
        (Node::scalar(8 * index, key), Node::scalar(8 * index + 4, value))
    });
    let pipeline = Content::Map(vec![
        Node::entry(".hardware_stages", 0, Content::Map(stages(&pairs))),
        Node::entry(".registers", 0, Content::Map(registers.collect())),
    ]);
    Ok(Node { offset: 0, content: Content::List(vec![Node { offset: 0, content: pipeline }]) })
}

fn stages(pairs: &[(u32, u32)]) -> Entries<'static> {
    let find = |wanted| pairs.iter().rposition(|&(key, _)| key == wanted);
    let stage = |(&stage, position): (&HardwareStage, u32)| {
        let field = |&(key, first): &(&'static str, u32)| {
            let index = find(first + position)?;
            Some(Node::entry(key, 8 * index + 4, Content::Scalar(pairs[index].1.into())))
        };
        let fields: Entries<'_> = PSEUDO_REGISTERS.iter().filter_map(field).collect();
        let present = !fields.is_empty() || find(rsrc1(stage)).is_some();
        let fields = Node { offset: 0, content: Content::Map(fields) };
        present.then(|| (Node::scalar(0, format!(".{stage}")), fields))
    };
    HardwareStage::ALL.iter().zip(0..).filter_map(stage).collect()
}
