//! Ceilings on what a note may claim.

use crate::error::{ErrorKind, Result};

/// Ceilings that stop a hostile note early. The defaults are far above real files.
///
/// ```
/// use amdgpu_metadata::{Limits, Metadata};
///
/// let mut limits = Limits::default();
/// limits.kernels = 1000;
/// let metadata = Metadata::default().with_limits(limits);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Nesting of lists and maps, 64 by default. Each level that is read takes a stack frame.
    pub depth: u32,
    /// Kernels in one note, 2²⁴ by default.
    pub kernels: u32,
    /// Arguments of one kernel, 2²⁰ by default.
    pub arguments: u32,
    /// Values in one tree held in memory, 2²⁵ by default: a whole note of an older format, the
    /// PAL pipelines, or the value of an unknown key.
    pub values: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { depth: 64, kernels: 1 << 24, arguments: 1 << 20, values: 1 << 25 }
    }
}

impl Limits {
    pub(crate) fn check_depth(&self, found: usize, offset: usize) -> Result<()> {
        check("depth", found, self.depth, offset)
    }

    pub(crate) fn check_kernels(&self, found: usize, offset: usize) -> Result<()> {
        check("kernels", found, self.kernels, offset)
    }

    #[inline]
    pub(crate) fn check_arguments(&self, found: usize, offset: usize) -> Result<()> {
        check("arguments", found, self.arguments, offset)
    }

    pub(crate) fn check_values(&self, found: usize, offset: usize) -> Result<()> {
        check("values", found, self.values, offset)
    }
}

#[inline]
fn check(what: &'static str, found: usize, limit: u32, offset: usize) -> Result<()> {
    if found > limit as usize {
        return Err(ErrorKind::LimitExceeded { what, found, limit }.at(offset));
    }
    Ok(())
}
