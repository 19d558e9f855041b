//! The list of blocks, with their versions and bases.

use super::cursor::Cursor;
use super::{DiscoveryError, DiscoveryErrorKind, FormatVersion};
use crate::{DwordAddress, HwId, IpVersion};

const MAX_DIES: u32 = 16;
const HEADER_SIZE: usize = 80;
const FLAGS_AT: usize = 78;
const ENTRY_HEADER_SIZE: usize = 8;
/// From this version on, an entry's last header byte extends its version instead of flagging it.
const FIRST_VERSION_WITH_VARIANTS: u16 = 3;
const VCN_NO_ENCODE: u8 = 0x80;
const VCN_NO_DECODE: u8 = 0x40;
/// The part of a 64-bit base that is a dword address.
const WIDE_BASE_MASK: u64 = 0x3FFF_FFFF;

/// The table that lists each instance of each block, die by die.
#[derive(Debug, Clone, Copy)]
pub struct IpList<'data> {
    table: Cursor<'data>,
    id: u32,
    /// Each die's ID and offset.
    dies: &'data [[u8; 4]],
    layout: Layout,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Layout {
    version: u16,
    base_size: u8,
    bases_readable: bool,
}

impl<'data> IpList<'data> {
    /// Checks every die and entry, so that walking them later cannot fail.
    pub(super) fn parse(table: Cursor<'data>, verified: bool) -> Result<Self, DiscoveryError> {
        let header = table.limit(HEADER_SIZE)?;
        let version = header.skip(4).u16()?;
        if !(1..=4).contains(&version) {
            let version = FormatVersion { major: version, minor: 0 };
            return Err(header.skip(4).error(DiscoveryErrorKind::UnsupportedVersion(version)));
        }
        let id = header.skip(8).u32()?;
        let die_count = header.skip(12).within(header.skip(12).u16()?.into(), MAX_DIES)?;
        let (dies, _) = header.skip(14).take(die_count * 4)?.as_chunks();
        // The flag came with version 4, but Linux obeys it in every version.
        let wide = header.skip(FLAGS_AT).u16()? & 1 != 0;
        let base_size = if wide { 8 } else { 4 };
        let layout = Layout { version, base_size, bases_readable: verified || !wide };

        let list = Self { table, id, dies, layout };
        for index in 0..die_count {
            let (mut entries, start) = list.die(index)?;
            while entries.next().is_some() {}
            if entries.left > 0 {
                let at = start.skip(start.rest().len() - entries.bytes.len());
                return Err(at.truncated(entries.next_size()));
            }
        }
        Ok(list)
    }

    /// A die's entries, and where they start.
    fn die(&self, index: usize) -> Result<(Entries<'data>, Cursor<'data>), DiscoveryError> {
        let [_, _, low, high] = self.dies[index];
        let offset = u16::from_le_bytes([low, high]);
        let start = self.table.at(offset.into());
        if start.offset() < self.table.offset() + HEADER_SIZE || start.rest().is_empty() {
            let field = self.table.skip(16 + 4 * index);
            return Err(field.error(DiscoveryErrorKind::DieOutsideList(offset)));
        }
        let mut cursor = start;
        let (found, expected) = (cursor.u16()?, index as u16);
        if found != expected {
            return Err(start.error(DiscoveryErrorKind::DieId { found, expected }));
        }
        let left = cursor.u16()?;
        Ok((Entries { bytes: cursor.rest(), left, die: found, layout: self.layout }, cursor))
    }

    /// The version of the list's layout, from 1 to 4.
    pub fn version(&self) -> u16 {
        self.layout.version
    }

    /// The list's ID, whose meaning AMD has not published.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The number of dies.
    pub fn die_count(&self) -> u16 {
        self.dies.len() as u16
    }

    /// Whether bases are stored in 64 bits.
    pub fn has_wide_bases(&self) -> bool {
        self.layout.base_size == 8
    }

    /// Every entry of every die, in the order stored.
    pub fn entries(&self) -> impl Iterator<Item = IpEntry<'data>> + Clone + use<'data> {
        let list = *self;
        (0..list.dies.len()).flat_map(move |index| list.die(index)).flat_map(|(entries, _)| entries)
    }

    pub(super) fn unreadable_bases(&self) -> DiscoveryError {
        self.table.skip(FLAGS_AT).error(DiscoveryErrorKind::UnverifiedWideBases)
    }
}

#[derive(Clone)]
struct Entries<'data> {
    bytes: &'data [u8],
    left: u16,
    die: u16,
    layout: Layout,
}

impl Entries<'_> {
    fn next_size(&self) -> usize {
        let base_count = self.bytes.get(3).copied().unwrap_or(0);
        ENTRY_HEADER_SIZE + usize::from(base_count) * usize::from(self.layout.base_size)
    }
}

impl<'data> Iterator for Entries<'data> {
    type Item = IpEntry<'data>;

    #[inline]
    fn next(&mut self) -> Option<IpEntry<'data>> {
        let left = self.left.checked_sub(1)?;
        let (entry, rest) = self.bytes.split_at_checked(self.next_size())?;
        let (header, bases) = entry.split_first_chunk()?;
        (self.bytes, self.left) = (rest, left);
        Some(IpEntry { header, bases, die: self.die, layout: self.layout })
    }
}

/// One instance of one block.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct IpEntry<'data> {
    header: &'data [u8; ENTRY_HEADER_SIZE],
    bases: &'data [u8],
    die: u16,
    layout: Layout,
}

impl<'data> IpEntry<'data> {
    /// The die that lists it.
    pub fn die(&self) -> u16 {
        self.die
    }

    /// Which block it is.
    pub fn hw_id(&self) -> HwId {
        HwId(u16::from_le_bytes([self.header[0], self.header[1]]))
    }

    /// Which copy of the block it is.
    pub fn instance(&self) -> u8 {
        self.header[2]
    }

    /// The block's version, without the capability bits that VCN keeps in its revision.
    pub fn version(&self) -> IpVersion {
        let [.., major, minor, revision, _] = *self.header;
        IpVersion::new(major, minor, revision ^ self.vcn_bits())
    }

    fn vcn_bits(&self) -> u8 {
        if self.hw_id() == HwId::UVD { self.header[6] & (VCN_NO_ENCODE | VCN_NO_DECODE) } else { 0 }
    }

    /// Whether this is a VCN instance that cannot encode.
    pub fn encode_disabled(&self) -> bool {
        self.vcn_bits() & VCN_NO_ENCODE != 0
    }

    /// Whether this is a VCN instance that cannot decode.
    pub fn decode_disabled(&self) -> bool {
        self.vcn_bits() & VCN_NO_DECODE != 0
    }

    fn has_variant(&self) -> bool {
        self.layout.version >= FIRST_VERSION_WITH_VARIANTS
    }

    /// The four harvest bits of list versions 1 and 2.
    pub fn harvest_bits(&self) -> Option<u8> {
        (!self.has_variant()).then_some(self.header[7] & 0xF)
    }

    /// The sub-revision of list versions 3 and 4.
    pub fn sub_revision(&self) -> Option<u8> {
        self.has_variant().then_some(self.header[7] & 0xF)
    }

    /// The variant of list versions 3 and 4.
    pub fn variant(&self) -> Option<u8> {
        self.has_variant().then_some(self.header[7] >> 4)
    }

    /// The number of segments.
    pub fn base_count(&self) -> u8 {
        self.header[3]
    }

    /// The bases as stored. The upper bits of a 64-bit base have a meaning of the ASIC's own.
    ///
    /// `None` only after a [lenient](super::Discovery::parse_lenient) parse, when the bases have
    /// 64 bits and the list fails its checksum.
    pub fn raw_bases(&self) -> Option<impl ExactSizeIterator<Item = u64> + Clone + use<'data>> {
        let little_endian = |bytes: &[u8]| bytes.iter().rfold(0, |n, &b| n << 8 | u64::from(b));
        let bases = self.bases.chunks_exact(self.layout.base_size.into()).map(little_endian);
        self.layout.bases_readable.then_some(bases)
    }

    /// The base of each segment, in order; `None` when [`raw_bases`](Self::raw_bases) is.
    pub fn bases(
        &self,
    ) -> Option<impl ExactSizeIterator<Item = DwordAddress> + Clone + use<'data>> {
        let mask = if self.layout.base_size == 8 { WIDE_BASE_MASK } else { u64::MAX };
        Some(self.raw_bases()?.map(move |raw| DwordAddress((raw & mask) as u32)))
    }
}
