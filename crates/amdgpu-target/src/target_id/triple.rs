//! Full names: a target triple, then a target ID.

use core::str::FromStr;

use super::parse::{split_features, with_features};
use crate::{ParseError, Processor, TargetId};

/// How the architectures that HIP programs run on begin.
const HOST_ARCHITECTURES: [&str; 11] = [
    "x86_64",
    "amd64",
    "i386",
    "i686",
    "aarch64",
    "arm",
    "powerpc",
    "ppc",
    "riscv",
    "loongarch",
    "s390x",
];

/// What a full name, such as `amdgcn-amd-amdhsa--gfx942`, is a name of.
///
/// The triple may have three fields or four, and its architecture may be `amdgcn`, `amdgpu` or a
/// versioned one such as `amdgpu9.50`. A bundle's entry ID is an offload kind, a dash, and this.
///
/// ```
/// use amdgpu_target::{OffloadTarget, Processor};
///
/// let gfx906 = OffloadTarget::AmdGpu(Processor::GFX906.into());
/// assert_eq!("amdgcn-amd-amdhsa-gfx906".parse(), Ok(gfx906));
/// assert_eq!("amdgpu9.06-amd-amdhsa-unknown-".parse(), Ok(gfx906));
/// assert_eq!("spirv64-amd-amdhsa--amdgcnspirv".parse(), Ok(OffloadTarget::AmdSpirv));
/// assert_eq!("x86_64-unknown-linux-gnu-".parse(), Ok(OffloadTarget::Host));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum OffloadTarget {
    /// Machine code for an AMD GPU.
    AmdGpu(TargetId),
    /// AMD's flavour of SPIR-V, `amdgcnspirv`, which HIP compiles when it loads it.
    AmdSpirv,
    /// SPIR-V for another runtime.
    Spirv,
    /// Code for an NVIDIA GPU.
    Nvptx,
    /// A CPU.
    Host,
    /// An architecture that this version does not know.
    Other,
}

impl OffloadTarget {
    /// The target ID, if this is machine code for an AMD GPU.
    pub const fn target_id(self) -> Option<TargetId> {
        match self {
            Self::AmdGpu(id) => Some(id),
            _ => None,
        }
    }
}

impl From<TargetId> for OffloadTarget {
    fn from(id: TargetId) -> Self {
        Self::AmdGpu(id)
    }
}

impl FromStr for OffloadTarget {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut fields = text.splitn(4, '-');
        let (Some(arch), Some(vendor), Some(_os)) = (fields.next(), fields.next(), fields.next())
        else {
            return Err(ParseError::Triple(ParseError::excerpt(text)));
        };
        let rest = fields.next().unwrap_or("");
        Ok(if arch == "amdgcn" || arch == "r600" || arch.starts_with("amdgpu") {
            match split_features(skip_environment(rest)) {
                ("amdgcnspirv", "") => Self::AmdSpirv,
                ("", features) => {
                    let missing = |_| ParseError::MissingProcessor(ParseError::excerpt(text));
                    Self::AmdGpu(with_features(arch.parse().map_err(missing)?, features)?)
                }
                (name, features) => Self::AmdGpu(with_features(name.parse()?, features)?),
            }
        } else if arch.starts_with("spirv") {
            if vendor == "amd" { Self::AmdSpirv } else { Self::Spirv }
        } else if arch.starts_with("nvptx") {
            Self::Nvptx
        } else if HOST_ARCHITECTURES.iter().any(|host| arch.starts_with(host)) {
            Self::Host
        } else {
            Self::Other
        })
    }
}

/// Old names have no environment field, and processors and features hold dashes too, so the only
/// sign that the field is there is that the text does not begin with a processor.
fn skip_environment(rest: &str) -> &str {
    let (name, features) = split_features(rest);
    // No environment has features, so they must not be skipped with a misspelt processor.
    let first_has_features = !features.is_empty() && !name.contains('-');
    if let Some(id) = rest.strip_prefix('-') {
        id
    } else if rest.starts_with("gfx") || first_has_features || name.parse::<Processor>().is_ok() {
        rest
    } else {
        rest.split_once('-').map_or("", |(_environment, id)| id)
    }
}
