//! The small tables: harvest, VCN, MALL and NPS.

use alloc::vec::Vec;

use super::cursor::Cursor;
use super::{DiscoveryError, DiscoveryErrorKind, FormatVersion};
use crate::HwId;

/// The start that the GC, VCN, MALL and NPS tables share: signature, version and size.
pub(super) struct InfoTable<'data> {
    version_field: Cursor<'data>,
    pub(super) version: FormatVersion,
    pub(super) body: Cursor<'data>,
}

impl<'data> InfoTable<'data> {
    pub(super) fn parse(table: Cursor<'data>) -> Result<Self, DiscoveryError> {
        let version = FormatVersion::read(&mut table.limit(12)?.skip(4))?;
        Ok(Self { version_field: table.skip(4), version, body: table.skip(12) })
    }

    pub(super) fn unsupported(&self) -> DiscoveryError {
        self.version_field.error(DiscoveryErrorKind::UnsupportedVersion(self.version))
    }

    fn body_of_version_1_0(table: Cursor<'data>) -> Result<Cursor<'data>, DiscoveryError> {
        let info = Self::parse(table)?;
        match info.version {
            FormatVersion { major: 1, minor: 0 } => Ok(info.body),
            _ => Err(info.unsupported()),
        }
    }
}

/// Reads a count, and that many items of an array with room for `capacity`.
fn counted<'data, T>(
    mut cursor: Cursor<'data>,
    capacity: u32,
    mut item: impl FnMut(&mut Cursor<'data>) -> Result<T, DiscoveryError>,
) -> Result<Vec<T>, DiscoveryError> {
    let count_field = cursor;
    let count = count_field.within(cursor.u32()?, capacity)?;
    (0..count).map(|_| item(&mut cursor)).collect()
}

/// The instances that are fused off. They stay in the IP list.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct HarvestInfo {
    /// The table's version.
    pub version: u32,
    /// The block and number of each harvested instance.
    pub instances: Vec<(HwId, u8)>,
}

impl HarvestInfo {
    pub(super) fn parse(table: Cursor<'_>) -> Result<Self, DiscoveryError> {
        let version = table.skip(4).u32()?;
        let (slots, _) = table.skip(8).rest().as_chunks();
        let instances = slots
            .iter()
            .map(|&[low, high, instance, _]| (HwId(u16::from_le_bytes([low, high])), instance))
            .take_while(|&(hw_id, _)| hw_id != HwId(0));
        Ok(Self { version, instances: instances.collect() })
    }
}

/// The codecs that are fused off in the video cores.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct VcnInfo {
    /// The cores described. A device may have video cores and describe none.
    pub instances: Vec<VcnInstance>,
}

/// The fuses of one video core.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct VcnInstance {
    /// Which core.
    pub instance: u32,
    /// What it cannot do. Bits without a name are kept.
    pub disabled: Codecs,
}

bitflags::bitflags! {
    /// Video codecs, as the bits of a VCN fuse word.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    pub struct Codecs: u32 {
        /// AV1.
        const AV1 = 1;
        /// VP9.
        const VP9 = 2;
        /// HEVC.
        const HEVC = 4;
        /// H.264.
        const H264 = 8;
    }
}

impl VcnInfo {
    pub(super) fn parse(table: Cursor<'_>) -> Result<Self, DiscoveryError> {
        let instances = counted(InfoTable::body_of_version_1_0(table)?, 4, |cursor| {
            let (instance, fuses, _reserved) = (cursor.u32()?, cursor.u32()?, cursor.u64()?);
            Ok(VcnInstance { instance, disabled: Codecs::from_bits_retain(fuses) })
        })?;
        Ok(Self { instances })
    }
}

/// The size of the memory-attached last-level cache, sold as Infinity Cache.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct MallInfo {
    /// The version of the table's layout.
    pub version: FormatVersion,
    /// The bytes of cache at each memory controller (UMC).
    pub size_per_umc: u32,
    /// Version 1 only: a bit for each UMC that has twice that size.
    pub doubled_umcs: Option<u32>,
    /// Version 1 only: a bit for each UMC that has half that size.
    pub halved_umcs: Option<u32>,
    /// Version 1 only: the configuration word.
    pub config: Option<u32>,
}

impl MallInfo {
    pub(super) fn parse(table: Cursor<'_>) -> Result<Self, DiscoveryError> {
        let mut info = InfoTable::parse(table)?;
        let version = info.version;
        if !matches!((version.major, version.minor), (1 | 2, 0)) {
            return Err(info.unsupported());
        }
        let size_per_umc = info.body.u32()?;
        let mut of_version_1 = || (version.major == 1).then(|| info.body.u32()).transpose();
        Ok(Self {
            version,
            size_per_umc,
            doubled_umcs: of_version_1()?,
            halved_umcs: of_version_1()?,
            config: of_version_1()?,
        })
    }
}

/// How memory is divided into NUMA partitions.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct NpsInfo {
    /// The partition mode, as stored.
    pub partition_type: u32,
    /// The partitions.
    pub ranges: Vec<NpsRange>,
}

/// One partition of memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NpsRange {
    /// The address at which it starts.
    pub base: u64,
    /// Its limit address, as stored.
    pub limit: u64,
}

impl NpsInfo {
    pub(super) fn parse(table: Cursor<'_>) -> Result<Self, DiscoveryError> {
        let mut body = InfoTable::body_of_version_1_0(table)?;
        let partition_type = body.u32()?;
        let ranges =
            counted(body, 12, |cursor| Ok(NpsRange { base: cursor.u64()?, limit: cursor.u64()? }))?;
        Ok(Self { partition_type, ranges })
    }
}
