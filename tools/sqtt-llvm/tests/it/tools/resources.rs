//! What each kernel costs, as LLVM's assembly output states it.

use std::collections::BTreeMap;

use super::clang::{Clang, Target};

#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "only the benchmark reads every field")]
pub(crate) struct Resources {
    /// Static counts, without the functions that the kernel calls.
    pub(crate) instructions: i32,
    pub(crate) traces: i32,
    pub(crate) spills: i32,
    pub(crate) sgprs: i32,
    pub(crate) vgprs: i32,
    pub(crate) scratch: i32,
    pub(crate) occupancy: i32,
}

/// The kernels of a file at `-O3`: without markers, or with them and these settings.
pub(crate) fn measure(
    file: &str,
    target: Target,
    settings: Option<&str>,
) -> BTreeMap<String, Resources> {
    let clang = Clang::device(target, "-O3").kernels(file);
    let assembly = match settings {
        Some(settings) => clang.marked().env(settings).assembly(),
        None => clang.assembly(),
    };
    let functions = assembly.split("; -- Begin function ").skip(1);
    let kernels = functions.filter(|text| text.contains(".amdhsa_kernel "));
    let name = |text: &str| text.lines().next().unwrap().to_owned();
    kernels.map(|text| (name(text), read(text))).collect()
}

fn read(function: &str) -> Resources {
    let stated = |key: &str| {
        let value = function.lines().find_map(|line| line.strip_prefix(key));
        value.unwrap_or_else(|| panic!("no {key:?} in {function}")).trim().parse().unwrap()
    };
    let (code, _) = function.split_once(".amdhsa_kernel ").unwrap();
    let is_instruction = |line: &&str| line.starts_with(char::is_alphabetic);
    let lines = code.lines().skip_while(|line| !line.starts_with("; %bb.")).map(str::trim);
    let instructions: Vec<_> = lines.filter(is_instruction).collect();
    let count = |part: &str| instructions.iter().filter(|line| line.contains(part)).count() as i32;
    Resources {
        instructions: instructions.len() as i32,
        traces: count("s_ttracedata"),
        spills: count("Spill") + count("v_writelane"),
        sgprs: stated("; TotalNumSgprs:"),
        vgprs: stated("; NumVGPRsForWavesPerEU:"),
        scratch: stated("; ScratchSize:"),
        occupancy: stated("; Occupancy:"),
    }
}
