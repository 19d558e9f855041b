//! Typing the top level of the older formats.

use super::kernel::{language, language_version};
use super::without_prefix;
use crate::error::Result;
use crate::msgpack::top_level::PIPELINES;
use crate::tree::Node;
use crate::{Header, IsaInfo, Map};

pub(super) fn read<'data>(root: &Node<'data>) -> Result<Header<'data>> {
    let mut header = Header::default();
    let mut in_isa = Map::default();
    header.unknown = root.fields(|key, value| {
        match without_prefix(key) {
            "Version" | "MDVersion" => header.version = Some(value.numbers()?),
            "Printf" | "PrintfInfo" => header.printf.extend(value.printf()?),
            "Isa" | "IsaInfo" => in_isa.extend(isa(header.isa.get_or_insert_default(), value)?),
            "Language" => return language(&mut header.language, value),
            "LanguageVersion" => return language_version(&mut header.language_version, value),
            "Kernels" | PIPELINES => {}
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    header.unknown.extend(in_isa);
    Ok(header)
}

fn isa<'data>(isa: &mut IsaInfo, node: &Node<'data>) -> Result<Map<'data>> {
    node.fields(|key, value| {
        let field = match key.strip_prefix("amd.IsaInfo").unwrap_or(key) {
            "WavefrontSize" => &mut isa.wavefront_size,
            "LocalMemorySize" => &mut isa.local_memory_size,
            "EUsPerCU" => &mut isa.eus_per_cu,
            "MaxWavesPerEU" => &mut isa.max_waves_per_eu,
            "MaxFlatWorkGroupSize" => &mut isa.max_flat_workgroup_size,
            "SGPRAllocGranule" => &mut isa.sgpr_alloc_granule,
            "TotalNumSGPRs" => &mut isa.total_sgprs,
            "AddressableNumSGPRs" => &mut isa.addressable_sgprs,
            "VGPRAllocGranule" => &mut isa.vgpr_alloc_granule,
            "TotalNumVGPRs" => &mut isa.total_vgprs,
            "AddressableNumVGPRs" => &mut isa.addressable_vgprs,
            _ => return Ok(false),
        };
        *field = Some(value.u32()?);
        Ok(true)
    })
}
