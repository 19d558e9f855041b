//! What can go wrong between a file and its kernels.

use core::fmt;

use amdgpu_codeobj::{Bundle, BundleIndex, Entry};
use amdgpu_target::TargetId;

/// The result of reading kernels.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// A fault in a container or in metadata, with the bundle and target that it concerns.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Error {
    kind: ErrorKind,
    bundle: Option<BundleIndex>,
    target: Option<TargetId>,
}

/// The layer in which an [`Error`] arose.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A host file, bundle or code object.
    #[error(transparent)]
    Container(#[from] amdgpu_codeobj::Error),
    /// A metadata note.
    #[error(transparent)]
    Metadata(#[from] amdgpu_metadata::Error),
}

impl Error {
    /// A fault that was met while reading `bundle`.
    pub fn in_bundle(cause: impl Into<ErrorKind>, bundle: &Bundle<'_>) -> Self {
        Self { kind: cause.into(), bundle: Some(bundle.index()), target: None }
    }

    /// A fault that was met while reading `entry`.
    pub fn in_entry(cause: impl Into<ErrorKind>, entry: Entry<'_>) -> Self {
        Self { target: entry.target_id(), ..Self::in_bundle(cause, entry.bundle()) }
    }

    /// What was wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }

    /// The bundle that it concerns.
    pub fn bundle(&self) -> Option<BundleIndex> {
        self.bundle
    }

    /// The target of the entry that it concerns.
    pub fn target(&self) -> Option<TargetId> {
        self.target
    }
}

impl<Cause: Into<ErrorKind>> From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { kind: cause.into(), bundle: None, target: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.bundle, self.target) {
            (Some(bundle), Some(target)) => write!(f, "bundle {bundle}, {target}: {}", self.kind),
            (Some(bundle), None) => write!(f, "bundle {bundle}: {}", self.kind),
            (None, _) => self.kind.fmt(f),
        }
    }
}
