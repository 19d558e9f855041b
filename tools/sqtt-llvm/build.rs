//! Compiles the C++ shim against LLVM's headers. Nothing is linked with LLVM: a second copy of it
//! in the compiler's process would register every option twice.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

const LLVM_MAJOR: &str = "22";
/// The variable that `llvm-sys` users already know.
const PREFIX_VARIABLE: &str = "LLVM_SYS_221_PREFIX";

fn main() {
    println!("cargo::rerun-if-changed=shim");
    println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
    println!("cargo::rerun-if-env-changed=DOCS_RS");
    println!("cargo::rustc-env=LLVM_MAJOR={LLVM_MAJOR}");
    if env::var_os("DOCS_RS").is_some() {
        return;
    }
    let Some(flags) = find_llvm_config().and_then(|program| ask(program, "--cxxflags")) else {
        println!(
            "cargo::error=llvm-config of LLVM {LLVM_MAJOR} was not found: install \
             llvm-{LLVM_MAJOR}-dev, or set {PREFIX_VARIABLE} to the folder that holds bin/llvm-config"
        );
        return;
    };
    cc::Build::new()
        .cpp(true)
        .files(["shim/ir.cpp", "shim/pipeline.cpp"])
        // As system headers, LLVM's draw no warnings.
        .flags(flags.split_whitespace().map(|flag| match flag.strip_prefix("-I") {
            Some(folder) => format!("-isystem{folder}"),
            None => flag.to_owned(),
        }))
        .flags(["-fno-rtti", "-fvisibility=hidden"])
        .define("NDEBUG", None)
        .compile("shim");
}

fn find_llvm_config() -> Option<PathBuf> {
    let candidates = match env::var_os(PREFIX_VARIABLE) {
        Some(prefix) => vec![Path::new(&prefix).join("bin/llvm-config")],
        None => vec![format!("llvm-config-{LLVM_MAJOR}").into(), "llvm-config".into()],
    };
    candidates.into_iter().find(|program| {
        ask(program, "--version").is_some_and(|text| text.split('.').next() == Some(LLVM_MAJOR))
    })
}

fn ask(llvm_config: impl AsRef<OsStr>, question: &str) -> Option<String> {
    let output = Command::new(llvm_config).arg(question).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
