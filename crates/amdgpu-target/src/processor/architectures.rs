//! What the processors of one architecture share. The table's rows start from these.

use super::WaveSize::{Wave32, Wave64};
use super::{
    DescriptorLayout, Family, FeatureSupport, Generation, MatrixUnit, Processor, ProcessorInfo,
    Status, limits, trace,
};

pub(super) const GFX6: ProcessorInfo = ProcessorInfo {
    processor: Processor::GFX600,
    mach: 0,
    status: Status::Current,
    generation: Generation::Gfx6,
    family: Some(Family::Gcn),
    generic: None,
    aliases: &[],
    products: &[],
    gc_versions: &[],
    wave_sizes: &[Wave64],
    xnack: FeatureSupport::Unsupported,
    xnack_needs_retry_option: false,
    sramecc: FeatureSupport::Unsupported,
    matrix_unit: None,
    limits: &limits::GFX6,
    descriptor_layout: DescriptorLayout::Gfx6,
    trace: None,
};

pub(super) const GFX7: ProcessorInfo =
    ProcessorInfo { generation: Generation::Gfx7, limits: &limits::GFX7, ..GFX6 };

pub(super) const GFX8: ProcessorInfo =
    ProcessorInfo { generation: Generation::Gfx8, limits: &limits::GFX8, ..GFX6 };

pub(super) const VEGA: ProcessorInfo = ProcessorInfo {
    generation: Generation::Gfx9,
    generic: Some(Processor::GFX9_GENERIC),
    xnack: FeatureSupport::DefaultOff,
    descriptor_layout: DescriptorLayout::Gfx9,
    trace: Some(&trace::GFX9),
    ..GFX8
};

pub(super) const CDNA1: ProcessorInfo = ProcessorInfo {
    family: Some(Family::Cdna1),
    generic: None,
    sramecc: FeatureSupport::Either,
    matrix_unit: Some(MatrixUnit::Mfma),
    limits: &limits::CDNA1,
    ..VEGA
};

pub(super) const CDNA2: ProcessorInfo = ProcessorInfo {
    family: Some(Family::Cdna2),
    limits: &limits::CDNA2,
    descriptor_layout: DescriptorLayout::Gfx90a,
    ..CDNA1
};

pub(super) const CDNA3: ProcessorInfo = ProcessorInfo {
    family: Some(Family::Cdna3),
    generic: Some(Processor::GFX9_4_GENERIC),
    ..CDNA2
};

pub(super) const CDNA4: ProcessorInfo =
    ProcessorInfo { family: Some(Family::Cdna4), limits: &limits::CDNA4, ..CDNA3 };

pub(super) const RDNA1: ProcessorInfo = ProcessorInfo {
    generation: Generation::Gfx10,
    family: Some(Family::Rdna1),
    generic: Some(Processor::GFX10_1_GENERIC),
    wave_sizes: &[Wave32, Wave64],
    xnack: FeatureSupport::AlwaysOff,
    limits: &limits::RDNA1,
    descriptor_layout: DescriptorLayout::Gfx10,
    trace: Some(&trace::GFX10),
    ..GFX6
};

pub(super) const RDNA2: ProcessorInfo = ProcessorInfo {
    family: Some(Family::Rdna2),
    generic: Some(Processor::GFX10_3_GENERIC),
    xnack: FeatureSupport::Unsupported,
    limits: &limits::RDNA2,
    ..RDNA1
};

pub(super) const RDNA3: ProcessorInfo = ProcessorInfo {
    generation: Generation::Gfx11,
    family: Some(Family::Rdna3),
    generic: Some(Processor::GFX11_GENERIC),
    matrix_unit: Some(MatrixUnit::Wmma),
    descriptor_layout: DescriptorLayout::Gfx11,
    ..RDNA2
};

pub(super) const RDNA3_5: ProcessorInfo = ProcessorInfo { family: Some(Family::Rdna3_5), ..RDNA3 };

pub(super) const GFX11_7: ProcessorInfo = ProcessorInfo {
    status: Status::Provisional,
    family: None,
    generic: Some(Processor::GFX11_7_GENERIC),
    ..RDNA3
};

pub(super) const RDNA4: ProcessorInfo = ProcessorInfo {
    generation: Generation::Gfx12,
    family: Some(Family::Rdna4),
    generic: Some(Processor::GFX12_GENERIC),
    limits: &limits::RDNA_LARGE,
    descriptor_layout: DescriptorLayout::Gfx120,
    trace: Some(&trace::GFX120),
    ..RDNA3
};

/// LLVM's versions and the runtime disagree on the features, so every setting is accepted.
pub(super) const CDNA5: ProcessorInfo = ProcessorInfo {
    family: Some(Family::Cdna5),
    generic: Some(Processor::GFX12_5_GENERIC),
    wave_sizes: &[Wave32],
    xnack: FeatureSupport::Either,
    sramecc: FeatureSupport::Either,
    limits: &limits::CDNA5,
    descriptor_layout: DescriptorLayout::Gfx125,
    trace: Some(&trace::GFX125),
    ..RDNA4
};

pub(super) const GFX13: ProcessorInfo = ProcessorInfo {
    status: Status::Provisional,
    generation: Generation::Gfx13,
    family: None,
    generic: Some(Processor::GFX13_GENERIC),
    limits: &limits::GFX13,
    descriptor_layout: DescriptorLayout::Gfx13,
    trace: None,
    ..RDNA4
};
