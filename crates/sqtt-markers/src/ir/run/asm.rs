//! The few scalar instructions that markers are written in.

use alloc::vec::Vec;

use super::Fault;
use super::lanes::Lanes;
use super::machine::Machine;

impl Machine<'_> {
    pub(super) fn asm(
        &mut self,
        text: &str,
        constraints: &str,
        inputs: &[Lanes],
        exec: u64,
    ) -> Result<(), Fault> {
        let outputs = constraints.split(',').filter(|each| each.starts_with('=')).count();
        let value = |operand: &str| match (operand, operand.strip_prefix('$')) {
            ("exec_lo", _) => Some(exec as u32),
            ("exec_hi", _) => Some((exec >> 32) as u32),
            (_, Some(number)) => {
                let input = number.parse::<usize>().ok()?.checked_sub(outputs)?;
                Some(inputs.get(input)?.first(exec) as u32)
            }
            (_, None) => operand.parse().ok(),
        };
        let needed_wait = self.trace.map_or(0, |trace| u32::from(trace.m0_nop) + 1);
        let (mut m0, mut waited, mut scc) = (0, 0u32, false);
        let mut lines =
            text.lines().map(str::trim).filter(|l| !l.is_empty() && !l.starts_with(';'));
        while let Some(line) = lines.next() {
            let unsupported = || Fault::Unsupported(line.into());
            let value = |operand| value(operand).ok_or_else(unsupported);
            let words: Vec<&str> = line.split([' ', ',']).filter(|word| !word.is_empty()).collect();
            match words[..] {
                ["s_mov_b32", "m0", source] => (m0, waited) = (value(source)?, 0),
                ["s_nop", count] => waited = waited.saturating_add(value(count)?).saturating_add(1),
                ["s_cmp_lg_u32", a, b] => scc = value(a)? != value(b)?,
                // The distance is in words, and none of these instructions but the move has more.
                ["s_cbranch_scc0", distance] => {
                    let skipped = if scc { 0 } else { value(distance)? };
                    for _ in 0..skipped {
                        lines.next().filter(|l| !l.starts_with("s_mov")).ok_or_else(unsupported)?;
                    }
                }
                ["s_ttracedata"] if waited < needed_wait => return Err(Fault::M0Hazard(waited)),
                ["s_ttracedata"] => self.emit(m0, false)?,
                ["s_ttracedata_imm", word] => self.emit(value(word)?, true)?,
                _ => return Err(unsupported()),
            }
            self.wait(1);
        }
        Ok(())
    }
}
