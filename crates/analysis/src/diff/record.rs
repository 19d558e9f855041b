//! What is compared of one kernel.

use amdgpu_codeobj::BundleIndex;
use amdgpu_target::TargetId;

use crate::{Kernel, Launch};

/// The resources that a kernel takes. Each is as the [`Kernel`] method of its name gives it.
///
/// To restore saved figures, start from the default, in which all are unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Figures {
    // The order of the fields ranks copies of a kernel from best to worst.
    /// Vector registers spilled.
    pub vgpr_spills: Option<u32>,
    /// Scalar registers spilled.
    pub sgpr_spills: Option<u32>,
    /// Scratch bytes for each work-item.
    pub scratch: Option<u32>,
    /// Whether it takes more scratch as it runs.
    pub dynamic_stack: Option<bool>,
    /// Vector registers.
    pub vgprs: Option<u32>,
    /// Accumulation registers.
    pub agprs: Option<u32>,
    /// Static LDS bytes for each workgroup.
    pub lds: Option<u32>,
    /// Scalar registers.
    pub sgprs: Option<u32>,
    /// Bytes of machine code.
    pub code_size: Option<u64>,
    /// Vector registers that the descriptor asks for, which decide the occupancy.
    pub allocated_vgprs: Option<u32>,
    /// Waves per SIMD.
    pub occupancy: Option<u32>,
}

impl Figures {
    /// The figures of `kernel`, with the occupancy that it has under `launch`.
    pub fn of(kernel: &Kernel<'_>, launch: &Launch) -> Self {
        Self {
            vgpr_spills: kernel.vgpr_spills(),
            sgpr_spills: kernel.sgpr_spills(),
            scratch: kernel.scratch(),
            dynamic_stack: kernel.metadata().and_then(|it| it.uses_dynamic_stack),
            vgprs: kernel.vgprs(),
            agprs: kernel.agprs(),
            lds: kernel.lds(),
            sgprs: kernel.sgprs(),
            code_size: kernel.code_size(),
            allocated_vgprs: kernel.allocated_vgprs(),
            occupancy: kernel.occupancy(launch).map(|it| it.waves),
        }
    }

    /// Whether they say the same. A figure that one side lacks, as a saved one may, is no change,
    /// unless the other shows spills or a dynamic stack.
    pub(super) fn agree(&self, other: &Self) -> bool {
        fn same<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
            one.zip(other).is_none_or(|(one, other)| one == other)
        }
        self.spills() == other.spills()
            && self.has_dynamic_stack() == other.has_dynamic_stack()
            && same(self.scratch, other.scratch)
            && same(self.vgprs, other.vgprs)
            && same(self.agprs, other.agprs)
            && same(self.lds, other.lds)
            && same(self.sgprs, other.sgprs)
            && same(self.code_size, other.code_size)
            && same(self.allocated_vgprs, other.allocated_vgprs)
            && same(self.occupancy, other.occupancy)
    }

    /// Vector and scalar spills. Older metadata leaves out a count of zero.
    pub(super) fn spills(&self) -> [u32; 2] {
        [self.vgpr_spills, self.sgpr_spills].map(Option::unwrap_or_default)
    }

    pub(super) fn has_dynamic_stack(&self) -> bool {
        self.dynamic_stack == Some(true)
    }
}

/// One kernel of a [`Snapshot`](super::Snapshot).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record<'a> {
    /// The path of its file. It may be empty if the build has only one.
    pub file: &'a str,
    /// Its bundle in that file.
    pub bundle: Option<BundleIndex>,
    /// What it was compiled for.
    pub target: Option<TargetId>,
    /// Its name as stored.
    pub name: &'a str,
    /// What it takes.
    pub figures: Figures,
}

impl<'a> Record<'a> {
    /// The record of a kernel in `file`, with its best-case occupancy.
    pub fn of(kernel: &'a Kernel<'_>, file: &'a str) -> Self {
        Self {
            file,
            bundle: kernel.entry().map(|entry| entry.bundle().index()),
            target: kernel.target(),
            name: kernel.name(),
            figures: Figures::of(kernel, &Launch::default()),
        }
    }
}
