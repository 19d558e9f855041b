//! Targets as JSON Lines.

use gfxkit::TargetId;
use gfxkit::target::{ProcessorInfo, Spelling};

use crate::output::JsonRow;

pub(super) fn lines(targets: impl Iterator<Item = TargetId>) -> Vec<u8> {
    let mut lines = Vec::new();
    for target in targets {
        let processor = target.processor();
        let info = processor.info();
        let trace = info.and_then(|info| info.trace);
        JsonRow::new(&mut lines)
            .field("target", target)
            .field("processor", processor)
            .field("generation", info.map(|info| info.generation))
            .field("family", info.and_then(|info| info.family))
            .field("status", info.map(|info| info.status))
            .field("full_name", target.spelled(Spelling::FullName))
            .field("sramecc", target.sramecc())
            .field("xnack", target.xnack())
            .field("sramecc_support", info.map(|info| info.sramecc))
            .field("xnack_support", info.map(|info| info.xnack))
            .field("mach", processor.mach())
            .field("version", processor.version())
            .field("kfd_version", processor.kfd_version())
            .field("gc_versions", info.map(|info| info.gc_versions))
            .field("generic", processor.generic())
            .field("members", info.map(|_| processor.members().collect::<Vec<_>>()))
            .field("aliases", info.map(|info| info.aliases))
            .field("products", info.map(|info| info.products))
            .field("wave_sizes", info.map(|info| info.wave_sizes))
            .field("matrix_unit", info.and_then(|info| info.matrix_unit))
            .field(
                "immediate_trace_data",
                trace.and(info).map(ProcessorInfo::has_immediate_trace_data),
            )
            .field("shader_cycles_u64", trace.and(info).map(ProcessorInfo::has_shader_cycles_u64))
            .field("hw_id", trace.map(|trace| trace.hw_id))
            .field("limits", info.map(|info| info.limits));
    }
    lines
}
