//! The one list of settings.

/// A setting that can be given as text, in an environment variable or a compiler option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// `SQTT_INSTRUMENT_FUNCTIONS`.
    InstrumentFunctions,
    /// `SQTT_COST_WEIGHTS`, which AMD's pass does not have.
    CostWeights,
    /// `SQTT_INSTRUMENT_BARRIERS`.
    InstrumentBarriers,
    /// `SQTT_INSTRUMENT_MEMORY`.
    InstrumentMemory,
    /// `SQTT_TRACE_ADDRESSES`.
    TraceAddresses,
    /// `SQTT_MEM_BARRIER`.
    MemBarrier,
    /// `SQTT_SCOPE_WAVE`.
    ScopeWave,
    /// `SQTT_SCOPE_SIMD`.
    ScopeSimd,
    /// `SQTT_SCOPE_CU`.
    ScopeCu,
    /// `SQTT_SCOPE_WG`.
    ScopeWorkgroup,
    /// `SQTT_GUARD`, which AMD's pass does not have.
    Guard,
    /// `SQTT_SHADER_CLOCK_BITS`.
    ShaderClockBits,
    /// `SQTT_SHADER_CLOCK_SHIFT`.
    ShaderClockShift,
    /// `SQTT_FIRST_ID`, which AMD's pass does not have.
    FirstId,
}

struct Description {
    variable: &'static str,
    option: &'static str,
    syntax: &'static str,
    help: &'static str,
}

const MASK: &str =
    "a 32-bit mask: hexadecimal after 0x, octal after 0, otherwise decimal; or -1 for all";

impl Setting {
    /// Every setting.
    pub const ALL: &'static [Self] = &[
        Self::InstrumentFunctions,
        Self::CostWeights,
        Self::InstrumentBarriers,
        Self::InstrumentMemory,
        Self::TraceAddresses,
        Self::MemBarrier,
        Self::ScopeWave,
        Self::ScopeSimd,
        Self::ScopeCu,
        Self::ScopeWorkgroup,
        Self::Guard,
        Self::ShaderClockBits,
        Self::ShaderClockShift,
        Self::FirstId,
    ];

    /// The environment variable, such as `SQTT_SCOPE_CU`.
    pub const fn variable(self) -> &'static str {
        self.description().variable
    }

    /// The compiler option without its leading dash, such as `sqtt-marker-scope-cu`.
    pub const fn option(self) -> &'static str {
        self.description().option
    }

    /// The values that are accepted, as a phrase.
    pub const fn syntax(self) -> &'static str {
        self.description().syntax
    }

    /// What the setting does, in one line.
    pub const fn help(self) -> &'static str {
        self.description().help
    }

    /// The setting with this variable or option name. An option may keep its leading dashes.
    pub fn from_name(name: &str) -> Option<Self> {
        let option = name.trim_start_matches('-');
        Self::ALL.iter().copied().find(|known| known.variable() == name || known.option() == option)
    }

    const fn description(self) -> Description {
        match self {
            Self::InstrumentFunctions => Description {
                variable: "SQTT_INSTRUMENT_FUNCTIONS",
                option: "sqtt-marker-instrument-functions",
                syntax: "N or cost:N, in decimal; or 0 or off",
                help: "Give a scope to each device function above N instructions or N cost",
            },
            Self::CostWeights => Description {
                variable: "SQTT_COST_WEIGHTS",
                option: "sqtt-marker-cost-weights",
                syntax: "revised or amd",
                help: "The instruction weights behind cost:N",
            },
            Self::InstrumentBarriers => Description {
                variable: "SQTT_INSTRUMENT_BARRIERS",
                option: "sqtt-marker-instrument-barriers",
                syntax: "1, y, yes, true or on; or 0, n, no, false or off",
                help: "Put a point at each barrier",
            },
            Self::InstrumentMemory => Description {
                variable: "SQTT_INSTRUMENT_MEMORY",
                option: "sqtt-marker-instrument-memory",
                syntax: "N:M, in decimal, with N at least 1; or off",
                help: "Put a point after each N memory operations at most M instructions apart",
            },
            Self::TraceAddresses => Description {
                variable: "SQTT_TRACE_ADDRESSES",
                option: "sqtt-marker-trace-addresses",
                syntax: "memory, lds or memory,lds; or off",
                help: "Trace the address that each lane uses",
            },
            Self::MemBarrier => Description {
                variable: "SQTT_MEM_BARRIER",
                option: "sqtt-marker-mem-barrier",
                syntax: "none (0, off), asm (1, compiler, clobber) or fence (2, on, hw)",
                help: "What keeps memory operations from moving across a marker",
            },
            Self::ScopeWave => Description {
                variable: "SQTT_SCOPE_WAVE",
                option: "sqtt-marker-scope-wave",
                syntax: MASK,
                help: "The wave slots that emit markers",
            },
            Self::ScopeSimd => Description {
                variable: "SQTT_SCOPE_SIMD",
                option: "sqtt-marker-scope-simd",
                syntax: MASK,
                help: "The SIMDs that emit markers",
            },
            Self::ScopeCu => Description {
                variable: "SQTT_SCOPE_CU",
                option: "sqtt-marker-scope-cu",
                syntax: MASK,
                help: "The compute units (gfx10 and later: workgroup processors) that emit markers",
            },
            Self::ScopeWorkgroup => Description {
                variable: "SQTT_SCOPE_WG",
                option: "sqtt-marker-scope-wg",
                syntax: MASK,
                help: "The hardware workgroup slots that emit markers",
            },
            Self::Guard => Description {
                variable: "SQTT_GUARD",
                option: "sqtt-marker-guard",
                syntax: "asm or branch",
                help: "How the waves outside the scope masks skip a marker",
            },
            Self::ShaderClockBits => Description {
                variable: "SQTT_SHADER_CLOCK_BITS",
                option: "sqtt-marker-shader-clock-bits",
                syntax: "a decimal number from 0 to 29",
                help: "Pack this many bits of the shader clock into each header, on gfx12",
            },
            Self::ShaderClockShift => Description {
                variable: "SQTT_SHADER_CLOCK_SHIFT",
                option: "sqtt-marker-shader-clock-shift",
                syntax: "a decimal number from 0 to 31",
                help: "The lowest bit of the shader clock that is packed",
            },
            Self::FirstId => Description {
                variable: "SQTT_FIRST_ID",
                option: "sqtt-marker-first-id",
                syntax: "a decimal number from 1 to 1073741823, or auto",
                help: "The first marker ID; by default 1 for a whole program, and hashed for a part of one",
            },
        }
    }
}
