//! The pipelines of PAL, the layer under AMD's Vulkan and DirectX drivers.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::{HardwareStage, Map};

/// A compute or graphics pipeline. What the note does not state is `None`, or empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pipeline<'data> {
    /// The name in the source.
    pub name: Option<Cow<'data, str>>,
    /// The `.type`, such as `Cs` or `VsPs`.
    pub kind: Option<Cow<'data, str>>,
    /// The client API, such as `Vulkan`.
    pub api: Option<Cow<'data, str>>,
    /// The compiler's hash of the pipeline: its stable half, then its unique half.
    pub internal_pipeline_hash: Option<[u64; 2]>,
    /// The client's own description of the pipeline.
    pub api_create_info: Option<Cow<'data, [u8]>>,
    /// How many user-data entries the pipeline reads.
    pub user_data_limit: Option<u32>,
    /// The first user-data entry that is passed in memory.
    pub spill_threshold: Option<u32>,
    /// The shaders as the client API sees them.
    pub shaders: Vec<ApiShader<'data>>,
    /// The shaders as the hardware runs them.
    pub hardware_stages: Vec<HardwareShader<'data>>,
    /// Functions that shaders can call.
    pub shader_functions: Vec<ShaderFunction<'data>>,
    /// Register values by dword offset. The older form keeps its pseudo-registers here too.
    pub registers: BTreeMap<u32, u32>,
    /// Keys with no field here, such as version 3's `.graphics_registers`.
    pub unknown: Map<'data>,
}

/// A shader of the client API.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ApiShader<'data> {
    /// Its key, such as `.vertex`.
    pub key: Cow<'data, str>,
    /// The client's hash of the shader.
    pub api_shader_hash: Option<[u64; 2]>,
    /// The [keys](HardwareShader::key) of the hardware stages that run it.
    pub hardware_mapping: Vec<Cow<'data, str>>,
    /// Keys with no field here.
    pub unknown: Map<'data>,
}

/// The program of one hardware stage.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HardwareShader<'data> {
    /// Its key, such as `.cs`.
    pub key: Cow<'data, str>,
    /// The stage, if this crate knows the key.
    pub stage: Option<HardwareStage>,
    /// The entry point's name. The older form has none.
    pub entry_point: Option<Cow<'data, str>>,
    /// The entry point's ELF symbol, where that differs from its name.
    pub entry_point_symbol: Option<Cow<'data, str>>,
    /// Scalar registers.
    pub sgpr_count: Option<u32>,
    /// Vector registers.
    pub vgpr_count: Option<u32>,
    /// Accumulation registers.
    pub agpr_count: Option<u32>,
    /// Bytes of LDS. See [`lds_blocks`](Self::lds_blocks) if it is not stated.
    pub lds_size: Option<u32>,
    /// Bytes of scratch for each work-item.
    pub scratch_memory_size: Option<u32>,
    /// Work-items in a wave, as stated or as the pipeline's registers select.
    pub wavefront_size: Option<u32>,
    /// The size of a compute shader's workgroup.
    pub threadgroup_dimensions: Option<[u32; 3]>,
    /// Whether a workgroup may spread over both compute units of a workgroup processor.
    pub wgp_mode: Option<bool>,
    /// Whether floating-point instructions follow IEEE 754 for signalling NaNs.
    pub ieee_mode: Option<bool>,
    /// Whether memory instructions report completion in order.
    pub mem_ordered: Option<bool>,
    /// Whether scratch is set up.
    pub scratch_en: Option<bool>,
    /// The stage's `PGM_RSRC1`, from the pipeline's registers.
    pub rsrc1: Option<u32>,
    /// The stage's `PGM_RSRC2`, from the pipeline's registers.
    pub rsrc2: Option<u32>,
    /// Keys with no field here.
    pub unknown: Map<'data>,
}

impl HardwareShader<'_> {
    /// The LDS field of a compute shader's `rsrc2`, in the processor's LDS allocation units.
    pub fn lds_blocks(&self) -> Option<u32> {
        self.rsrc2.filter(|_| self.stage == Some(HardwareStage::Cs)).map(|bits| bits >> 15 & 0x1ff)
    }
}

/// A function that shaders can call.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ShaderFunction<'data> {
    /// Its ELF symbol.
    pub symbol: Cow<'data, str>,
    /// The client's hash of the function.
    pub api_shader_hash: Option<[u64; 2]>,
    /// Scalar registers.
    pub sgpr_count: Option<u32>,
    /// Vector registers.
    pub vgpr_count: Option<u32>,
    /// Bytes of LDS.
    pub lds_size: Option<u32>,
    /// Bytes of stack for each work-item.
    pub stack_frame_size_in_bytes: Option<u32>,
    /// Keys with no field here.
    pub unknown: Map<'data>,
}
