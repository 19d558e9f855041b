//! The addresses in an address block.

use amdgpu_target::WaveSize;

use crate::wire::{AddressOp, BlockField, BlockShape};

/// A descriptor with a base of this width has its stride and swizzle bits right above it.
const NARROW_BASE_BITS: u8 = 48;
const STRIDE_MASK: u64 = 0x3FFF;
const SWIZZLE_SHIFT: u32 = 62;

/// The payload of a traced memory operation: who was active, and what each lane addressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressBlock<'a> {
    pub(super) op: AddressOp,
    pub(super) wave: WaveSize,
    pub(super) base_bits: Option<u8>,
    pub(super) words: &'a [u32],
}

/// The operands of a buffer operation. The slices hold every lane, active or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferAccess<'a> {
    /// The descriptor's base address: its low 48 bits if the processor is not known.
    pub base: u64,
    /// The bytes from one index to the next. `None` for a raw buffer, for a swizzled one, where
    /// the traced words of the descriptor do not hold it (gfx1250), or if the processor is not known.
    pub stride: Option<u32>,
    /// `soffset`.
    pub scalar_offset: u32,
    /// Each lane's `voffset`.
    pub offsets: &'a [u32],
    /// Each lane's `vindex`, for a structured buffer.
    pub indices: Option<&'a [u32]>,
}

impl<'a> AddressBlock<'a> {
    /// The operation.
    pub fn op(&self) -> AddressOp {
        self.op
    }

    /// The wave's size.
    pub fn wave_size(&self) -> WaveSize {
        self.wave
    }

    /// The payload as it was sent.
    pub fn words(&self) -> &'a [u32] {
        self.words
    }

    /// The mask of active lanes.
    pub fn exec(&self) -> u64 {
        pair(self.field(BlockField::Exec), 0) & u64::MAX >> (u64::BITS - self.wave.lanes())
    }

    /// The active lanes, ascending.
    pub fn active_lanes(&self) -> impl Iterator<Item = u32> + use<> {
        let exec = self.exec();
        (0..self.wave.lanes()).filter(move |lane| exec >> lane & 1 != 0)
    }

    /// Each active lane with its byte address: in memory, in the LDS, or, for a permute, four times
    /// the other lane's number.
    ///
    /// `None` for a structured buffer whose [stride](BufferAccess::stride) is not known:
    /// [`buffer`](Self::buffer) still has its operands.
    pub fn addresses(&self) -> Option<impl Iterator<Item = (u32, u64)> + use<'a>> {
        let (wide, narrow) = (self.field(BlockField::Address64), self.field(BlockField::Address32));
        let buffer = self.buffer();
        if buffer.is_some_and(|buffer| buffer.indices.is_some() && buffer.stride.is_none()) {
            return None;
        }
        Some(self.active_lanes().map(move |lane| {
            let at = lane as usize;
            let address = match &buffer {
                Some(buffer) => buffer.address(at),
                None if wide.is_empty() => narrow[at].into(),
                None => pair(wide, at),
            };
            (lane, address)
        }))
    }

    /// The operands, if this is a buffer operation.
    pub fn buffer(&self) -> Option<BufferAccess<'a>> {
        let scalar_offset = *self.field(BlockField::ScalarOffset).first()?;
        let descriptor = pair(self.field(BlockField::Descriptor), 0);
        let structured = self.op.shape() == BlockShape::StructBuffer;
        let linear = self.base_bits == Some(NARROW_BASE_BITS) && descriptor >> SWIZZLE_SHIFT == 0;
        Some(BufferAccess {
            base: descriptor & ((1 << self.base_bits.unwrap_or(NARROW_BASE_BITS)) - 1),
            stride: (structured && linear)
                .then_some((descriptor >> NARROW_BASE_BITS & STRIDE_MASK) as u32),
            scalar_offset,
            offsets: self.field(BlockField::VectorOffset),
            indices: structured.then(|| self.field(BlockField::VectorIndex)),
        })
    }

    /// Empty if the block has no such field.
    fn field(&self, field: BlockField) -> &'a [u32] {
        self.op.shape().range(field, self.wave).map_or(&[], |range| &self.words[range])
    }
}

impl BufferAccess<'_> {
    fn address(&self, lane: usize) -> u64 {
        let element = self.indices.zip(self.stride);
        let element =
            element.map_or(0, |(index, stride)| u64::from(index[lane]) * u64::from(stride));
        self.base + u64::from(self.scalar_offset) + u64::from(self.offsets[lane]) + element
    }
}

/// The `index`th 64-bit value in `words`.
fn pair(words: &[u32], index: usize) -> u64 {
    u64::from(words[2 * index]) | u64::from(words[2 * index + 1]) << 32
}
