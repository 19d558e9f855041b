//! Host files. With `GFXKIT_CORPUS` set, published libraries are measured too.

use std::hint::black_box;

use amdgpu_codeobj::host::HostFile;
use criterion::{Criterion, criterion_group, criterion_main};
use gfxkit_test_support::{corpus, fixture};

const FIXTURES: [&str; 5] = ["libdemo.so", "librdc-new.so", "demo.dll", "host.o", "host.obj"];
const PUBLISHED: [&str; 2] = [
    "rocsparse/usr/lib/x86_64-linux-gnu/librocsparse.so.0.1",
    "bitsandbytes-windows/bitsandbytes/libbitsandbytes_rocm72.dll",
];

fn measure(criterion: &mut Criterion, path: &str, bytes: &[u8]) {
    let file = || HostFile::parse(black_box(bytes)).unwrap();
    let mut group = criterion.benchmark_group(path.rsplit('/').next().unwrap());
    group.bench_function("sections", |b| b.iter(|| file().device_sections().unwrap()));
    group.bench_function("wrappers", |b| b.iter(|| file().wrappers().unwrap()));
    group.bench_function("registrations", |b| b.iter(|| file().registrations().unwrap()));
    group.bench_function("symbols", |b| b.iter(|| file().registrations_from_symbols().unwrap()));
}

fn host_files(criterion: &mut Criterion) {
    for name in FIXTURES {
        measure(criterion, name, &fixture(name));
    }
    if std::env::var_os("GFXKIT_CORPUS").is_some() {
        for path in PUBLISHED {
            measure(criterion, path, &corpus(path));
        }
    }
}

criterion_group!(benches, host_files);
criterion_main!(benches);
