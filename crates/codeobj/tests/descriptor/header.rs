//! `amd_kernel_code_t`.

use amdgpu_codeobj::descriptor::{Exceptions, KernelHeader, Properties};
use amdgpu_target::{Processor, WaveSize};

use crate::Assembler;

const SOURCE: &str = "
    .amd_kernel_code_t
    amd_code_version_minor = 2
    kernel_code_entry_byte_offset = 512
    kernel_code_prefetch_byte_size = 11
    granulated_workitem_vgpr_count = 5
    granulated_wavefront_sgpr_count = 3
    priority = 2
    priv = 1
    debug_mode = 0
    enable_trap_handler = 1
    enable_exception_msb = 1
    granulated_lds_size = 3
    enable_sgpr_kernarg_segment_ptr = 1
    enable_sgpr_grid_workgroup_count_y = 1
    enable_ordered_append_gds = 1
    private_element_size = 3
    is_ptr64 = 1
    is_dynamic_callstack = 1
    is_debug_enabled = 1
    is_xnack_enabled = 1
    workitem_private_segment_byte_size = 12
    workgroup_group_segment_byte_size = 13
    gds_segment_byte_size = 14
    kernarg_segment_byte_size = 15
    workgroup_fbarrier_count = 16
    wavefront_sgpr_count = 27
    workitem_vgpr_count = 22
    reserved_vgpr_first = 18
    reserved_vgpr_count = 4
    reserved_sgpr_first = 20
    reserved_sgpr_count = 2
    debug_wavefront_private_segment_offset_sgpr = 7
    debug_private_segment_buffer_sgpr = 8
    kernarg_segment_alignment = 4
    group_segment_alignment = 5
    private_segment_alignment = 6
    call_convention = 1
    runtime_loader_kernel_symbol = 99
    .end_amd_kernel_code_t
";

#[test]
#[ignore = "needs LLVM 22"]
fn every_field_is_where_llvm_mc_puts_it() {
    let processor = Processor::GFX906;
    let assembler = Assembler { triple: "amdgcn-mesa-mesa3d", processor, features: "" };
    let text = assembler.section(SOURCE, ".text");
    let header = KernelHeader::from_bytes(text.first_chunk().unwrap());
    assert_eq!((header.version(), header.machine_kind()), ([1, 2], 1));
    assert_eq!(header.isa_version(), [9, 0, 6]);
    assert_eq!((header.entry_offset(), header.prefetch_size()), (512, 11));
    assert_eq!(header.allocated_vgprs(processor), Some(24));
    assert_eq!(header.allocated_sgprs(processor), Some(32));
    let (rsrc1, rsrc2) = (header.rsrc1(processor), header.rsrc2(processor));
    assert_eq!((rsrc1.priority, rsrc1.privileged, rsrc1.debug_mode), (2, true, false));
    assert_eq!((rsrc2.trap_handler, rsrc2.lds_size), (Some(true), Some(1536)));
    assert_eq!((rsrc2.address_watch_exception, rsrc2.memory_exception), (true, false));
    let properties = Properties::KERNARG_SEGMENT_PTR
        | Properties::GRID_WORKGROUP_COUNT_Y
        | Properties::ORDERED_APPEND_GDS
        | Properties::POINTERS_64
        | Properties::DYNAMIC_CALL_STACK
        | Properties::DEBUG
        | Properties::XNACK;
    assert_eq!((header.properties(), header.scratch_element_size()), (properties, 16));
    assert_eq!((header.scratch_size(), header.lds_size(), header.gds_size()), (12, 13, 14));
    assert_eq!((header.kernarg_size(), header.fbarrier_count()), (15, 16));
    assert_eq!((header.sgpr_count(), header.vgpr_count()), (27, 22));
    assert_eq!((header.reserved_vgprs(), header.reserved_sgprs()), (18..22, 20..22));
    assert_eq!(header.debug_scratch_offset_sgpr(), Some(7));
    assert_eq!(header.debug_scratch_buffer_sgpr(), Some(8));
    let alignments =
        [header.kernarg_alignment(), header.lds_alignment(), header.scratch_alignment()];
    assert_eq!(alignments, [16, 32, 64].map(Some));
    assert_eq!((header.call_convention(), header.loader_symbol()), (Some(1), 99));
    assert_eq!(header.wave_size("gfx1400".parse().unwrap()), Some(WaveSize::Wave64));
}

#[test]
fn only_the_promises_made_are_read() {
    let mut bytes = [0; KernelHeader::SIZE];
    bytes[128] = 0b1000_0001;
    bytes[136] = 0b1_0010;
    bytes[152] = 9;
    (bytes[184], bytes[188], bytes[192]) = (64, 2, 1);
    let directives = KernelHeader::from_bytes(&bytes).control_directives();
    assert_eq!(directives.break_exceptions, Some(Exceptions::DIVIDE_BY_ZERO | Exceptions::INEXACT));
    assert_eq!(directives.required_workgroup_size, Some([64, 2, 1]));
    assert_eq!(directives.max_flat_workgroup_size, None);
}

#[test]
fn absurd_values_are_unknown() {
    let header = KernelHeader::from_bytes(&[0xff; KernelHeader::SIZE]);
    assert_eq!((header.kernarg_alignment(), header.call_convention()), (None, None));
    assert_eq!(header.debug_scratch_offset_sgpr(), None);
    assert_eq!(header.reserved_vgprs(), 0xffff..0x1fffe);
}
