//! The kernel code properties.

use amdgpu_target::{Processor, WaveSize};

bitflags::bitflags! {
    /// The user SGPRs that a kernel asks for, and how its code was built. Unknown bits are kept.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Properties: u32 {
        /// Four user SGPRs hold the scratch buffer's descriptor.
        const PRIVATE_SEGMENT_BUFFER = 1 << 0;
        /// Two user SGPRs point to the dispatch packet.
        const DISPATCH_PTR = 1 << 1;
        /// Two user SGPRs point to the queue.
        const QUEUE_PTR = 1 << 2;
        /// Two user SGPRs point to the kernel's arguments.
        const KERNARG_SEGMENT_PTR = 1 << 3;
        /// Two user SGPRs hold the dispatch's ID.
        const DISPATCH_ID = 1 << 4;
        /// Two user SGPRs hold what flat scratch is set up from.
        const FLAT_SCRATCH_INIT = 1 << 5;
        /// One user SGPR holds the scratch bytes of a work-item.
        const PRIVATE_SEGMENT_SIZE = 1 << 6;
        /// One user SGPR holds the number of workgroups in x. Headers only.
        const GRID_WORKGROUP_COUNT_X = 1 << 7;
        /// One user SGPR holds the number of workgroups in y. Headers only.
        const GRID_WORKGROUP_COUNT_Y = 1 << 8;
        /// One user SGPR holds the number of workgroups in z. Headers only.
        const GRID_WORKGROUP_COUNT_Z = 1 << 9;
        /// The code is for 32-lane waves.
        const WAVE32 = 1 << 10;
        /// The stack's size is not known at compile time. Descriptors only, from code object v5.
        const DYNAMIC_STACK = 1 << 11;
        /// The kernel uses ordered append to GDS. Headers only.
        const ORDERED_APPEND_GDS = 1 << 16;
        /// Pointers have 64 bits. Headers only.
        const POINTERS_64 = 1 << 19;
        /// The call stack's size is not known at compile time. Headers only.
        const DYNAMIC_CALL_STACK = 1 << 20;
        /// The code was built for debugging. Headers only.
        const DEBUG = 1 << 21;
        /// The code was built for XNACK. Headers only.
        const XNACK = 1 << 22;
    }
}

impl Properties {
    /// The number of user SGPRs that these properties ask for.
    pub fn user_sgprs(self) -> u32 {
        let pairs = Self::DISPATCH_PTR
            | Self::QUEUE_PTR
            | Self::KERNARG_SEGMENT_PTR
            | Self::DISPATCH_ID
            | Self::FLAT_SCRATCH_INIT;
        let singles = Self::PRIVATE_SEGMENT_SIZE
            | Self::GRID_WORKGROUP_COUNT_X
            | Self::GRID_WORKGROUP_COUNT_Y
            | Self::GRID_WORKGROUP_COUNT_Z;
        let count = |group: Self| (self & group).bits().count_ones();
        4 * count(Self::PRIVATE_SEGMENT_BUFFER) + 2 * count(pairs) + count(singles)
    }

    /// The flag counts only where there is a choice: assemblers for gfx125x can leave it clear.
    #[inline]
    pub(super) fn wave_size(self, processor: Processor) -> Option<WaveSize> {
        match processor.info().map(|info| info.wave_sizes) {
            Some(&[only]) => Some(only),
            _ if self.contains(Self::WAVE32) => Some(WaveSize::Wave32),
            Some(_) => Some(WaveSize::Wave64),
            None => None,
        }
    }
}
