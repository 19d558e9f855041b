//! The calls that readers make for each code object, and for each kernel.

use std::hint::black_box;

use amdgpu_target::{
    ElfTarget, KernelUsage, OccupancyModel, OffloadTarget, Processor, TargetId, WorkgroupSize,
    best_match,
};
use criterion::Criterion;

fn target_ids(criterion: &mut Criterion) {
    let id = "gfx90a:sramecc+:xnack-";
    let full_name = "amdgcn-amd-amdhsa--gfx90a:xnack-";
    let device: TargetId = id.parse().unwrap();
    let builds: Vec<TargetId> = Processor::all().step_by(6).map(TargetId::new).collect();
    criterion
        .bench_function("parse target ID", |b| b.iter(|| black_box(id).parse::<TargetId>()))
        .bench_function("parse full name", |b| {
            b.iter(|| black_box(full_name).parse::<OffloadTarget>())
        })
        .bench_function("print target ID", |b| b.iter(|| black_box(device).to_string()))
        .bench_function("decode e_flags", |b| {
            b.iter(|| ElfTarget::from_e_flags(64, 3, black_box(0x63f)))
        })
        .bench_function("best match", |b| b.iter(|| best_match(black_box(device), &builds)));
}

fn occupancy(criterion: &mut Criterion) {
    let light = KernelUsage {
        allocated_vgprs: 24,
        allocated_sgprs: 32,
        workgroup_size: WorkgroupSize::UpTo(256),
        ..KernelUsage::default()
    };
    let padded = KernelUsage {
        allocated_vgprs: 136,
        allocated_sgprs: 104,
        used_vgprs: Some(20),
        used_sgprs: Some(20),
        lds_size: 20_000,
        ..light
    };
    for (name, usage) in [("occupancy, full", light), ("occupancy, limited by LDS", padded)] {
        criterion.bench_function(name, |b| {
            b.iter(|| {
                black_box(&usage).occupancy(black_box(Processor::GFX90A), OccupancyModel::Hardware)
            })
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    target_ids(&mut criterion);
    occupancy(&mut criterion);
    criterion.final_summary();
}
