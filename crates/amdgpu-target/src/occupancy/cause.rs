//! Which resource is to blame, and how much of it must go.

use super::machine::{Demand, Machine, SGPR_BLOCK};
use super::{KernelUsage, Limiter, Savings};

/// What the kernel's author can act on.
///
/// When LDS or the workgroup size already limits a kernel, LLVM pads the descriptor's register
/// counts up to that limit. Such padding goes when its cause does, so it is taken off here. Any
/// other gap between the metadata and the descriptor is real: `amdgpu-waves-per-eu` asked for it,
/// or the metadata of an assembly kernel leaves out its AGPRs.
pub(super) fn needed(machine: &Machine, usage: &KernelUsage) -> Demand {
    let allocated = machine.allocated(usage);
    let llvm = machine.for_llvm();
    let is_padding = |llvm_waves_by_registers: u32| {
        let lds_only = Demand { lds: allocated.lds, ..Demand::default() };
        let by_groups = llvm.waves(lds_only).min(machine.waves(lds_only));
        by_groups < machine.max_waves && llvm_waves_by_registers >= by_groups
    };
    let vgprs = usage.used_vgprs.filter(|&used| used < allocated.vgprs).filter(|&used| {
        used.checked_next_multiple_of(machine.vgprs.granule) >= Some(allocated.vgprs)
            || is_padding(llvm.waves_by_vgprs(allocated.vgprs))
    });
    let sgprs = usage.used_sgprs.filter(|&used| used < allocated.sgprs).filter(|&used| {
        usage.allocated_sgprs - used < SGPR_BLOCK
            || is_padding(llvm.waves_by_sgprs(llvm.allocated(usage).sgprs))
    });
    Demand {
        vgprs: vgprs.unwrap_or(allocated.vgprs),
        sgprs: sgprs.unwrap_or(allocated.sgprs),
        lds: allocated.lds,
    }
}

/// The resource that by itself allows the fewest waves; of equals, the first of VGPRs, LDS and
/// SGPRs. The kernel must be below full occupancy.
pub(super) fn limiter(machine: &Machine, demand: Demand) -> Limiter {
    let nothing = Demand::default();
    let alone = [
        (Limiter::WorkgroupSize, nothing),
        (Limiter::Vgprs, Demand { vgprs: demand.vgprs, ..nothing }),
        (Limiter::Lds, Demand { lds: demand.lds, ..nothing }),
        (Limiter::Sgprs, Demand { sgprs: demand.sgprs, ..nothing }),
    ];
    let tightest = alone.into_iter().min_by_key(|&(_, demand)| machine.waves(demand));
    tightest.map_or(Limiter::WaveSlots, |(limiter, _)| limiter)
}

/// Starts from a kernel that takes nothing, and gives back as much of each resource as the extra
/// wave allows. Searching, instead of inverting the formulas, keeps one copy of each model.
pub(super) fn savings(machine: &Machine, usage: &KernelUsage) -> Option<Savings> {
    let mut now = needed(machine, usage);
    // Padding stops at the first granule that reaches the limit. More than that is in use, as in an
    // assembly kernel that fills both LDS and the AGPRs.
    let granule_less = usage.allocated_vgprs.saturating_sub(machine.vgprs.granule);
    if now.vgprs <= granule_less
        && machine.waves_by_vgprs(granule_less) == machine.waves_by_vgprs(usage.allocated_vgprs)
    {
        now.vgprs = usage.allocated_vgprs;
    }
    let waves_now = machine.waves(now);
    let gains = |demand| machine.waves(demand) > waves_now;
    let mut kept = Some(Demand::default()).filter(|&nothing| gains(nothing))?;
    kept.vgprs = largest(now.vgprs, |vgprs| gains(Demand { vgprs, ..kept }));
    kept.sgprs = largest(now.sgprs, |sgprs| gains(Demand { sgprs, ..kept }));
    kept.lds = largest(now.lds, |lds| gains(Demand { lds, ..kept }));
    Some(Savings {
        vgprs: now.vgprs - kept.vgprs,
        sgprs: now.sgprs - kept.sgprs,
        lds_size: now.lds - kept.lds,
        waves: machine.waves(kept),
    })
}

/// The largest value up to `max` that is `allowed`, given that 0 is.
fn largest(max: u32, allowed: impl Fn(u32) -> bool) -> u32 {
    if allowed(max) {
        return max;
    }
    let (mut good, mut bad) = (0, max);
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        *(if allowed(middle) { &mut good } else { &mut bad }) = middle;
    }
    good
}
