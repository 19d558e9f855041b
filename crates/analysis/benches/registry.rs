//! What the registry adds to loading a library, and to each launch.

use std::hint::black_box;

use amdgpu_analysis::{Binary, FatBinaryHandle, HostFunction, Registry};
use criterion::{Criterion, criterion_group, criterion_main};
use gfxkit_test_support::{corpus, fixture};

fn measure(criterion: &mut Criterion, name: &str, bytes: &[u8]) {
    let binary = Binary::parse(bytes).unwrap();
    let calls = binary.registrations().remove(0).unwrap().found;
    let handle = FatBinaryHandle(0);
    let load = || {
        let mut registry = Registry::for_devices(["gfx90a:sramecc+:xnack-".parse().unwrap()]);
        registry.register_fat_binary(handle, &binary).unwrap();
        for (call, _) in &calls {
            registry.register_function(handle, HostFunction(call.key), &call.name).unwrap();
        }
        registry
    };
    let (registry, key) = (load(), HostFunction(calls[0].0.key));
    let symbol = registry.kernel(key).unwrap().symbol().unwrap();
    let mut group = criterion.benchmark_group(format!("registry/{name}"));
    group.sample_size(20).bench_function("load", |b| b.iter(load));
    group.bench_function("kernel", |b| b.iter(|| registry.kernel(black_box(key))));
    group.bench_function("by_symbol", |b| b.iter(|| registry.by_symbol(black_box(symbol)).next()));
}

fn registry(criterion: &mut Criterion) {
    measure(criterion, "libdemo", &fixture("libdemo.so"));
    if std::env::var_os("GFXKIT_CORPUS").is_some() {
        let bytes = corpus("rocsparse/usr/lib/x86_64-linux-gnu/librocsparse.so.0.1");
        measure(criterion, "librocsparse", &bytes);
    }
}

criterion_group!(benches, registry);
criterion_main!(benches);
