//! `amd_kernel_code_t`, the kernel header of code objects v1 and v2.

use core::ops::Range;

use amdgpu_target::{Processor, WaveSize};

use super::bits::at;
use super::{Exceptions, Properties, Rsrc1, Rsrc2};

const ELEMENT_SIZE_SHIFT: u32 = 17;
const ELEMENT_SIZE_MASK: u32 = 3 << ELEMENT_SIZE_SHIFT;

/// The 256 bytes at a kernel's symbol in code objects v1 and v2: AMD's `amd_kernel_code_t`.
///
/// Its methods have the names of [`KernelDescriptor`](super::KernelDescriptor)'s wherever the two
/// hold the same thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KernelHeader([u8; Self::SIZE]);

/// Promises about every launch of a kernel, which the HSAIL finalizer was given.
///
/// A promise that was not made is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ControlDirectives {
    /// One bit for each promise made, as stored.
    pub enabled: u64,
    /// The exceptions that stop the kernel.
    pub break_exceptions: Option<Exceptions>,
    /// The exceptions that are recorded.
    pub detect_exceptions: Option<Exceptions>,
    /// The most LDS bytes added at launch.
    pub max_dynamic_lds_size: Option<u32>,
    /// The most work-items in the grid.
    pub max_flat_grid_size: Option<u64>,
    /// The most work-items in a workgroup.
    pub max_flat_workgroup_size: Option<u32>,
    /// The number of dimensions of the grid.
    pub required_dimensions: Option<u8>,
    /// The grid's size in x, y and z.
    pub required_grid_size: Option<[u64; 3]>,
    /// A workgroup's size in x, y and z.
    pub required_workgroup_size: Option<[u32; 3]>,
}

impl KernelHeader {
    /// The size of a header in bytes.
    pub const SIZE: usize = 256;

    /// Reads a header. Every bit pattern is one.
    pub const fn from_bytes(bytes: &[u8; Self::SIZE]) -> Self {
        Self(*bytes)
    }

    /// The major and minor version of this structure.
    pub fn version(&self) -> [u32; 2] {
        [self.u32(0), self.u32(4)]
    }

    /// The kind of machine: 1 for an AMD GPU.
    pub fn machine_kind(&self) -> u16 {
        self.u16(8)
    }

    /// The major, minor and stepping of the instruction set, as in the ISA note.
    pub fn isa_version(&self) -> [u32; 3] {
        [10, 12, 14].map(|offset| self.u16(offset).into())
    }

    /// The address of the first instruction, less the address of the header.
    pub fn entry_offset(&self) -> i64 {
        i64::from_le_bytes(at(&self.0, 16))
    }

    /// The address of the code to fetch ahead, less the address of the header.
    pub fn prefetch_offset(&self) -> i64 {
        i64::from_le_bytes(at(&self.0, 24))
    }

    /// The bytes of code to fetch ahead.
    pub fn prefetch_size(&self) -> u64 {
        self.u64(32)
    }

    /// The scratch bytes that the kernel needs to fill the whole device.
    pub fn max_scratch_backing_size(&self) -> u64 {
        self.u64(40)
    }

    /// Register counts and arithmetic modes.
    pub fn rsrc1(&self, processor: Processor) -> Rsrc1 {
        Rsrc1::decode(self.u32(48), processor)
    }

    /// What a wave finds in its registers, and which exceptions trap.
    pub fn rsrc2(&self, processor: Processor) -> Rsrc2 {
        Rsrc2::decode(self.u32(52), processor)
    }

    /// The user SGPRs asked for, and how the code was built.
    pub fn properties(&self) -> Properties {
        Properties::from_bits_retain(self.u32(56) & !ELEMENT_SIZE_MASK)
    }

    /// The bytes of one work-item's scratch that lie together: 2, 4, 8 or 16.
    pub fn scratch_element_size(&self) -> u32 {
        2 << ((self.u32(56) & ELEMENT_SIZE_MASK) >> ELEMENT_SIZE_SHIFT)
    }

    /// The scratch bytes of a work-item, without a dynamic stack.
    pub fn scratch_size(&self) -> u32 {
        self.u32(60)
    }

    /// The LDS bytes of a workgroup, without any that are added at launch.
    pub fn lds_size(&self) -> u32 {
        self.u32(64)
    }

    /// The bytes of global data share.
    pub fn gds_size(&self) -> u32 {
        self.u32(68)
    }

    /// The bytes of the kernel's arguments.
    pub fn kernarg_size(&self) -> u64 {
        self.u64(72)
    }

    /// The number of HSAIL fine-grained barriers in a workgroup.
    pub fn fbarrier_count(&self) -> u32 {
        self.u32(80)
    }

    /// The scalar registers that the code uses, as the compiler counted them.
    pub fn sgpr_count(&self) -> u32 {
        self.u16(84).into()
    }

    /// The vector registers that the code uses, as the compiler counted them.
    pub fn vgpr_count(&self) -> u32 {
        self.u16(86).into()
    }

    /// The vector registers set aside for a debugger.
    pub fn reserved_vgprs(&self) -> Range<u32> {
        self.registers(88)
    }

    /// The scalar registers set aside for a debugger.
    pub fn reserved_sgprs(&self) -> Range<u32> {
        self.registers(92)
    }

    /// In code built for debugging, the SGPR that keeps the wave's scratch offset.
    pub fn debug_scratch_offset_sgpr(&self) -> Option<u16> {
        self.debug_sgpr(96)
    }

    /// In code built for debugging, the first of four SGPRs that keep the scratch buffer.
    pub fn debug_scratch_buffer_sgpr(&self) -> Option<u16> {
        self.debug_sgpr(98)
    }

    /// The alignment of the arguments in bytes, or `None` if it is absurdly large.
    pub fn kernarg_alignment(&self) -> Option<u32> {
        self.power_of_two(100)
    }

    /// The alignment of LDS in bytes, or `None` if it is absurdly large.
    pub fn lds_alignment(&self) -> Option<u32> {
        self.power_of_two(101)
    }

    /// The alignment of scratch in bytes, or `None` if it is absurdly large.
    pub fn scratch_alignment(&self) -> Option<u32> {
        self.power_of_two(102)
    }

    /// The wave size that the code is for.
    pub fn wave_size(&self, processor: Processor) -> Option<WaveSize> {
        let stated = || self.power_of_two(103).and_then(WaveSize::from_lanes);
        self.properties().wave_size(processor).or_else(stated)
    }

    /// The HSAIL calling convention, if one was chosen.
    pub fn call_convention(&self) -> Option<u32> {
        i32::from_le_bytes(at(&self.0, 104)).try_into().ok()
    }

    /// The slot that the loader fills with its own handle for the kernel. It is 0 in files.
    pub fn loader_symbol(&self) -> u64 {
        self.u64(120)
    }

    /// What the finalizer was promised about launches.
    pub fn control_directives(&self) -> ControlDirectives {
        let enabled = self.u64(128);
        let made = |bit: u32| enabled >> bit & 1 == 1;
        let exceptions = |offset| exceptions_from_hsail(self.u16(offset));
        ControlDirectives {
            enabled,
            break_exceptions: made(0).then(|| exceptions(136)),
            detect_exceptions: made(1).then(|| exceptions(138)),
            max_dynamic_lds_size: made(2).then(|| self.u32(140)),
            max_flat_grid_size: made(3).then(|| self.u64(144)),
            max_flat_workgroup_size: made(4).then(|| self.u32(152)),
            required_dimensions: made(5).then(|| self.0[156]),
            required_grid_size: made(6).then(|| [160, 168, 176].map(|offset| self.u64(offset))),
            required_workgroup_size: made(7)
                .then(|| [184, 188, 192].map(|offset| self.u32(offset))),
        }
    }

    /// The vector registers that each wave asks for: a multiple of the field's unit.
    pub fn allocated_vgprs(&self, processor: Processor) -> Option<u32> {
        self.rsrc1(processor).vgprs(processor, self.wave_size(processor)?)
    }

    /// The scalar registers that each wave asks for, a multiple of 8.
    ///
    /// `None` from gfx10, where every wave has a full set.
    pub fn allocated_sgprs(&self, processor: Processor) -> Option<u32> {
        self.rsrc1(processor).sgprs()
    }

    /// Short for [`Rsrc1::wgp_mode`].
    pub fn wgp_mode(&self, processor: Processor) -> Option<bool> {
        self.rsrc1(processor).wgp_mode
    }

    fn u16(&self, offset: usize) -> u16 {
        u16::from_le_bytes(at(&self.0, offset))
    }

    fn u32(&self, offset: usize) -> u32 {
        u32::from_le_bytes(at(&self.0, offset))
    }

    fn u64(&self, offset: usize) -> u64 {
        u64::from_le_bytes(at(&self.0, offset))
    }

    fn power_of_two(&self, offset: usize) -> Option<u32> {
        1u32.checked_shl(self.0[offset].into())
    }

    fn registers(&self, offset: usize) -> Range<u32> {
        let first = u32::from(self.u16(offset));
        first..first + u32::from(self.u16(offset + 2))
    }

    fn debug_sgpr(&self, offset: usize) -> Option<u16> {
        let built_for_debugging = self.properties().contains(Properties::DEBUG);
        Some(self.u16(offset)).filter(|&sgpr| built_for_debugging && sgpr != u16::MAX)
    }
}

/// HSAIL numbers the five IEEE exceptions without the hardware's gap for denormal inputs.
fn exceptions_from_hsail(mask: u16) -> Exceptions {
    Exceptions::from_bits_retain((mask & 1 | (mask & 0x1e) << 1) as u8)
}
