//! Target IDs from text.

use core::str::FromStr;

use crate::version::three_numbers;
use crate::{Feature, FeatureState, OffloadTarget, ParseError, Processor, TargetId};

/// What a bundle's entry ID puts before the full name.
const OFFLOAD_KINDS: [&str; 5] = ["hip-", "hipv4-", "hcc-", "openmp-", "host-"];

impl FromStr for TargetId {
    type Err = ParseError;

    /// Takes a target ID (`gfx906:xnack-`), its code object v3 form (`gfx906+xnack+sram-ecc`, where
    /// a feature not listed is off), or either after an AMD GPU triple.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (name, features) = split_features(text);
        match name.parse() {
            Ok(processor) => with_features(processor, features),
            Err(error) if name.starts_with("gfx") || name.split('-').count() < 3 => Err(error),
            Err(_) => text
                .parse::<OffloadTarget>()?
                .target_id()
                .ok_or_else(|| ParseError::NotAmdGpu(ParseError::excerpt(text))),
        }
    }
}

impl TargetId {
    /// Reads whatever a person may type or paste for a target.
    ///
    /// Beyond what [`FromStr`] takes, that is any letter case, surrounding space, a bundle's entry
    /// ID, a KFD `gfx_target_version`, an `HSA_OVERRIDE_GFX_VERSION` value, and the name of a code
    /// object v2 ISA.
    ///
    /// ```
    /// use amdgpu_target::{Processor, TargetId};
    ///
    /// for text in ["GFX90A", "90010", "9.0.10", "hipv4-amdgcn-amd-amdhsa--gfx90a\n"] {
    ///     assert_eq!(TargetId::parse_lenient(text), Ok(Processor::GFX90A.into()));
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is none of these, or states a feature that the processor lacks.
    pub fn parse_lenient(text: &str) -> Result<Self, ParseError> {
        let text = text.trim_start_matches('\u{feff}').trim().to_ascii_lowercase();
        if let Some(version) = text.strip_prefix("amd:amdgpu:") {
            return three_numbers(version, ':')
                .and_then(|version| Self::from_isa_note(version.map(u32::from), None))
                .ok_or_else(|| ParseError::Processor(ParseError::excerpt(&text)));
        }
        let (name, features) = split_features(&text);
        let processor = if name.is_empty() || !name.chars().all(|c| c.is_ascii_digit() || c == '.')
        {
            let full_name = OFFLOAD_KINDS.iter().find_map(|kind| text.strip_prefix(kind));
            return full_name.unwrap_or(&text).parse();
        } else if name.contains('.') {
            Processor::from_version(name.parse()?)
                .ok_or_else(|| ParseError::Processor(ParseError::excerpt(name)))
        } else {
            (name.parse().ok().and_then(Processor::from_kfd_version))
                .ok_or_else(|| ParseError::KfdVersion(ParseError::excerpt(name)))
        };
        with_features(processor?, features)
    }
}

/// Splits before the first feature, keeping its `:` or `+`.
pub(super) fn split_features(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| matches!(byte, b':' | b'+')).unwrap_or(text.len()))
}

/// Applies the second half of [`split_features`].
pub(super) fn with_features(processor: Processor, features: &str) -> Result<TargetId, ParseError> {
    let mut id = TargetId::new(processor);
    if let Some(list) = features.strip_prefix(':') {
        for item in list.split(':') {
            let feature = feature_named(item.strip_suffix(['+', '-']).unwrap_or(item))?;
            if !item.ends_with(['+', '-']) {
                return Err(ParseError::MissingSign(feature));
            }
            id = state_once(id, feature, item.ends_with('+'))?;
        }
    } else if let Some(list) = features.strip_prefix('+') {
        for item in list.split('+') {
            id = state_once(id, feature_named(item)?, true)?;
        }
        for feature in Feature::ALL {
            id = id.with(feature, (id.feature(feature) == FeatureState::On).into());
        }
    }
    Ok(id)
}

fn feature_named(name: &str) -> Result<Feature, ParseError> {
    Feature::from_name(name).ok_or_else(|| ParseError::UnknownFeature(ParseError::excerpt(name)))
}

fn state_once(id: TargetId, feature: Feature, on: bool) -> Result<TargetId, ParseError> {
    match id.feature(feature) {
        FeatureState::Any => Ok(id.with(feature, on.into())),
        FeatureState::Unsupported => {
            Err(ParseError::UnsupportedFeature { processor: id.processor, feature })
        }
        FeatureState::On | FeatureState::Off => Err(ParseError::RepeatedFeature(feature)),
    }
}
