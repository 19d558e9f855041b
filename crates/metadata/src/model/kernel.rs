//! One kernel.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::{Arguments, HardwareStage, KernelKind, Map, Printf};

/// A kernel, or a hardware stage of a PAL pipeline, from a note of any format.
///
/// Fields have the names of the MessagePack keys. What the note does not state is `None`.
/// Sizes and alignments are in bytes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Kernel<'data> {
    /// The name, mangled if the language mangles; for a PAL stage, its entry point. It is empty
    /// if the note gives none, which only binary RuntimeMD and PAL allow.
    pub name: Cow<'data, str>,
    /// What to look up in the ELF symbol table: the descriptor (`NAME.kd`) from code object v3
    /// on, a PAL stage's `.entry_point_symbol`, and otherwise the same as `name`.
    pub symbol: Cow<'data, str>,
    /// The arguments, which are decoded when iterated.
    pub args: Arguments<'data>,
    /// The size of the argument block. LLVM 5 and 6 left the hidden arguments out of it.
    pub kernarg_segment_size: Option<u32>,
    /// The alignment of the argument block.
    pub kernarg_segment_align: Option<u32>,
    /// Static LDS for each workgroup.
    pub group_segment_fixed_size: Option<u32>,
    /// Scratch for each work-item; only a lower bound with `uses_dynamic_stack`.
    pub private_segment_fixed_size: Option<u32>,
    /// Work-items in a wave: 32 or 64.
    pub wavefront_size: Option<u32>,
    /// The most work-items that a workgroup may have.
    pub max_flat_workgroup_size: Option<u32>,
    /// Scalar registers, with VCC, flat-scratch and XNACK registers.
    pub sgpr_count: Option<u32>,
    /// Vector registers. LLVM counts the accumulation registers in; Tensile does not.
    pub vgpr_count: Option<u32>,
    /// Accumulation registers.
    pub agpr_count: Option<u32>,
    /// Stores of scalar registers to spill slots.
    pub sgpr_spill_count: Option<u32>,
    /// Stores of vector registers to spill slots.
    pub vgpr_spill_count: Option<u32>,
    /// The source language. LLVM says `OpenCL C` for many HIP kernels too.
    pub language: Option<Cow<'data, str>>,
    /// The language's major and minor version.
    pub language_version: Option<[u32; 2]>,
    /// The workgroup size that a launch must use. All zeros mean any.
    pub reqd_workgroup_size: Option<[u32; 3]>,
    /// The workgroup size that a launch is likely to use. All zeros mean no hint.
    pub workgroup_size_hint: Option<[u32; 3]>,
    /// The most workgroups that a launch may have in x, y and z.
    pub max_num_workgroups: [Option<u32>; 3],
    /// The fixed size of a cluster of workgroups.
    pub cluster_dims: Option<[u32; 3]>,
    /// OpenCL's `vec_type_hint`.
    pub vec_type_hint: Option<Cow<'data, str>>,
    /// The symbol of the handle through which other kernels enqueue this one.
    pub device_enqueue_symbol: Option<Cow<'data, str>>,
    /// When the kernel runs. `None` means [`KernelKind::Normal`], unless `unknown` has `.kind`.
    pub kind: Option<KernelKind>,
    /// Whether the stack's size is known only at run time.
    pub uses_dynamic_stack: Option<bool>,
    /// Whether a workgroup may spread over both compute units of a workgroup processor.
    pub workgroup_processor_mode: Option<bool>,
    /// Whether the grid must be a whole number of workgroups.
    pub uniform_work_group_size: Option<bool>,
    /// The gfx1250 revision that AMD's compiler built for, such as `B0`.
    pub gfx1250_revision: Option<Cow<'data, str>>,
    /// The hardware stage, if this is a PAL shader.
    pub stage: Option<HardwareStage>,
    /// The LDS of a PAL compute shader that states it only in `COMPUTE_PGM_RSRC2`, in the
    /// processor's LDS allocation units.
    pub lds_blocks: Option<u32>,
    /// What only the formats before MessagePack hold.
    pub legacy: Option<Box<LegacyFields<'data>>>,
    /// Keys with no field here, and keys whose value is a name that this crate does not know.
    pub unknown: Map<'data>,
}

impl<'data> Kernel<'data> {
    /// A kernel with this name, the symbol `NAME.kd`, and nothing else stated.
    pub fn new(name: impl Into<Cow<'data, str>>) -> Self {
        let name = name.into();
        Self { symbol: alloc::format!("{name}.kd").into(), name, ..Self::default() }
    }
}

/// The facts about a kernel that were dropped before code object v3.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LegacyFields<'data> {
    /// The version of binary RuntimeMD in force where the kernel begins.
    pub metadata_version: Option<[u32; 2]>,
    /// The kernel's index for device-side enqueue, which need not be its position.
    pub kernel_index: Option<u32>,
    /// The fewest waves on a SIMD that the kernel was compiled for.
    pub min_waves_per_simd: Option<u32>,
    /// The most waves on a SIMD that the kernel was compiled for.
    pub max_waves_per_simd: Option<u32>,
    /// The fewest work-items that a workgroup may have.
    pub min_flat_workgroup_size: Option<u32>,
    /// The largest workgroup in x, y and z.
    pub max_workgroup_size: Option<[u32; 3]>,
    /// The printf strings that binary RuntimeMD stores inside this kernel.
    pub printf: Vec<Printf<'data>>,
    /// Code object v2's `SymbolName`, `NAME@kd`, which is not in the symbol table.
    pub symbol_name: Option<Cow<'data, str>>,
    /// The alignment of LDS, in bytes.
    pub group_segment_align: Option<u32>,
    /// The alignment of scratch, in bytes.
    pub private_segment_align: Option<u32>,
    /// Whether the code can be replayed after a page fault.
    pub xnack_enabled: Option<bool>,
    /// The major and minor version of the debugger ABI.
    pub debugger_abi_version: Option<[u32; 2]>,
    /// How many vector registers are kept for the debugger.
    pub reserved_vgpr_count: Option<u32>,
    /// The first of them.
    pub reserved_first_vgpr: Option<u32>,
    /// The first scalar register of the scratch buffer descriptor, for the debugger.
    pub private_segment_buffer_sgpr: Option<u32>,
    /// The scalar register that holds the wave's scratch offset, for the debugger.
    pub wavefront_private_segment_offset_sgpr: Option<u32>,
}
