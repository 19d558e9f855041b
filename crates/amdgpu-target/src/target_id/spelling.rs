//! Target IDs as other tools and older toolchains write them.

use alloc::format;
use alloc::string::{String, ToString};

use crate::processor::GfxName;
use crate::{Feature, FeatureState, GfxVersion, Processor, TargetId};

/// A way to write a target. See [`TargetId::spelled`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Spelling {
    /// `gfx803`, `gfx906:xnack+`: what `Display` prints.
    Canonical,
    /// `fiji`: the first of LLVM's aliases.
    Alias,
    /// `gfx906+xnack+sram-ecc`, as in code objects v2 and v3.
    ///
    /// It lists the features that are not off. With none listed it reads back as "any".
    V3,
    /// `amdgcn-amd-amdhsa--gfx906:xnack+`, as in metadata and bundles.
    FullName,
    /// `amdgcn-amd-amdhsa-gfx906`, without the environment field, as in bundles from clang 12.
    ThreeFieldName,
    /// `amdgpu9.06-amd-amdhsa--gfx906:xnack+`, as LLVM after 22 writes it.
    VersionedName,
}

impl TargetId {
    /// This target in another spelling. A processor that lacks one keeps its canonical name.
    ///
    /// ```
    /// use amdgpu_target::{Spelling, TargetId};
    ///
    /// let id: TargetId = "gfx950:xnack-".parse()?;
    /// assert_eq!(id.spelled(Spelling::FullName), "amdgcn-amd-amdhsa--gfx950:xnack-");
    /// assert_eq!(id.spelled(Spelling::VersionedName), "amdgpu9.50-amd-amdhsa--gfx950:xnack-");
    /// # Ok::<(), amdgpu_target::ParseError>(())
    /// ```
    pub fn spelled(self, spelling: Spelling) -> String {
        let name = self.processor.as_str();
        match spelling {
            Spelling::Canonical => self.to_string(),
            Spelling::Alias => {
                let alias = self.processor.info().and_then(|info| info.aliases.first().copied());
                let [sramecc, xnack] = Feature::ALL.map(|f| f.suffix(self.feature(f)));
                [alias.unwrap_or(name), sramecc, xnack].concat()
            }
            Spelling::V3 => {
                let listed = |state, text| if is_on_in_v3(state) { text } else { "" };
                [name, listed(self.xnack, "+xnack"), listed(self.sramecc, "+sram-ecc")].concat()
            }
            Spelling::FullName => format!("amdgcn-amd-amdhsa--{self}"),
            Spelling::ThreeFieldName => format!("amdgcn-amd-amdhsa-{self}"),
            Spelling::VersionedName => {
                format!("amdgpu{}-amd-amdhsa--{self}", arch_version(self.processor))
            }
        }
    }
}

/// Before v4 there was no "any", and LLVM writes it as on.
pub(super) fn is_on_in_v3(state: FeatureState) -> bool {
    matches!(state, FeatureState::On | FeatureState::Any)
}

fn arch_version(processor: Processor) -> String {
    match GfxName::parse(processor.as_str()) {
        Some(GfxName::Chip { version: GfxVersion { major, minor, stepping }, variant }) => {
            let strict = if variant == Some("strict") { "s" } else { "" };
            format!("{major}.{minor:x}{stepping:x}{strict}")
        }
        Some(GfxName::Generic { major, minor: Some(minor) }) => format!("{major}.{minor:x}"),
        Some(GfxName::Generic { major, minor: None }) => major.to_string(),
        None => String::new(),
    }
}
