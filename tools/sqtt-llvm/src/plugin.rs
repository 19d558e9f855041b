//! The functions that LLVM calls. No panic leaves them.

use std::ffi::{c_char, c_void};
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use llvm_sys::core::LLVMGetVersion;
use llvm_sys::prelude::LLVMModuleRef;

use crate::module::{Module, Severity};
use crate::pipeline::{self, Occasion};
use crate::settings::{self, Settings};
use crate::shim::{self, CompilerOption};

const API_VERSION: u32 = 2;
/// No LLVM has this plugin API, so its loader reports an error.
const REFUSED: u32 = 0;

/// `llvm::PassPluginLibraryInfo`.
#[repr(C)]
struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(*mut c_void),
    before_code_generation: *const c_void,
}

/// Registered once, although a process may load the plugin many times.
static OPTIONS: LazyLock<Vec<(&str, CompilerOption)>> = LazyLock::new(|| {
    // SAFETY: LLVM loads plugins on one thread, and the names are distinct.
    let add = |name: &'static str, help: &'static str| unsafe {
        shim::gfxkit_add_option(name.into(), help.into())
    };
    settings::options().map(|(name, help)| (name, add(name, help))).collect()
});

#[unsafe(export_name = "llvmGetPassPluginInfo")]
extern "C" fn plugin_info() -> PluginInfo {
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    // SAFETY: it writes three integers, in every LLVM that has it.
    unsafe { LLVMGetVersion(&mut major, &mut minor, &mut patch) };
    let expected = env!("LLVM_MAJOR");
    let api_version = if major.to_string() == expected {
        LazyLock::force(&OPTIONS);
        API_VERSION
    } else {
        // There is no safe way to reach another version's diagnostics.
        let _ = writeln!(
            std::io::stderr(),
            "sqtt: this plugin is for LLVM {expected}, but was loaded into LLVM {major}.{minor}.{patch}"
        );
        REFUSED
    };
    PluginInfo {
        api_version,
        name: c"gfxkit-sqtt".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        register: shim::gfxkit_register_passes,
        before_code_generation: std::ptr::null(),
    }
}

/// # Safety
/// `module` must be a valid module that nothing else uses during the call.
#[unsafe(no_mangle)]
unsafe extern "C" fn gfxkit_run(module: LLVMModuleRef, occasion: Occasion) {
    // SAFETY: the caller's promise.
    let mut module = unsafe { Module::new(module) };
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let options = OPTIONS.iter().map(|&(name, option)| {
            (name.into(), String::from_utf8_lossy(shim::gfxkit_option_value(option).bytes()).into())
        });
        pipeline::run(&mut module, occasion, Settings::read(options));
    }));
    if outcome.is_err() {
        module.report(Severity::Error, "internal error in the marker plugin; please report it");
    }
}
