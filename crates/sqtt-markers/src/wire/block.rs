//! Address blocks: the payload that follows the header of a traced memory operation.

use core::ops::Range;

use amdgpu_target::WaveSize;

/// A kind of operation whose addresses can be traced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum AddressOp {
    /// A flat or global load.
    Load,
    /// A flat or global store.
    Store,
    /// A flat or global atomic.
    Atomic,
    /// An LDS load.
    LdsLoad,
    /// An LDS store.
    LdsStore,
    /// An LDS atomic.
    LdsAtomic,
    /// A raw buffer load.
    BufferLoad,
    /// A raw buffer store.
    BufferStore,
    /// A raw buffer atomic.
    BufferAtomic,
    /// A structured buffer load.
    StructBufferLoad,
    /// A structured buffer store.
    StructBufferStore,
    /// A structured buffer atomic.
    StructBufferAtomic,
    /// `ds_permute`.
    Permute,
    /// `ds_bpermute`.
    BackwardPermute,
}

impl AddressOp {
    /// How every name in the function map starts.
    pub const NAME_PREFIX: &'static str = "addr_trace_";

    /// Every operation.
    pub const ALL: &'static [Self] = &[
        Self::Load,
        Self::Store,
        Self::Atomic,
        Self::LdsLoad,
        Self::LdsStore,
        Self::LdsAtomic,
        Self::BufferLoad,
        Self::BufferStore,
        Self::BufferAtomic,
        Self::StructBufferLoad,
        Self::StructBufferStore,
        Self::StructBufferAtomic,
        Self::Permute,
        Self::BackwardPermute,
    ];

    /// The name in the function map, such as `addr_trace_lds_load`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Load => "addr_trace_load",
            Self::Store => "addr_trace_store",
            Self::Atomic => "addr_trace_atomic",
            Self::LdsLoad => "addr_trace_lds_load",
            Self::LdsStore => "addr_trace_lds_store",
            Self::LdsAtomic => "addr_trace_lds_atomic",
            Self::BufferLoad => "addr_trace_buffer_load",
            Self::BufferStore => "addr_trace_buffer_store",
            Self::BufferAtomic => "addr_trace_buffer_atomic",
            Self::StructBufferLoad => "addr_trace_struct_buffer_load",
            Self::StructBufferStore => "addr_trace_struct_buffer_store",
            Self::StructBufferAtomic => "addr_trace_struct_buffer_atomic",
            Self::Permute => "addr_trace_ds_permute",
            Self::BackwardPermute => "addr_trace_ds_bpermute",
        }
    }

    /// The name without its prefix, such as `lds_load`.
    pub const fn short_name(self) -> &'static str {
        self.name().split_at(Self::NAME_PREFIX.len()).1
    }

    /// The operation that has this name in the function map.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|op| op.name() == name)
    }

    /// The layout of the operation's block.
    pub const fn shape(self) -> BlockShape {
        match self {
            Self::Load | Self::Store | Self::Atomic => BlockShape::Memory,
            Self::LdsLoad | Self::LdsStore | Self::LdsAtomic => BlockShape::Lds,
            Self::BufferLoad | Self::BufferStore | Self::BufferAtomic => BlockShape::RawBuffer,
            Self::StructBufferLoad | Self::StructBufferStore | Self::StructBufferAtomic => {
                BlockShape::StructBuffer
            }
            Self::Permute | Self::BackwardPermute => BlockShape::Permute,
        }
    }
}

/// One run of words in a block. Per-lane fields hold every lane in ascending order, active or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlockField {
    /// `exec_lo`, then `exec_hi`, which means nothing in a wave of 32.
    Exec,
    /// Words 0 and 1 of the buffer descriptor.
    Descriptor,
    /// The buffer operation's `soffset`.
    ScalarOffset,
    /// Per lane: the low word of the address, then the high word.
    Address64,
    /// Per lane: an LDS address, or a permute's lane number times four.
    Address32,
    /// Per lane: the buffer operation's `voffset`.
    VectorOffset,
    /// Per lane: the buffer operation's `vindex`.
    VectorIndex,
}

impl BlockField {
    /// The number of words in the field.
    pub const fn words(self, wave: WaveSize) -> u32 {
        match self {
            Self::ScalarOffset => 1,
            Self::Exec | Self::Descriptor => 2,
            Self::Address32 | Self::VectorOffset | Self::VectorIndex => wave.lanes(),
            Self::Address64 => 2 * wave.lanes(),
        }
    }
}

/// The layout of an address block. The pass writes blocks by it, and the decoder reads them by it.
///
/// ```
/// use amdgpu_target::WaveSize;
/// use sqtt_markers::wire::{BlockField, BlockShape};
///
/// let shape = BlockShape::RawBuffer;
/// assert_eq!(shape.payload_words(WaveSize::Wave32), 37);
/// assert_eq!(shape.range(BlockField::VectorOffset, WaveSize::Wave32), Some(5..37));
/// assert_eq!(shape.wave_size(69), Some(WaveSize::Wave64));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlockShape {
    /// Flat and global memory.
    Memory,
    /// The local data share.
    Lds,
    /// A raw buffer.
    RawBuffer,
    /// A structured buffer.
    StructBuffer,
    /// An exchange between lanes.
    Permute,
}

impl BlockShape {
    /// The fields that follow the point header, in order.
    pub const fn fields(self) -> &'static [BlockField] {
        use BlockField::{
            Address32, Address64, Descriptor, Exec, ScalarOffset, VectorIndex, VectorOffset,
        };
        match self {
            Self::Memory => &[Exec, Address64],
            Self::Lds | Self::Permute => &[Exec, Address32],
            Self::RawBuffer => &[Exec, Descriptor, ScalarOffset, VectorOffset],
            Self::StructBuffer => &[Exec, Descriptor, ScalarOffset, VectorOffset, VectorIndex],
        }
    }

    /// The number of words after the header: the count in the function map's `R:` row.
    pub const fn payload_words(self, wave: WaveSize) -> u32 {
        let (mut fields, mut words) = (self.fields(), 0);
        while let [field, rest @ ..] = fields {
            words += field.words(wave);
            fields = rest;
        }
        words
    }

    /// The wave size for which a block has `payload_words` words.
    pub fn wave_size(self, payload_words: u32) -> Option<WaveSize> {
        let sizes = [WaveSize::Wave32, WaveSize::Wave64];
        sizes.into_iter().find(|&wave| self.payload_words(wave) == payload_words)
    }

    /// Where `field` lies in the payload, if the shape has it.
    pub fn range(self, field: BlockField, wave: WaveSize) -> Option<Range<usize>> {
        let index = self.fields().iter().position(|&other| other == field)?;
        let start: u32 = self.fields()[..index].iter().map(|before| before.words(wave)).sum();
        Some(start as usize..(start + field.words(wave)) as usize)
    }
}
