//! How many waves of a kernel a SIMD holds, and what stands in the way of more.

mod cause;
mod machine;

use core::fmt;

use machine::Machine;

use crate::{Processor, WaveSize};

/// What a kernel takes from a compute unit: the input to an occupancy calculation.
///
/// Give the register counts of the kernel descriptor, which are what the hardware allocates.
/// Those of the metadata only help to name the cause.
///
/// ```
/// use amdgpu_target::{KernelUsage, Limiter, OccupancyModel, Processor};
///
/// // 5 VGPRs and 128 AGPRs, which share one file on gfx90a.
/// let usage = KernelUsage { allocated_vgprs: 136, ..KernelUsage::default() };
/// let occupancy = usage.occupancy(Processor::GFX90A, OccupancyModel::Hardware).unwrap();
/// assert_eq!((occupancy.waves, occupancy.max_waves), (3, 8));
/// assert_eq!(occupancy.limited_by, Limiter::Vgprs);
///
/// let savings = usage.savings(Processor::GFX90A, OccupancyModel::Hardware).unwrap();
/// assert_eq!((savings.vgprs, savings.waves), (8, 4));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct KernelUsage {
    /// The vector registers of a wave, AGPRs included, from the descriptor.
    pub allocated_vgprs: u32,
    /// The scalar registers of a wave, from the descriptor. Ignored from gfx10.
    pub allocated_sgprs: u32,
    /// The metadata's `.vgpr_count`, which lacks the compiler's padding.
    pub used_vgprs: Option<u32>,
    /// The metadata's `.sgpr_count`, which lacks the compiler's padding.
    pub used_sgprs: Option<u32>,
    /// The LDS bytes of a workgroup that are fixed at compile time.
    pub lds_size: u32,
    /// The LDS bytes of a workgroup that are added at launch.
    pub dynamic_lds_size: u32,
    /// The work-items in a workgroup.
    pub workgroup_size: WorkgroupSize,
    /// The wave size. `None` is the processor's default.
    pub wave_size: Option<WaveSize>,
    /// Whether a workgroup spreads over a workgroup processor. `None` is the processor's default.
    pub wgp_mode: Option<bool>,
    /// The block size of a gfx12 kernel that allocates its VGPRs as it runs.
    pub dynamic_vgpr_block: Option<u32>,
}

/// The work-items in a workgroup, as far as they are known before launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WorkgroupSize {
    /// The size of the launch, or the one that the kernel requires.
    Exactly(u32),
    /// Any size from 1 to this. The occupancy is then that of the best size.
    UpTo(u32),
}

impl WorkgroupSize {
    /// The most work-items that any processor takes in a workgroup.
    pub const MAX: u32 = 1024;

    /// The size that a kernel's `.reqd_workgroup_size` and `.max_flat_workgroup_size` allow.
    ///
    /// A required size of zero counts as none, as old compilers meant it.
    pub fn from_metadata(required: Option<[u32; 3]>, max_flat: Option<u32>) -> Self {
        match required.map(|[x, y, z]| x.saturating_mul(y).saturating_mul(z)) {
            Some(size @ 1..) => Self::Exactly(size),
            _ => Self::UpTo(max_flat.filter(|&max| max != 0).unwrap_or(Self::MAX)),
        }
    }
}

impl Default for WorkgroupSize {
    fn default() -> Self {
        Self::UpTo(Self::MAX)
    }
}

/// A way to count waves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OccupancyModel {
    /// As the hardware allocates: LDS and SGPRs in whole granules, 16 more SGPRs for the trap
    /// handler that HSA installs, and whole workgroups only.
    #[default]
    Hardware,
    /// As [`Hardware`](Self::Hardware), for a driver that installs no trap handler.
    HardwareWithoutTrapHandler,
    /// As LLVM 22 reports it, in the `; Occupancy:` comment of its assembly.
    Llvm22,
}

impl fmt::Display for OccupancyModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Hardware => "hardware",
            Self::HardwareWithoutTrapHandler => "hardware-without-trap-handler",
            Self::Llvm22 => "llvm22",
        })
    }
}

/// The waves of a kernel that a SIMD holds at once. See [`KernelUsage::occupancy`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Occupancy {
    /// Waves per SIMD, rounded up. In the hardware models, 0 means that no workgroup fits.
    pub waves: u32,
    /// The most that a SIMD of this processor can hold.
    pub max_waves: u32,
    /// Why there are no more.
    pub limited_by: Limiter,
    /// How they were counted.
    pub model: OccupancyModel,
}

/// What keeps a kernel's occupancy from being higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limiter {
    /// Nothing in the kernel: every wave slot is in use.
    WaveSlots,
    /// Vector registers, AGPRs included.
    Vgprs,
    /// Scalar registers.
    Sgprs,
    /// LDS. This includes kernels whose register counts the compiler padded because of their LDS.
    Lds,
    /// The workgroup's size: whole groups leave slots empty, or small ones use up the barriers.
    WorkgroupSize,
}

impl Limiter {
    /// `waves`, `vgprs`, `sgprs`, `lds` or `workgroup`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::WaveSlots => "waves",
            Self::Vgprs => "vgprs",
            Self::Sgprs => "sgprs",
            Self::Lds => "lds",
            Self::WorkgroupSize => "workgroup",
        }
    }
}

impl fmt::Display for Limiter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// What a kernel must give up, all together, to gain a wave. See [`KernelUsage::savings`].
///
/// Registers are counted from the number that the code uses, where the metadata gives it and the
/// descriptor agrees. It prints like `8 VGPRs and 3616 bytes of LDS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Savings {
    /// The vector registers that must go.
    pub vgprs: u32,
    /// The scalar registers that must go.
    pub sgprs: u32,
    /// The LDS bytes that must go.
    pub lds_size: u32,
    /// The waves per SIMD then. A large workgroup brings several at once.
    pub waves: u32,
}

impl fmt::Display for Savings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            (self.vgprs, "VGPR", ""),
            (self.sgprs, "SGPR", ""),
            (self.lds_size, "byte", " of LDS"),
        ];
        let mut separator = "";
        for (count, unit, tail) in parts.into_iter().filter(|&(count, ..)| count != 0) {
            write!(f, "{separator}{count} {unit}{}{tail}", if count == 1 { "" } else { "s" })?;
            separator = " and ";
        }
        Ok(())
    }
}

impl KernelUsage {
    /// The waves per SIMD on `processor`, and what limits them.
    ///
    /// For generic code, pass the device's processor if you know it. Gives `None` if the processor
    /// is unknown, or does not run the wave size.
    pub fn occupancy(&self, processor: Processor, model: OccupancyModel) -> Option<Occupancy> {
        let machine = Machine::new(processor, model, self)?;
        let waves = machine.waves(machine.allocated(self));
        let limited_by = if waves == machine.max_waves {
            Limiter::WaveSlots
        } else {
            cause::limiter(&machine, cause::needed(&machine, self))
        };
        Some(Occupancy { waves, max_waves: machine.max_waves, limited_by, model })
    }

    /// The least that the kernel must give up to gain a wave per SIMD on `processor`.
    ///
    /// Gives `None` if no saving would help, or if there is no [`occupancy`](Self::occupancy).
    pub fn savings(&self, processor: Processor, model: OccupancyModel) -> Option<Savings> {
        let machine = Machine::new(processor, model, self)?;
        cause::savings(&machine, self)
    }
}
