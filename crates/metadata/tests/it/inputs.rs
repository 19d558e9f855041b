//! A note of each format with any number of kernels, for tests and benchmarks.

use amdgpu_metadata::{AddressSpace, Argument, Format, Kernel, Program, Value, ValueKind};

pub(crate) fn program(kernels: usize) -> Program<'static> {
    let argument = |index: u32| {
        let pointer = !index.is_multiple_of(3);
        let kind = if pointer { ValueKind::GlobalBuffer } else { ValueKind::ByValue };
        let mut argument = Argument::new(kind, 8 * index, 8);
        argument.align = Some(8);
        argument.address_space = pointer.then_some(AddressSpace::Global);
        argument
    };
    let kernel = |index| {
        let mut kernel = Kernel::new(format!("k{index}"));
        kernel.args = (0..12).map(argument).collect();
        (kernel.kernarg_segment_size, kernel.kernarg_segment_align) = (Some(96), Some(8));
        kernel.group_segment_fixed_size = Some(1024);
        kernel.private_segment_fixed_size = Some(0);
        (kernel.wavefront_size, kernel.max_flat_workgroup_size) = (Some(64), Some(256));
        (kernel.sgpr_count, kernel.vgpr_count) = (Some(18), Some(200));
        kernel
    };
    let mut program = Program { kernels: (0..kernels).map(kernel).collect(), ..Program::default() };
    program.header.version = Some([1, 2]);
    program.header.target = Some("amdgcn-amd-amdhsa--gfx942".into());
    program.header.printf.push("1:1:4:%d".into());
    program
}

pub(crate) fn msgpack(kernels: usize) -> Vec<u8> {
    program(kernels).to_msgpack().unwrap()
}

pub(crate) fn v2_yaml(kernels: usize) -> String {
    let kernel = |index| {
        format!(
            r"  - Name:            k{index}
    SymbolName:      'k{index}@kd'
    Attrs:
      ReqdWorkGroupSize: [ 64, 2, 1 ]
    Args:
      - TypeName:        char
        Size:            1
        Align:           1
        ValueKind:       ByValue
        AccQual:         Default
      - TypeName:        'int*'
        Size:            8
        Align:           8
        ValueKind:       GlobalBuffer
        AddrSpaceQual:   Global
        IsConst:         true
    CodeProps:
      KernargSegmentSize: 16
      KernargSegmentAlign: 8
      WavefrontSize:   64
      NumSGPRs:        6
"
        )
    };
    let kernels: String = (0..kernels).map(kernel).collect();
    format!("---\nVersion: [ 1, 0 ]\nPrintf:\n  - '1:0:it''s\\n'\nKernels:\n{kernels}...\n")
}

pub(crate) fn runtime_yaml(kernels: usize) -> String {
    let kernel = |index| {
        format!(
            r"
  - {{ amd.KernelName: k{index}, amd.Language: OpenCL C, amd.LanguageVersion: [ 1, 2 ], amd.Args:
      - {{ amd.ArgSize: 1, amd.ArgAlign: 1, amd.ArgKind: 0, amd.ArgTypeName: char, amd.ArgAccQual: 0 }}
      - {{ amd.ArgSize: 8, amd.ArgAlign: 8, amd.ArgKind: 1, amd.ArgTypeName: 'int*', amd.ArgAddrQual: 1, amd.ArgIsConst: 1 }} }}"
        )
    };
    let kernels: String = (0..kernels).map(kernel).collect();
    let top = r"amd.MDVersion: [ 2, 0 ], amd.PrintfInfo: [ '1:0:it''s\n' ]";
    format!("---\n{{ {top}, amd.Kernels: {kernels} }}\n...\n")
}

pub(crate) fn map<const N: usize>(entries: [(&'static str, Value<'static>); N]) -> Value<'static> {
    Value::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

pub(crate) fn pal_msgpack(pipelines: usize) -> Vec<u8> {
    let stage = map([
        (".entry_point", "_amdgpu_cs_main".into()),
        (".entry_point_symbol", "shade".into()),
        (".sgpr_count", 10u32.into()),
        (".threadgroup_dimensions", [8, 8, 1].into()),
        (".vgpr_count", 24u32.into()),
    ]);
    let registers = [(0x2e00u32, 0x8000u32), (0x2e13, 2 << 15)];
    let shader = map([
        (".api_shader_hash", Value::List(vec![Value::Unsigned(u64::MAX), (-2i64).into()])),
        (".hardware_mapping", Value::List(vec![".cs".into()])),
    ]);
    let pipeline = map([
        (".api", "Vulkan".into()),
        (".api_create_info", Value::Binary(vec![0, 255].into())),
        (".hardware_stages", map([(".cs", stage)])),
        (".registers", Value::Map(registers.iter().map(|r| (r.0.into(), r.1.into())).collect())),
        (".shader_functions", map([("helper", map([(".vgpr_count", 3u32.into())]))])),
        (".shaders", map([(".compute", shader)])),
        (".tomorrow", true.into()),
    ]);
    let pipelines = Value::List(vec![pipeline; pipelines]);
    map([("amdpal.pipelines", pipelines), ("amdpal.version", [2, 6].into())]).to_msgpack()
}

/// A pixel shader with 5 VGPRs, 6 SGPRs and 16 bytes of scratch, and a compute shader.
pub(crate) fn pal_pairs() -> Vec<u8> {
    let pairs: [[u32; 2]; 5] =
        [[0x2e12, 7], [0x2e13, 0], [0x1000_0026, 5], [0x1000_002d, 6], [0x1000_0049, 16]];
    pairs.as_flattened().iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// A note of each form, by name.
pub(crate) fn all(kernels: usize) -> [(&'static str, Format, Vec<u8>); 6] {
    [
        ("msgpack", Format::MessagePack, msgpack(kernels)),
        ("v2-yaml", Format::V2Yaml, v2_yaml(kernels).into()),
        ("runtime-yaml", Format::RuntimeYaml, runtime_yaml(kernels).into()),
        ("runtime-md", Format::RuntimeMd, program(kernels).to_runtime_md().unwrap()),
        ("pal-msgpack", Format::MessagePack, pal_msgpack(kernels)),
        ("pal-pairs", Format::PalPairs, pal_pairs().repeat(kernels)),
    ]
}
