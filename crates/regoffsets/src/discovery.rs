//! The IP discovery binary, in which a GPU describes its own blocks.
//!
//! Linux shows it to root as `/sys/kernel/debug/dri/*/amdgpu_discovery`, and linux-firmware has
//! `amdgpu/*_ip_discovery.bin` for chips that carry none.
//!
//! Real binaries have confirmed header 1.0, IP lists 2 and 3 with one die and 32-bit bases, GC info
//! 1.2 and 2.0, MALL info 2.0, and harvest and VCN tables without entries. Every other layout
//! follows Linux's `discovery.h`, or patches to it, and **has been checked only on generated
//! input**.

mod cursor;
mod directory;
mod error;
mod gc_info;
mod info;
mod ip_list;

use amdgpu_target::{GcVersion, Processor};

use self::cursor::Cursor;
use self::directory::Directory;
pub use self::directory::{DirectoryEntry, FormatVersion, TableKind};
pub use self::error::{DiscoveryError, DiscoveryErrorKind, Part};
pub use self::gc_info::{GcField, GcInfo};
pub use self::info::{Codecs, HarvestInfo, MallInfo, NpsInfo, NpsRange, VcnInfo, VcnInstance};
pub use self::ip_list::{IpEntry, IpList};
use crate::table::{Listed, TableBuilder};
use crate::{BaseTable, HwId, Origin};

/// A checked view of a discovery binary.
///
/// ```
/// use amdgpu_regoffsets::{Discovery, IpBlock, Processor, Register};
///
/// # let bytes = include_bytes!("../tests/sample_discovery.bin");
/// let discovery = Discovery::parse(bytes)?;
/// assert_eq!(discovery.processor(), Some(Processor::GFX1151));
/// assert_eq!(discovery.gc_info()?.and_then(|info| info.compute_units()), Some(40));
///
/// let grbm_status = Register::new(IpBlock::Gc, 0, 0x0DA4, 0);
/// assert_eq!(discovery.table()?.resolve(grbm_status)?.0, 0x2004);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Discovery<'data> {
    directory: Directory<'data>,
    ip_list: IpList<'data>,
    strict: bool,
}

impl<'data> Discovery<'data> {
    /// Reads a binary, without allocating. Bytes past its declared size are ignored.
    ///
    /// # Errors
    /// The header or the IP list is malformed, or a checksum that Linux insists on is wrong. A
    /// fault in the MALL or NPS table, or a table version from the future, is an error only from
    /// that table's own method.
    pub fn parse(bytes: &'data [u8]) -> Result<Self, DiscoveryError> {
        let directory = Directory::parse(bytes)?;
        // Tables first, since their checksums say more closely where the damage is.
        for kind in TableKind::VITAL {
            directory.table(kind)?.map_or(Ok(()), |table| table.verify())?;
        }
        directory.whole.verify()?;
        Self::with_ip_list(directory, true)
    }

    /// Reads a binary whatever its checksums say, and leaves them to
    /// [`checksum_failures`](Self::checksum_failures).
    ///
    /// This is for debugfs dumps: they show the kernel's working copy, in which it has cleared
    /// VCN's capability bits and packed any 64-bit bases. Such bases are withheld.
    ///
    /// # Errors
    /// The header or the IP list is malformed.
    pub fn parse_lenient(bytes: &'data [u8]) -> Result<Self, DiscoveryError> {
        Self::with_ip_list(Directory::parse(bytes)?, false)
    }

    fn with_ip_list(directory: Directory<'data>, strict: bool) -> Result<Self, DiscoveryError> {
        let table = directory.table(TableKind::IpList)?;
        let table = table.ok_or_else(|| Part::Binary.error(0, DiscoveryErrorKind::NoIpList))?;
        let ip_list = IpList::parse(table.cursor, strict || table.verify().is_ok())?;
        Ok(Self { directory, ip_list, strict })
    }

    /// Each checksum that is wrong: the binary's, then those of the tables that can be found.
    pub fn checksum_failures(&self) -> impl Iterator<Item = DiscoveryError> + use<'data> {
        let directory = self.directory;
        let tables =
            TableKind::ALL.into_iter().filter_map(move |kind| directory.table(kind).ok()?);
        [directory.whole].into_iter().chain(tables).filter_map(|section| section.verify().err())
    }

    /// The version of the header's layout.
    pub fn version(&self) -> FormatVersion {
        self.directory.version
    }

    /// The binary, cut to its declared size.
    pub fn bytes(&self) -> &'data [u8] {
        self.directory.data
    }

    /// Where each table is, those that this crate cannot read included.
    pub fn directory(&self) -> impl Iterator<Item = DirectoryEntry> + use<'data> {
        self.directory.entries()
    }

    /// The blocks, exactly as listed.
    pub fn ip_list(&self) -> IpList<'data> {
        self.ip_list
    }

    /// The version of the first GC instance listed.
    pub fn gc_version(&self) -> Option<GcVersion> {
        let gc = self.ip_list.entries().find(|entry| entry.hw_id() == HwId::GC)?;
        Some(gc.version().into())
    }

    /// The processor that the GC version stands for, if it is a known one.
    pub fn processor(&self) -> Option<Processor> {
        Processor::from_gc_version(self.gc_version()?)
    }

    /// The table of bases, which owns its data.
    ///
    /// # Errors
    /// Only after a lenient parse: the bases have 64 bits and fail their checksum.
    pub fn table(&self) -> Result<BaseTable, DiscoveryError> {
        // A damaged harvest table leaves the flags unknown. It says nothing about the bases.
        let harvest = self.harvest().ok().flatten();
        let mut builder = TableBuilder::default();
        for entry in self.ip_list.entries() {
            let (hw_id, number) = (entry.hw_id(), entry.instance());
            let in_table = harvest.as_ref().map(|info| info.instances.contains(&(hw_id, number)));
            let in_entry = entry.harvest_bits().map(|bits| bits != 0);
            let listed = Listed {
                hw_id,
                number,
                die: entry.die(),
                version: Some(entry.version()),
                harvest_flag: in_table.max(in_entry),
                readable: true,
            };
            builder.push(listed, entry.bases().ok_or_else(|| self.ip_list.unreadable_bases())?);
        }
        let verified = self.strict || self.checksum_failures().next().is_none();
        Ok(builder.finish(if verified { Origin::Discovery } else { Origin::UnverifiedDiscovery }))
    }

    fn info<T>(
        &self,
        kind: TableKind,
        parse: fn(Cursor<'data>) -> Result<T, DiscoveryError>,
    ) -> Result<Option<T>, DiscoveryError> {
        let Some(table) = self.directory.table(kind)? else { return Ok(None) };
        if self.strict {
            table.verify()?;
        }
        parse(table.cursor).map(Some)
    }

    /// The shape of the graphics and compute block, if the binary gives it.
    ///
    /// # Errors
    /// The table is damaged, or of an unknown version.
    pub fn gc_info(&self) -> Result<Option<GcInfo<'data>>, DiscoveryError> {
        self.info(TableKind::GcInfo, GcInfo::parse)
    }

    /// The instances that are fused off, if the binary says.
    ///
    /// # Errors
    /// The table is damaged.
    pub fn harvest(&self) -> Result<Option<HarvestInfo>, DiscoveryError> {
        self.info(TableKind::Harvest, HarvestInfo::parse)
    }

    /// The codecs that are fused off, if the binary says.
    ///
    /// # Errors
    /// The table is damaged, or of an unknown version.
    pub fn vcn_info(&self) -> Result<Option<VcnInfo>, DiscoveryError> {
        self.info(TableKind::VcnInfo, VcnInfo::parse)
    }

    /// The size of the last-level cache, if the binary gives it.
    ///
    /// # Errors
    /// The table is damaged, or of an unknown version.
    pub fn mall_info(&self) -> Result<Option<MallInfo>, DiscoveryError> {
        self.info(TableKind::MallInfo, MallInfo::parse)
    }

    /// The memory partitions, if the binary gives them.
    ///
    /// # Errors
    /// The table is damaged, or of an unknown version.
    pub fn nps_info(&self) -> Result<Option<NpsInfo>, DiscoveryError> {
        self.info(TableKind::NpsInfo, NpsInfo::parse)
    }
}
