//! The decoder beside a loop that only groups the same records by wave.

use std::hint::black_box;

use amdgpu_target::WaveSize;
use criterion::{BatchSize, Criterion, Throughput};
use hashbrown::HashMap;
use sqtt_markers::decode::{AddressProfile, Catalog, Decoder, Profile, Record, Slot};
use sqtt_markers::funcmap::{FuncMap, Row};
use sqtt_markers::wire::{AddressOp, ClockLayout, Marker, MarkerId};

const RECORDS: usize = 1_000_000;
const WAVES: usize = 256;

fn id(id: u32) -> MarkerId {
    MarkerId::new(id).expect("the ID is small")
}

/// A loop body with nested scopes, a fused marker and a point.
fn scope_words() -> Vec<u32> {
    use Marker::{Enter, Exit, Point, Switch};
    let body = |n| [Enter(id(1)), Enter(id(n)), Point(id(40)), Switch(id(n + 1)), Exit, Exit];
    (2..39).flat_map(body).map(Marker::encode).collect()
}

fn address_words() -> Vec<u32> {
    let block = |stride: u32| {
        let lanes = (0..64).flat_map(move |lane| [lane * stride, 0x7F00]);
        [Marker::Point(id(41)).encode(), !0, !0].into_iter().chain(lanes)
    };
    block(4).chain(block(4096)).collect()
}

/// Every wave repeats `words`, and the waves take turns in no fixed order.
fn trace(words: &[u32], clock: Option<ClockLayout>) -> Vec<Record> {
    let mut cursors = vec![words.iter().cycle(); WAVES];
    let mut random = 1u64;
    let record = |index: usize| {
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let wave = (random >> 40) as usize % WAVES;
        let slot = Slot {
            engine: 0,
            cu: (wave / 32) as u8,
            simd: wave as u8 / 8 % 4,
            wave: wave as u8 % 8,
        };
        let (time, word) = (index as i64 * 8, *cursors[wave].next().expect("the words repeat"));
        let sent = (time as u32).wrapping_sub((random >> 56) as u32);
        let packed = clock.and_then(|layout| layout.pack(Marker::decode(word), sent));
        Record::new(time, slot, packed.unwrap_or(word))
    };
    (0..RECORDS).map(record).collect()
}

fn catalog(site: bool, clock: Option<ClockLayout>) -> Catalog {
    let mut map: FuncMap = (1..40).map(|n| Row::scope(id(n), &format!("scope{n}"))).collect();
    map.push(Row::point(id(40), "barrier"));
    map.extend(site.then(|| Row::address(id(41), AddressOp::Load, WaveSize::Wave64)));
    map.set_clock(clock);
    map.into()
}

fn compare(criterion: &mut Criterion, name: &str, catalog: &Catalog, mut records: Vec<Record>) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(RECORDS as u64));
    group.bench_function("group_by_wave", |bench| {
        let group_by_wave = |()| {
            let mut waves: HashMap<Slot, Vec<Record>> = HashMap::new();
            records.iter().for_each(|record| waves.entry(record.slot).or_default().push(*record));
            waves
        };
        bench.iter_batched(|| (), group_by_wave, BatchSize::PerIteration);
    });
    group.bench_function("decode", |bench| {
        bench.iter(|| {
            Decoder::new(catalog, |wave, event| _ = black_box((wave, event)))
                .decode_all(&mut records)
        });
    });
    group.bench_function("decode_and_aggregate", |bench| {
        bench.iter(|| {
            let (mut profile, mut sites) = (Profile::new(), AddressProfile::default());
            let decoder = Decoder::new(catalog, |wave, event| {
                profile.add(wave, event);
                sites.add(wave, event);
            });
            (decoder.decode_all(&mut records), profile.scopes(), sites.sites())
        });
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let clock = ClockLayout::new(12, 4).ok();
    // Until it has freed a large block, glibc gives memory back after each iteration, and the first
    // baseline would measure page faults.
    drop(black_box(trace(&[0], None)));
    compare(&mut criterion, "scopes", &catalog(false, None), trace(&scope_words(), None));
    compare(&mut criterion, "addresses", &catalog(true, None), trace(&address_words(), None));
    compare(&mut criterion, "packed", &catalog(false, clock), trace(&scope_words(), clock));
    criterion.final_summary();
}
