//! The whole path from bytes to kernels on small inputs, where fixed costs show.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use gfxkit::codeobj::{Extent, Limits};
use gfxkit::{Binary, Module, TargetId};
use gfxkit_test_support::fixture;

fn one_target_id(criterion: &mut Criterion) {
    criterion.bench_function("parse one target ID", |bencher| {
        bencher.iter(|| black_box("gfx90a:sramecc+:xnack-").parse::<TargetId>().unwrap());
    });
}

fn one_code_object(criterion: &mut Criterion) {
    let bytes = fixture("small.hsaco");
    criterion.bench_function("4 KB code object/kernels and arguments", |bencher| {
        bencher.iter(|| {
            let kernels = Module::parse(black_box(&bytes)).unwrap().kernels();
            kernels.map(|kernel| kernel.unwrap().arguments().map(black_box).count()).sum::<usize>()
        });
    });
    criterion.bench_function("4 KB code object/length", |bencher| {
        bencher.iter(|| Extent::of(black_box(&bytes), &Limits::default()).unwrap());
    });
}

fn each_container(criterion: &mut Criterion) {
    let names = [
        "libdemo.so",
        "libdemo-compressed.so",
        "demo.dll",
        "host.obj",
        "libmixed-gnu.a",
        "rdc-old.o",
        "libopenmp.so",
        "plain.hipfb",
        "ccob-v1-zlib.hipfb",
        "text-bundle.s",
        "kpack/demo-gfx9.kpack",
    ];
    for name in names {
        let bytes = fixture(name);
        let parse = || Binary::parse(black_box(&bytes)).unwrap();
        criterion.bench_function(&format!("list/{name}"), |bencher| {
            bencher.iter(|| parse().entries().count())
        });
        criterion.bench_function(&format!("kernels/{name}"), |bencher| {
            bencher.iter(|| gfxkit::kernels(&parse()).count())
        });
    }
    let bytes = fixture("libembedded.so");
    criterion.bench_function("scan/libembedded.so", |bencher| {
        bencher
            .iter(|| Binary::scan(black_box(&bytes), &Limits::default()).unwrap().bundles().len());
    });
}

criterion_group!(benches, one_target_id, one_code_object, each_container);
criterion_main!(benches);
