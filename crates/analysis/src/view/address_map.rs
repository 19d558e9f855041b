//! From an address to the kernel there.

use alloc::vec::Vec;
use core::ops::Range;

use amdgpu_codeobj::Address;

use super::Kernel;

/// The kernels of one [`Module`](super::Module), by address.
///
/// Addresses are the code object's own: subtract the load base from a program counter first.
#[derive(Clone, Debug)]
pub struct AddressMap<'a> {
    kernels: Vec<Kernel<'a>>,
    /// Sorted by start, with the index of the kernel.
    ranges: Vec<(Range<u64>, usize)>,
}

impl<'a> AddressMap<'a> {
    pub(super) fn new(kernels: Vec<Kernel<'a>>, is_relocatable: bool) -> Self {
        let range = |start: Address, size: usize| start.0..start.0.saturating_add(size as u64);
        let mut ranges = Vec::new();
        for (index, kernel) in kernels.iter().enumerate() {
            let code = kernel.code().map(|code| range(code.entry, code.bytes.len()));
            // Before linking, descriptors and code both count from 0.
            let symbol = kernel.kernel_symbol().filter(|_| !is_relocatable);
            let record = symbol.map(|symbol| range(symbol.address, symbol.record.bytes().len()));
            ranges.extend(
                code.into_iter().chain(record).filter(|it| !it.is_empty()).map(|it| (it, index)),
            );
        }
        ranges.sort_by_key(|(range, _)| range.start);
        // Ranges that start together are aliases if linked, and in different sections if not.
        let mut unique = Vec::with_capacity(ranges.len());
        for same_start in ranges.chunk_by(|(a, _), (b, _)| a.start == b.start) {
            if is_relocatable && same_start.len() > 1 {
                return Self { kernels, ranges: Vec::new() };
            }
            unique.push(same_start[0].clone());
        }
        Self { kernels, ranges: unique }
    }

    /// The kernel whose code or descriptor covers `address`.
    ///
    /// A relocatable object with kernels in several sections has no addresses to go by, and gives
    /// `None` for all.
    pub fn get(&self, address: Address) -> Option<&Kernel<'a>> {
        let following = self.ranges.partition_point(|(range, _)| range.start <= address.0);
        let (range, index) = self.ranges[..following].last()?;
        range.contains(&address.0).then(|| &self.kernels[*index])
    }

    /// All the kernels, in the module's order.
    pub fn kernels(&self) -> &[Kernel<'a>] {
        &self.kernels
    }
}
