//! Prints what named markers cost the test kernels, and the plugin's share of compile time.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/tools"]
mod tools {
    pub(crate) mod clang;
    pub(crate) mod resources;
}

use std::fs;

use gfxkit_test_support::run;
use serde_json::Value;
use tools::clang::{Clang, GFX942, GFX1100, GFX1100_WAVE64, TARGETS};
use tools::resources::{Resources, measure};

const FORMS: [(&str, &str); 3] = [
    ("asm guard", "SQTT_GUARD=asm"),
    ("branch guard", "SQTT_GUARD=branch"),
    ("bare", "SQTT_SCOPE_CU=-1 SQTT_MEM_BARRIER=none"),
];

const WORKLOADS: [(&str, &str); 3] = [
    ("named", ""),
    (
        "functions, barriers, memory",
        "SQTT_INSTRUMENT_FUNCTIONS=3 SQTT_INSTRUMENT_BARRIERS=1 SQTT_INSTRUMENT_MEMORY=1:0",
    ),
    ("addresses", "SQTT_TRACE_ADDRESSES=memory,lds"),
];

const COMPILATIONS: usize = 11;

fn main() {
    static_cost();
    println!();
    register_pressure();
    println!();
    compile_time();
}

fn static_cost() {
    println!(
        "| Target | Form | Instructions per word | SGPRs | VGPRs | Waves | Spills | Scratch |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for target in TARGETS {
        let plain = measure("suite.hip", target, None);
        for (form, settings) in FORMS {
            let marked = measure("suite.hip", target, Some(settings));
            let changes = |of: fn(&Resources) -> i32| -> Vec<i32> {
                plain.values().zip(marked.values()).map(|(old, new)| of(new) - of(old)).collect()
            };
            let total = |of| f64::from(changes(of).iter().sum::<i32>());
            let range = |of| match (changes(of).into_iter().min(), changes(of).into_iter().max()) {
                (Some(0), Some(0)) => "0".to_owned(),
                (least, most) => format!("{:+} to {:+}", least.unwrap(), most.unwrap()),
            };
            println!(
                "| {target} | {form} | {:.1} | {} | {} | {} | {} | {} |",
                total(|kernel| kernel.instructions) / total(|kernel| kernel.traces),
                range(|kernel| kernel.sgprs),
                range(|kernel| kernel.vgprs),
                range(|kernel| kernel.occupancy),
                range(|kernel| kernel.spills),
                range(|kernel| kernel.scratch),
            );
        }
    }
}

fn register_pressure() {
    println!("| Target | Tile | Plain | {} |", FORMS.map(|(form, _)| form).join(" | "));
    println!("|---|---|--:|--:|--:|--:|");
    for target in [GFX942, GFX1100, GFX1100_WAVE64] {
        let plain = measure("tiles.hip", target, None);
        let forms = FORMS.map(|(_, settings)| measure("tiles.hip", target, Some(settings)));
        for (name, plain) in &plain {
            let kernels = [plain].into_iter().chain(forms.iter().map(|form| &form[name]));
            let cell =
                |kernel: &Resources| format!("{} VGPRs, {} waves", kernel.vgprs, kernel.occupancy);
            println!("| {target} | {name} | {} |", Vec::from_iter(kernels.map(cell)).join(" | "));
        }
    }
}

fn compile_time() {
    println!("| Markers | Level | Plugin (ms) | Compiler (ms) | Share |");
    println!("|---|---|--:|--:|--:|");
    for (workload, settings) in WORKLOADS {
        for level in ["-O0", "-O3"] {
            let mut times: Vec<_> = (0..COMPILATIONS).map(|_| time(level, settings)).collect();
            times.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
            let (plugin, compiler) = times[COMPILATIONS / 2];
            let share = 100.0 * plugin / compiler;
            println!("| {workload} | {level} | {plugin:.2} | {compiler:.0} | {share:.1}% |");
        }
    }
}

/// The milliseconds in the plugin's passes and in the whole device compilation, by `-ftime-trace`.
fn time(level: &str, settings: &str) -> (f64, f64) {
    let mut clang = Clang::device(GFX1100, level)
        .marked()
        .env(settings)
        .kernels("suite.hip")
        .args(["-fno-verify-intermediate-code", "-Xclang", "-ftime-trace=time.json"]);
    run(&mut clang.command);
    let trace = fs::read(clang.folder.path().join("time.json")).unwrap();
    let trace: Value = serde_json::from_slice(&trace).unwrap();
    let total = |name: &str| {
        let mut events = trace["traceEvents"].as_array().unwrap().iter();
        events.find(|event| event["name"] == name).unwrap()["dur"].as_f64().unwrap() / 1000.0
    };
    (total("Total SqttMarkerPass"), total("Total ExecuteCompiler"))
}
