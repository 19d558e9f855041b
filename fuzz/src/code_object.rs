//! Code objects and the kernel view.

use gfxkit::analysis::demangle_without_parameters;
use gfxkit::codeobj::Entry;
use gfxkit::codeobj::descriptor::KernelHeader;
use gfxkit::target::OccupancyModel;
use gfxkit::{Kernel, Launch, Module, Processor, demangle};

use crate::{debug, keep, ok, print};

pub(crate) fn read_entry(entry: Entry<'_>) {
    if let Some(object) = ok(entry.code_object()).flatten() {
        debug((object.version(), object.target(), object.elf_target(), object.is_relocatable()));
        keep((ok(object.notes()), ok(object.sections()), ok(object.section(".text"))));
        keep((ok(object.functions()), ok(object.kernel_symbols())));
    }
    let Some(module) = ok(Module::from_entry(entry)).flatten() else { return };
    keep(ok(module.name_map()));
    let addresses = ok(module.address_map());
    for (index, kernel) in module.kernels().filter_map(ok).enumerate() {
        read_kernel(&kernel);
        if let (Some(addresses), Some(code)) = (&addresses, kernel.code()) {
            let found = addresses.get(code.entry).and_then(Kernel::code);
            assert!(found.is_none_or(|found| found.contains(code.entry)));
        }
        // Each of these reads the whole module.
        if index == 0 {
            assert!(!matches!(module.kernel(kernel.name()), Ok(None)));
            keep(kernel.code().map(|code| module.kernel_at(code.entry)));
        }
    }
}

fn read_kernel(kernel: &Kernel<'_>) {
    keep((demangle(kernel.name()), demangle_without_parameters(kernel.symbol())));
    keep((kernel.arguments().filter_map(ok).count(), kernel.code_size(), kernel.kernarg_size()));
    keep((kernel.vgprs(), kernel.agprs(), kernel.sgprs(), kernel.spills(), kernel.wave_size()));
    keep((kernel.allocated_vgprs(), kernel.allocated_sgprs(), kernel.lds(), kernel.scratch()));
    for model in [OccupancyModel::Hardware, OccupancyModel::Llvm22] {
        let stated = Launch { model, ..Launch::default() };
        let extreme = Launch {
            workgroup_size: kernel.kernarg_size(),
            dynamic_lds: kernel.scratch().unwrap_or(u32::MAX),
            device: Some(Processor::GFX1100),
            model,
        };
        for launch in [stated, extreme] {
            keep(kernel.occupancy(&launch));
            kernel.savings(&launch).into_iter().for_each(print);
        }
    }
    let Some(processor) = kernel.target().map(|target| target.processor()) else { return };
    if let Some(it) = kernel.descriptor() {
        keep((it.rsrc1(processor), it.rsrc2(processor), it.rsrc3(processor)));
        keep((it.kernarg_preload(), it.properties().user_sgprs(), it.accum_offset(processor)));
    }
    if let Some(header) = kernel.header() {
        read_header(&header, processor);
    }
}

fn read_header(it: &KernelHeader, processor: Processor) {
    keep((it.rsrc1(processor), it.rsrc2(processor), it.wgp_mode(processor), it.properties()));
    keep((it.reserved_vgprs(), it.reserved_sgprs(), it.scratch_element_size()));
    keep((it.kernarg_alignment(), it.lds_alignment(), it.scratch_alignment()));
    keep((it.debug_scratch_offset_sgpr(), it.debug_scratch_buffer_sgpr()));
    keep((it.call_convention(), it.control_directives(), it.isa_version()));
}
