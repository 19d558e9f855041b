//! The arithmetic of both models.

use super::{KernelUsage, OccupancyModel, WorkgroupSize};
use crate::{Generation, Processor, RegisterFile};

const BARRIERS_PER_CU: u32 = 16;
const TRAP_HANDLER_SGPRS: u32 = 16;
/// Descriptors count SGPRs in blocks of this many.
pub(super) const SGPR_BLOCK: u32 = 8;

/// The most SGPRs with which LLVM 22 reports 10 waves, 9 waves, and so on down.
const LLVM_SGPR_STEPS_GFX6: &[u32] = &[48, 56, 64, 72, 80];
const LLVM_SGPR_STEPS_GFX8: &[u32] = &[80, 88, 100];

/// What a kernel takes of each resource that it could give up.
#[derive(Clone, Copy, Default)]
pub(super) struct Demand {
    pub(super) vgprs: u32,
    pub(super) sgprs: u32,
    pub(super) lds: u32,
}

/// The compute unit or workgroup processor that a kernel's workgroups share, as one model sees it.
#[derive(Clone, Copy)]
pub(super) struct Machine {
    model: OccupancyModel,
    generation: Generation,
    pub(super) max_waves: u32,
    pub(super) vgprs: RegisterFile,
    sgprs: Option<RegisterFile>,
    simds: u32,
    barriers: u32,
    lds_pool: u32,
    /// LLVM 22 takes a compute unit to have no more LDS than one workgroup may.
    llvm_lds_pool: u32,
    lds_per_workgroup: u32,
    lds_granule: u32,
    /// The waves in the smallest workgroup allowed.
    min_group: u32,
    /// The waves in the largest workgroup allowed.
    max_group: u32,
    too_large: bool,
}

impl Machine {
    #[inline]
    pub(super) fn new(
        processor: Processor,
        model: OccupancyModel,
        usage: &KernelUsage,
    ) -> Option<Self> {
        let info = processor.info()?;
        let limits = info.limits;
        let wave_size = usage.wave_size.unwrap_or(info.default_wave_size());
        if !info.wave_sizes.contains(&wave_size) {
            return None;
        }
        let halved = u32::from(wave_size != info.default_wave_size());
        let granule = usage.dynamic_vgpr_block.filter(|&block| block != 0);
        let units = if limits.has_wgp_mode && usage.wgp_mode != Some(false) { 2 } else { 1 };
        let (min_size, max_size) = match usage.workgroup_size {
            WorkgroupSize::Exactly(size) => (size, size),
            WorkgroupSize::UpTo(size) => (1, size),
        };
        let waves_in = |size: u32| size.clamp(1, WorkgroupSize::MAX).div_ceil(wave_size.lanes());
        Some(Self {
            model,
            generation: info.generation,
            max_waves: limits.max_waves_per_simd,
            vgprs: RegisterFile {
                size: limits.vgprs.size >> halved,
                granule: granule.unwrap_or(limits.vgprs.granule >> halved),
            },
            sgprs: limits.sgprs,
            simds: limits.simds_per_cu * units,
            barriers: BARRIERS_PER_CU * units,
            lds_pool: limits.lds_per_cu * units,
            llvm_lds_pool: limits.lds_per_cu.min(limits.lds_per_workgroup) * units,
            lds_per_workgroup: limits.lds_per_workgroup,
            lds_granule: limits.lds_granule.unwrap_or(1),
            min_group: waves_in(min_size),
            max_group: waves_in(max_size),
            too_large: min_size > WorkgroupSize::MAX,
        })
    }

    /// The same unit as the compiler saw it.
    pub(super) fn for_llvm(&self) -> Self {
        Self { model: OccupancyModel::Llvm22, ..*self }
    }

    /// What the descriptor asks for.
    pub(super) fn allocated(&self, usage: &KernelUsage) -> Demand {
        let block_start = usage.allocated_sgprs.saturating_sub(SGPR_BLOCK - 1);
        let sgprs = match (self.model, usage.used_sgprs) {
            // One of LLVM's steps, 100, falls inside a block, so the exact count matters.
            (OccupancyModel::Llvm22, Some(used)) => used.clamp(block_start, usage.allocated_sgprs),
            _ => usage.allocated_sgprs,
        };
        let lds = usage.lds_size.saturating_add(usage.dynamic_lds_size);
        Demand { vgprs: usage.allocated_vgprs, sgprs, lds }
    }

    /// Waves per SIMD.
    pub(super) fn waves(&self, demand: Demand) -> u32 {
        let by_registers = self.waves_by_vgprs(demand.vgprs).min(self.waves_by_sgprs(demand.sgprs));
        match self.model {
            OccupancyModel::Llvm22 => by_registers.clamp(1, self.llvm_waves_by_groups(demand.lds)),
            _ => self.waves_in_whole_groups(by_registers, demand.lds),
        }
    }

    pub(super) fn waves_by_vgprs(&self, vgprs: u32) -> u32 {
        share(self.vgprs.size, vgprs, self.vgprs.granule, 0).min(self.max_waves)
    }

    pub(super) fn waves_by_sgprs(&self, sgprs: u32) -> u32 {
        let Some(file) = self.sgprs else { return self.max_waves };
        let waves = match self.model {
            OccupancyModel::Hardware => share(file.size, sgprs, file.granule, TRAP_HANDLER_SGPRS),
            OccupancyModel::HardwareWithoutTrapHandler => share(file.size, sgprs, file.granule, 0),
            OccupancyModel::Llvm22 => {
                let before_gfx8 = self.generation < Generation::Gfx8;
                let steps = if before_gfx8 { LLVM_SGPR_STEPS_GFX6 } else { LLVM_SGPR_STEPS_GFX8 };
                10 - steps.iter().filter(|&&step| sgprs > step).count() as u32
            }
        };
        waves.min(self.max_waves)
    }

    /// The workgroups of `group` waves each that fit in `slots` wave slots, when LDS has room for
    /// `lds_groups`. A workgroup of one wave needs no barrier.
    fn resident_groups(&self, group: u32, slots: u32, lds_groups: u32) -> u32 {
        let barriers = if group == 1 { u32::MAX } else { self.barriers };
        (slots / group).min(lds_groups).min(barriers)
    }

    fn waves_in_whole_groups(&self, by_registers: u32, lds: u32) -> u32 {
        if self.too_large || lds > self.lds_per_workgroup {
            return 0;
        }
        let slots = by_registers * self.simds;
        let lds_groups =
            if lds == 0 { slots } else { share(self.lds_pool, lds, self.lds_granule, 0) };
        let resident = |group| group * self.resident_groups(group, slots, lds_groups);
        let mut best = resident(self.min_group);
        for group in (self.min_group + 1..=self.max_group).rev() {
            // No smaller group can do better, so most kernels leave here at once.
            if best >= slots.min(group * lds_groups) {
                break;
            }
            best = best.max(resident(group));
        }
        best.div_ceil(self.simds)
    }

    /// LLVM looks at the smallest and largest workgroup only, then lets the smallest grow into the
    /// slots left over.
    fn llvm_waves_by_groups(&self, lds: u32) -> u32 {
        let lds_groups = self.llvm_lds_pool / lds.max(1);
        if lds_groups == 0 {
            return 1;
        }
        let slots = self.max_waves * self.simds;
        let [small_groups, large_groups] = [self.min_group, self.max_group]
            .map(|group| self.resident_groups(group, slots, lds_groups));
        let (small, large) = (small_groups * self.min_group, large_groups * self.max_group);
        let resident = if large >= small {
            large
        } else {
            let growth = ((slots - small) / small_groups).min(self.max_group - self.min_group);
            small + small_groups * growth
        };
        resident.div_ceil(self.simds).clamp(1, self.max_waves)
    }
}

/// How many takers a pool serves, if each takes `amount` in whole granules, and `extra` besides.
fn share(pool: u32, amount: u32, granule: u32, extra: u32) -> u32 {
    let taken = amount.max(1).checked_next_multiple_of(granule);
    taken.map_or(0, |taken| pool / taken.saturating_add(extra))
}
