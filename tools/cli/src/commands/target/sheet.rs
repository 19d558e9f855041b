//! One target for people: a fact on each line.

use gfxkit::TargetId;
use gfxkit::target::{AgprFile, Feature, ProcessorInfo, ShaderClock, Spelling, TraceInfo};

use super::list;

/// A label and its value. A fact without a value is not shown.
type Fact = (&'static str, Option<String>);

pub(super) fn describe(target: TargetId) -> String {
    let mut facts = names(target);
    match target.processor().info() {
        Some(info) => facts.extend(identity(target, info).into_iter().chain(resources(info))),
        None => facts.push(("properties", text("unknown: it is not in this version's table"))),
    }
    let lines =
        facts.into_iter().filter_map(|(label, value)| Some(format!("  {label:<15}{}\n", value?)));
    format!("{target}\n{}", lines.collect::<String>())
}

fn text(value: impl ToString) -> Option<String> {
    Some(value.to_string())
}

fn names(target: TargetId) -> Vec<Fact> {
    let processor = target.processor();
    vec![
        ("full name", text(target.spelled(Spelling::FullName))),
        ("version", processor.version().and_then(text)),
        ("KFD number", processor.kfd_version().and_then(text)),
        ("ELF mach", processor.mach().map(|mach| format!("{mach:#04x}"))),
    ]
}

fn identity(target: TargetId, info: &ProcessorInfo) -> Vec<Fact> {
    let mut facts = vec![
        ("GC IP", list(info.gc_versions, ", ")),
        ("aliases", list(info.aliases, ", ")),
        ("products", list(info.products, ", ")),
        ("generation", text(info.generation)),
        ("family", info.family.and_then(text)),
        ("status", text(info.status)),
        ("also runs", info.generic.and_then(text)),
        ("runs on", list(info.processor.members(), ", ")),
    ];
    facts.extend(Feature::ALL.map(|feature| {
        let value = match (target.feature(feature), info.support(feature)) {
            (state, support) if support.is_supported() => format!("{state} (devices: {support})"),
            (state, _) => state.to_string(),
        };
        (feature.as_str(), Some(value))
    }));
    facts
}

fn resources(info: &ProcessorInfo) -> Vec<Fact> {
    let limits = info.limits;
    let vgprs = format!(
        "{} per wave, from {} per SIMD lane in blocks of {} (wave{})",
        limits.addressable_vgprs,
        limits.vgprs.size,
        limits.vgprs.granule,
        info.default_wave_size(),
    );
    let agprs = limits.agprs.and_then(|file| match file {
        AgprFile::Separate => text("in a file of their own"),
        AgprFile::Unified => text("in the VGPR file"),
        _ => None,
    });
    let sgpr_file = limits.sgprs.map_or(String::new(), |file| {
        format!(", from {} per SIMD in blocks of {}", file.size, file.granule)
    });
    let lds_blocks =
        limits.lds_granule.map_or(String::new(), |n| format!(", in blocks of {n} bytes"));
    vec![
        ("wave size", list(info.wave_sizes, " (default) or ")),
        ("waves", Some(format!("{} per SIMD", limits.max_waves_per_simd))),
        ("VGPRs", Some(vgprs)),
        ("AGPRs", agprs),
        ("SGPRs", Some(format!("{} per wave{sgpr_file}", limits.addressable_sgprs))),
        ("LDS", Some(format!("{} KiB per workgroup{lds_blocks}", limits.lds_per_workgroup / 1024))),
        ("matrix unit", info.matrix_unit.map_or(text("none"), text)),
        ("thread trace", info.trace.and_then(trace_features)),
    ]
}

fn trace_features(trace: &TraceInfo) -> Option<String> {
    let clock = trace.clock.map(|clock| match clock {
        ShaderClock::Register(_) => "32-bit shader clock",
        ShaderClock::CyclesU64 => "64-bit shader clock",
    });
    let features =
        [Some("s_ttracedata"), trace.immediate_data.then_some("s_ttracedata_imm"), clock];
    list(features.into_iter().flatten(), ", ")
}
