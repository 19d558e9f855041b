//! Calls of functions that the module does not define.
//!
//! The names and operand orders are spelt out again here, apart from the pass's, so that running
//! its output is a test of them.

use alloc::format;
use alloc::vec::Vec;

use amdgpu_target::ShaderClock;

use super::lanes::{Lanes, MAX_LANES, active};
use super::machine::{Machine, buffer_base};
use super::{AccessKind, Event, Fault};
use crate::ir::Type;

const LDS_SPACE: u8 = 3;
const BUFFER_SPACE: u8 = 8;

impl Machine<'_> {
    pub(super) fn intrinsic(
        &mut self,
        callee: &str,
        result: Type,
        inputs: &[Lanes],
        exec: u64,
    ) -> Result<Lanes, Fault> {
        let name: Vec<&str> =
            callee.strip_prefix("llvm.amdgcn.").unwrap_or("").split('.').collect();
        Ok(match (&name[..], inputs) {
            _ if callee == "llvm.readcyclecounter" => Lanes::Same(self.wave.clock.into()),
            (["workitem", "id", "x"], []) => Lanes::each(exec, |lane| lane as u128),
            (["readfirstlane", ..], [value]) => Lanes::Same(value.first(exec)),
            (["readlane", ..], [value, lane]) => Lanes::Same(value.get(lane.first(exec) as usize)),
            (["s", "getreg"], [operand]) => Lanes::Same(self.get_register(operand.first(exec))?),
            (["s", "ttracedata", form @ ..], [word]) => {
                self.emit(word.first(exec) as u32, form == ["imm"])?;
                Lanes::ZERO
            }
            (["sched", "barrier"], [_]) => Lanes::ZERO,
            (["ds", op @ ("permute" | "bpermute"), ..], [address, value]) => {
                self.permute(*op == "bpermute", address, value, exec)
            }
            ([form @ ("raw" | "struct"), "ptr", "buffer", op @ ..], _)
            | ([form @ ("raw" | "struct"), "buffer", op @ ..], _)
                if !op.contains(&"lds") =>
            {
                let done = self.buffer(*form == "struct", op, result, inputs, exec);
                done.ok_or_else(|| Fault::Unsupported(callee.into()))?
            }
            _ if result == Type::Void => {
                let arguments: Vec<u64> = inputs.iter().map(|v| v.first(exec) as u64).collect();
                let text = arguments.first().and_then(|&at| self.string_at(at)).map(Into::into);
                self.events.push(Event::External { callee: callee.into(), text, arguments });
                Lanes::ZERO
            }
            _ => return Err(Fault::Undefined(callee.into())),
        })
    }

    fn get_register(&self, operand: u128) -> Result<u128, Fault> {
        let (register, offset, size) = (operand & 63, operand >> 6 & 31, (operand >> 11 & 31) + 1);
        let wave = self.wave;
        let [slot, simd, cu, group] =
            [wave.slot, wave.simd, wave.cu, wave.workgroup].map(u128::from);
        // gfx10 brought both the immediate trace and the split of HW_ID in two.
        let is_split = self.trace.map(|trace| trace.immediate_data);
        let clock = self.trace.and_then(|trace| trace.clock);
        let bits = match (register, is_split, clock) {
            (4, Some(false), _) => {
                slot & 15 | (simd & 3) << 4 | (cu & 15) << 8 | (group & 15) << 16
            }
            (23, Some(true), _) => slot & 31 | (simd & 3) << 8 | (cu & 15) << 10,
            (24, Some(true), _) => (group & 31) << 16,
            (29, _, Some(ShaderClock::Register(_))) => (wave.clock as u32).into(),
            _ => return Err(Fault::Unsupported(format!("s_getreg of register {register}"))),
        };
        Ok(bits >> offset & ((1 << size) - 1))
    }

    fn permute(&mut self, backward: bool, address: &Lanes, value: &Lanes, exec: u64) -> Lanes {
        let addresses = active(exec).map(|lane| address.get(lane) as u64).collect();
        let kind = AccessKind::Permute;
        self.events.push(Event::Access { kind, space: LDS_SPACE, exec, addresses });
        let other = |lane| (address.get(lane) / 4 % u128::from(self.wave.size.lanes())) as usize;
        let mut shared = [0; MAX_LANES];
        for lane in active(exec) {
            shared[if backward { lane } else { other(lane) }] = value.get(lane);
        }
        Lanes::each(exec, |lane| shared[if backward { other(lane) } else { lane }])
    }

    /// The descriptor has the layout of gfx9 to gfx12.0. There is no swizzling or range check.
    fn buffer(
        &mut self,
        structured: bool,
        op: &[&str],
        result: Type,
        inputs: &[Lanes],
        exec: u64,
    ) -> Option<Lanes> {
        let (kind, data_count) = match op {
            ["load", ..] => (AccessKind::Load, 0),
            ["store", ..] => (AccessKind::Store, 1),
            ["atomic", "add", ..] => (AccessKind::Atomic, 1),
            ["atomic", "cmpswap", ..] => (AccessKind::Atomic, 2),
            _ => return None,
        };
        let (data, rest) = inputs.split_at_checked(data_count)?;
        let (descriptor, index, offset, scalar_offset) = match (structured, rest) {
            (true, [descriptor, index, offset, scalar, ..]) => (descriptor, index, offset, scalar),
            (false, [descriptor, offset, scalar, ..]) => (descriptor, &Lanes::ZERO, offset, scalar),
            _ => return None,
        };
        let word = |value: u128| u64::from(value as u32);
        let descriptor = descriptor.first(exec);
        let start = buffer_base(descriptor) + word(scalar_offset.first(exec));
        let stride = word(descriptor >> 48 & 0x3FFF);
        let address = |lane| start + word(index.get(lane)) * stride + word(offset.get(lane));
        Some(self.access(kind, BUFFER_SPACE, exec, address, |lane, old| match (kind, data) {
            (AccessKind::Store, [value]) => Some(value.get(lane)),
            (_, [value]) => Some(old.wrapping_add(value.get(lane)) & result.mask()),
            (_, [new, expected]) => (old == expected.get(lane)).then(|| new.get(lane)),
            _ => None,
        }))
    }
}
