//! Ceilings on what an input may claim.

use crate::error::{ErrorKind, Result};

/// Ceilings that are checked before anything is allocated. The defaults lie far above real files.
///
/// ```
/// let mut limits = amdgpu_codeobj::Limits::default();
/// limits.expanded_size = 256 << 20;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Entries in one bundle. Default: 65,536.
    pub entries: u64,
    /// Bytes in one entry ID, or in a member's name with those of the members around it.
    /// Default: 4,096.
    pub id_length: u64,
    /// Bytes that one compressed bundle or kpack entry expands to. Default: 16 GiB.
    pub expanded_size: u64,
    /// Depth of archives in archives, and of the values in a kpack table. Default: 16.
    pub nesting: u64,
    /// How many times over the parts of a container (entries, sections, notes, names, kernels) may
    /// cover it. Only parts that overlap pass 1, and they multiply the work. Default: 16.
    pub overlap: u64,
    /// Places in one file that a scan finds or a wrapper points to, and that turn out not to be
    /// device code. Default: 4,096.
    pub false_starts: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            entries: 1 << 16,
            id_length: 1 << 12,
            expanded_size: 16 << 30,
            nesting: 16,
            overlap: 16,
            false_starts: 1 << 12,
        }
    }
}

/// Refuses a `value` above its `limit`.
pub(crate) fn within(what: &'static str, value: u64, limit: u64, at: usize) -> Result<()> {
    if value > limit {
        return Err(ErrorKind::LimitExceeded { what, value, limit }.at(at));
    }
    Ok(())
}

/// Enforces [`Limits::overlap`] on the parts of one container.
#[derive(Debug)]
pub(crate) struct Coverage {
    what: &'static str,
    covered: u64,
    limit: u64,
}

impl Coverage {
    pub(crate) fn new(what: &'static str, container_size: usize, limits: &Limits) -> Self {
        Self { what, covered: 0, limit: (container_size as u64).saturating_mul(limits.overlap) }
    }

    pub(crate) fn add(&mut self, part_size: usize) -> Result<()> {
        self.covered = self.covered.saturating_add(part_size as u64);
        within(self.what, self.covered, self.limit, 0)
    }
}
