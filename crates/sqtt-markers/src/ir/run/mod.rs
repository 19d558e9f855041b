//! An interpreter for one wave.

mod asm;
mod intrinsics;
mod lanes;
mod machine;
mod memory;
mod outcome;

use amdgpu_target::WaveSize;
pub use memory::Memory;
pub use outcome::{AccessKind, Event, Fault, Run, TraceWord};

use super::Module;

/// The state in which a wave starts, and where it runs.
///
/// The default is a full wave of 32 lanes in the first slot of the first compute unit, at time 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wave {
    /// The number of lanes. It should be the size that the code was compiled for.
    pub size: WaveSize,
    /// The active lanes. Bits beyond the wave's size are ignored.
    pub exec: u64,
    /// The wave's slot in its SIMD.
    pub slot: u8,
    /// The SIMD.
    pub simd: u8,
    /// The compute unit; on gfx10 and later, the workgroup processor.
    pub cu: u8,
    /// The workgroup's hardware slot.
    pub workgroup: u8,
    /// The shader clock.
    pub clock: u64,
    /// How many instructions may run before the interpreter gives up.
    pub max_steps: u64,
}

impl Default for Wave {
    fn default() -> Self {
        Self {
            size: WaveSize::Wave32,
            exec: u64::MAX,
            slot: 0,
            simd: 0,
            cu: 0,
            workgroup: 0,
            clock: 0,
            max_steps: 10_000_000,
        }
    }
}

impl Module {
    /// Runs `function` on one wave. Every lane gets the same `arguments`.
    ///
    /// Lanes run in lockstep. When they diverge, the block that comes first in the layout runs
    /// next, so they meet again if blocks are laid out in the order of structured source code. An
    /// instruction takes one cycle, an LDS access 8 and any other access 40; the times are good for
    /// telling scopes apart, not for predicting hardware.
    ///
    /// Intrinsics for lanes, hardware IDs, the clock, the trace, permutes and buffers are carried
    /// out. Any other call of an undefined function must have no result, and is recorded as an
    /// [`Event::External`]: that includes named markers, so a module can be run before the pass too.
    ///
    /// # Errors
    /// If the module does not [verify](Self::verify), or the wave does something that has no
    /// meaning here or on the hardware.
    pub fn run(
        &self,
        function: &str,
        arguments: &[u64],
        wave: Wave,
        memory: &mut Memory,
    ) -> Result<Run, Fault> {
        self.verify()?;
        machine::Machine::run(self, function, arguments, wave, memory)
    }
}
