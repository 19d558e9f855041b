//! Address blocks.

use amdgpu_target::WaveSize;
use sqtt_markers::ir::{Arithmetic, Builder, Type, Value, Wave};
use sqtt_markers::pass::SkipReason;

use crate::support::*;

const SIZES: [WaveSize; 2] = [WaveSize::Wave32, WaveSize::Wave64];
const EXEC: u64 = 0xF0F0_0000_FFFF_FFFE;

/// `base` plus the lane's number, in the active lanes.
fn per_lane(f: &mut Builder<'_>, ty: Type, base: u128) -> Value {
    let (base, lane) = (f.constant_of(ty, base), f.lane_id());
    f.arithmetic(Arithmetic::Add, base, lane)
}

/// What [`per_lane`] gives in the interpreter, where lanes that never ran hold 0.
fn lanes(size: WaveSize, base: u32) -> impl Iterator<Item = u32> {
    (0..size.lanes()).map(move |lane| if EXEC >> lane & 1 == 1 { base + lane } else { 0 })
}

/// The name and the words after EXEC of the one site in `body`.
fn block(size: WaveSize, body: impl FnOnce(&mut Builder<'_>)) -> (String, Vec<u32>) {
    let mut module = kernel("gfx1100", |f| {
        f.set_wave_size(size);
        body(f);
    });
    let map = compile(&mut module, "TRACE_ADDRESSES=memory,lds", |_| {}).map;
    let words = words_on(&module, Wave { size, exec: EXEC, ..Wave::default() }, 0);
    let high = if size == WaveSize::Wave64 { 0xF0F0_0000 } else { 0 };
    assert_eq!(words[..3], [1 << 2, 0xFFFF_FFFE, high]);
    let site = &map.rows()[1];
    assert_eq!((map.wave_size(), site.payload_words() as usize), (Some(size), words.len() - 1));
    (site.name().replace("addr_trace_", ""), words[3..].into())
}

#[test]
fn a_global_address_is_two_words_for_each_lane_and_an_lds_address_one() {
    for size in SIZES {
        let load = |ty, base| {
            block(size, |f| {
                let pointer = per_lane(f, ty, base);
                f.load(Type::I32, pointer);
            })
        };
        let wide = lanes(size, 100).flat_map(|low| [low, if low == 0 { 0 } else { 7 }]);
        assert_eq!(load(Type::GLOBAL, 7 << 32 | 100), ("load".into(), wide.collect()));
        assert_eq!(load(Type::LDS, 100), ("lds_load".into(), lanes(size, 100).collect()));
    }
}

#[test]
fn buffer_blocks_hold_the_descriptor_the_scalar_offset_offsets_and_then_indices() {
    let operations = [("load", 0), ("store", 1), ("atomic.add", 1), ("atomic.cmpswap", 2)];
    let descriptors = [("", Type::Integer(128)), (".ptr", Type::DESCRIPTOR)];
    let cases = operations.iter().flat_map(|op| descriptors.map(|descriptor| (op, descriptor)));
    for (&(operation, data), (spelling, ty)) in cases {
        for (size, form) in SIZES.into_iter().flat_map(|size| [(size, "raw"), (size, "struct")]) {
            let (name, words) = block(size, |f| {
                let mut arguments = vec![f.constant(9); data];
                arguments.push(f.constant_of(ty, 4 << 96 | 3 << 64 | 22 << 32 | 11));
                if form == "struct" {
                    arguments.push(per_lane(f, Type::I32, 500));
                }
                arguments.extend([per_lane(f, Type::I32, 100), f.constant(33), f.constant(0)]);
                call(
                    f,
                    &format!("llvm.amdgcn.{form}{spelling}.buffer.{operation}.i32"),
                    &arguments,
                );
            });
            let indices = lanes(size, 500).filter(|_| form == "struct");
            let expected: Vec<_> =
                [11, 22, 33].into_iter().chain(lanes(size, 100)).chain(indices).collect();
            assert_eq!(words, expected, "{form}{spelling} {operation}");
            let kind = operation.split('.').next().unwrap();
            assert_eq!(name, format!("{form}_buffer_{kind}").replace("raw_", ""));
        }
    }
}

#[test]
fn a_fat_pointer_is_traced_as_a_raw_buffer() {
    let (name, words) = block(WaveSize::Wave32, |f| {
        let pointer = per_lane(f, Type::BUFFER_POINTER, 22 << 64 | 11 << 32 | 100);
        f.store(f.argument(0), pointer);
    });
    let expected: Vec<_> = [11, 22, 0].into_iter().chain(lanes(WaveSize::Wave32, 100)).collect();
    assert_eq!((name.as_str(), words), ("buffer_store", expected));
}

#[test]
fn a_permute_sends_its_first_argument() {
    for size in SIZES {
        for op in ["permute", "bpermute", "bpermute.fi.b32"] {
            let found = block(size, |f| {
                let arguments = [per_lane(f, Type::I32, 8), f.constant(1)];
                f.call(&format!("llvm.amdgcn.ds.{op}"), &arguments, Type::I32);
            });
            let name = format!("ds_{}", op.split('.').next().unwrap());
            assert_eq!(found, (name, lanes(size, 8).collect()));
        }
    }
}

#[test]
fn each_category_selects_only_its_own_operations() {
    let sites = |category: &str| {
        let mut module = kernel("gfx942", |f| {
            let value = f.argument(0);
            for space in [0, 1, 2, 3, 4, 5] {
                let pointer = f.constant_of(Type::Pointer(space), 0);
                f.load(Type::I32, pointer);
                if matches!(space, 1 | 3) {
                    f.store(value, pointer);
                    f.atomic_add(pointer, value);
                    f.compare_exchange(pointer, value, value);
                }
            }
            call(f, "llvm.amdgcn.raw.ptr.buffer.load.lds", &[]);
            call(f, "llvm.amdgcn.ds.bpermute", &[value, value]);
            call(f, "llvm.amdgcn.raw.tbuffer.load.i32", &[value; 5]);
        });
        let report = compile(&mut module, &format!("TRACE_ADDRESSES={category}"), |_| {});
        let rows = report.map.rows().iter().filter_map(|row| {
            Some(format!(
                "{}:{}:{}",
                row.id()?,
                &row.name()["addr_trace_".len()..],
                row.payload_words()
            ))
        });
        (rows.collect::<Vec<_>>().join(" "), Vec::from_iter(report.summary.skipped))
    };
    let memory = "1:load:130 2:load:130 3:store:130 4:atomic:130 5:atomic:130 6:buffer_load:69";
    let skipped = vec![(SkipReason::ConstantLoad, 1), (SkipReason::UntraceableAccess, 2)];
    assert_eq!(sites("memory"), (memory.into(), skipped));
    let lds = "1:lds_load:66 2:lds_store:66 3:lds_atomic:66 4:lds_atomic:66 5:ds_bpermute:66";
    assert_eq!(sites("lds"), (lds.into(), vec![(SkipReason::UntraceableAccess, 1)]));
}

#[test]
fn a_block_comes_before_its_operation_and_is_guarded_by_a_branch_of_its_own() {
    let outline_under = |settings: &str| {
        let mut module = kernel("gfx1100", |f| {
            let pointer = f.constant_of(Type::LDS, 0);
            f.fence();
            f.load(Type::I32, pointer);
        });
        instrument(&mut module, &format!("TRACE_ADDRESSES=lds {settings}"));
        outline(&module)
    };
    let block = "lds imm exec lanes.loop: full again lanes.after: lds";
    assert_eq!(outline_under("SCOPE_CU=-1"), format!("fence sched {block} sched load"));
    for guard in ["GUARD=asm", "GUARD=branch"] {
        assert_eq!(outline_under(guard), format!("fence addr.trace: {block} addr.skip: load"));
    }
}
