//! What a note says about the code object as a whole.

use alloc::borrow::Cow;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use crate::{Map, Printf};

/// Everything at the top level of the metadata but the kernels and pipelines.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Header<'data> {
    /// The major and minor version of the note's own format. For the code object's version, trust
    /// the ELF header: hand-written notes disagree with it.
    pub version: Option<[u32; 2]>,
    /// The triple and target ID, stated from code object v4 on.
    pub target: Option<Cow<'data, str>>,
    /// The format strings of the kernels' printf calls.
    pub printf: Vec<Printf<'data>>,
    /// The processor's resources, which only notes of early 2017 state.
    pub isa: Option<IsaInfo>,
    /// The source language, which only binary RuntimeMD states here as well as in each kernel.
    pub language: Option<Cow<'data, str>>,
    /// That language's major and minor version.
    pub language_version: Option<[u32; 2]>,
    /// The revision of binary RuntimeMD, if the stream shows it. If not, all read alike.
    pub runtime_md_revision: Option<RuntimeMdRevision>,
    /// Keys with no field here.
    pub unknown: Map<'data>,
}

impl Header<'_> {
    /// Joins the headers of several notes. Of single values, the first stated wins.
    pub(crate) fn merge(headers: Vec<Self>) -> Self {
        let mut merged = Self::default();
        let mut seen = BTreeSet::new();
        for header in headers {
            merged.version = merged.version.or(header.version);
            merged.target = merged.target.or(header.target);
            merged.isa = merged.isa.or(header.isa);
            merged.language = merged.language.or(header.language);
            merged.language_version = merged.language_version.or(header.language_version);
            merged.runtime_md_revision = merged.runtime_md_revision.or(header.runtime_md_revision);
            // Objects that were split from one module each repeat its list.
            if seen.insert(header.printf.clone()) {
                merged.printf.extend(header.printf);
            }
            merged.unknown.extend(header.unknown);
        }
        merged
    }
}

/// The revisions of binary RuntimeMD, which all call themselves 1.0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RuntimeMdRevision {
    /// July 2016: five argument kinds. A stream of revision B without a local pointer looks the same.
    A,
    /// 1 September 2016: adds the pointee's alignment.
    B,
    /// 7 September 2016: today's argument kinds, hidden arguments and printf.
    C,
}

/// The resources of the processor, as the compiler saw them. An execution unit is a SIMD.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct IsaInfo {
    /// Work-items in a wave.
    pub wavefront_size: Option<u32>,
    /// Bytes of LDS.
    pub local_memory_size: Option<u32>,
    /// Execution units in a compute unit.
    pub eus_per_cu: Option<u32>,
    /// The most waves on an execution unit.
    pub max_waves_per_eu: Option<u32>,
    /// The most work-items in a workgroup.
    pub max_flat_workgroup_size: Option<u32>,
    /// The unit in which scalar registers are allocated.
    pub sgpr_alloc_granule: Option<u32>,
    /// Scalar registers in an execution unit.
    pub total_sgprs: Option<u32>,
    /// Scalar registers that one wave can name.
    pub addressable_sgprs: Option<u32>,
    /// The unit in which vector registers are allocated.
    pub vgpr_alloc_granule: Option<u32>,
    /// Vector registers in an execution unit.
    pub total_vgprs: Option<u32>,
    /// Vector registers that one wave can name.
    pub addressable_vgprs: Option<u32>,
}
