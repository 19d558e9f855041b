//! The table against what LLVM 22 compiles.

use std::collections::BTreeSet;

use amdgpu_target::{
    ElfTarget, Feature, FeatureState, MatrixUnit, Processor, ShaderClock, TargetId, WaveSize,
};

use crate::llvm::{HSA, llc, numbers_after, processors, tool};

const KERNEL: &str = "define amdgpu_kernel void @k() { ret void }";

/// Decodes an object's header, and checks that the same flags are encoded again.
fn header_target(object: &[u8]) -> ElfTarget {
    let e_flags = u32::from_le_bytes(*object[0x30..].first_chunk().unwrap());
    let target = ElfTarget::from_e_flags(object[7], object[8], e_flags).unwrap();
    assert_eq!(target.to_e_flags(object[7], object[8]), Some(e_flags), "{}", target.id);
    target
}

#[test]
#[ignore = "needs LLVM 22"]
fn names_mach_values_and_features_are_llvms() {
    let help = tool("llc-22", &["-mtriple", HSA, "-mcpu=help"], "");
    let help = String::from_utf8([help.stdout, help.stderr].concat()).unwrap();
    let names: BTreeSet<&str> = (help.lines().filter(|line| line.contains("Select the")))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| !name.starts_with("generic"))
        .collect();
    let infos = processors().map(|processor| processor.info().unwrap());
    let ours = infos.flat_map(|info| [&[info.processor.as_str()], info.aliases].concat());
    assert_eq!(names, ours.collect());

    for name in names {
        let processor: Processor = name.parse().unwrap();
        let generic_version = processor.is_generic().into();
        let target = header_target(&llc(HSA, name, &["-filetype=obj"], KERNEL));
        assert_eq!(target, ElfTarget { id: processor.into(), generic_version }, "{name}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn feature_settings_decode_in_each_abi() {
    for (triple, version) in
        [(HSA, 4), (HSA, 5), (HSA, 6), ("amdgcn-amd-amdpal", 6), ("amdgcn-mesa-mesa3d", 6)]
    {
        for (attributes, xnack) in [("+xnack,-sramecc", true), ("-xnack,+sramecc", false)] {
            let version = format!("-amdhsa-code-object-version={version}");
            let options = ["-filetype=obj", "-mattr", attributes, &version];
            let expected = (TargetId::new(Processor::GFX90A).with(Feature::Xnack, xnack.into()))
                .with(Feature::Sramecc, FeatureState::from(!xnack));
            assert_eq!(header_target(&llc(triple, "gfx90a", &options, KERNEL)).id, expected);
        }
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn wave_sizes_are_llvms() {
    // llc drops a function whose wave size the processor lacks.
    let module = r#"
        define amdgpu_kernel void @default() { ret void }
        define amdgpu_kernel void @narrow() "target-features"="+wavefrontsize32" { ret void }
        define amdgpu_kernel void @wide() "target-features"="+wavefrontsize64" { ret void }"#;
    for processor in processors() {
        let assembly = String::from_utf8(llc(HSA, processor.as_str(), &[], module)).unwrap();
        let sizes = numbers_after(".wavefront_size:", &assembly);
        let sizes: Vec<_> = sizes.into_iter().filter_map(WaveSize::from_lanes).collect();
        let info = processor.info().unwrap();
        assert_eq!(sizes, [&[info.default_wave_size()], info.wave_sizes].concat(), "{processor}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn lds_limits_are_llvms() {
    let module = "@lds = addrspace(3) global [1000000 x i8] poison
        define amdgpu_kernel void @k() { store i8 0, ptr addrspace(3) @lds\n ret void }";
    for processor in processors() {
        let output = tool("llc-22", &["-mtriple", HSA, "-mcpu", processor.as_str()], module);
        let limit = processor.info().unwrap().limits.lds_per_workgroup;
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains(&format!("exceeds limit ({limit})")), "{processor}: {message}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn capabilities_are_the_instructions_that_assemble() {
    let source = "
        v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]
        v_wmma_f32_16x16x16_f16 v[16:23], v[0:7], v[8:15], v[16:23]
        v_wmma_f32_16x16x16_f16 v[8:15], v[0:3], v[4:7], v[8:15]
        v_wmma_f32_16x16x32_f16 v[16:23], v[0:7], v[8:15], v[16:23]
        v_accvgpr_read_b32 v0, a255
        s_ttracedata_imm 1
        s_get_shader_cycles_u64 s[0:1]
        s_getreg_b32 s1, 0xf804
        s_getreg_b32 s2, 0xf817
        s_getreg_b32 s3, 0xf818
        s_getreg_b32 s4, 0xf81d
        s_mov_b32 s101, 0
        s_mov_b32 s103, 0
        s_mov_b32 s105, 0";
    for processor in processors() {
        let output = tool("llvm-mc-22", &["-triple", HSA, "-mcpu", processor.as_str()], source);
        let accepted = String::from_utf8(output.stdout).unwrap();
        let has = |text: &str| accepted.contains(text);
        let info = processor.info().unwrap();
        let matrix_unit = [("v_mfma", MatrixUnit::Mfma), ("v_wmma", MatrixUnit::Wmma)]
            .into_iter()
            .find_map(|(prefix, unit)| has(prefix).then_some(unit));
        assert_eq!(info.matrix_unit, matrix_unit, "{processor}");
        assert_eq!(info.limits.agprs.is_some(), has("v_accvgpr"), "{processor}");
        assert_eq!(info.has_immediate_trace_data(), has("s_ttracedata_imm"), "{processor}");
        assert_eq!(info.has_shader_cycles_u64(), has("s_get_shader_cycles"), "{processor}");
        let sgprs = [106, 104, 102].into_iter().find(|count| has(&format!("s{},", count - 1)));
        assert_eq!(Some(info.limits.addressable_sgprs), sgprs, "{processor}");

        // llvm-mc prints a register's name only where it exists.
        let Some(trace) = info.trace else { continue };
        let (wave, workgroup) = (trace.hw_id.wave.register, trace.hw_id.workgroup.register);
        assert_eq!(has("HW_ID)"), (wave, workgroup) == (4, 4), "{processor}");
        assert_eq!(has("HW_ID1)") && has("HW_ID2)"), (wave, workgroup) == (23, 24), "{processor}");
        if let Some(ShaderClock::Register(field)) = trace.clock {
            assert!(field.encode() == 0xf81d && has("SHADER_CYCLES_LO)"), "{processor}");
        }
    }
}
