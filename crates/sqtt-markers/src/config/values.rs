//! The configuration as typed values.

use core::num::NonZeroU32;

use super::{ConfigError, ConfigWarning, Setting};
use crate::wire::{ClockLayout, MarkerId};

/// The settings of the pass. By default only the programmer's own markers are emitted, and only by
/// waves on compute units 0 and 1.
///
/// `Display` writes every setting as `VARIABLE=value`, separated by spaces.
///
/// ```
/// let mut config = sqtt_markers::config::Config::default();
/// config.barriers = true;
/// assert!(config.to_string().contains("SQTT_INSTRUMENT_BARRIERS=on"));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// Give a scope to each device function larger than this.
    pub functions: Option<Threshold>,
    /// The weights behind [`Threshold::Cost`].
    pub cost_weights: CostWeights,
    /// Put a point at each barrier.
    pub barriers: bool,
    /// Put a point after each run of memory operations. It excludes `addresses`.
    pub memory: Option<MemoryRuns>,
    /// Which operations have their addresses traced.
    pub addresses: AddressTracing,
    /// What keeps the compiler from moving memory operations across a marker.
    pub boundary: Boundary,
    /// Which waves emit markers.
    pub scope: ScopeMasks,
    /// How the other waves skip them.
    pub guard: GuardForm,
    /// Pack the shader clock into headers, on the targets that can.
    pub clock: Option<ClockLayout>,
    /// The first ID to allocate. Without one, the [`Unit`](crate::pass::Unit) decides.
    pub first_id: Option<MarkerId>,
}

impl Config {
    /// Checks that the settings can hold together. [`from_pairs`](Self::from_pairs) calls it.
    ///
    /// # Errors
    /// If memory markers and address tracing are both on, or `first_id` is 0.
    pub fn validate(&self) -> Result<(), ConfigError> {
        if self.memory.is_some() && self.addresses.any() {
            return Err(ConfigError::MemoryAndAddresses {
                memory: self.value(Setting::InstrumentMemory),
                addresses: self.value(Setting::TraceAddresses),
            });
        }
        if self.first_id.is_some_and(|id| id < MarkerId::FIRST) {
            return Err(ConfigError::bad_value(Setting::FirstId, Setting::FirstId.variable(), "0"));
        }
        Ok(())
    }

    /// Settings that are valid but unlikely to be meant.
    pub fn warnings(&self) -> impl Iterator<Item = ConfigWarning> {
        let masks = ScopeField::ALL.into_iter().map(|field| (field, self.scope.mask(field)));
        masks
            .filter(|&(field, mask)| mask & field.all() == 0)
            .map(|(field, mask)| ConfigWarning::NothingSelected { setting: field.setting(), mask })
    }
}

/// The size that a function must exceed to get a scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threshold {
    /// A number of instructions.
    Instructions(u32),
    /// A sum of instruction weights.
    Cost(u32),
}

/// A set of instruction weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CostWeights {
    /// Atomics and buffer operations weigh as memory, and sparse matrix operations as dense ones.
    #[default]
    Revised,
    /// The weights of AMD's pass, which keep the same functions as it does.
    Amd,
}

/// How memory operations are gathered into runs, each of which gets one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryRuns {
    /// The most operations in a run.
    pub max_ops: NonZeroU32,
    /// The most other instructions between two operations of a run.
    pub max_gap: u32,
}

/// Which operations have their addresses traced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AddressTracing {
    /// Flat, global and buffer operations.
    pub memory: bool,
    /// LDS operations and permutes.
    pub lds: bool,
}

impl AddressTracing {
    /// Whether anything is traced.
    pub const fn any(self) -> bool {
        self.memory || self.lds
    }
}

/// What stands on each side of a marker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Boundary {
    /// Nothing.
    None,
    /// Empty inline assembly that clobbers memory. It binds only the compiler.
    Asm,
    /// A workgroup fence, which waits for LDS operations but not for vector memory.
    #[default]
    Fence,
}

/// How a wave outside the scope masks skips a marker. Address blocks always use a branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GuardForm {
    /// A jump inside the marker's inline assembly. The compiler still sees straight-line code, and
    /// every wave runs the boundaries.
    #[default]
    Asm,
    /// A branch in the IR around the marker and its boundaries.
    Branch,
}

/// A part of a wave's hardware position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScopeField {
    /// The wave slot in its SIMD.
    Wave,
    /// The SIMD in its compute unit.
    Simd,
    /// The compute unit; on gfx10 and later, the workgroup processor.
    Cu,
    /// The workgroup's hardware slot, which is not its block index.
    Workgroup,
}

impl ScopeField {
    /// Every field, in the order in which a guard tests them.
    pub const ALL: [Self; 4] = [Self::Wave, Self::Simd, Self::Cu, Self::Workgroup];

    /// The mask that selects every value of the field.
    pub const fn all(self) -> u32 {
        match self {
            Self::Wave | Self::Workgroup => u32::MAX,
            Self::Simd => 0xF,
            Self::Cu => 0xFFFF,
        }
    }

    /// The setting that holds the field's mask.
    pub const fn setting(self) -> Setting {
        match self {
            Self::Wave => Setting::ScopeWave,
            Self::Simd => Setting::ScopeSimd,
            Self::Cu => Setting::ScopeCu,
            Self::Workgroup => Setting::ScopeWorkgroup,
        }
    }
}

/// Which waves emit markers: bit `n` of a mask selects hardware ID `n`, and a wave must be
/// selected by all four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScopeMasks {
    /// Wave slots.
    pub wave: u32,
    /// SIMDs.
    pub simd: u32,
    /// Compute units; on gfx10 and later, workgroup processors.
    pub cu: u32,
    /// Workgroup slots.
    pub workgroup: u32,
}

impl Default for ScopeMasks {
    fn default() -> Self {
        Self { cu: 0x3, ..Self::EVERY_WAVE }
    }
}

impl ScopeMasks {
    /// The masks that need no guard.
    pub const EVERY_WAVE: Self = Self {
        wave: ScopeField::Wave.all(),
        simd: ScopeField::Simd.all(),
        cu: ScopeField::Cu.all(),
        workgroup: ScopeField::Workgroup.all(),
    };

    /// The mask of one field.
    pub const fn mask(self, field: ScopeField) -> u32 {
        match field {
            ScopeField::Wave => self.wave,
            ScopeField::Simd => self.simd,
            ScopeField::Cu => self.cu,
            ScopeField::Workgroup => self.workgroup,
        }
    }

    /// The fields that a guard must test, in order, with their masks.
    pub fn restricted(self) -> impl Iterator<Item = (ScopeField, u32)> {
        let masks = ScopeField::ALL.into_iter().map(move |field| (field, self.mask(field)));
        masks.filter(|&(field, mask)| mask & field.all() != field.all())
    }

    /// Whether some wave is left out.
    pub fn needs_guard(self) -> bool {
        self.restricted().next().is_some()
    }
}
