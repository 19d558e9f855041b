//! Sets of settings that between them use every mode, guard form and boundary.

use crate::tools::clang::{Clang, Target};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mode(&'static str);

pub(crate) const MODES: [Mode; 5] = [
    Mode(""),
    Mode(
        "SQTT_SCOPE_CU=-1 SQTT_MEM_BARRIER=none \
         SQTT_INSTRUMENT_FUNCTIONS=3 SQTT_INSTRUMENT_BARRIERS=1",
    ),
    Mode(
        "SQTT_GUARD=branch SQTT_SCOPE_WAVE=0x5 SQTT_SCOPE_SIMD=0x1 SQTT_SCOPE_WG=0x3 \
         SQTT_MEM_BARRIER=asm SQTT_INSTRUMENT_FUNCTIONS=cost:5 SQTT_INSTRUMENT_MEMORY=2:4",
    ),
    Mode("SQTT_TRACE_ADDRESSES=memory,lds SQTT_INSTRUMENT_BARRIERS=1"),
    Mode(
        "SQTT_SHADER_CLOCK_BITS=12 SQTT_INSTRUMENT_FUNCTIONS=3 SQTT_INSTRUMENT_BARRIERS=1 \
         SQTT_INSTRUMENT_MEMORY=1:0",
    ),
];

impl Mode {
    /// Whether the settings hold this text, such as `FUNCTIONS`.
    pub(crate) fn has(self, text: &str) -> bool {
        self.0.contains(text)
    }

    /// The command that compiles the suite in this mode.
    pub(crate) fn suite(self, target: Target, level: &str) -> Clang {
        let clang = Clang::device(target, level).marked().env(self.0).kernels("suite.hip");
        clang.args(["-Werror"]).args(self.has("CLOCK").then_some("-DNO_PAYLOADS"))
    }
}

/// Makes a test for each target, so that they run side by side and can be picked by name.
macro_rules! for_each_target {
    ($check:ident) => {
        for_each_target!($check: gfx90a GFX90A, gfx942 GFX942, gfx1030 GFX1030,
            gfx1100_wave32 GFX1100, gfx1100_wave64 GFX1100_WAVE64, gfx1200 GFX1200,
            gfx1250 GFX1250, gfx12_generic GFX12_GENERIC);
    };
    ($check:ident: $($test:ident $target:ident),*) => {$(
        #[test]
        #[ignore = "needs LLVM 22"]
        fn $test() {
            $check(crate::tools::clang::$target);
        }
    )*};
}
pub(crate) use for_each_target;
