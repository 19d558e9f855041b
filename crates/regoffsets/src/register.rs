//! A register as AMD's headers give it.

use crate::IpBlock;

/// A register's place relative to its block: what a [`BaseTable`](crate::BaseTable) turns into an
/// address.
///
/// `offset` and `segment` are the macros `regX` and `regX_BASE_IDX` of AMD's headers, and mean
/// something only on the block version that the header describes.
///
/// There is no null register and none that holds an absolute address: use `Option<Register>` and
/// [`DwordAddress`](crate::DwordAddress).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register {
    /// The block that the register belongs to.
    pub block: IpBlock,
    /// Which copy of the block. Numbers are physical: harvested instances count.
    pub instance: u8,
    /// The distance from the segment's base, in dwords.
    pub offset: u32,
    /// Which of the instance's bases the offset counts from.
    pub segment: u8,
}

impl Register {
    /// A register, with the arguments in the order of aqlprofile's constructor.
    pub const fn new(block: IpBlock, instance: u8, offset: u32, segment: u8) -> Self {
        Self { block, instance, offset, segment }
    }

    /// The same register in another instance of its block.
    #[must_use]
    pub const fn with_instance(self, instance: u8) -> Self {
        Self { instance, ..self }
    }

    /// Translates aqlprofile's habit of writing AIGC instance *i* as GC instance 8 + *i*.
    ///
    /// Tables here keep AIGC as a block of its own. Other registers come back unchanged.
    #[must_use]
    pub const fn unfold_aigc(self) -> Self {
        match (self.block, self.instance.checked_sub(8)) {
            (IpBlock::Gc, Some(instance)) => Self { block: IpBlock::Aigc, instance, ..self },
            _ => self,
        }
    }
}
