//! The typed model, printed for people.

use alloc::string::String;
use core::fmt::{self, Display, Formatter, Write};

use crate::{Argument, Kernel, LegacyFields, Map, Printf, Program};

impl Display for Program<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (header, count) = (&self.header, self.kernels.len());
        f.write_str("AMDGPU metadata")?;
        field(f, " ", header.version.map(Version))?;
        write!(f, " ({count} kernel{})", if count == 1 { "" } else { "s" })?;
        field(f, "\nTarget: ", header.target.as_deref().map(Text))?;
        printf(f, "\n", &header.printf)?;
        unknown(f, "\n", &header.unknown)?;
        self.kernels.iter().try_for_each(|kernel| write!(f, "\n{kernel}"))?;
        f.write_char('\n')
    }
}

/// A line for each fact that is stated, then one for each argument.
impl Display for Kernel<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("Kernel")?;
        field(f, " ", Some(Text(&self.name)).filter(|name| !name.0.is_empty()))?;
        field(f, "\n  Symbol: ", (self.symbol != self.name).then_some(Text(&self.symbol)))?;
        field(f, "\n  Stage: ", self.stage)?;
        field(f, "\n  Kind: ", self.kind)?;
        field(f, "\n  Language: ", self.language.as_deref().map(Text))?;
        field(f, "\n  Language version: ", self.language_version.map(Version))?;
        field(f, "\n  Required workgroup size: ", self.reqd_workgroup_size.map(Size))?;
        field(f, "\n  Workgroup size hint: ", self.workgroup_size_hint.map(Size))?;
        field(f, "\n  Cluster size: ", self.cluster_dims.map(Size))?;
        field(f, "\n  Vector type hint: ", self.vec_type_hint.as_deref().map(Text))?;
        field(f, "\n  Enqueue symbol: ", self.device_enqueue_symbol.as_deref().map(Text))?;
        field(f, "\n  gfx1250 revision: ", self.gfx1250_revision.as_deref().map(Text))?;
        field(f, "\n  Max flat workgroup size: ", self.max_flat_workgroup_size)?;
        field(f, "\n  Max workgroups in x: ", self.max_num_workgroups[0])?;
        field(f, "\n  Max workgroups in y: ", self.max_num_workgroups[1])?;
        field(f, "\n  Max workgroups in z: ", self.max_num_workgroups[2])?;
        field(f, "\n  Wave size: ", self.wavefront_size)?;
        field(f, "\n  VGPRs: ", self.vgpr_count)?;
        field(f, "\n  AGPRs: ", self.agpr_count)?;
        field(f, "\n  SGPRs: ", self.sgpr_count)?;
        field(f, "\n  VGPR spills: ", self.vgpr_spill_count)?;
        field(f, "\n  SGPR spills: ", self.sgpr_spill_count)?;
        field(f, "\n  LDS: ", self.group_segment_fixed_size)?;
        field(f, "\n  LDS blocks: ", self.lds_blocks)?;
        field(f, "\n  Scratch: ", self.private_segment_fixed_size)?;
        field(f, "\n  Kernarg size: ", self.kernarg_segment_size)?;
        field(f, "\n  Kernarg align: ", self.kernarg_segment_align)?;
        flag(f, "\n  Dynamic stack", self.uses_dynamic_stack == Some(true))?;
        flag(f, "\n  Workgroup processor mode", self.workgroup_processor_mode == Some(true))?;
        flag(f, "\n  No partial workgroups", self.uniform_work_group_size == Some(true))?;
        self.legacy.iter().try_for_each(|fields| legacy(f, fields))?;
        unknown(f, "\n  ", &self.unknown)?;
        flag(f, "\n  Arguments", !self.args.is_empty())?;
        self.args.iter().enumerate().try_for_each(|(index, argument)| match argument {
            Ok(argument) => write!(f, "\n    {index}: {argument}"),
            Err(error) => write!(f, "\n    {index}: {error}"),
        })
    }
}

fn legacy(f: &mut Formatter<'_>, fields: &LegacyFields<'_>) -> fmt::Result {
    field(f, "\n  Metadata version: ", fields.metadata_version.map(Version))?;
    field(f, "\n  Kernel index: ", fields.kernel_index)?;
    field(f, "\n  Min waves per SIMD: ", fields.min_waves_per_simd)?;
    field(f, "\n  Max waves per SIMD: ", fields.max_waves_per_simd)?;
    field(f, "\n  Min flat workgroup size: ", fields.min_flat_workgroup_size)?;
    field(f, "\n  Max workgroup size: ", fields.max_workgroup_size.map(Size))?;
    flag(f, "\n  XNACK", fields.xnack_enabled == Some(true))?;
    printf(f, "\n  ", &fields.printf)
}

/// One line.
impl Display for Argument<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Kind: {}", Text(self.kind_name().unwrap_or("unknown")))?;
        field(f, "  Offset: ", self.offset)?;
        field(f, "  Size: ", self.size)?;
        field(f, "  Align: ", self.align)?;
        field(f, "  Pointee align: ", self.pointee_align)?;
        field(f, "  Value type: ", self.value_type)?;
        field(f, "  Address: ", self.address_space)?;
        field(f, "  Access: ", self.access)?;
        field(f, "  Actual access: ", self.actual_access)?;
        flag(f, "  Const", self.is_const)?;
        flag(f, "  Restrict", self.is_restrict)?;
        flag(f, "  Volatile", self.is_volatile)?;
        flag(f, "  Pipe", self.is_pipe)?;
        field(f, "  Type name: ", self.type_name.as_deref().map(Text))?;
        field(f, "  Name: ", self.name.as_deref().map(Text))?;
        unknown(f, "  ", &self.unknown)
    }
}

fn field(f: &mut Formatter<'_>, label: &str, value: Option<impl Display>) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, "{label}{value}"))
}

fn flag(f: &mut Formatter<'_>, label: &str, set: bool) -> fmt::Result {
    f.write_str(if set { label } else { "" })
}

fn printf(f: &mut Formatter<'_>, lead: &str, strings: &[Printf<'_>]) -> fmt::Result {
    strings.iter().try_for_each(|string| {
        write!(f, "{lead}Printf: {}", Text(&String::from_utf8_lossy(string.as_bytes())))
    })
}

fn unknown(f: &mut Formatter<'_>, lead: &str, entries: &Map<'_>) -> fmt::Result {
    entries.iter().try_for_each(|(key, value)| write!(f, "{lead}{key}: {value}"))
}

struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.escape_debug().fmt(f)
    }
}

struct Version([u32; 2]);

impl Display for Version {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0[0], self.0[1])
    }
}

struct Size([u32; 3]);

impl Display for Size {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.0[0], self.0[1], self.0[2])
    }
}
