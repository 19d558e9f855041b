//! Each reader on one kernel and on a thousand, then the other passes and the writers.

#[path = "../tests/it/inputs.rs"]
mod inputs;

use std::hint::black_box;

use amdgpu_metadata::{Metadata, Note};
use criterion::{BenchmarkId, Criterion, Throughput};

fn every_field(metadata: &Metadata<'_>) {
    for kernel in metadata.kernels() {
        let kernel = kernel.unwrap();
        for argument in &kernel.args {
            black_box(&argument.unwrap());
        }
        black_box(&kernel);
    }
}

fn readers(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("every-field");
    for kernels in [1, 1000] {
        for (name, format, payload) in inputs::all(kernels) {
            group.throughput(Throughput::Bytes(payload.len() as u64));
            group.bench_function(BenchmarkId::new(name, kernels), |bencher| {
                bencher.iter(|| every_field(&Metadata::new([Note::new(format, &payload)])));
            });
        }
    }
}

fn passes(criterion: &mut Criterion) {
    let (program, payload) = (inputs::program(1000), inputs::msgpack(1000));
    let metadata = Metadata::from_msgpack(&payload);
    let mut group = criterion.benchmark_group("1000-kernels");
    group.bench_function("names", |b| b.iter(|| metadata.names().map(black_box).count()));
    group.bench_function("kernels", |b| b.iter(|| metadata.kernels().map(black_box).count()));
    group.bench_function("header", |b| b.iter(|| metadata.header().unwrap()));
    group.bench_function("text", |b| b.iter(|| metadata.document().unwrap().to_string()));
    #[cfg(feature = "serde")]
    group.bench_function("json", |b| {
        b.iter(|| serde_json::to_vec(&metadata.document().unwrap()).unwrap());
    });
    group.bench_function("write-msgpack", |b| b.iter(|| program.to_msgpack().unwrap()));
    group.bench_function("write-runtime-md", |b| b.iter(|| program.to_runtime_md().unwrap()));
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    readers(&mut criterion);
    passes(&mut criterion);
    criterion.final_summary();
}
