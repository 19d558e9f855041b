//! The suite's instrumented IR, run on the CPU: results equal the plain build's, and the recorded
//! words decode to what the source says.

use sqtt_markers::wire::AddressOp;

use crate::modes::{MODES, Mode, for_each_target};
use crate::tools::clang::{Clang, GFX1100, Target};
use crate::tools::machine::{Decoded, Launch, Machine, WATCHED, decoded};

/// Each kernel, and its last argument.
const KERNELS: [(&str, u32); 5] =
    [("matmul", 16), ("reduce", 16), ("histogram", 16), ("templates", 3), ("outer_product", 2)];

for_each_target!(check_target);

fn plain(target: Target, level: &str) -> Machine {
    Machine::new(Clang::device(target, level).kernels("suite.hip"), target)
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_machine_multiplies_matrices() {
    let launch = plain(GFX1100, "-O2").launch("matmul", 16);
    for (row, column) in (0..16).flat_map(|row| (0..16).map(move |column| (row, column))) {
        let term = |k: i32| (row * 16 + k) % 13 * ((k * 16 + column) % 5 - 2);
        let bits = launch.results.get(&((row * 16 + column) as u32)).copied().unwrap_or(0);
        assert_eq!(f32::from_bits(bits), (0..16).map(term).sum::<i32>() as f32);
    }
}

fn check_target(target: Target) {
    for level in ["-O0", "-O3"] {
        let plain = plain(target, level);
        let expected = KERNELS.map(|(kernel, argument)| plain.launch(kernel, argument));
        for mode in MODES {
            let machine = Machine::new(mode.suite(target, level), target);
            let map = machine.map();
            for ((kernel, argument), expected) in KERNELS.into_iter().zip(&expected) {
                println!("{target} {level} {kernel} {mode:?}");
                let launch = machine.launch(kernel, argument);
                assert!(expected.records.is_empty() && !expected.results.is_empty());
                assert_eq!(launch.results, expected.results);

                // Workgroup 1 is on a compute unit that the default mask leaves out.
                let groups = if mode.has("SCOPE_CU=-1") { 0..2 } else { 0..1 };
                let emitters = groups.flat_map(|group| WATCHED.map(|thread| (group, thread)));
                assert!(launch.records.keys().copied().eq(emitters));
                for (&item, records) in &launch.records {
                    let trace = decoded(&map, records, item.1 % target.lanes);
                    assert_eq!(trace.story, story(kernel, item, mode));
                    check_automatic(&trace, &launch, kernel, item, mode);
                }
            }
        }
    }
}

/// The bin that `histogram` picks: the input at `i` is `i % 13`.
fn bin(global_id: u32) -> u32 {
    ((((global_id + 16) % 13) as f32).to_bits() >> 20) % 64
}

fn story(kernel: &str, (group, thread): (u32, u32), mode: Mode) -> String {
    let data = |name: &str, value: u32| match mode.has("CLOCK") {
        true => format!("{name} "),
        false => format!("{name}={value} "),
    };
    match kernel {
        "matmul" => "tile(load()multiply())".repeat(2) + "store()",
        "reduce" => {
            let publish = if thread == 0 { "publish " } else { "" };
            format!("gather()tree({}{})shuffle(){publish}", data("stride", 32), data("stride", 16))
        }
        "histogram" => format!("count({})#1000()", data("bin", bin(group * 64 + thread))),
        "templates" => "evaluate(odd settle())".into(),
        _ => "fetch()accumulate()".repeat(2),
    }
}

fn check_automatic(trace: &Decoded, launch: &Launch, kernel: &str, item: (u32, u32), mode: Mode) {
    let count = |name: &str| trace.automatic.iter().filter(|seen| *seen == name).count();
    let barriers = launch.barriers.get(&item).copied().unwrap_or(0);
    assert_eq!(count("barrier"), if mode.has("BARRIERS") { barriers } else { 0 });
    assert_eq!(count("settle"), usize::from(mode.has("FUNCTIONS") && kernel == "templates"));
    assert_eq!(count("vmem_load") > 0, mode.has("INSTRUMENT_MEMORY"));
    if !mode.has("ADDRESSES") {
        return assert_eq!(trace.addresses, []);
    }
    let thread = u64::from(item.1);
    let output = |word: u64| launch.output_address + 4 * word;
    let expected = match kernel {
        "matmul" => vec![(AddressOp::Store, output(thread / 8 * 16 + thread % 8 + 8))],
        "reduce" => {
            [8, 4, 2, 1].map(|step| (AddressOp::BackwardPermute, (thread ^ step) * 4)).into()
        }
        "histogram" => {
            vec![(AddressOp::BufferStore, output(64 + thread)), (AddressOp::Atomic, output(thread))]
        }
        "templates" => vec![(AddressOp::Store, output(thread))],
        _ => vec![(AddressOp::Store, output(thread * 8))],
    };
    for access in expected {
        assert!(trace.addresses.contains(&access), "{access:x?} is not in {:x?}", trace.addresses);
    }
}
