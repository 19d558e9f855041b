//! The map of one kernel.

use super::Context;
use super::argument::PackedArguments;
use super::fields::{Fields, named, read_map, sweep};
use super::reader::Reader;
use crate::error::{ErrorKind, Result};
use crate::{Arguments, Kernel, KernelName, Map};

/// A view of a kernel, which may hold less than all of it.
pub(crate) trait KernelView<'data>: From<Kernel<'data>> {
    /// Reads the kernel's map, and advances only if that succeeds.
    fn read(reader: &mut Reader<'data>, context: &Context) -> Result<Self>;
}

impl<'data> KernelView<'data> for Kernel<'data> {
    #[inline]
    fn read(reader: &mut Reader<'data>, context: &Context) -> Result<Self> {
        let mut kernel = Self::default();
        fill(&mut kernel, reader, context, |kernel| [&kernel.name, &kernel.symbol])?;
        Ok(kernel)
    }
}

impl<'data> KernelView<'data> for KernelName<'data> {
    #[inline]
    fn read(reader: &mut Reader<'data>, context: &Context) -> Result<Self> {
        let mut names = Self::default();
        fill(&mut names, reader, context, |names| [&names.name, &names.symbol])?;
        Ok(names)
    }
}

#[inline(always)]
fn fill<'data, T: Fields<'data>>(
    view: &mut T,
    reader: &mut Reader<'data>,
    context: &Context,
    names: fn(&T) -> [&str; 2],
) -> Result<()> {
    let mut ahead = *reader;
    read_map(view, &mut ahead, context)?;
    match names(view) {
        ["", _] => Err(ErrorKind::MissingKey(".name").at(reader.offset())),
        [_, ""] => Err(ErrorKind::MissingKey(".symbol").at(reader.offset())),
        _ => {
            *reader = ahead;
            Ok(())
        }
    }
}

impl<'data> Fields<'data> for Kernel<'data> {
    #[inline(always)]
    fn sweep<const ANY_WIDTH: bool>(
        &mut self,
        reader: &mut Reader<'data>,
        left: u32,
        context: &Context,
    ) -> Result<u32> {
        sweep!(reader, left, {
            ".agpr_count" => reader.u32().map(|v| self.agpr_count = Some(v)),
            ".args" =>
                PackedArguments::read(reader, context).map(|v| self.args = Arguments::packed(v)),
            ".cluster_dims" => reader.numbers().map(|v| self.cluster_dims = Some(v)),
            ".device_enqueue_symbol" => reader.text().map(|v| self.device_enqueue_symbol = Some(v)),
            ".gfx1250_revision" => reader.text().map(|v| self.gfx1250_revision = Some(v)),
            ".group_segment_fixed_size" =>
                reader.u32().map(|v| self.group_segment_fixed_size = Some(v)),
            ".kernarg_segment_align" => reader.u32().map(|v| self.kernarg_segment_align = Some(v)),
            ".kernarg_segment_size" => reader.u32().map(|v| self.kernarg_segment_size = Some(v)),
            ".kind" => named(reader, ".kind", &mut self.unknown).map(|v| self.kind = v),
            ".language" => reader.text().map(|v| self.language = Some(v)),
            ".language_version" => reader.numbers().map(|v| self.language_version = Some(v)),
            ".max_flat_workgroup_size" =>
                reader.u32().map(|v| self.max_flat_workgroup_size = Some(v)),
            // LLVM's documentation has the first spelling, and its code the second.
            ".max_num_work_groups_x" => reader.u32().map(|v| self.max_num_workgroups[0] = Some(v)),
            ".max_num_work_groups_y" => reader.u32().map(|v| self.max_num_workgroups[1] = Some(v)),
            ".max_num_work_groups_z" => reader.u32().map(|v| self.max_num_workgroups[2] = Some(v)),
            ".max_num_workgroups_x" => reader.u32().map(|v| self.max_num_workgroups[0] = Some(v)),
            ".max_num_workgroups_y" => reader.u32().map(|v| self.max_num_workgroups[1] = Some(v)),
            ".max_num_workgroups_z" => reader.u32().map(|v| self.max_num_workgroups[2] = Some(v)),
            ".name" => reader.text().map(|v| self.name = v),
            ".private_segment_fixed_size" =>
                reader.u32().map(|v| self.private_segment_fixed_size = Some(v)),
            ".reqd_workgroup_size" => reader.numbers().map(|v| self.reqd_workgroup_size = Some(v)),
            ".sgpr_count" => reader.u32().map(|v| self.sgpr_count = Some(v)),
            ".sgpr_spill_count" => reader.u32().map(|v| self.sgpr_spill_count = Some(v)),
            ".symbol" => reader.text().map(|v| self.symbol = v),
            ".uniform_work_group_size" =>
                reader.flag().map(|v| self.uniform_work_group_size = Some(v)),
            ".uses_dynamic_stack" => reader.flag().map(|v| self.uses_dynamic_stack = Some(v)),
            ".vec_type_hint" => reader.text().map(|v| self.vec_type_hint = Some(v)),
            ".vgpr_count" => reader.u32().map(|v| self.vgpr_count = Some(v)),
            ".vgpr_spill_count" => reader.u32().map(|v| self.vgpr_spill_count = Some(v)),
            ".wavefront_size" => reader.u32().map(|v| self.wavefront_size = Some(v)),
            ".workgroup_processor_mode" =>
                reader.flag().map(|v| self.workgroup_processor_mode = Some(v)),
            ".workgroup_size_hint" => reader.numbers().map(|v| self.workgroup_size_hint = Some(v)),
        })
    }

    fn unknown(&mut self) -> Option<&mut Map<'data>> {
        Some(&mut self.unknown)
    }
}

/// The keys other than the two names are only a guess at what comes next.
impl<'data> Fields<'data> for KernelName<'data> {
    #[inline(always)]
    fn sweep<const ANY_WIDTH: bool>(
        &mut self,
        reader: &mut Reader<'data>,
        left: u32,
        context: &Context,
    ) -> Result<u32> {
        sweep!(reader, left, {
            ".agpr_count" => reader.skip_number(),
            ".args" => PackedArguments::read(reader, context),
            ".group_segment_fixed_size" => reader.skip_number(),
            ".kernarg_segment_align" => reader.skip_number(),
            ".kernarg_segment_size" => reader.skip_number(),
            ".language" => reader.skip_string(),
            ".language_version" => reader.skip(1),
            ".max_flat_workgroup_size" => reader.skip_number(),
            ".name" => reader.text().map(|v| self.name = v),
            ".private_segment_fixed_size" => reader.skip_number(),
            ".sgpr_count" => reader.skip_number(),
            ".sgpr_spill_count" => reader.skip_number(),
            ".symbol" => reader.text().map(|v| self.symbol = v),
            ".uniform_work_group_size" => reader.skip_flag(),
            ".uses_dynamic_stack" => reader.skip_flag(),
            ".vgpr_count" => reader.skip_number(),
            ".vgpr_spill_count" => reader.skip_number(),
            ".wavefront_size" => reader.skip_number(),
            ".workgroup_processor_mode" => reader.skip_flag(),
        })
    }

    fn unknown(&mut self) -> Option<&mut Map<'data>> {
        None
    }
}
