//! One row of a table.

use crate::asic::ARRAY_NAMES;
use crate::{DwordAddress, HwId, IpBlock, IpVersion};

/// What a device says of an instance, apart from its bases.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Listed {
    pub(crate) hw_id: HwId,
    pub(crate) number: u8,
    pub(crate) die: u16,
    pub(crate) version: Option<IpVersion>,
    pub(crate) harvest_flag: Option<bool>,
    pub(crate) readable: bool,
}

/// An instance of an array in one of AMD's headers.
#[derive(Clone, Copy)]
pub(crate) struct HeaderRow {
    /// A position in `ARRAY_NAMES`.
    pub(crate) array: u8,
    pub(crate) block: Option<IpBlock>,
    pub(crate) number: u8,
    pub(crate) first_segment: u8,
    pub(crate) bases: &'static [u32],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Source {
    Header { array: u8, number: u8 },
    Device(Listed),
}

/// One copy of one block in a [`BaseTable`](super::BaseTable), with its bases.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Instance<'table> {
    source: Source,
    block: Option<IpBlock>,
    /// The segment of `bases[0]`: two headers start an instance with a placeholder.
    pub(super) first_segment: u8,
    pub(super) bases: &'table [u32],
}

impl<'table> Instance<'table> {
    pub(super) const fn from_header(row: HeaderRow) -> Self {
        let HeaderRow { array, block, number, first_segment, bases } = row;
        Self { source: Source::Header { array, number }, block, first_segment, bases }
    }

    pub(super) fn discovered(listed: Listed, bases: &'table [u32]) -> Self {
        let block = IpBlock::from_hw_id(listed.hw_id);
        Self { source: Source::Device(listed), block, first_segment: 0, bases }
    }

    pub(super) fn listed(&self) -> Option<Listed> {
        match self.source {
            Source::Header { .. } => None,
            Source::Device(listed) => Some(listed),
        }
    }

    /// The block under which registers reach it. Devices have many blocks that have none.
    pub const fn block(&self) -> Option<IpBlock> {
        self.block
    }

    /// The hardware ID that the device gives, or in a static table that of its block.
    pub fn hw_id(&self) -> Option<HwId> {
        self.listed().map(|listed| listed.hw_id).or_else(|| self.block?.hw_id())
    }

    /// What its source calls it: the header's array without `_BASE`, or the hardware ID's name.
    pub fn name(&self) -> Option<&'static str> {
        match self.source {
            Source::Header { array, .. } => Some(ARRAY_NAMES[usize::from(array)]),
            Source::Device(listed) => listed.hw_id.name(),
        }
    }

    /// Which copy of the block it is.
    pub const fn number(&self) -> u8 {
        match self.source {
            Source::Header { number, .. } | Source::Device(Listed { number, .. }) => number,
        }
    }

    /// The die that lists it; 0 in a static table.
    pub fn die(&self) -> u16 {
        self.listed().map_or(0, |listed| listed.die)
    }

    /// The block's version, which static tables do not give.
    pub fn version(&self) -> Option<IpVersion> {
        self.listed()?.version
    }

    /// Whether its source marks it as harvested (fused off).
    ///
    /// Some kernels and boards set the mark on blocks that are in use, so it never affects
    /// resolving.
    pub fn harvest_flag(&self) -> Option<bool> {
        self.listed()?.harvest_flag
    }

    /// False if its sysfs files are damaged. It then has no bases.
    pub fn is_readable(&self) -> bool {
        self.listed().is_none_or(|listed| listed.readable)
    }

    /// The base of one segment.
    pub fn base(&self, segment: u8) -> Option<DwordAddress> {
        let index = segment.checked_sub(self.first_segment)?;
        self.bases.get(usize::from(index)).copied().map(DwordAddress)
    }

    /// Each segment's number and base, in order.
    pub fn bases(&self) -> impl ExactSizeIterator<Item = (u8, DwordAddress)> + Clone + use<'table> {
        let first = self.first_segment;
        self.bases.iter().enumerate().map(move |(at, &base)| (first + at as u8, DwordAddress(base)))
    }
}
