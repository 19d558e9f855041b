//! Why a name was refused.

use alloc::string::String;

use crate::{Feature, Processor};

/// Text that names no processor, target or version.
///
/// Messages quote the offending part, with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// Neither an alias nor a well-formed gfx name.
    #[error("{0:?} is not a processor name, such as gfx90a, gfx1100 or gfx11-generic")]
    Processor(String),
    /// A feature that target IDs do not have.
    #[error("{0:?} is not a target feature: the features are sramecc and xnack")]
    UnknownFeature(String),
    /// A feature without its `+` or `-`.
    #[error("{0} needs a sign: write {0}+ or {0}-, or leave it out for either")]
    MissingSign(Feature),
    /// A feature stated twice.
    #[error("{0} is stated twice")]
    RepeatedFeature(Feature),
    /// A feature that the processor cannot turn on or off.
    #[error("{processor} has no {feature} setting")]
    UnsupportedFeature {
        /// The processor named.
        processor: Processor,
        /// The feature that it lacks.
        feature: Feature,
    },
    /// A full name with fewer than three fields.
    #[error("{0:?} is not a target triple: expected arch-vendor-os")]
    Triple(String),
    /// An AMD GPU triple without a processor.
    #[error("{0:?} names no processor")]
    MissingProcessor(String),
    /// A triple for something else: a host, an NVIDIA GPU or SPIR-V.
    #[error("{0:?} is not an AMD GPU processor")]
    NotAmdGpu(String),
    /// A malformed or out-of-range `major.minor.stepping`.
    #[error("{0:?} is not a version: expected three decimal numbers, such as 9.0.10")]
    Version(String),
    /// A number that no processor could report.
    #[error("{0} is not a KFD gfx_target_version, such as 90010 for gfx90a or 110000 for gfx1100")]
    KfdVersion(String),
}

impl ParseError {
    /// The part of `text` that an error keeps, so that a damaged file cannot flood a message.
    #[cold]
    pub(crate) fn excerpt(text: &str) -> String {
        const MAX_CHARS: usize = 100;
        match text.char_indices().nth(MAX_CHARS) {
            Some((end, _)) => [&text[..end], "..."].concat(),
            None => text.into(),
        }
    }
}
