//! Resolving beside aqlprofile's dense array, and parsing beside a sum of the bytes.
//!
//! With `GFXKIT_SHARED` set, real discovery binaries are measured as well as the generated one.

use std::hint::black_box;

use amdgpu_regoffsets::{Asic, BaseTable, Discovery, DwordAddress, IpBlock, Register};
use criterion::Criterion;

/// The layout of aqlprofile's `reg_base_offset_table`.
type Dense = [[[u32; 32]; 48]; IpBlock::LIMIT];

fn binaries() -> Vec<(&'static str, Vec<u8>)> {
    let mut binaries = vec![("sample", include_bytes!("../tests/sample_discovery.bin").to_vec())];
    if std::env::var_os("GFXKIT_SHARED").is_some() {
        for name in ["vega20_ip", "arcturus_ip", "gfx1151"] {
            let path = format!("regoffsets/discovery/{name}_discovery.bin");
            binaries.push((name, gfxkit_test_support::data(&path)));
        }
    }
    binaries
}

/// A register in each segment of the table.
fn registers(table: &BaseTable) -> Vec<Register> {
    let of_block = |block| {
        table.instances_of(block).flat_map(move |instance| {
            let register =
                move |(segment, _)| Register::new(block, instance.number(), 0x80, segment);
            instance.bases().map(register)
        })
    };
    IpBlock::all().flat_map(of_block).collect()
}

fn resolve(criterion: &mut Criterion) {
    let table = Asic::Aldebaran.table();
    let registers = registers(table);
    let mut dense: Box<Dense> = Box::new([[[0; 32]; 48]; IpBlock::LIMIT]);
    for &Register { block, instance, segment, .. } in &registers {
        dense[block as usize][usize::from(instance)][usize::from(segment)] =
            table.base(block, instance, segment).unwrap().0;
    }
    // aqlprofile's Register: block, instance, offset and segment.
    let plain: Vec<[u32; 4]> = (registers.iter())
        .map(|r| [r.block.number(), r.instance.into(), r.offset, r.segment.into()])
        .collect();

    let mut group = criterion.benchmark_group("resolve");
    group.throughput(criterion::Throughput::Elements(registers.len() as u64));
    group.bench_function("table", |bencher| {
        bencher.iter(|| {
            let table = black_box(table);
            let resolve = |&register| table.resolve(register).unwrap().0;
            black_box(&registers).iter().map(resolve).fold(0, u32::wrapping_add)
        })
    });
    group.bench_function("dense array", |bencher| {
        bencher.iter(|| {
            let dense = black_box(&*dense);
            let resolve = |&[block, instance, offset, segment]: &[u32; 4]| {
                dense[block as usize][instance as usize][segment as usize].wrapping_add(offset)
            };
            black_box(&plain).iter().map(resolve).fold(0, u32::wrapping_add)
        })
    });
}

fn parse(criterion: &mut Criterion) {
    for (name, file) in binaries() {
        let discovery = Discovery::parse(&file).unwrap();
        let bytes = discovery.bytes();
        println!("{name}: the table takes {} bytes", discovery.table().unwrap().memory_size());
        let mut group = criterion.benchmark_group(format!("discovery/{name}"));
        group.bench_function("sum of bytes", |bencher| {
            bencher
                .iter(|| black_box(bytes).iter().map(|&b| u16::from(b)).fold(0, u16::wrapping_add))
        });
        group.bench_function("parse", |bencher| {
            bencher.iter(|| Discovery::parse(black_box(bytes)).unwrap())
        });
        group.bench_function("parse and build the table", |bencher| {
            bencher.iter(|| Discovery::parse(black_box(bytes)).unwrap().table().unwrap())
        });
    }
}

fn names(criterion: &mut Criterion) {
    let table = Asic::SiennaCichlid.table();
    let mut group = criterion.benchmark_group("names");
    group.bench_function("name to address", |bencher| {
        bencher.iter(|| table.resolve_name(black_box("SQ_THREAD_TRACE_STATUS"), 0).unwrap())
    });
    group.bench_function("address to names", |bencher| {
        bencher.iter(|| table.names_at(black_box(DwordAddress(0x2348))).unwrap().count())
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    resolve(&mut criterion);
    parse(&mut criterion);
    names(&mut criterion);
    criterion.final_summary();
}
