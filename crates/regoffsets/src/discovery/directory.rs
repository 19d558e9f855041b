//! The binary's header, and the tables that it points to.

use core::fmt;

use super::cursor::Cursor;
use super::{DiscoveryError, DiscoveryErrorKind, Part};

const SIGNATURE: u32 = 0x2821_1407;
/// The binary's checksum covers everything after itself.
const CHECKSUMMED_FROM: usize = 10;
const SLOT_SIZE: usize = 8;
const HARVEST_TABLE_SIZE: usize = 136;

/// The version of the binary's layout or of a table's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FormatVersion {
    /// The major version.
    pub major: u16,
    /// The minor version.
    pub minor: u16,
}

impl FormatVersion {
    pub(super) fn read(cursor: &mut Cursor<'_>) -> Result<Self, DiscoveryError> {
        Ok(Self { major: cursor.u16()?, minor: cursor.u16()? })
    }
}

impl fmt::Display for FormatVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// A table of the binary, numbered by its slot in the directory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TableKind {
    /// The blocks, with their versions and bases.
    IpList = 0,
    /// The size of the graphics and compute block.
    GcInfo = 1,
    /// The instances that are fused off.
    Harvest = 2,
    /// The codecs that are fused off.
    VcnInfo = 3,
    /// The size of the last-level cache.
    MallInfo = 4,
    /// The memory partitions.
    NpsInfo = 5,
}

impl TableKind {
    /// The tables without which Linux refuses a device, when they are present but damaged.
    pub(super) const VITAL: [Self; 4] = [Self::IpList, Self::GcInfo, Self::Harvest, Self::VcnInfo];
    pub(super) const ALL: [Self; 6] =
        [Self::IpList, Self::GcInfo, Self::Harvest, Self::VcnInfo, Self::MallInfo, Self::NpsInfo];

    fn signature(self) -> u32 {
        u32::from_le_bytes(match self {
            Self::IpList => *b"IPDS",
            Self::GcInfo => *b"GC\0\0",
            Self::Harvest => *b"HARV",
            Self::VcnInfo => *b"VCN\0",
            Self::MallInfo => *b"MALL",
            Self::NpsInfo => *b"NPS\0",
        })
    }
}

impl fmt::Display for TableKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::IpList => "IP list",
            Self::GcInfo => "GC info table",
            Self::Harvest => "harvest table",
            Self::VcnInfo => "VCN info table",
            Self::MallInfo => "MALL info table",
            Self::NpsInfo => "NPS info table",
        })
    }
}

/// A used slot of the directory, as stored. Slots past those of [`TableKind`] appear here too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DirectoryEntry {
    /// The position in the directory.
    pub slot: u16,
    /// Where the table starts, from the start of the binary.
    pub offset: u16,
    /// The sum of the table's bytes.
    pub checksum: u16,
    /// The table's size. Like Linux, this crate goes by the size that the table itself states.
    pub size: u16,
}

/// Bytes with the checksum that they should have.
#[derive(Debug, Clone, Copy)]
pub(super) struct Section<'data> {
    pub(super) cursor: Cursor<'data>,
    checksum: u16,
}

impl Section<'_> {
    #[inline]
    pub(super) fn verify(&self) -> Result<(), DiscoveryError> {
        let computed = self.cursor.rest().iter().fold(0u16, |sum, &b| sum.wrapping_add(b.into()));
        if computed == self.checksum {
            return Ok(());
        }
        Err(self.cursor.error(DiscoveryErrorKind::Checksum { stored: self.checksum, computed }))
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Directory<'data> {
    /// The binary, cut to its declared size.
    pub(super) data: &'data [u8],
    pub(super) version: FormatVersion,
    pub(super) whole: Section<'data>,
    slots: &'data [[u8; SLOT_SIZE]],
}

impl<'data> Directory<'data> {
    #[inline]
    pub(super) fn parse(input: &'data [u8]) -> Result<Self, DiscoveryError> {
        let start = Cursor::new(input, 0, Part::Binary);
        let mut header = start;
        let found = header.u32()?;
        if found != SIGNATURE {
            return Err(start.error(DiscoveryErrorKind::Signature { found, expected: SIGNATURE }));
        }
        let version = FormatVersion::read(&mut header)?;
        if version.major > 2 {
            return Err(start.skip(4).error(DiscoveryErrorKind::UnsupportedVersion(version)));
        }
        let checksum = header.u16()?;
        let size = header.u16()?;
        let binary = start.limit(size.into())?;

        let mut header = binary.at(header.offset());
        let mut slot_count = TableKind::ALL.len();
        if version.major == 2 {
            slot_count = header.u16()?.into();
            header = header.skip(2);
        }
        let (slots, _) = header.take(slot_count * SLOT_SIZE)?.as_chunks();
        let whole = Section { cursor: binary.at(CHECKSUMMED_FROM), checksum };
        Ok(Self { data: binary.rest(), version, whole, slots })
    }

    #[inline]
    fn entry(&self, slot: usize) -> Option<DirectoryEntry> {
        let bytes = self.slots.get(slot)?;
        let field = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let (offset, checksum, size) = (field(0), field(2), field(4));
        (offset != 0).then_some(DirectoryEntry { slot: slot as u16, offset, checksum, size })
    }

    pub(super) fn entries(self) -> impl Iterator<Item = DirectoryEntry> + use<'data> {
        (0..self.slots.len()).filter_map(move |slot| self.entry(slot))
    }

    /// Finds a table and checks its signature and size, but not its checksum.
    #[inline]
    pub(super) fn table(&self, kind: TableKind) -> Result<Option<Section<'data>>, DiscoveryError> {
        let Some(entry) = self.entry(kind as usize) else { return Ok(None) };
        let start = Cursor::new(self.data, entry.offset.into(), Part::Table(kind));
        let (found, expected) = (start.skip(0).u32()?, kind.signature());
        // Older kernels spell MALL's signature backwards, and no kernel checks it.
        if found != expected && (kind != TableKind::MallInfo || found != expected.swap_bytes()) {
            return Err(start.error(DiscoveryErrorKind::Signature { found, expected }));
        }
        let size = match kind {
            TableKind::IpList => start.skip(6).u16()?.into(),
            TableKind::Harvest => HARVEST_TABLE_SIZE,
            _ => start.skip(8).u32()? as usize,
        };
        Ok(Some(Section { cursor: start.limit(size)?, checksum: entry.checksum }))
    }
}
