//! The IP blocks that registers belong to.

use alloc::string::String;
use core::fmt;
use core::str::FromStr;

use crate::HwId;

/// A kind of hardware unit, numbered as `amd_hw_ip_block_type` in aqlprofile's `reg_offsets.h`.
///
/// Linux has renumbered its copy of that list several times, so store a name or a [`HwId`] rather
/// than the number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum IpBlock {
    /// Graphics and compute.
    Gc = 1,
    /// Host data path.
    Hdp = 2,
    /// System DMA engine 0.
    Sdma0 = 3,
    /// System DMA engine 1.
    Sdma1 = 4,
    /// System DMA engine 2.
    Sdma2 = 5,
    /// System DMA engine 3.
    Sdma3 = 6,
    /// System DMA engine 4.
    Sdma4 = 7,
    /// System DMA engine 5.
    Sdma5 = 8,
    /// System DMA engine 6.
    Sdma6 = 9,
    /// System DMA engine 7.
    Sdma7 = 10,
    /// Light system DMA engine.
    Lsdma = 11,
    /// Multimedia memory hub.
    Mmhub = 12,
    /// Address translation hub.
    Athub = 13,
    /// North bridge IO. It shares its bases with [`Nbif`](Self::Nbif).
    Nbio = 14,
    /// Platform security processor.
    Mp0 = 15,
    /// System management unit.
    Mp1 = 16,
    /// Video decoder; also [`VCN`](Self::VCN) and [`JPEG`](Self::JPEG).
    Uvd = 17,
    /// Second video core.
    Vcn1 = 18,
    /// Video encoder.
    Vce = 19,
    /// Video processing engine.
    Vpe = 20,
    /// Data fabric.
    Df = 21,
    /// Display controller, DCN included.
    Dce = 22,
    /// Operating system services: interrupts and semaphores.
    Osssys = 23,
    /// IO of the system management unit.
    Smuio = 24,
    /// Power control.
    Pwr = 25,
    /// North bridge interface. It shares its bases with [`Nbio`](Self::Nbio).
    Nbif = 26,
    /// Thermal control.
    Thm = 27,
    /// Clocks.
    Clk = 28,
    /// Memory controller.
    Umc = 29,
    /// Remote system management unit.
    Rsmu = 30,
    /// Links between GPUs.
    Xgmi = 31,
    /// Display controller interface.
    Dci = 32,
    /// PCI Express.
    Pcie = 33,
    /// Image signal processor.
    Isp = 34,
    /// The ATU block of gfx1250.
    Atu = 35,
    /// The AIGC block of gfx1250; see [`Register::unfold_aigc`](crate::Register::unfold_aigc).
    Aigc = 36,
}

/// In order of number. The hardware IDs are those of Linux's `hw_id_map`.
const BLOCKS: [(IpBlock, &str, Option<HwId>); IpBlock::LIMIT - 1] = [
    (IpBlock::Gc, "GC", Some(HwId::GC)),
    (IpBlock::Hdp, "HDP", Some(HwId::HDP)),
    (IpBlock::Sdma0, "SDMA0", Some(HwId::SDMA0)),
    (IpBlock::Sdma1, "SDMA1", Some(HwId::SDMA1)),
    (IpBlock::Sdma2, "SDMA2", Some(HwId::SDMA2)),
    (IpBlock::Sdma3, "SDMA3", Some(HwId::SDMA3)),
    (IpBlock::Sdma4, "SDMA4", None),
    (IpBlock::Sdma5, "SDMA5", None),
    (IpBlock::Sdma6, "SDMA6", None),
    (IpBlock::Sdma7, "SDMA7", None),
    (IpBlock::Lsdma, "LSDMA", Some(HwId::LSDMA)),
    (IpBlock::Mmhub, "MMHUB", Some(HwId::MMHUB)),
    (IpBlock::Athub, "ATHUB", Some(HwId::ATHUB)),
    (IpBlock::Nbio, "NBIO", Some(HwId::NBIF)),
    (IpBlock::Mp0, "MP0", Some(HwId::MP0)),
    (IpBlock::Mp1, "MP1", Some(HwId::MP1)),
    (IpBlock::Uvd, "UVD", Some(HwId::UVD)),
    (IpBlock::Vcn1, "VCN1", None),
    (IpBlock::Vce, "VCE", Some(HwId::VCE)),
    (IpBlock::Vpe, "VPE", Some(HwId::VPE)),
    (IpBlock::Df, "DF", Some(HwId::DF)),
    (IpBlock::Dce, "DCE", Some(HwId::DMU)),
    (IpBlock::Osssys, "OSSSYS", Some(HwId::OSSSYS)),
    (IpBlock::Smuio, "SMUIO", Some(HwId::SMUIO)),
    (IpBlock::Pwr, "PWR", Some(HwId::PWR)),
    (IpBlock::Nbif, "NBIF", Some(HwId::NBIF)),
    (IpBlock::Thm, "THM", Some(HwId::THM)),
    (IpBlock::Clk, "CLK", Some(HwId::CLKA)),
    (IpBlock::Umc, "UMC", Some(HwId::UMC)),
    (IpBlock::Rsmu, "RSMU", None),
    (IpBlock::Xgmi, "XGMI", Some(HwId::XGMI)),
    (IpBlock::Dci, "DCI", Some(HwId::DCI)),
    (IpBlock::Pcie, "PCIE", Some(HwId::PCIE)),
    (IpBlock::Isp, "ISP", Some(HwId::ISP)),
    (IpBlock::Atu, "ATU", Some(HwId::ATU)),
    (IpBlock::Aigc, "AIGC", Some(HwId::AIGC)),
];

impl IpBlock {
    /// The video core of Raven and later, which takes the place of UVD.
    pub const VCN: Self = Self::Uvd;
    /// The JPEG engine, which is part of VCN.
    pub const JPEG: Self = Self::Uvd;
    /// One more than the highest block number. No block has the number 0.
    pub const LIMIT: usize = 37;

    /// Every block, in order of number.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        BLOCKS.iter().map(|&(block, ..)| block)
    }

    /// The block's value in `amd_hw_ip_block_type`.
    pub const fn number(self) -> u32 {
        self as u32
    }

    /// The block with this value in `amd_hw_ip_block_type`.
    pub const fn from_number(number: u32) -> Option<Self> {
        match number.checked_sub(1) {
            Some(index) if (index as usize) < BLOCKS.len() => Some(BLOCKS[index as usize].0),
            _ => None,
        }
    }

    /// AMD's name for the block, without `_HWIP`.
    pub const fn name(self) -> &'static str {
        BLOCKS[self as usize - 1].1
    }

    /// The ID under which IP discovery lists the block. SDMA4 to SDMA7, VCN1 and RSMU have none.
    pub const fn hw_id(self) -> Option<HwId> {
        BLOCKS[self as usize - 1].2
    }

    /// The block that a hardware ID fills. [`HwId::NBIF`] gives [`IpBlock::Nbio`].
    pub fn from_hw_id(hw_id: HwId) -> Option<Self> {
        const BY_HW_ID: [Option<IpBlock>; HwId::AIGC.0 as usize + 1] = {
            let (mut blocks, mut rest) = ([None; HwId::AIGC.0 as usize + 1], BLOCKS.as_slice());
            while let [(block, _, hw_id), tail @ ..] = rest {
                if let Some(hw_id) = hw_id {
                    blocks[hw_id.0 as usize] = Some(block.stored_as());
                }
                rest = tail;
            }
            blocks
        };
        *BY_HW_ID.get(usize::from(hw_id.0))?
    }

    /// The block under which a table keeps this one's bases.
    pub(crate) const fn stored_as(self) -> Self {
        match self {
            Self::Nbif => Self::Nbio,
            other => other,
        }
    }
}

impl fmt::Display for IpBlock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads a block's name, or the alias `VCN` or `JPEG`, in either case.
impl FromStr for IpBlock {
    type Err = ParseBlockError;

    fn from_str(text: &str) -> Result<Self, ParseBlockError> {
        Self::all()
            .map(|block| (block, block.name()))
            .chain([(Self::VCN, "VCN"), (Self::JPEG, "JPEG")])
            .find_map(|(block, name)| name.eq_ignore_ascii_case(text).then_some(block))
            .ok_or_else(|| ParseBlockError(text.into()))
    }
}

/// Text that names no [`IpBlock`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not an IP block")]
pub struct ParseBlockError(String);
