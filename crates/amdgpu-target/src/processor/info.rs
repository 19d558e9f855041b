//! The vocabulary of the processor table.

use core::fmt;

use crate::{Feature, GcVersion, Limits, Processor, ShaderClock, TraceInfo};

/// What is known of a processor or generic target. See [`Processor::info`].
///
/// A generic target has the limits and capabilities that its code is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProcessorInfo {
    /// The processor described.
    pub processor: Processor,
    /// Its `EF_AMDGPU_MACH` value.
    pub mach: u8,
    /// How settled these facts are.
    pub status: Status,
    /// The generation of its instruction set.
    pub generation: Generation,
    /// The product family, if AMD has named one. For a generic target, its oldest member's.
    pub family: Option<Family>,
    /// The generic target whose code also runs here.
    pub generic: Option<Processor>,
    /// Other names that LLVM accepts.
    pub aliases: &'static [&'static str],
    /// Some of the chips and products that have it.
    pub products: &'static [&'static str],
    /// The GC IP versions that have it. Empty before gfx9, where the driver goes by chip.
    pub gc_versions: &'static [GcVersion],
    /// The wave sizes that it runs, the default first.
    pub wave_sizes: &'static [WaveSize],
    /// Whether it can replay memory accesses after a page fault.
    pub xnack: FeatureSupport,
    /// Whether a process can turn xnack on only if the driver was loaded with `noretry=0`.
    pub xnack_needs_retry_option: bool,
    /// Whether it can protect its SRAM with error-correcting codes.
    pub sramecc: FeatureSupport,
    /// Its matrix instructions, if it has any.
    pub matrix_unit: Option<MatrixUnit>,
    /// Its registers, LDS and wave slots.
    pub limits: &'static Limits,
    /// How its kernel descriptors are laid out.
    pub descriptor_layout: DescriptorLayout,
    /// What thread-trace markers need. Not known before gfx9 or after gfx12.
    pub trace: Option<&'static TraceInfo>,
}

impl ProcessorInfo {
    /// The wave size that compilers use unless told otherwise.
    pub fn default_wave_size(&self) -> WaveSize {
        self.wave_sizes[0]
    }

    /// The value of [`xnack`](Self::xnack) or [`sramecc`](Self::sramecc).
    pub fn support(&self, feature: Feature) -> FeatureSupport {
        match feature {
            Feature::Sramecc => self.sramecc,
            Feature::Xnack => self.xnack,
        }
    }

    /// The features that its target IDs may state.
    pub fn features(&self) -> impl Iterator<Item = Feature> {
        Feature::ALL.into_iter().filter(|&feature| self.support(feature).is_supported())
    }

    /// Whether it is known to have `s_ttracedata_imm`.
    pub fn has_immediate_trace_data(&self) -> bool {
        self.trace.is_some_and(|trace| trace.immediate_data)
    }

    /// Whether it is known to have `s_get_shader_cycles_u64`.
    pub fn has_shader_cycles_u64(&self) -> bool {
        self.trace.is_some_and(|trace| trace.clock == Some(ShaderClock::CyclesU64))
    }
}

/// How settled the facts about a processor are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// LLVM 22 compiles for it, and the table is tested against its output.
    Current,
    /// LLVM has dropped it, but published binaries hold code for it.
    Retired,
    /// Only LLVM after 22 knows it. Its facts were read from sources that may still change.
    Provisional,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Current => "current",
            Self::Retired => "retired",
            Self::Provisional => "provisional",
        })
    }
}

/// The major version of the instruction set.
///
/// It does not give the [`Family`]: gfx90c and gfx90a are both `Gfx9`, but only gfx90a is CDNA.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Generation {
    /// Southern Islands.
    Gfx6 = 6,
    /// Sea Islands.
    Gfx7,
    /// Volcanic Islands and Polaris.
    Gfx8,
    /// Vega, and CDNA 1 to 4.
    Gfx9,
    /// RDNA 1 and 2.
    Gfx10,
    /// RDNA 3 and 3.5.
    Gfx11,
    /// RDNA 4 and CDNA 5.
    Gfx12,
    /// The generation after gfx12.
    Gfx13,
}

impl Generation {
    /// The number in the name.
    pub const fn major(self) -> u8 {
        self as u8
    }
}

impl fmt::Display for Generation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "gfx{}", self.major())
    }
}

/// The architecture's name in AMD's product line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// Graphics Core Next: gfx6 to gfx8, and Vega.
    Gcn,
    /// gfx908.
    Cdna1,
    /// gfx90a.
    Cdna2,
    /// gfx940 to gfx942.
    Cdna3,
    /// gfx950.
    Cdna4,
    /// gfx125x.
    Cdna5,
    /// gfx101x.
    Rdna1,
    /// gfx103x.
    Rdna2,
    /// gfx110x.
    Rdna3,
    /// gfx115x.
    Rdna3_5,
    /// gfx120x.
    Rdna4,
}

impl Family {
    /// Whether this is one of the data-centre architectures.
    pub const fn is_cdna(self) -> bool {
        matches!(self, Self::Cdna1 | Self::Cdna2 | Self::Cdna3 | Self::Cdna4 | Self::Cdna5)
    }

    /// Whether this is one of the graphics architectures that followed GCN.
    pub const fn is_rdna(self) -> bool {
        matches!(self, Self::Rdna1 | Self::Rdna2 | Self::Rdna3 | Self::Rdna3_5 | Self::Rdna4)
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gcn => "GCN",
            Self::Cdna1 => "CDNA1",
            Self::Cdna2 => "CDNA2",
            Self::Cdna3 => "CDNA3",
            Self::Cdna4 => "CDNA4",
            Self::Cdna5 => "CDNA5",
            Self::Rdna1 => "RDNA1",
            Self::Rdna2 => "RDNA2",
            Self::Rdna3 => "RDNA3",
            Self::Rdna3_5 => "RDNA3.5",
            Self::Rdna4 => "RDNA4",
        })
    }
}

/// The number of lanes in a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum WaveSize {
    /// 32 lanes, from gfx10.
    Wave32 = 32,
    /// 64 lanes.
    Wave64 = 64,
}

impl WaveSize {
    /// The wave size with this many lanes, if there is one.
    pub const fn from_lanes(lanes: u32) -> Option<Self> {
        match lanes {
            32 => Some(Self::Wave32),
            64 => Some(Self::Wave64),
            _ => None,
        }
    }

    /// 32 or 64.
    pub const fn lanes(self) -> u32 {
        self as u32
    }
}

impl fmt::Display for WaveSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lanes().fmt(f)
    }
}

/// Whether target IDs may state a [`Feature`], and how devices have it set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FeatureSupport {
    /// The processor has no such setting.
    Unsupported,
    /// On or off, with no known default.
    Either,
    /// Off, unless it is turned on.
    DefaultOff,
    /// On, unless it is turned off.
    DefaultOn,
    /// Code can be built for either, but the driver never turns it on.
    AlwaysOff,
}

impl FeatureSupport {
    /// Whether a target ID may state the feature.
    pub const fn is_supported(self) -> bool {
        !matches!(self, Self::Unsupported)
    }
}

impl fmt::Display for FeatureSupport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unsupported => "unsupported",
            Self::Either => "on or off",
            Self::DefaultOff => "off by default",
            Self::DefaultOn => "on by default",
            Self::AlwaysOff => "always off",
        })
    }
}

/// A kind of matrix instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MatrixUnit {
    /// Matrix fused multiply-add, `v_mfma_*`.
    Mfma,
    /// Wave matrix multiply-accumulate, `v_wmma_*`.
    Wmma,
}

impl fmt::Display for MatrixUnit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mfma => "MFMA",
            Self::Wmma => "WMMA",
        })
    }
}

/// A group of processors whose `COMPUTE_PGM_RSRC` registers have the same fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DescriptorLayout {
    /// gfx6 to gfx8.
    Gfx6,
    /// Vega and gfx908.
    Gfx9,
    /// gfx90a, gfx94x and gfx950.
    Gfx90a,
    /// gfx10.
    Gfx10,
    /// gfx11.
    Gfx11,
    /// gfx120x.
    Gfx120,
    /// gfx125x.
    Gfx125,
    /// gfx13, of which only the fields that all of gfx12 shares are assumed.
    Gfx13,
}
