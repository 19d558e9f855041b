//! The table that gives the size of the graphics and compute block.

use super::cursor::Cursor;
use super::info::InfoTable;
use super::{DiscoveryError, FormatVersion};

/// A figure in the [`GcInfo`] table. Sizes are as stored: mostly KiB for caches, bytes for lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GcField {
    /// Shader engines (SEs).
    ShaderEngines,
    /// Shader arrays (SAs, or SHs on gfx9) in an SE.
    ArraysPerSe,
    /// Compute units in an SA, on gfx9.
    CusPerSa,
    /// Work-group processors (WGPs) in an SA's first group.
    Wgp0PerSa,
    /// WGPs in an SA's second group.
    Wgp1PerSa,
    /// WGPs in the first group of SA 1.
    Wgp0PerSa1,
    /// WGPs in the second group of SA 1.
    Wgp1PerSa1,
    /// The RWGP0 count of an SA.
    Rwgp0PerSa,
    /// The RWGP0 count of SA 1.
    Rwgp0PerSa1,
    /// The RWGP1 count of an SA.
    Rwgp1PerSa,
    /// The RWGP1 count of SA 1.
    Rwgp1PerSa1,
    /// The TWGP0 count of an SA.
    Twgp0PerSa,
    /// The TWGP0 count of SA 1.
    Twgp0PerSa1,
    /// The TWGP1 count of an SA.
    Twgp1PerSa,
    /// The TWGP1 count of SA 1.
    Twgp1PerSa1,
    /// Render back ends in an SE.
    RbsPerSe,
    /// Scan converters in an SE.
    ScsPerSe,
    /// Packers in a scan converter.
    PackersPerSc,
    /// GL2C cache slices.
    Gl2cs,
    /// GL2 arbiters.
    Gl2as,
    /// TCC cache slices, on gfx9.
    Tccs,
    /// General-purpose registers.
    Gprs,
    /// The most geometry shader threads.
    MaxGsThreads,
    /// The depth of the geometry shader table.
    GsTableDepth,
    /// The depth of the geometry shader's primitive buffer.
    GsPrimitiveBufferDepth,
    /// The depth of the parameter cache.
    ParameterCacheDepth,
    /// 1 if the off-chip LDS buffer is doubled.
    DoubleOffchipLds,
    /// Lanes in a wave.
    WaveSize,
    /// The most waves on a SIMD.
    MaxWavesPerSimd,
    /// The most scratch slots in a compute unit.
    MaxScratchSlotsPerCu,
    /// The size of the local data share.
    LdsSize,
    /// Vector caches (TCPs) in an SA.
    TcpsPerSa,
    /// Scalable data port interfaces.
    SdpInterfaces,
    /// TCPs in all.
    Tcps,
    /// TCPs in a WGP.
    TcpsPerWgp,
    /// The size of a TCP's L1 cache.
    TcpL1Size,
    /// Sequencer caches (SQCs) in a WGP.
    SqcsPerWgp,
    /// Compute units that share an SQC.
    CusPerSqc,
    /// The size of an SQC's L1 instruction cache.
    L1InstructionCachePerSqc,
    /// The size of an SQC's L1 data cache.
    L1DataCachePerSqc,
    /// GL1C caches in an SA.
    Gl1csPerSa,
    /// The size of one GL1C.
    Gl1cSize,
    /// The size of the GPU's whole GL2C; Linux calls it `gc_gl2c_per_gpu`.
    Gl2cSize,
    /// The size of a compute unit's TCP.
    TcpSizePerCu,
    /// The size of a TCP line.
    TcpLineSize,
    /// The size of an SQC's instruction cache.
    InstructionCachePerSqc,
    /// The size of an instruction cache line.
    InstructionLineSize,
    /// The size of an SQC's scalar data cache.
    ScalarCachePerSqc,
    /// The size of a scalar data cache line.
    ScalarLineSize,
    /// The size of the TCC.
    TccSize,
    /// The size of a TCC line.
    TccLineSize,
    /// Cache ways kept for resident data.
    ResidencyWays,
    /// The size of such a way, in bytes.
    ResidencyWaySize,
}

/// The runs of fields that make up a version, in the order stored.
type Layout = &'static [&'static [GcField]];

fn layout(version: FormatVersion) -> Option<Layout> {
    use GcField::*;
    type Run = &'static [GcField];

    const COMMON: Run = &[
        Gprs,
        MaxGsThreads,
        GsTableDepth,
        GsPrimitiveBufferDepth,
        ParameterCacheDepth,
        DoubleOffchipLds,
        WaveSize,
        MaxWavesPerSimd,
        MaxScratchSlotsPerCu,
        LdsSize,
        ScsPerSe,
    ];
    const HEAD_1: Run = &[ShaderEngines, Wgp0PerSa, Wgp1PerSa, RbsPerSe, Gl2cs];
    const V1_0: Run = &[ArraysPerSe, PackersPerSc, Gl2as];
    const V1_1: Run = &[TcpsPerSa, SdpInterfaces, Tcps];
    const V1_2: Run = &[
        TcpsPerWgp,
        TcpL1Size,
        SqcsPerWgp,
        L1InstructionCachePerSqc,
        L1DataCachePerSqc,
        Gl1csPerSa,
        Gl1cSize,
        Gl2cSize,
    ];
    const V1_3: Run = &[
        TcpSizePerCu,
        TcpLineSize,
        InstructionCachePerSqc,
        InstructionLineSize,
        ScalarCachePerSqc,
        ScalarLineSize,
        TccSize,
        TccLineSize,
    ];
    const V1_4: Run = &[
        Rwgp0PerSa,
        Rwgp0PerSa1,
        Rwgp1PerSa,
        Rwgp1PerSa1,
        Twgp0PerSa,
        Twgp0PerSa1,
        Twgp1PerSa,
        Twgp1PerSa1,
    ];
    const V1_5: Run = &[Wgp0PerSa1, Wgp1PerSa1, ResidencyWays, ResidencyWaySize];
    const HEAD_2: Run = &[ShaderEngines, CusPerSa, ArraysPerSe, RbsPerSe, Tccs];
    const V2_0: Run = &[PackersPerSc];
    const V2_1: Run = &[
        TcpsPerSa,
        TcpSizePerCu,
        SdpInterfaces,
        CusPerSqc,
        InstructionCachePerSqc,
        ScalarCachePerSqc,
        TccSize,
    ];

    // 1.4 does not extend 1.3, so nothing can be assumed about a later minor version.
    Some(match (version.major, version.minor) {
        (1, 0) => &[HEAD_1, COMMON, V1_0],
        (1, 1) => &[HEAD_1, COMMON, V1_0, V1_1],
        (1, 2) => &[HEAD_1, COMMON, V1_0, V1_1, V1_2],
        (1, 3) => &[HEAD_1, COMMON, V1_0, V1_1, V1_2, V1_3],
        (1, 4) => &[HEAD_1, COMMON, V1_0, V1_1, V1_2, V1_4],
        (1, 5) => &[HEAD_1, COMMON, V1_0, V1_1, V1_2, V1_3, V1_5],
        (2, 0) => &[HEAD_2, COMMON, V2_0],
        (2, 1) => &[HEAD_2, COMMON, V2_0, V2_1],
        _ => return None,
    })
}

/// The shape of the graphics and compute block as designed, before any part is fused off.
///
/// Major version 2 describes gfx9, and major version 1 later generations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GcInfo<'data> {
    version: FormatVersion,
    layout: Layout,
    values: &'data [[u8; 4]],
}

impl<'data> GcInfo<'data> {
    pub(super) fn parse(table: Cursor<'data>) -> Result<Self, DiscoveryError> {
        let mut info = InfoTable::parse(table)?;
        let layout = layout(info.version).ok_or_else(|| info.unsupported())?;
        let count: usize = layout.iter().map(|run| run.len()).sum();
        Ok(Self { version: info.version, layout, values: info.body.take(count * 4)?.as_chunks().0 })
    }

    /// The version of the table's layout.
    pub fn version(&self) -> FormatVersion {
        self.version
    }

    /// The figures that this version has, in the order stored.
    pub fn fields(&self) -> impl Iterator<Item = (GcField, u32)> + use<'data> {
        let fields = self.layout.iter().flat_map(|run| run.iter().copied());
        fields.zip(self.values.iter().map(|&bytes| u32::from_le_bytes(bytes)))
    }

    /// One figure, if this version has it.
    pub fn get(&self, field: GcField) -> Option<u32> {
        self.fields().find_map(|(listed, value)| (listed == field).then_some(value))
    }

    /// The number of compute units, or `None` for versions 1.4 and 1.5, whose shader arrays differ
    /// in ways that AMD has not documented.
    pub fn compute_units(&self) -> Option<u32> {
        let per_array = match (self.version.major, self.version.minor) {
            (2, _) => self.get(GcField::CusPerSa)?,
            (1, 0..=3) => {
                let wgps = self.get(GcField::Wgp0PerSa)?.checked_add(self.get(GcField::Wgp1PerSa)?);
                wgps?.checked_mul(2)?
            }
            _ => return None,
        };
        let arrays = self.get(GcField::ShaderEngines)?.checked_mul(self.get(GcField::ArraysPerSe)?);
        arrays?.checked_mul(per_array)
    }
}
