//! The kernel descriptor of code objects from v3.

use amdgpu_target::{Processor, WaveSize};

use super::bits::at;
use super::{Properties, Rsrc1, Rsrc2, Rsrc3};

/// The 64 bytes at a kernel's `NAME.kd` symbol, in code objects from v3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KernelDescriptor {
    lds_size: u32,
    scratch_size: u32,
    kernarg_size: u32,
    entry_offset: i64,
    rsrc3: u32,
    rsrc1: u32,
    rsrc2: u32,
    properties: u16,
    kernarg_preload: u16,
}

/// The part of a kernel's arguments that is loaded into user SGPRs before it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KernargPreload {
    /// The first 32-bit word.
    pub offset_dwords: u16,
    /// The number of 32-bit words.
    pub length_dwords: u16,
}

impl KernelDescriptor {
    /// The size of a descriptor in bytes.
    pub const SIZE: usize = 64;

    /// Reads a descriptor. Every bit pattern is one.
    #[inline]
    pub fn from_bytes(bytes: &[u8; Self::SIZE]) -> Self {
        Self {
            lds_size: u32::from_le_bytes(at(bytes, 0)),
            scratch_size: u32::from_le_bytes(at(bytes, 4)),
            kernarg_size: u32::from_le_bytes(at(bytes, 8)),
            entry_offset: i64::from_le_bytes(at(bytes, 16)),
            rsrc3: u32::from_le_bytes(at(bytes, 44)),
            rsrc1: u32::from_le_bytes(at(bytes, 48)),
            rsrc2: u32::from_le_bytes(at(bytes, 52)),
            properties: u16::from_le_bytes(at(bytes, 56)),
            kernarg_preload: u16::from_le_bytes(at(bytes, 58)),
        }
    }

    /// The LDS bytes of a workgroup, without any that are added at launch.
    pub const fn lds_size(&self) -> u32 {
        self.lds_size
    }

    /// The scratch bytes of a work-item, without a dynamic stack.
    pub const fn scratch_size(&self) -> u32 {
        self.scratch_size
    }

    /// The bytes of the kernel's arguments. Older compilers and some assembly leave it 0.
    pub const fn kernarg_size(&self) -> u32 {
        self.kernarg_size
    }

    /// The address of the first instruction, less the address of the descriptor.
    ///
    /// In a relocatable object it is 0, and a relocation supplies it.
    pub const fn entry_offset(&self) -> i64 {
        self.entry_offset
    }

    /// The user SGPRs asked for, and the wave size and dynamic stack flags.
    pub fn properties(&self) -> Properties {
        Properties::from_bits_retain(self.properties.into())
    }

    /// The arguments that are preloaded, if any are.
    pub fn kernarg_preload(&self) -> Option<KernargPreload> {
        let (offset_dwords, length_dwords) =
            (self.kernarg_preload >> 7, self.kernarg_preload & 0x7f);
        (length_dwords != 0).then_some(KernargPreload { offset_dwords, length_dwords })
    }

    /// Register counts and arithmetic modes.
    #[inline]
    pub fn rsrc1(&self, processor: Processor) -> Rsrc1 {
        Rsrc1::decode(self.rsrc1, processor)
    }

    /// What a wave finds in its registers, and which exceptions trap.
    #[inline]
    pub fn rsrc2(&self, processor: Processor) -> Rsrc2 {
        Rsrc2::decode(self.rsrc2, processor)
    }

    /// The settings that are particular to an architecture.
    #[inline]
    pub fn rsrc3(&self, processor: Processor) -> Rsrc3 {
        Rsrc3::decode(self.rsrc3, processor)
    }

    /// The wave size that the code is for.
    #[inline]
    pub fn wave_size(&self, processor: Processor) -> Option<WaveSize> {
        self.properties().wave_size(processor)
    }

    /// The vector registers that each wave asks for, AGPRs and padding included.
    ///
    /// This is a multiple of the field's unit. The hardware may round it up further, to the
    /// granule in [`Limits`](amdgpu_target::Limits).
    #[inline]
    pub fn allocated_vgprs(&self, processor: Processor) -> Option<u32> {
        self.rsrc1(processor).vgprs(processor, self.wave_size(processor)?)
    }

    /// The scalar registers that each wave asks for, a multiple of 8.
    ///
    /// `None` from gfx10, where every wave has a full set.
    #[inline]
    pub fn allocated_sgprs(&self, processor: Processor) -> Option<u32> {
        self.rsrc1(processor).sgprs()
    }

    /// Short for [`Rsrc3::accum_offset`].
    #[inline]
    pub fn accum_offset(&self, processor: Processor) -> Option<u32> {
        self.rsrc3(processor).accum_offset
    }

    /// Short for [`Rsrc1::wgp_mode`].
    #[inline]
    pub fn wgp_mode(&self, processor: Processor) -> Option<bool> {
        self.rsrc1(processor).wgp_mode
    }
}
