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
    fn sweep<const MODE: u8>(
        &mut self,
        reader: &mut Reader<'data>,
        left: u32,
        context: &Context,
    ) -> Result<u32> {
        sweep!(reader, left, {
            ".agpr_count": reader.u32() => self.agpr_count,
            ".args": PackedArguments::read(reader, context).map(Arguments::packed) => self.args,
            ".cluster_dims": reader.numbers() => self.cluster_dims,
            ".device_enqueue_symbol": reader.text() => self.device_enqueue_symbol,
            ".gfx1250_revision": reader.text() => self.gfx1250_revision,
            ".group_segment_fixed_size": reader.u32() => self.group_segment_fixed_size,
            ".kernarg_segment_align": reader.u32() => self.kernarg_segment_align,
            ".kernarg_segment_size": reader.u32() => self.kernarg_segment_size,
            ".kind": named::<_, MODE>(reader, ".kind", &mut self.unknown) => self.kind,
            ".language": reader.text() => self.language,
            ".language_version": reader.numbers() => self.language_version,
            ".max_flat_workgroup_size": reader.u32() => self.max_flat_workgroup_size,
            // LLVM's documentation has the first spelling, and its code the second.
            ".max_num_work_groups_x": reader.u32() => self.max_num_workgroups[0],
            ".max_num_work_groups_y": reader.u32() => self.max_num_workgroups[1],
            ".max_num_work_groups_z": reader.u32() => self.max_num_workgroups[2],
            ".max_num_workgroups_x": reader.u32() => self.max_num_workgroups[0],
            ".max_num_workgroups_y": reader.u32() => self.max_num_workgroups[1],
            ".max_num_workgroups_z": reader.u32() => self.max_num_workgroups[2],
            ".name": reader.text() => self.name,
            ".private_segment_fixed_size": reader.u32() => self.private_segment_fixed_size,
            ".reqd_workgroup_size": reader.numbers() => self.reqd_workgroup_size,
            ".sgpr_count": reader.u32() => self.sgpr_count,
            ".sgpr_spill_count": reader.u32() => self.sgpr_spill_count,
            ".symbol": reader.text() => self.symbol,
            ".uniform_work_group_size": reader.flag() => self.uniform_work_group_size,
            ".uses_dynamic_stack": reader.flag() => self.uses_dynamic_stack,
            ".vec_type_hint": reader.text() => self.vec_type_hint,
            ".vgpr_count": reader.u32() => self.vgpr_count,
            ".vgpr_spill_count": reader.u32() => self.vgpr_spill_count,
            ".wavefront_size": reader.u32() => self.wavefront_size,
            ".workgroup_processor_mode": reader.flag() => self.workgroup_processor_mode,
            ".workgroup_size_hint": reader.numbers() => self.workgroup_size_hint,
        })
    }

    fn unknown(&mut self) -> Option<&mut Map<'data>> {
        Some(&mut self.unknown)
    }
}

/// The keys other than the two names are only a guess at what comes next.
impl<'data> Fields<'data> for KernelName<'data> {
    #[inline(always)]
    fn sweep<const MODE: u8>(
        &mut self,
        reader: &mut Reader<'data>,
        left: u32,
        context: &Context,
    ) -> Result<u32> {
        sweep!(reader, left, {
            ".agpr_count": reader.skip_number(),
            ".args": PackedArguments::read(reader, context),
            ".group_segment_fixed_size": reader.skip_number(),
            ".kernarg_segment_align": reader.skip_number(),
            ".kernarg_segment_size": reader.skip_number(),
            ".language": reader.skip_string(),
            ".language_version": reader.skip(1),
            ".max_flat_workgroup_size": reader.skip_number(),
            ".name": reader.text() => self.name,
            ".private_segment_fixed_size": reader.skip_number(),
            ".sgpr_count": reader.skip_number(),
            ".sgpr_spill_count": reader.skip_number(),
            ".symbol": reader.text() => self.symbol,
            ".uniform_work_group_size": reader.skip_flag(),
            ".uses_dynamic_stack": reader.skip_flag(),
            ".vgpr_count": reader.skip_number(),
            ".vgpr_spill_count": reader.skip_number(),
            ".wavefront_size": reader.skip_number(),
            ".workgroup_processor_mode": reader.skip_flag(),
        })
    }

    fn unknown(&mut self) -> Option<&mut Map<'data>> {
        None
    }
}
