//! LLVM 22 as the oracle.

use std::process::{Command, Output};

use amdgpu_target::{Processor, Status};

pub(crate) const HSA: &str = "amdgcn-amd-amdhsa";

/// The processors that LLVM 22 compiles for, by the table.
pub(crate) fn processors() -> impl Iterator<Item = Processor> {
    Processor::all().filter(|processor| processor.info().unwrap().status == Status::Current)
}

/// Runs a tool on `source`. It is allowed to fail.
pub(crate) fn tool(name: &str, arguments: &[&str], source: &str) -> Output {
    let input = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&input, source).unwrap();
    let output = Command::new(name).args(arguments).args(["-o", "-"]).arg(input.path()).output();
    output.unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// What `llc` writes for a module.
pub(crate) fn llc(triple: &str, cpu: &str, options: &[&str], module: &str) -> Vec<u8> {
    let output = tool("llc-22", &[&["-mtriple", triple, "-mcpu", cpu], options].concat(), module);
    assert!(output.status.success(), "{cpu}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// The number after each `label` that begins a line.
pub(crate) fn numbers_after(label: &str, assembly: &str) -> Vec<u32> {
    let values = assembly.lines().filter_map(|line| line.trim_start().strip_prefix(label));
    values.map(|value| value.split_whitespace().next().unwrap().parse().unwrap()).collect()
}
