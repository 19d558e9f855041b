//! PAL pipelines of both forms.

use amdgpu_metadata::{ErrorKind, Format, HardwareStage, Metadata};

use crate::{first_error, inputs, kernels, open};

#[test]
fn a_pipeline_is_typed() {
    let note = inputs::pal_msgpack(1);
    let metadata = Metadata::from_msgpack(&note);
    assert_eq!(metadata.header().unwrap().version, Some([2, 6]));
    let pipeline = &metadata.pipelines().unwrap()[0];
    assert_eq!(pipeline.api.as_deref(), Some("Vulkan"));
    assert_eq!(pipeline.api_create_info.as_deref(), Some(&[0, 255][..]));
    assert_eq!(pipeline.shaders[0].api_shader_hash, Some([u64::MAX, u64::MAX - 1]));
    assert_eq!(pipeline.shaders[0].hardware_mapping, [&*pipeline.hardware_stages[0].key]);
    assert_eq!(pipeline.shader_functions[0].vgpr_count, Some(3));
    assert_eq!(pipeline.registers[&0x2e00], 0x8000);
    assert_eq!(pipeline.unknown.get(".tomorrow"), Some(&true.into()));
}

#[test]
fn hardware_stages_are_kernels() {
    let note = inputs::pal_msgpack(1);
    let stage = Metadata::from_msgpack(&note).kernel_by_symbol("shade").unwrap().unwrap();
    assert_eq!((&*stage.name, stage.stage), ("_amdgpu_cs_main", Some(HardwareStage::Cs)));
    assert_eq!((stage.vgpr_count, stage.wavefront_size), (Some(24), Some(32)));
    assert_eq!((stage.group_segment_fixed_size, stage.lds_blocks), (None, Some(2)));
    assert_eq!(stage.reqd_workgroup_size, Some([8, 8, 1]));
}

#[test]
fn pairs_make_one_pipeline() {
    let note = inputs::pal_pairs();
    let metadata = open(Format::PalPairs, &note);
    let [pixel, compute] = &kernels(&metadata)[..] else { panic!("two stages") };
    assert_eq!((pixel.stage, compute.stage), (Some(HardwareStage::Ps), Some(HardwareStage::Cs)));
    let usage = [pixel.vgpr_count, pixel.sgpr_count, pixel.private_segment_fixed_size];
    assert_eq!(usage, [5, 6, 16].map(Some));
    assert_eq!((compute.vgpr_count, compute.group_segment_fixed_size), (None, Some(0)));
    assert_eq!(metadata.pipelines().unwrap()[0].registers.len(), 5);

    let error = first_error(&open(Format::PalPairs, &note[..12]));
    assert!(matches!((error.kind(), error.offset()), (ErrorKind::Truncated { .. }, 8)));
}
