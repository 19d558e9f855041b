//! Which phase of the pass runs where in LLVM's pipelines.

use std::error::Error;
use std::io::Write;

use sqtt_markers::pass::{self, Unit};

use crate::module::{Module, Severity};
use crate::settings::Settings;
use crate::shim;

/// A place in a pipeline.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
#[expect(dead_code, reason = "C++ makes the values")]
enum Hook {
    /// After the first clean-up, before the inliner.
    Simplification,
    /// After the optimiser; at `-O0`, after `always_inline` functions are inlined.
    OptimizerLast,
    /// Before link-time optimisation of the whole program.
    LinkEarly,
    /// After it.
    LinkLast,
    /// `opt -passes=sqtt-early`.
    Early,
    /// `opt -passes=sqtt-late`.
    Late,
}

/// Why the plugin is being run.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Occasion {
    hook: Hook,
    optimizing: bool,
    /// Whether the linker runs the pipeline on each unit in turn, for `-flto=thin`.
    thin_link: bool,
}

pub(crate) fn run(
    module: &mut Module,
    occasion: Occasion,
    settings: Result<Settings, Box<dyn Error>>,
) {
    // The pass reports through the module, so its reports hold nothing new but the summary.
    match occasion.hook {
        Hook::Simplification | Hook::LinkEarly if !occasion.optimizing => {}
        Hook::Simplification | Hook::LinkEarly => {
            let _ = pass::early(module, &settings.unwrap_or_default().config);
        }
        Hook::Early => {
            let settings = checked(module, settings);
            let _ = pass::early(module, &settings.config);
        }
        Hook::OptimizerLast | Hook::LinkLast | Hook::Late => {
            let settings = checked(module, settings);
            let unit = unit(occasion);
            if unit == Unit::Part && settings.defer_to_link && !occasion.thin_link {
                return;
            }
            let report = pass::late(module, &settings.config, unit);
            if settings.summary {
                let lines = format!("sqtt: {}", report.summary).replace('\n', "\nsqtt: ");
                let _ = writeln!(std::io::stderr(), "{lines}");
            }
        }
    }
}

/// Reports what is wrong with the settings. Clang goes on after an error, so the defaults then
/// stand in: otherwise each marker would draw an error of its own.
fn checked(module: &Module, settings: Result<Settings, Box<dyn Error>>) -> Settings {
    let settings = settings.inspect_err(|error| module.report(Severity::Error, error));
    let settings = settings.unwrap_or_default();
    settings.config.warnings().for_each(|warning| module.report(Severity::Warning, warning));
    settings
}

/// A compiler's module may be linked to others, unless clang tells the back end that it is the whole
/// device program. It does so for HIP without `-fgpu-rdc`.
fn unit(occasion: Occasion) -> Unit {
    let is_whole = occasion.hook != Hook::OptimizerLast
        || !occasion.thin_link
            && shim::gfxkit_option_was_given("amdgpu-internalize-symbols".into());
    if is_whole { Unit::Whole } else { Unit::Part }
}
