//! The version of an IP block.

use core::fmt;

use amdgpu_target::GcVersion;

/// The version of an IP block. Each block counts in its own way, and none as gfx names do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IpVersion {
    /// The first number.
    pub major: u8,
    /// The second number.
    pub minor: u8,
    /// The third number.
    pub revision: u8,
}

impl IpVersion {
    /// The version `major.minor.revision`.
    pub const fn new(major: u8, minor: u8, revision: u8) -> Self {
        Self { major, minor, revision }
    }
}

/// Takes the version to be that of the GC block.
impl From<IpVersion> for GcVersion {
    fn from(version: IpVersion) -> Self {
        Self::new(version.major, version.minor, version.revision)
    }
}

impl fmt::Display for IpVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.revision)
    }
}
