//! The enumerations of the metadata, with their spellings in MessagePack notes.
//!
//! The older formats number these values, so variants stand in the order of those numbers.

use core::fmt;

/// An enumeration whose values are stored by name.
pub(crate) trait Named: Copy + 'static {
    const VALUES: &'static [Self];

    /// The first value whose name `matches`. It is unrolled, so each name is a constant.
    fn find(matches: impl FnMut(&'static str) -> bool) -> Option<Self>;
}

macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($(#[$about:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        // Leaves `Argument` without an odd run of padding, whose copying stalls every move of it.
        #[repr(u32)]
        pub enum $type {
            $($(#[$about])* $variant,)*
        }

        impl $type {
            /// Every value.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The name in a MessagePack note, which is also what `Display` prints.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The value with this [`name`](Self::name).
            pub fn from_name(name: &str) -> Option<Self> {
                Self::find(|known| known == name)
            }
        }

        impl Named for $type {
            const VALUES: &'static [Self] = Self::ALL;

            #[inline(always)]
            fn find(mut matches: impl FnMut(&'static str) -> bool) -> Option<Self> {
                $(if matches($name) {
                    return Some(Self::$variant);
                })*
                None
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

named! {
    /// What an argument holds. The runtime, not the caller, fills in the hidden kinds.
    ValueKind {
        /// The value itself.
        ByValue = "by_value",
        /// A pointer to global or constant memory.
        GlobalBuffer = "global_buffer",
        /// A pointer to LDS that is sized at launch.
        DynamicSharedPointer = "dynamic_shared_pointer",
        /// A pointer to a sampler descriptor.
        Sampler = "sampler",
        /// A pointer to an image descriptor.
        Image = "image",
        /// A pointer to an OpenCL pipe.
        Pipe = "pipe",
        /// A pointer to an OpenCL device queue.
        Queue = "queue",
        /// The grid's offset in x.
        HiddenGlobalOffsetX = "hidden_global_offset_x",
        /// The grid's offset in y.
        HiddenGlobalOffsetY = "hidden_global_offset_y",
        /// The grid's offset in z.
        HiddenGlobalOffsetZ = "hidden_global_offset_z",
        /// An unused slot.
        HiddenNone = "hidden_none",
        /// A pointer to the printf buffer.
        HiddenPrintfBuffer = "hidden_printf_buffer",
        /// A pointer to the default device queue.
        HiddenDefaultQueue = "hidden_default_queue",
        /// A pointer that links an enqueued kernel to its parent.
        HiddenCompletionAction = "hidden_completion_action",
        /// A pointer to the state that synchronises several grids.
        HiddenMultigridSyncArg = "hidden_multigrid_sync_arg",
        /// A pointer to the buffer for calls to the host.
        HiddenHostcallBuffer = "hidden_hostcall_buffer",
        /// The number of whole workgroups in x.
        HiddenBlockCountX = "hidden_block_count_x",
        /// The number of whole workgroups in y.
        HiddenBlockCountY = "hidden_block_count_y",
        /// The number of whole workgroups in z.
        HiddenBlockCountZ = "hidden_block_count_z",
        /// The workgroup's size in x.
        HiddenGroupSizeX = "hidden_group_size_x",
        /// The workgroup's size in y.
        HiddenGroupSizeY = "hidden_group_size_y",
        /// The workgroup's size in z.
        HiddenGroupSizeZ = "hidden_group_size_z",
        /// The size of the last, partial workgroup in x.
        HiddenRemainderX = "hidden_remainder_x",
        /// The size of the last, partial workgroup in y.
        HiddenRemainderY = "hidden_remainder_y",
        /// The size of the last, partial workgroup in z.
        HiddenRemainderZ = "hidden_remainder_z",
        /// The number of dimensions of the grid.
        HiddenGridDims = "hidden_grid_dims",
        /// A pointer to the device heap.
        HiddenHeapV1 = "hidden_heap_v1",
        /// The bytes of LDS added at launch.
        HiddenDynamicLdsSize = "hidden_dynamic_lds_size",
        /// The high half of the scratch aperture's address.
        HiddenPrivateBase = "hidden_private_base",
        /// The high half of the LDS aperture's address.
        HiddenSharedBase = "hidden_shared_base",
        /// A pointer to the dispatch's queue.
        HiddenQueuePtr = "hidden_queue_ptr",
    }
}

named! {
    /// The type of an argument, or of its elements if it is a vector or pointer.
    ValueType {
        /// Anything that is not a number.
        Struct = "struct",
        /// An 8-bit signed integer.
        I8 = "i8",
        /// An 8-bit unsigned integer.
        U8 = "u8",
        /// A 16-bit signed integer.
        I16 = "i16",
        /// A 16-bit unsigned integer.
        U16 = "u16",
        /// A 16-bit float.
        F16 = "f16",
        /// A 32-bit signed integer.
        I32 = "i32",
        /// A 32-bit unsigned integer.
        U32 = "u32",
        /// A 32-bit float.
        F32 = "f32",
        /// A 64-bit signed integer.
        I64 = "i64",
        /// A 64-bit unsigned integer.
        U64 = "u64",
        /// A 64-bit float.
        F64 = "f64",
    }
}

named! {
    /// The memory that a pointer argument points into.
    AddressSpace {
        /// Scratch, private to a work-item.
        Private = "private",
        /// Global memory.
        Global = "global",
        /// Global memory that does not change during the dispatch.
        Constant = "constant",
        /// LDS, shared by a workgroup.
        Local = "local",
        /// Any of scratch, LDS and global memory.
        Generic = "generic",
        /// GDS, shared by the device.
        Region = "region",
    }
}

named! {
    /// How a kernel may use, or does use, the memory behind an argument.
    Access {
        /// It only reads.
        ReadOnly = "read_only",
        /// It only writes.
        WriteOnly = "write_only",
        /// It reads and writes.
        ReadWrite = "read_write",
    }
}

named! {
    /// When a kernel runs.
    KernelKind {
        /// When it is launched.
        Normal = "normal",
        /// Once, after the code object is loaded.
        Init = "init",
        /// Once, before the code object is unloaded.
        Fini = "fini",
    }
}

named! {
    /// The hardware stage on which a PAL shader runs. Notes put a dot before the name.
    HardwareStage {
        /// Local shader: the vertex work before tessellation.
        Ls = "ls",
        /// Hull shader.
        Hs = "hs",
        /// Export shader: the work before a geometry shader.
        Es = "es",
        /// Geometry shader.
        Gs = "gs",
        /// Vertex shader.
        Vs = "vs",
        /// Pixel shader.
        Ps = "ps",
        /// Compute shader.
        Cs = "cs",
    }
}
