//! What the writers write, the readers read back.

use std::borrow::Cow;

use amdgpu_metadata::{
    Access, AddressSpace, Argument, Format, Kernel, KernelKind, LegacyFields, Map, Metadata,
    Program, Value, ValueKind, ValueType,
};
use gfxkit_test_support::seeded;
use proptest::array::uniform;
use proptest::collection::vec;
use proptest::option::of;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{inputs, open};

fn number() -> impl Strategy<Value = u32> + Clone {
    (any::<u32>(), 0..32).prop_map(|(bits, shift)| bits >> shift)
}

fn text() -> impl Strategy<Value = Cow<'static, str>> + Clone {
    let repeated = |(c, count): (char, usize)| c.to_string().repeat(count).into();
    (any::<char>(), select(&[1, 5, 31, 32, 300])).prop_map(repeated)
}

fn unknown() -> impl Strategy<Value = Map<'static>> {
    let value = prop_oneof![any::<i64>().prop_map(Value::from), text().prop_map(Value::String)];
    of(value).prop_map(|value| value.map(|value| (".future".into(), value)).into_iter().collect())
}

prop_compose! {
    fn argument()(
        kind in select(ValueKind::ALL),
        [offset, size] in uniform(number()),
        [name, type_name] in uniform(of(text())),
        pointee_align in of(number()),
        value_type in of(select(ValueType::ALL)),
        address_space in of(select(AddressSpace::ALL)),
        access in uniform(of(select(Access::ALL))),
        flags in any::<[bool; 4]>(),
        unknown in unknown(),
    ) -> Argument<'static> {
        let mut a = Argument::new(kind, offset, size);
        (a.name, a.type_name, a.pointee_align) = (name, type_name, pointee_align);
        (a.value_type, a.address_space, a.unknown) = (value_type, address_space, unknown);
        [a.access, a.actual_access] = access;
        [a.is_const, a.is_restrict, a.is_volatile, a.is_pipe] = flags;
        a
    }
}

prop_compose! {
    fn kernel()(
        name in text(),
        arguments in vec(argument(), 0..18),
        required in uniform(number()),
        counts in uniform(of(number())),
        max_num_workgroups in uniform(of(number())),
        sizes in uniform(of(uniform(number()))),
        texts in uniform(of(text())),
        language in of((select(&["OpenCL C", "HCC", "OpenMP", "OpenCL C++"]), uniform(0..10u32))),
        kind in of(select(KernelKind::ALL)),
        flags in any::<[Option<bool>; 3]>(),
        unknown in unknown(),
    ) -> Kernel<'static> {
        let mut k = Kernel::new(name);
        (k.args, k.kind, k.unknown) = (arguments.into(), kind, unknown);
        [
            k.kernarg_segment_size, k.kernarg_segment_align, k.group_segment_fixed_size,
            k.private_segment_fixed_size, k.wavefront_size, k.max_flat_workgroup_size,
            k.sgpr_count, k.vgpr_count,
        ] = <[u32; 8]>::map(required, Some);
        [k.agpr_count, k.sgpr_spill_count, k.vgpr_spill_count] = counts;
        k.max_num_workgroups = max_num_workgroups;
        [k.reqd_workgroup_size, k.workgroup_size_hint, k.cluster_dims] = sizes;
        [k.vec_type_hint, k.device_enqueue_symbol, k.gfx1250_revision] = texts;
        (k.language, k.language_version) = language.map(|(name, at)| (name.into(), at)).unzip();
        [k.uses_dynamic_stack, k.workgroup_processor_mode, k.uniform_work_group_size] = flags;
        k
    }
}

prop_compose! {
    pub(crate) fn program()(
        kernels in vec(kernel(), 0..4),
        target in of(text()),
        printf in vec(text(), 0..3),
        unknown in unknown(),
    ) -> Program<'static> {
        let mut program = Program { kernels, ..Program::default() };
        let header = &mut program.header;
        (header.version, header.target, header.unknown) = (Some([1, 2]), target, unknown);
        header.printf = printf.into_iter().map(|text| text.into_owned().into()).collect();
        program
    }
}

/// The part of a kernel that binary RuntimeMD can hold, with its spare numbers as legacy fields.
fn of_2016(kernel: Kernel<'static>) -> Kernel<'static> {
    let mut end = 0u32;
    let argument = |mut a: Argument<'static>| {
        let kind = ValueKind::ALL[a.value_kind.unwrap() as usize % 14];
        let (size, align) = (a.size.unwrap() % 100, 1 << (a.offset.unwrap() % 5));
        let offset = end.next_multiple_of(align);
        end = offset + size;
        (a.value_kind, a.offset, a.size, a.align) =
            (Some(kind), Some(offset), Some(size), Some(align));
        (a.actual_access, a.unknown, a.is_pipe) = (None, Map::default(), kind == ValueKind::Pipe);
        match kind {
            ValueKind::GlobalBuffer => a.address_space = Some(AddressSpace::Global),
            ValueKind::DynamicSharedPointer => a.address_space = Some(AddressSpace::Local),
            ValueKind::Image => a.access = a.access.or(Some(Access::ReadOnly)),
            _ => {}
        }
        a
    };
    let mut legacy = LegacyFields::default();
    legacy.metadata_version = Some([1, 0]);
    legacy.kernel_index = kernel.agpr_count.map(|index| index / 2);
    legacy.min_waves_per_simd = kernel.sgpr_spill_count;
    legacy.max_waves_per_simd = kernel.vgpr_spill_count;
    legacy.min_flat_workgroup_size = kernel.wavefront_size;
    legacy.max_workgroup_size = kernel.cluster_dims;
    legacy.printf.extend(kernel.gfx1250_revision.map(|text| text.into_owned().into()));
    let mut k = Kernel::new(kernel.name);
    (k.symbol, k.legacy) = (k.name.clone(), Some(legacy.into()));
    k.args = kernel.args.iter().flatten().map(argument).collect();
    (k.language, k.language_version) = (kernel.language, kernel.language_version);
    k.reqd_workgroup_size = kernel.reqd_workgroup_size;
    k.workgroup_size_hint = kernel.workgroup_size_hint;
    k.vec_type_hint = kernel.vec_type_hint;
    k.max_flat_workgroup_size = kernel.max_flat_workgroup_size;
    k.uniform_work_group_size = kernel.uniform_work_group_size.filter(|&set| set);
    k
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn msgpack(program in program()) {
        let bytes = program.to_msgpack().unwrap();
        prop_assert_eq!(Metadata::from_msgpack(&bytes).program().unwrap(), program);
    }

    #[test]
    fn runtime_md(mut program in program()) {
        program.kernels = program.kernels.into_iter().map(of_2016).collect();
        let bytes = program.to_runtime_md().unwrap();
        let read = open(Format::RuntimeMd, &bytes).program().unwrap();
        prop_assert_eq!(read.kernels, program.kernels);
        prop_assert_eq!(read.header.printf, program.header.printf);
    }
}

#[test]
fn writers_name_what_they_cannot_write() {
    let refusals = |edit: fn(&mut Kernel<'static>)| {
        let mut program = inputs::program(2);
        edit(&mut program.kernels[1]);
        [program.to_msgpack(), program.to_runtime_md()].map(|r| r.err().map(|e| e.to_string()))
    };
    let [msgpack, _] = refusals(|kernel| kernel.vgpr_count = None);
    assert_eq!(msgpack.unwrap(), "kernel 1: .vgpr_count is required and not set");
    let [msgpack, _] = refusals(|kernel| kernel.unknown.push(".name", "other"));
    assert_eq!(msgpack.unwrap(), "kernel 1: the key .name has two different values");
    let [_, binary] = refusals(|kernel| kernel.language = Some("HIP".into()));
    assert_eq!(binary.unwrap(), "kernel 1: amd.Language cannot be \"HIP\" in this format");
    let [_, binary] =
        refusals(|kernel| kernel.args = kernel.args.iter().flatten().skip(1).collect());
    assert!(binary.unwrap().starts_with("kernel 1: argument 0: amd.ArgAlign cannot be 8 with"));
}
