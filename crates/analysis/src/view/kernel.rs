//! Everything that a code object says about one kernel.

use alloc::borrow::Cow;

use amdgpu_codeobj::descriptor::{KernelDescriptor, KernelHeader};
use amdgpu_codeobj::{Code, Entry, KernelSymbol};
use amdgpu_metadata::Argument;
use amdgpu_target::{
    KernelUsage, Occupancy, OccupancyModel, Processor, Savings, TargetId, WaveSize, WorkgroupSize,
};

use super::module::Origin;
use crate::error::Result;

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every kernel has metadata")]
pub(super) enum Description<'a> {
    Metadata(amdgpu_metadata::Kernel<'a>),
    Symbol(Cow<'a, str>),
}

/// A kernel in a code object, or a shader in a PAL pipeline.
///
/// Each figure is as the metadata states it, or else as the descriptor does. What neither states
/// is `None`. Sizes are in bytes.
#[derive(Clone, Debug)]
pub struct Kernel<'a> {
    pub(super) description: Description<'a>,
    pub(super) symbol: Option<KernelSymbol<'a>>,
    pub(super) code: Option<Code<'a>>,
    pub(super) origin: Origin<'a>,
}

/// What occupancy depends on beyond the kernel itself. The default assumes nothing about the
/// launch, and so gives the best case that the kernel allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    /// The work-items in a workgroup. A size that the kernel requires wins over this.
    pub workgroup_size: Option<u32>,
    /// The LDS bytes that the launch adds.
    pub dynamic_lds: u32,
    /// The GPU that runs generic code. Code for one processor is always counted on that.
    pub device: Option<Processor>,
    /// How to count.
    pub model: OccupancyModel,
}

impl<'a> Kernel<'a> {
    /// Its name as stored: mangled, if its language mangles. See [`demangle`](crate::demangle).
    pub fn name(&self) -> &str {
        match &self.description {
            Description::Metadata(metadata) => &metadata.name,
            Description::Symbol(symbol) => symbol.strip_suffix(".kd").unwrap_or(symbol),
        }
    }

    /// Its name, to keep after the kernel is gone. It borrows the input where it can.
    pub fn into_name(self) -> Cow<'a, str> {
        match self.description {
            Description::Metadata(metadata) => metadata.name,
            Description::Symbol(_) => Cow::Owned(self.name().into()),
        }
    }

    /// The symbol by which a runtime finds it: normally the name and `.kd`.
    pub fn symbol(&self) -> &str {
        match &self.description {
            Description::Metadata(metadata) => &metadata.symbol,
            Description::Symbol(symbol) => symbol,
        }
    }

    /// What it was compiled for.
    pub fn target(&self) -> Option<TargetId> {
        self.origin.target
    }

    /// The bundle entry that holds its code object.
    pub fn entry(&self) -> Option<Entry<'a>> {
        self.origin.entry
    }

    /// All that the metadata says about it.
    pub fn metadata(&self) -> Option<&amdgpu_metadata::Kernel<'a>> {
        match &self.description {
            Description::Metadata(metadata) => Some(metadata),
            Description::Symbol(_) => None,
        }
    }

    /// Its arguments, hidden ones included. They are decoded here, and cost nothing before.
    pub fn arguments(&self) -> impl Iterator<Item = Result<Argument<'a>>> + use<'a> {
        let (arguments, origin) = (self.metadata().map(|it| it.args.clone()), self.origin);
        arguments
            .unwrap_or_default()
            .into_iter()
            .map(move |it| it.map_err(|error| origin.error(error)))
    }

    /// Its symbol, with the address that a dispatch packet holds.
    pub fn kernel_symbol(&self) -> Option<&KernelSymbol<'a>> {
        self.symbol.as_ref()
    }

    /// Its descriptor, from code object v3 on.
    pub fn descriptor(&self) -> Option<KernelDescriptor> {
        self.symbol?.record.descriptor()
    }

    /// Its `amd_kernel_code_t`, before code object v3.
    pub fn header(&self) -> Option<KernelHeader> {
        self.symbol?.record.header()
    }

    /// Its entry address and machine code.
    pub fn code(&self) -> Option<Code<'a>> {
        self.code
    }

    /// The length of its machine code, without the functions that it calls.
    pub fn code_size(&self) -> Option<u64> {
        self.code.map(|code| code.bytes.len() as u64)
    }

    /// Vector registers. LLVM counts the AGPRs in; hand-written metadata may not.
    pub fn vgprs(&self) -> Option<u32> {
        let used = self.stated(|it| it.vgpr_count).or_else(|| Some(self.header()?.vgpr_count()));
        used.or_else(|| self.allocated_vgprs())
    }

    /// Accumulation registers.
    pub fn agprs(&self) -> Option<u32> {
        self.stated(|it| it.agpr_count).or_else(|| {
            let processor = self.processor()?;
            let first = self.descriptor()?.accum_offset(processor)?;
            let allocated = self.allocated_vgprs()?.checked_sub(first)?;
            // Less than a granule may be only what rounding left over.
            let granule = processor.info()?.limits.vgprs.granule;
            (allocated == 0 || allocated >= granule).then_some(allocated)
        })
    }

    /// Scalar registers.
    pub fn sgprs(&self) -> Option<u32> {
        let used = self.stated(|it| it.sgpr_count).or_else(|| Some(self.header()?.sgpr_count()));
        used.or_else(|| self.allocated_sgprs())
    }

    /// The vector registers that the descriptor asks for: AGPRs, rounding and padding included.
    pub fn allocated_vgprs(&self) -> Option<u32> {
        let processor = self.processor()?;
        self.recorded(|it| it.allocated_vgprs(processor), |it| it.allocated_vgprs(processor))
    }

    /// The scalar registers that the descriptor asks for. From gfx10 it does not say.
    pub fn allocated_sgprs(&self) -> Option<u32> {
        let processor = self.processor()?;
        self.recorded(|it| it.allocated_sgprs(processor), |it| it.allocated_sgprs(processor))
    }

    /// Vector registers spilled to scratch or to AGPRs.
    pub fn vgpr_spills(&self) -> Option<u32> {
        self.stated(|it| it.vgpr_spill_count)
    }

    /// Scalar registers spilled to vector registers or to scratch.
    pub fn sgpr_spills(&self) -> Option<u32> {
        self.stated(|it| it.sgpr_spill_count)
    }

    /// Whether it is known to spill registers of either kind. It is also `false` if the counts are
    /// not stated, as in hand-written assembly: [`vgpr_spills`](Self::vgpr_spills) tells that apart.
    pub fn spills(&self) -> bool {
        self.vgpr_spills() > Some(0) || self.sgpr_spills() > Some(0)
    }

    /// Static LDS for each workgroup.
    pub fn lds(&self) -> Option<u32> {
        let recorded = || self.recorded(|it| Some(it.lds_size()), |it| Some(it.lds_size()));
        // Before version 3, PAL states it only in the units of a register field.
        let in_blocks = || {
            let unit = self.processor()?.info()?.limits.lds_encoding_unit?;
            self.stated(|it| it.lds_blocks)?.checked_mul(unit)
        };
        self.stated(|it| it.group_segment_fixed_size).or_else(recorded).or_else(in_blocks)
    }

    /// Scratch for each work-item. With a dynamic stack it is only a lower bound.
    pub fn scratch(&self) -> Option<u32> {
        let recorded = || self.recorded(|it| Some(it.scratch_size()), |it| Some(it.scratch_size()));
        self.stated(|it| it.private_segment_fixed_size).or_else(recorded)
    }

    /// The size of its argument block.
    pub fn kernarg_size(&self) -> Option<u32> {
        // In a descriptor, 0 means that the size is not stated.
        let in_descriptor = |it: KernelDescriptor| Some(it.kernarg_size()).filter(|&size| size > 0);
        let recorded = || self.recorded(in_descriptor, |it| it.kernarg_size().try_into().ok());
        self.stated(|it| it.kernarg_segment_size).or_else(recorded)
    }

    /// The work-items in a wave.
    pub fn wave_size(&self) -> Option<WaveSize> {
        let stated = self.stated(|it| it.wavefront_size).and_then(WaveSize::from_lanes);
        stated.or_else(|| self.recorded_wave_size())
    }

    /// The waves that a SIMD holds at once, and what limits them. `None` if the processor is
    /// unknown, or the kernel states no register count.
    pub fn occupancy(&self, launch: &Launch) -> Option<Occupancy> {
        self.usage(launch)?.occupancy(self.running_on(launch)?, launch.model)
    }

    /// What it must give up to gain a wave. `None` if nothing would help.
    pub fn savings(&self, launch: &Launch) -> Option<Savings> {
        self.usage(launch)?.savings(self.running_on(launch)?, launch.model)
    }

    /// What it takes from a compute unit, for calculations of your own.
    pub fn usage(&self, launch: &Launch) -> Option<KernelUsage> {
        let processor = self.processor()?;
        let required = self.stated(|it| it.reqd_workgroup_size);
        let allowed =
            WorkgroupSize::from_metadata(required, self.stated(|it| it.max_flat_workgroup_size));
        let wgp_mode = self.recorded(|it| it.wgp_mode(processor), |it| it.wgp_mode(processor));
        Some(KernelUsage {
            allocated_vgprs: self.allocated_vgprs().or_else(|| self.vgprs())?,
            allocated_sgprs: self.allocated_sgprs().or_else(|| self.sgprs()).unwrap_or(0),
            used_vgprs: self.stated(|it| it.vgpr_count),
            used_sgprs: self.stated(|it| it.sgpr_count),
            lds_size: self.lds().unwrap_or(0),
            dynamic_lds_size: launch.dynamic_lds,
            workgroup_size: match (allowed, launch.workgroup_size) {
                (WorkgroupSize::UpTo(max), Some(size)) => WorkgroupSize::Exactly(size.min(max)),
                _ => allowed,
            },
            wave_size: self.recorded_wave_size().or_else(|| self.wave_size()),
            wgp_mode: wgp_mode.or_else(|| self.stated(|it| it.workgroup_processor_mode)),
            dynamic_vgpr_block: None,
        })
    }

    fn processor(&self) -> Option<Processor> {
        self.origin.target.map(TargetId::processor)
    }

    fn running_on(&self, launch: &Launch) -> Option<Processor> {
        let built_for = self.processor()?;
        Some(
            launch.device.filter(|device| device.generic() == Some(built_for)).unwrap_or(built_for),
        )
    }

    fn recorded_wave_size(&self) -> Option<WaveSize> {
        let processor = self.processor()?;
        self.recorded(|it| it.wave_size(processor), |it| it.wave_size(processor))
    }

    fn stated<T>(
        &self,
        field: impl FnOnce(&amdgpu_metadata::Kernel<'a>) -> Option<T>,
    ) -> Option<T> {
        self.metadata().and_then(field)
    }

    fn recorded<T>(
        &self,
        in_descriptor: impl FnOnce(KernelDescriptor) -> Option<T>,
        in_header: impl FnOnce(KernelHeader) -> Option<T>,
    ) -> Option<T> {
        match self.descriptor() {
            Some(descriptor) => in_descriptor(descriptor),
            None => self.header().and_then(in_header),
        }
    }
}
