//! Memory that outlives a wave.

use alloc::collections::BTreeMap;

/// Values by address. An address that was never written reads as 0.
///
/// Each address holds one whole value, so accesses at different addresses never overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    /// Global memory, which flat, constant and buffer accesses also reach.
    pub global: BTreeMap<u64, u64>,
    /// The local data share.
    pub lds: BTreeMap<u64, u64>,
}
