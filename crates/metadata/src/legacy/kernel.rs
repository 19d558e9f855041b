//! Typing a kernel of the older formats.

use alloc::borrow::Cow;
use alloc::boxed::Box;

use super::runtime_md::{LANGUAGES, NO_LANGUAGE, NO_LANGUAGE_VERSION};
use super::{argument, without_prefix};
use crate::error::{ErrorKind, Result};
use crate::tree::Node;
use crate::{Kernel, LegacyFields, Limits, Map};

pub(super) fn read<'data>(
    node: &Node<'data>,
    needs_name: bool,
    limits: &Limits,
) -> Result<Kernel<'data>> {
    let mut draft = Draft::default();
    let unknown = node.fields(|key, value| {
        let in_group = match without_prefix(key) {
            "Args" => {
                limits.check_arguments(value.list()?.len(), value.offset)?;
                draft.kernel.args = argument::read_all(value.list()?)?.into();
                return Ok(true);
            }
            "Attrs" | "DebugProps" => value.fields(|key, value| draft.field(key, value))?,
            "CodeProps" => draft.code_properties(value)?,
            key => return draft.field(key, value),
        };
        draft.kernel.unknown.extend(in_group);
        Ok(true)
    })?;
    let Draft { mut kernel, legacy, named } = draft;
    if needs_name && !named {
        return Err(ErrorKind::MissingKey("Name").at(node.offset));
    }
    kernel.symbol = kernel.name.clone();
    kernel.unknown.extend(unknown);
    kernel.legacy = (legacy != LegacyFields::default()).then(|| Box::new(legacy));
    Ok(kernel)
}

#[derive(Default)]
struct Draft<'data> {
    kernel: Kernel<'data>,
    legacy: LegacyFields<'data>,
    named: bool,
}

impl<'data> Draft<'data> {
    fn field(&mut self, key: &str, value: &Node<'data>) -> Result<bool> {
        let Self { kernel, legacy, named } = self;
        let number = || value.u32().map(Some);
        match key {
            // Two kernels run together when the dash between them is lost.
            "Name" if *named => return Err(ErrorKind::DuplicateKey("Name").at(value.offset)),
            "Name" | "KernelName" => (kernel.name, *named) = (value.text()?, true),
            "SymbolName" => legacy.symbol_name = Some(value.text()?),
            "MDVersion" => legacy.metadata_version = Some(value.numbers()?),
            "Language" => return language(&mut kernel.language, value),
            "LanguageVersion" => return language_version(&mut kernel.language_version, value),
            "ReqdWorkGroupSize" => kernel.reqd_workgroup_size = Some(value.numbers()?),
            "WorkGroupSizeHint" => kernel.workgroup_size_hint = Some(value.numbers()?),
            "MaxWorkGroupSize" => legacy.max_workgroup_size = Some(value.numbers()?),
            "VecTypeHint" => kernel.vec_type_hint = Some(value.text()?),
            "RuntimeHandle" => kernel.device_enqueue_symbol = Some(value.text()?),
            "KernelIndex" => legacy.kernel_index = number()?.filter(|&index| index != u32::MAX),
            "MinWavesPerSIMD" => legacy.min_waves_per_simd = number()?,
            "MaxWavesPerSIMD" => legacy.max_waves_per_simd = number()?,
            "FlatWorkGroupSizeLimits" => {
                [legacy.min_flat_workgroup_size, kernel.max_flat_workgroup_size] =
                    value.numbers()?.map(Some);
            }
            "NoPartialWorkGroups" => kernel.uniform_work_group_size = Some(value.flag()?),
            "PrintfInfo" => legacy.printf = value.printf()?,
            "DebuggerABIVersion" => legacy.debugger_abi_version = Some(value.numbers()?),
            "ReservedNumVGPRs" => legacy.reserved_vgpr_count = number()?,
            "ReservedFirstVGPR" => legacy.reserved_first_vgpr = number()?,
            "PrivateSegmentBufferSGPR" => legacy.private_segment_buffer_sgpr = number()?,
            "WavefrontPrivateSegmentOffsetSGPR" => {
                legacy.wavefront_private_segment_offset_sgpr = number()?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn code_properties(&mut self, node: &Node<'data>) -> Result<Map<'data>> {
        let Self { kernel, legacy, .. } = self;
        let early = has_early_keys(node)?;
        // A count of 0 is left out. The early keys have none for spills.
        kernel.kernarg_segment_size = Some(0);
        (kernel.group_segment_fixed_size, kernel.private_segment_fixed_size) = (Some(0), Some(0));
        (kernel.sgpr_count, kernel.vgpr_count) = (Some(0), Some(0));
        if !early {
            (kernel.sgpr_spill_count, kernel.vgpr_spill_count) = (Some(0), Some(0));
        }
        node.fields(|key, value| {
            let number = || value.u32().map(Some);
            let power_of_two = || match value.u32()? {
                exponent @ 0..32 if early => Ok(Some(1 << exponent)),
                _ if early => Err(value.unexpected("an exponent below 32")),
                plain => Ok(Some(plain)),
            };
            match key {
                "KernargSegmentSize" => kernel.kernarg_segment_size = number()?,
                "GroupSegmentFixedSize" | "WorkgroupGroupSegmentSize" => {
                    kernel.group_segment_fixed_size = number()?;
                }
                "PrivateSegmentFixedSize" | "WorkitemPrivateSegmentSize" => {
                    kernel.private_segment_fixed_size = number()?;
                }
                "NumSGPRs" | "WavefrontNumSGPRs" => kernel.sgpr_count = number()?,
                "NumVGPRs" | "WorkitemNumVGPRs" => kernel.vgpr_count = number()?,
                "NumSpilledSGPRs" => kernel.sgpr_spill_count = number()?,
                "NumSpilledVGPRs" => kernel.vgpr_spill_count = number()?,
                "MaxFlatWorkGroupSize" | "MaxFlatWorkgroupSize" => {
                    kernel.max_flat_workgroup_size = number()?;
                }
                "KernargSegmentAlign" => kernel.kernarg_segment_align = power_of_two()?,
                "GroupSegmentAlign" => legacy.group_segment_align = power_of_two()?,
                "PrivateSegmentAlign" => legacy.private_segment_align = power_of_two()?,
                "WavefrontSize" => kernel.wavefront_size = power_of_two()?,
                "IsDynamicCallStack" => kernel.uses_dynamic_stack = Some(value.flag()?),
                "IsXNACKEnabled" => legacy.xnack_enabled = Some(value.flag()?),
                _ => return Ok(false),
            }
            Ok(true)
        })
    }
}

/// Whether `CodeProps` is from before October 2017, when alignments and the wave size were
/// exponents. The version number does not tell.
fn has_early_keys(properties: &Node<'_>) -> Result<bool> {
    Ok(properties.entries()?.iter().any(|(key, value)| match key.as_str() {
        Some("WavefrontSize") => matches!(value.u32(), Ok(1..=6)),
        Some("WavefrontNumSGPRs" | "WorkitemNumVGPRs") => true,
        Some("GroupSegmentAlign" | "PrivateSegmentAlign") => true,
        _ => false,
    }))
}

/// Reads a name, or the number that binary RuntimeMD has for it.
pub(super) fn language<'data>(
    field: &mut Option<Cow<'data, str>>,
    value: &Node<'data>,
) -> Result<bool> {
    if value.as_str().is_some() {
        *field = Some(value.text()?);
        return Ok(true);
    }
    let number = value.u32()?;
    *field = LANGUAGES.get(number as usize).map(|&name| name.into());
    Ok(field.is_some() || number == NO_LANGUAGE)
}

/// Reads a pair, or binary RuntimeMD's 100 × major + 10 × minor.
pub(super) fn language_version(field: &mut Option<[u32; 2]>, value: &Node<'_>) -> Result<bool> {
    match value.u32() {
        Ok(NO_LANGUAGE_VERSION) => *field = None,
        Ok(number) => {
            *field = Some([number / 100, number / 10 % 10]);
            // A last digit has no place in the pair, so such a number is kept as unknown too.
            return Ok(number % 10 == 0);
        }
        Err(_) => *field = Some(value.numbers()?),
    }
    Ok(true)
}
