//! Fields at fixed places in a record or a register.

use amdgpu_target::{DescriptorLayout, Processor};

/// The `N` bytes at `offset`, which callers take from a fixed layout.
#[inline]
pub(super) fn at<const N: usize>(record: &[u8], offset: usize) -> [u8; N] {
    *record[offset..].first_chunk().expect("the field lies inside its record")
}

/// A 32-bit register, and the layout of the processor that it is for, if that is known.
#[derive(Clone, Copy)]
pub(super) struct Register {
    pub(super) bits: u32,
    pub(super) layout: Option<DescriptorLayout>,
}

impl Register {
    #[inline]
    pub(super) fn new(bits: u32, processor: Processor) -> Self {
        Self { bits, layout: processor.info().map(|info| info.descriptor_layout) }
    }

    /// Bits `high` down to `low`, both included.
    #[inline]
    pub(super) fn field(self, high: u32, low: u32) -> u32 {
        self.bits >> low & u32::MAX >> (31 - (high - low))
    }

    #[inline]
    pub(super) fn flag(self, bit: u32) -> bool {
        self.field(bit, bit) == 1
    }

    /// A field that only `layouts` have.
    #[inline]
    pub(super) fn field_on(self, layouts: &[DescriptorLayout], high: u32, low: u32) -> Option<u32> {
        layouts.contains(&self.layout?).then(|| self.field(high, low))
    }

    #[inline]
    pub(super) fn flag_on(self, layouts: &[DescriptorLayout], bit: u32) -> Option<bool> {
        self.field_on(layouts, bit, bit).map(|value| value == 1)
    }
}
