//! The resources of a compute unit.

/// The registers, LDS and wave slots that a processor shares between waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Limits {
    /// The most waves that one SIMD holds.
    pub max_waves_per_simd: u32,
    /// Vector registers per SIMD lane, at the default wave size.
    ///
    /// Where that is 32, a 64-lane wave sees half the file and half the granule.
    pub vgprs: RegisterFile,
    /// The most vector registers that one wave can name, not counting AGPRs.
    pub addressable_vgprs: u32,
    /// Where its accumulation registers are, if it has any. A wave can name 256.
    pub agprs: Option<AgprFile>,
    /// Scalar registers per SIMD. `None` from gfx10, where every wave has a full set.
    pub sgprs: Option<RegisterFile>,
    /// The most scalar registers that one wave can name.
    pub addressable_sgprs: u32,
    /// The most LDS bytes that one workgroup can have.
    pub lds_per_workgroup: u32,
    /// The LDS bytes of one compute unit. A workgroup processor has twice as many.
    pub lds_per_cu: u32,
    /// LDS is allocated in multiples of this many bytes, where that is known.
    pub lds_granule: Option<u32>,
    /// The bytes that one step of a descriptor's LDS field stands for, where that is known.
    pub lds_encoding_unit: Option<u32>,
    /// The SIMDs of one compute unit.
    pub simds_per_cu: u32,
    /// Whether a workgroup can spread over the two compute units of a workgroup processor.
    pub has_wgp_mode: bool,
}

/// A pool of registers, handed out to waves in blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct RegisterFile {
    /// The registers in the pool.
    pub size: u32,
    /// The registers in a block.
    pub granule: u32,
}

/// Where accumulation registers (AGPRs) come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum AgprFile {
    /// A file of their own, as large as the VGPR file. A wave gets as many of one as of the other.
    Separate,
    /// The VGPR file, after the wave's VGPRs.
    Unified,
}

const KIB: u32 = 1024;

pub(super) const GFX6: Limits = Limits {
    max_waves_per_simd: 10,
    vgprs: RegisterFile { size: 256, granule: 4 },
    addressable_vgprs: 256,
    agprs: None,
    sgprs: Some(RegisterFile { size: 512, granule: 8 }),
    addressable_sgprs: 104,
    lds_per_workgroup: 32 * KIB,
    lds_per_cu: 64 * KIB,
    lds_granule: Some(256),
    lds_encoding_unit: Some(256),
    simds_per_cu: 4,
    has_wgp_mode: false,
};

pub(super) const GFX7: Limits = Limits {
    lds_per_workgroup: 64 * KIB,
    lds_granule: Some(512),
    lds_encoding_unit: Some(512),
    ..GFX6
};

pub(super) const GFX8: Limits =
    Limits { sgprs: Some(RegisterFile { size: 800, granule: 16 }), addressable_sgprs: 102, ..GFX7 };

pub(super) const CDNA1: Limits = Limits { agprs: Some(AgprFile::Separate), ..GFX8 };

pub(super) const CDNA2: Limits = Limits {
    max_waves_per_simd: 8,
    vgprs: RegisterFile { size: 512, granule: 8 },
    agprs: Some(AgprFile::Unified),
    ..GFX8
};

pub(super) const CDNA4: Limits = Limits {
    lds_per_workgroup: 160 * KIB,
    lds_per_cu: 160 * KIB,
    lds_granule: Some(1280),
    lds_encoding_unit: Some(1280),
    ..CDNA2
};

pub(super) const RDNA1: Limits = Limits {
    max_waves_per_simd: 20,
    vgprs: RegisterFile { size: 1024, granule: 8 },
    sgprs: None,
    addressable_sgprs: 106,
    simds_per_cu: 2,
    has_wgp_mode: true,
    ..GFX8
};

/// The LDS granule is Mesa's figure; LLVM 22 documents only the encoding unit.
pub(super) const RDNA2: Limits = Limits {
    max_waves_per_simd: 16,
    vgprs: RegisterFile { size: 1024, granule: 16 },
    lds_granule: Some(1024),
    ..RDNA1
};

/// The RDNA 3 and 4 parts with half as many vector registers again.
pub(super) const RDNA_LARGE: Limits =
    Limits { vgprs: RegisterFile { size: 1536, granule: 24 }, ..RDNA2 };

pub(super) const CDNA5: Limits = Limits {
    addressable_vgprs: 1024,
    lds_per_workgroup: 320 * KIB,
    lds_per_cu: 320 * KIB,
    lds_granule: Some(2048),
    lds_encoding_unit: Some(2048),
    simds_per_cu: 4,
    has_wgp_mode: false,
    ..RDNA2
};

pub(super) const GFX13: Limits = Limits {
    lds_per_workgroup: 192 * KIB,
    lds_per_cu: 96 * KIB,
    lds_granule: None,
    lds_encoding_unit: None,
    ..RDNA2
};
