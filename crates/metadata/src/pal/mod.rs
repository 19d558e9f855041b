//! Typing PAL pipelines, of either form.

pub(crate) mod pairs;
mod registers;

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::error::Result;
use crate::tree::Node;
use crate::{ApiShader, HardwareShader, HardwareStage, Kernel, Pipeline, ShaderFunction, Value};

pub(crate) fn pipelines<'data>(list: &Node<'data>) -> Result<Vec<Pipeline<'data>>> {
    list.list()?.iter().map(pipeline).collect()
}

/// Every hardware stage as a kernel, with one `Err` for each faulty pipeline.
pub(crate) fn kernels<'data>(list: &Node<'data>) -> Vec<Result<Kernel<'data>>> {
    let items = match list.list() {
        Ok(items) => items,
        Err(error) => return alloc::vec![Err(error)],
    };
    let mut kernels = Vec::new();
    for item in items {
        match pipeline(item) {
            Ok(pipeline) => {
                kernels.extend(pipeline.hardware_stages.into_iter().map(kernel).map(Ok))
            }
            Err(error) => kernels.push(Err(error)),
        }
    }
    kernels
}

fn kernel(shader: HardwareShader<'_>) -> Kernel<'_> {
    let lds_blocks = shader.lds_blocks().filter(|_| shader.lds_size.is_none());
    let mut unknown = shader.unknown;
    let flags = [
        (".ieee_mode", shader.ieee_mode),
        (".mem_ordered", shader.mem_ordered),
        (".scratch_en", shader.scratch_en),
    ];
    unknown.extend(flags.into_iter().filter_map(|(key, flag)| Some((key.into(), flag?.into()))));
    let name = shader.entry_point.or_else(|| shader.entry_point_symbol.clone()).unwrap_or_default();
    Kernel {
        symbol: shader.entry_point_symbol.unwrap_or_else(|| name.clone()),
        name,
        stage: shader.stage,
        sgpr_count: shader.sgpr_count,
        vgpr_count: shader.vgpr_count,
        agpr_count: shader.agpr_count,
        // No blocks are no bytes, whatever the processor's unit.
        group_segment_fixed_size: shader.lds_size.or(lds_blocks.filter(|&blocks| blocks == 0)),
        lds_blocks,
        private_segment_fixed_size: shader.scratch_memory_size,
        wavefront_size: shader.wavefront_size,
        reqd_workgroup_size: shader.threadgroup_dimensions,
        workgroup_processor_mode: shader.wgp_mode,
        unknown,
        ..Kernel::default()
    }
}

fn pipeline<'data>(node: &Node<'data>) -> Result<Pipeline<'data>> {
    let mut pipeline = Pipeline::default();
    pipeline.unknown = node.fields(|key, value| {
        match key {
            ".name" => pipeline.name = Some(value.text()?),
            ".type" => pipeline.kind = Some(value.text()?),
            ".api" => pipeline.api = Some(value.text()?),
            ".internal_pipeline_hash" => pipeline.internal_pipeline_hash = Some(hash(value)?),
            ".api_create_info" => match value.to_value() {
                Value::Binary(bytes) => pipeline.api_create_info = Some(bytes),
                _ => return Ok(false),
            },
            ".user_data_limit" => pipeline.user_data_limit = Some(value.u32()?),
            ".spill_threshold" => pipeline.spill_threshold = Some(value.u32()?),
            ".shaders" => pipeline.shaders.extend(each(value, api_shader)?),
            ".hardware_stages" => pipeline.hardware_stages.extend(each(value, hardware_shader)?),
            ".shader_functions" => pipeline.shader_functions.extend(each(value, function)?),
            ".registers" => pipeline.registers.extend(register_values(value)?),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    for shader in &mut pipeline.hardware_stages {
        registers::apply(&pipeline.registers, shader);
    }
    Ok(pipeline)
}

fn each<'data, T>(
    map: &Node<'data>,
    read: fn(Cow<'data, str>, &Node<'data>) -> Result<T>,
) -> Result<Vec<T>> {
    map.entries()?.iter().map(|(key, value)| read(key.text()?, value)).collect()
}

fn register_values(map: &Node<'_>) -> Result<BTreeMap<u32, u32>> {
    map.entries()?.iter().map(|(key, value)| Ok((key.u32()?, value.u32()?))).collect()
}

fn hash(node: &Node<'_>) -> Result<[u64; 2]> {
    let half = |item: &Node<'_>| match item.to_value() {
        Value::Unsigned(bits) => Ok(bits),
        Value::Negative(bits) => Ok(bits.cast_unsigned()),
        _ => Err(item.unexpected("an integer")),
    };
    match node.list()? {
        [low, high] => Ok([half(low)?, half(high)?]),
        _ => Err(node.unexpected("a list of 2 integers")),
    }
}

fn api_shader<'data>(key: Cow<'data, str>, node: &Node<'data>) -> Result<ApiShader<'data>> {
    let mut shader = ApiShader { key, ..ApiShader::default() };
    shader.unknown = node.fields(|key, value| {
        match key {
            ".api_shader_hash" => shader.api_shader_hash = Some(hash(value)?),
            ".hardware_mapping" => {
                shader.hardware_mapping =
                    value.list()?.iter().map(Node::text).collect::<Result<_>>()?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(shader)
}

fn hardware_shader<'data>(
    key: Cow<'data, str>,
    node: &Node<'data>,
) -> Result<HardwareShader<'data>> {
    let stage = key.strip_prefix('.').and_then(HardwareStage::from_name);
    let mut shader = HardwareShader { key, stage, ..HardwareShader::default() };
    shader.unknown = node.fields(|key, value| {
        match key {
            ".entry_point" => shader.entry_point = Some(value.text()?),
            ".entry_point_symbol" => shader.entry_point_symbol = Some(value.text()?),
            ".sgpr_count" => shader.sgpr_count = Some(value.u32()?),
            ".vgpr_count" => shader.vgpr_count = Some(value.u32()?),
            ".agpr_count" => shader.agpr_count = Some(value.u32()?),
            ".lds_size" => shader.lds_size = Some(value.u32()?),
            ".scratch_memory_size" => shader.scratch_memory_size = Some(value.u32()?),
            ".wavefront_size" => shader.wavefront_size = Some(value.u32()?),
            ".threadgroup_dimensions" => shader.threadgroup_dimensions = Some(value.numbers()?),
            ".wgp_mode" => shader.wgp_mode = Some(value.flag()?),
            ".ieee_mode" => shader.ieee_mode = Some(value.flag()?),
            ".mem_ordered" => shader.mem_ordered = Some(value.flag()?),
            ".scratch_en" => shader.scratch_en = Some(value.flag()?),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(shader)
}

fn function<'data>(symbol: Cow<'data, str>, node: &Node<'data>) -> Result<ShaderFunction<'data>> {
    let mut function = ShaderFunction { symbol, ..ShaderFunction::default() };
    function.unknown = node.fields(|key, value| {
        match key {
            ".api_shader_hash" => function.api_shader_hash = Some(hash(value)?),
            ".sgpr_count" => function.sgpr_count = Some(value.u32()?),
            ".vgpr_count" => function.vgpr_count = Some(value.u32()?),
            ".lds_size" => function.lds_size = Some(value.u32()?),
            ".stack_frame_size_in_bytes" => function.stack_frame_size_in_bytes = Some(value.u32()?),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(function)
}
