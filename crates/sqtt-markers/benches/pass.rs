//! Both phases of the pass on modules of growing size. The throughput should not fall with it.

use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput};
use sqtt_markers::config::Config;
use sqtt_markers::ir::{Arithmetic, Builder, Module, Type};
use sqtt_markers::pass::{self, Unit};

const SIZES: [usize; 3] = [10_000, 100_000, 1_000_000];
/// The instructions in one [`step`].
const STEP: usize = 20;

/// A load, some arithmetic, a store and a barrier, in a scope if it has a name.
fn step(f: &mut Builder<'_>, name: Option<&str>) {
    name.into_iter().for_each(|name| f.enter(name));
    let loaded = f.load(Type::I32, f.argument(0));
    let additions = STEP - if name.is_some() { 5 } else { 3 };
    let sum = (0..additions).fold(loaded, |sum, _| f.arithmetic(Arithmetic::Add, sum, loaded));
    f.store(sum, f.argument(0));
    name.into_iter().for_each(|_| f.exit());
    f.call("llvm.amdgcn.s.barrier", &[], Type::Void);
}

fn kernel(instructions: usize, mut each: impl FnMut(&mut Builder<'_>, usize)) -> Module {
    let mut module = Module::new("gfx1100");
    let mut f = module.kernel("k", &[Type::GLOBAL]);
    (0..instructions / STEP).for_each(|n| each(&mut f, n));
    f.ret(None);
    module
}

fn unmarked(instructions: usize) -> Module {
    kernel(instructions, |f, _| step(f, None))
}

/// Every scope has a name of its own.
fn one_block(instructions: usize) -> Module {
    kernel(instructions, |f, n| step(f, Some(&format!("scope {n}"))))
}

fn many_blocks(instructions: usize) -> Module {
    kernel(instructions, |f, _| {
        step(f, Some("scope"));
        let next = f.new_block("next");
        f.jump(next);
        f.start_block(next);
    })
}

fn only_markers(instructions: usize) -> Module {
    kernel(instructions, |f, _| (0..STEP).for_each(|_| f.point("point")))
}

/// One chain of calls, as deep as there are functions.
fn many_functions(instructions: usize) -> Module {
    let mut module = Module::new("gfx1100");
    for n in 0..instructions / (5 * STEP) {
        let mut f = module.function(&format!("f{n}"), &[Type::GLOBAL]);
        (0..5).for_each(|_| step(&mut f, None));
        f.call(&format!("f{}", n + 1), &[f.argument(0)], Type::Void);
        f.ret(None);
    }
    module
}

/// Every marker goes through a wrapper, as with AMD's header.
fn wrapped(instructions: usize) -> Module {
    let mut module = kernel(instructions, |f, _| {
        let name = f.string("point");
        f.call("wrapper", &[name], Type::Void);
        step(f, None);
    });
    let mut f = module.function("wrapper", &[Type::CONSTANT]);
    f.call("__sqtt_named_marker_point", &[f.argument(0)], Type::Void);
    f.ret(None);
    module
}

fn measure(c: &mut Criterion, name: &str, build: fn(usize) -> Module, settings: &[(&str, &str)]) {
    let config = Config::from_pairs(settings.iter().copied()).expect("the settings are valid");
    let instrument = |module: &mut Module| {
        pass::early(module, &config).into_result().expect("the early phase succeeds");
        pass::late(module, &config, Unit::Whole).into_result().expect("the late phase succeeds")
    };
    let mut group = c.benchmark_group(format!("pass/{name}"));
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for size in SIZES {
        // Every batch holds as many instructions as the largest module, so that the small modules
        // do not get to work in a warm cache and in recycled memory.
        let batch = BatchSize::NumIterations((SIZES[2] / size) as u64);
        group.throughput(Throughput::Elements(size as u64));
        group.bench_function(BenchmarkId::from_parameter(size), |b| {
            b.iter_batched_ref(|| build(size), instrument, batch);
        });
    }
    group.finish();
}

fn main() {
    let c = &mut Criterion::default().configure_from_args();
    let automatic = [
        ("SQTT_GUARD", "branch"),
        ("SQTT_INSTRUMENT_BARRIERS", "on"),
        ("SQTT_INSTRUMENT_MEMORY", "4:4"),
    ];
    measure(c, "unmarked", unmarked, &[]);
    measure(c, "one_block", one_block, &[]);
    measure(c, "one_block_split", one_block, &automatic);
    measure(c, "many_blocks_split", many_blocks, &automatic);
    measure(c, "only_markers", only_markers, &[]);
    measure(c, "wrappers", wrapped, &[]);
    measure(c, "functions", many_functions, &[("SQTT_INSTRUMENT_FUNCTIONS", "cost:50")]);
    measure(c, "addresses", unmarked, &[("SQTT_TRACE_ADDRESSES", "memory")]);
    c.final_summary();
}
