//! Processors, known and unknown, and the numbers that identify them.

mod architectures;
mod info;
mod limits;
mod name;
mod table;
mod trace;

use core::fmt;
use core::str::FromStr;

pub use info::{
    DescriptorLayout, Family, FeatureSupport, Generation, MatrixUnit, ProcessorInfo, Status,
    WaveSize,
};
pub use limits::{AgprFile, Limits, RegisterFile};
pub(crate) use name::GfxName;
use name::InlineName;
use table::{R600_NAMES, Row};
pub use trace::{HwIdFields, HwRegField, ShaderClock, TraceInfo};

use crate::{GcVersion, GfxVersion, ParseError};

const UNKNOWN_MACH_PREFIX: &str = "unknown-0x";

/// A processor such as `gfx942`, or a generic target such as `gfx11-generic`.
///
/// A well-formed name or a mach value that this version does not know is a `Processor` too: it
/// prints, compares and parses back, and its [`info`](Self::info) is `None`.
/// Known processors sort by version, and before all others.
///
/// ```
/// use amdgpu_target::{Family, Processor};
///
/// assert_eq!("fiji".parse(), Ok(Processor::GFX803));
/// assert_eq!(Processor::from_kfd_version(90010), Some(Processor::GFX90A));
/// assert_eq!(Processor::GFX942.info().unwrap().family, Some(Family::Cdna3));
///
/// let future: Processor = "gfx1400".parse()?;
/// assert_eq!((future.as_str(), future.info()), ("gfx1400", None));
/// # Ok::<(), amdgpu_target::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Processor(Repr);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Repr {
    Known(Row),
    Other(InlineName),
}

impl Processor {
    /// Every processor and generic target in the table, in order.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        table::TABLE.iter().map(|info| info.processor)
    }

    /// The canonical name. A mach value without one is spelled like `unknown-0x7f`.
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Repr::Known(row) => row.name(),
            Repr::Other(name) => name.as_str(),
        }
    }

    /// What is known of this processor, or `None` if it is not in the table.
    ///
    /// The R600 family, which predates gfx6, has names and mach values only.
    #[inline]
    pub fn info(self) -> Option<&'static ProcessorInfo> {
        match self.0 {
            Repr::Known(row) => Some(&table::TABLE[row as usize]),
            Repr::Other(_) => None,
        }
    }

    /// Whether this is a generic target, whose code runs on several processors.
    pub fn is_generic(self) -> bool {
        matches!(GfxName::parse(self.as_str()), Some(GfxName::Generic { .. }))
    }

    /// The generic target whose code also runs on this processor.
    pub fn generic(self) -> Option<Self> {
        self.info()?.generic
    }

    /// The known processors that this generic target covers; none for any other processor.
    pub fn members(self) -> impl Iterator<Item = Self> + Clone {
        Self::all().filter(move |member| member.generic() == Some(self))
    }

    /// The processor with this `EF_AMDGPU_MACH` value, the low byte of `e_flags`.
    ///
    /// Only 0, which means "no processor", gives `None`.
    pub fn from_mach(mach: u8) -> Option<Self> {
        if let Some(row) = Row::from_mach(mach) {
            return Some(Self(Repr::Known(row)));
        }
        let name = match R600_NAMES.get(usize::from(mach.checked_sub(1)?)) {
            Some(name) => InlineName::new(name),
            None => InlineName::format(format_args!("{UNKNOWN_MACH_PREFIX}{mach:02x}")),
        };
        name.map(|name| Self(Repr::Other(name)))
    }

    /// The `EF_AMDGPU_MACH` value, or `None` if only the name is known.
    pub fn mach(self) -> Option<u8> {
        self.info().map(|info| info.mach).or_else(|| unlisted_mach(self.as_str()))
    }

    /// The processor whose name spells `version`, or `None` if no name can.
    pub fn from_version(version: GfxVersion) -> Option<Self> {
        let GfxVersion { major, minor: minor @ ..16, stepping: stepping @ ..16 } = version else {
            return None;
        };
        Self::from_formatted(format_args!("gfx{major}{minor:x}{stepping:x}"))
    }

    /// The version that the name spells. Generic targets and bare mach values have none.
    pub fn version(self) -> Option<GfxVersion> {
        match GfxName::parse(self.as_str())? {
            GfxName::Chip { version, .. } => Some(version),
            GfxName::Generic { .. } => None,
        }
    }

    /// The processor with this `gfx_target_version` in the KFD topology: 90010 is gfx90a.
    ///
    /// Gives `None` for 0, which is a CPU, and for numbers that no name can spell.
    pub fn from_kfd_version(number: u32) -> Option<Self> {
        let major = u8::try_from(number / 10_000).ok()?;
        Self::from_version(GfxVersion::new(major, (number / 100 % 100) as u8, (number % 100) as u8))
    }

    /// The `gfx_target_version` that KFD reports for this processor.
    pub fn kfd_version(self) -> Option<u32> {
        let GfxVersion { major, minor, stepping } = self.version()?;
        Some(u32::from(major) * 10_000 + u32::from(minor) * 100 + u32::from(stepping))
    }

    /// The processor that the driver reports for a GC IP version: 9.4.3 is gfx942.
    ///
    /// [`ProcessorInfo::gc_versions`] goes the other way.
    pub fn from_gc_version(version: GcVersion) -> Option<Self> {
        // gfx940, gfx941 and gfx1250-strict are early revisions that share a successor's version.
        let matching = table::TABLE.iter().filter(|info| info.gc_versions.contains(&version));
        matching.min_by_key(|info| info.status != Status::Current).map(|info| info.processor)
    }

    pub(crate) fn from_formatted(name: fmt::Arguments<'_>) -> Option<Self> {
        Self::from_name(InlineName::format(name)?.as_str())
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        if let Some(row) = Row::from_name(name) {
            return Some(Self(Repr::Known(row)));
        }
        if GfxName::parse(name).is_some() {
            return InlineName::new(name).map(|name| Self(Repr::Other(name)));
        }
        let aliased = table::TABLE.iter().find(|info| info.aliases.contains(&name));
        aliased.map(|info| info.processor).or_else(|| Self::from_mach(unlisted_mach(name)?))
    }
}

/// The mach value behind a name that [`Processor::from_mach`] gives outside the table.
fn unlisted_mach(name: &str) -> Option<u8> {
    match name.strip_prefix(UNKNOWN_MACH_PREFIX) {
        Some(digits) => u8::from_str_radix(digits, 16).ok(),
        None => (1..).zip(R600_NAMES).find(|(_, known)| *known == name).map(|(mach, _)| mach),
    }
}

impl FromStr for Processor {
    type Err = ParseError;

    /// Takes a gfx name, an LLVM alias such as `fiji`, or a versioned architecture such as
    /// `amdgpu9.50`. Names are case-sensitive.
    fn from_str(name: &str) -> Result<Self, ParseError> {
        Self::from_name(name)
            .or_else(|| name::from_versioned_arch(name))
            .ok_or_else(|| ParseError::Processor(ParseError::excerpt(name)))
    }
}

impl fmt::Display for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
