//! The MessagePack writer.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::WriteError;
use crate::msgpack::top_level::{KERNELS, PRINTF, TARGET, VERSION};
use crate::{Argument, Kernel, Map, Program, Value};

type Result<T> = core::result::Result<T, WriteError>;

impl Program<'_> {
    /// Writes the payload of an `AMDGPU` note of type 32, with keys sorted as LLVM sorts them.
    ///
    /// Unknown keys are written too. Fields that only other formats have, such as
    /// [`Kernel::legacy`] and [`Argument::align`], are left out.
    ///
    /// # Errors
    /// If a key that LLVM requires is not set: the header's version; a kernel's name, symbol,
    /// segment sizes, kernarg alignment, wave size, largest workgroup, and SGPR and VGPR counts;
    /// an argument's kind, offset and size. Also if an unknown key contradicts a field.
    ///
    /// # Panics
    /// If a string or list has 2³² elements or more, which no note can hold.
    pub fn to_msgpack(&self) -> core::result::Result<Vec<u8>, WriteError> {
        let kernels = self.kernels.iter().enumerate();
        let kernels = kernels.map(|(index, each)| kernel(each).map_err(|e| e.in_kernel(index)));
        let printf =
            self.header.printf.iter().map(|each| Value::from_string_bytes(each.as_bytes()));
        let mut map = Builder(self.header.unknown.clone());
        map.set(KERNELS, Some(Value::List(kernels.collect::<Result<_>>()?)));
        map.set(PRINTF, (printf.len() > 0).then(|| Value::List(printf.collect())));
        map.set(TARGET, self.header.target.as_deref());
        map.require(VERSION, self.header.version)?;
        Ok(map.finish()?.to_msgpack())
    }
}

fn kernel<'a>(kernel: &'a Kernel<'_>) -> Result<Value<'a>> {
    let arguments = kernel.args.iter().enumerate();
    let arguments =
        arguments.map(|(index, each)| argument(each?).map_err(|e| e.in_argument(index)));
    let mut map = Builder(kernel.unknown.clone());
    map.require(".name", Some(&*kernel.name).filter(|name| !name.is_empty()))?;
    map.require(".symbol", Some(&*kernel.symbol).filter(|symbol| !symbol.is_empty()))?;
    map.require(".kernarg_segment_size", kernel.kernarg_segment_size)?;
    map.require(".kernarg_segment_align", kernel.kernarg_segment_align)?;
    map.require(".group_segment_fixed_size", kernel.group_segment_fixed_size)?;
    map.require(".private_segment_fixed_size", kernel.private_segment_fixed_size)?;
    map.require(".wavefront_size", kernel.wavefront_size)?;
    map.require(".max_flat_workgroup_size", kernel.max_flat_workgroup_size)?;
    map.require(".sgpr_count", kernel.sgpr_count)?;
    map.require(".vgpr_count", kernel.vgpr_count)?;
    map.set(".args", Some(Value::List(arguments.collect::<Result<_>>()?)));
    map.set(".agpr_count", kernel.agpr_count);
    map.set(".sgpr_spill_count", kernel.sgpr_spill_count);
    map.set(".vgpr_spill_count", kernel.vgpr_spill_count);
    map.set(".language", kernel.language.as_deref());
    map.set(".language_version", kernel.language_version);
    map.set(".reqd_workgroup_size", kernel.reqd_workgroup_size);
    map.set(".workgroup_size_hint", kernel.workgroup_size_hint);
    map.set(".max_num_workgroups_x", kernel.max_num_workgroups[0]);
    map.set(".max_num_workgroups_y", kernel.max_num_workgroups[1]);
    map.set(".max_num_workgroups_z", kernel.max_num_workgroups[2]);
    map.set(".cluster_dims", kernel.cluster_dims);
    map.set(".vec_type_hint", kernel.vec_type_hint.as_deref());
    map.set(".device_enqueue_symbol", kernel.device_enqueue_symbol.as_deref());
    map.set(".gfx1250_revision", kernel.gfx1250_revision.as_deref());
    map.set(".kind", kernel.kind.map(|kind| kind.name()));
    map.set(".uses_dynamic_stack", kernel.uses_dynamic_stack);
    // LLVM writes these two flags as integers.
    map.set(".workgroup_processor_mode", kernel.workgroup_processor_mode.map(u32::from));
    map.set(".uniform_work_group_size", kernel.uniform_work_group_size.map(u32::from));
    map.finish()
}

fn argument(argument: Argument<'_>) -> Result<Value<'_>> {
    let mut map = Builder(argument.unknown);
    map.require(".offset", argument.offset)?;
    map.require(".size", argument.size)?;
    map.require(".value_kind", argument.value_kind.map(|kind| kind.name()))?;
    map.set(".name", argument.name.map(Value::String));
    map.set(".type_name", argument.type_name.map(Value::String));
    map.set(".pointee_align", argument.pointee_align);
    map.set(".value_type", argument.value_type.map(|kind| kind.name()));
    map.set(".address_space", argument.address_space.map(|space| space.name()));
    map.set(".access", argument.access.map(|access| access.name()));
    map.set(".actual_access", argument.actual_access.map(|access| access.name()));
    map.set(".is_const", argument.is_const.then_some(true));
    map.set(".is_restrict", argument.is_restrict.then_some(true));
    map.set(".is_volatile", argument.is_volatile.then_some(true));
    map.set(".is_pipe", argument.is_pipe.then_some(true));
    map.finish()
}

/// A map that starts with the unknown keys.
struct Builder<'a>(Map<'a>);

impl<'a> Builder<'a> {
    fn set(&mut self, key: &'static str, value: Option<impl Into<Value<'a>>>) {
        if let Some(value) = value {
            self.0.push(key, value);
        }
    }

    fn require(&mut self, key: &'static str, value: Option<impl Into<Value<'a>>>) -> Result<()> {
        if value.is_none() && self.0.get(key).is_none() {
            return Err(WriteError::Missing { key });
        }
        self.set(key, value);
        Ok(())
    }

    /// LLVM refuses a repeated key, which merged notes can bring.
    fn finish(self) -> Result<Value<'a>> {
        let mut entries = Vec::from_iter(self.0);
        entries.sort_by(|(a, _), (b, _)| (a.as_str(), a.as_u64()).cmp(&(b.as_str(), b.as_u64())));
        entries.dedup();
        match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(WriteError::Conflict(pair[0].0.to_string())),
            None => Ok(Value::Map(entries.into_iter().collect())),
        }
    }
}
