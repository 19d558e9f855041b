//! The two three-part versions of a GPU, which look alike and are not the same.

use core::fmt;
use core::str::FromStr;

use crate::ParseError;

/// The instruction set version that a gfx name spells: gfx90a is 9.0.10.
///
/// It parses and prints as `HSA_OVERRIDE_GFX_VERSION` takes it, in decimal.
///
/// ```
/// use amdgpu_target::{GfxVersion, Processor};
///
/// let version: GfxVersion = "9.0.10".parse()?;
/// assert_eq!(Processor::from_version(version), Some(Processor::GFX90A));
/// # Ok::<(), amdgpu_target::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GfxVersion {
    /// The generation.
    pub major: u8,
    /// The last digit but one of the name.
    pub minor: u8,
    /// The last digit of the name.
    pub stepping: u8,
}

impl GfxVersion {
    /// The width of the runtime's field allows no more.
    pub(crate) const MAX_MAJOR: u8 = 63;

    /// The version `major.minor.stepping`.
    pub const fn new(major: u8, minor: u8, stepping: u8) -> Self {
        Self { major, minor, stepping }
    }
}

impl FromStr for GfxVersion {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match three_numbers(text, '.') {
            Some([major @ ..=Self::MAX_MAJOR, minor, step]) => Ok(Self::new(major, minor, step)),
            _ => Err(ParseError::Version(ParseError::excerpt(text))),
        }
    }
}

impl fmt::Display for GfxVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.stepping)
    }
}

/// The version of the graphics and compute (GC) IP block, as the kernel driver reports it.
///
/// This is not the gfx version: GC 9.4.2 is gfx90a, and GC 9.4.3 is gfx942.
/// See [`Processor::from_gc_version`](crate::Processor::from_gc_version).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GcVersion {
    /// The first number.
    pub major: u8,
    /// The second number.
    pub minor: u8,
    /// The third number.
    pub revision: u8,
}

impl GcVersion {
    /// The version `major.minor.revision`.
    pub const fn new(major: u8, minor: u8, revision: u8) -> Self {
        Self { major, minor, revision }
    }
}

impl FromStr for GcVersion {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        three_numbers(text, '.')
            .map(|[major, minor, revision]| Self::new(major, minor, revision))
            .ok_or_else(|| ParseError::Version(ParseError::excerpt(text)))
    }
}

impl fmt::Display for GcVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.revision)
    }
}

pub(crate) fn three_numbers(text: &str, separator: char) -> Option<[u8; 3]> {
    let mut parts = text.splitn(3, separator).map(|part| part.parse().ok());
    Some([parts.next()??, parts.next()??, parts.next()??])
}
