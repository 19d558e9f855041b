//! A code object's version and target.

use core::fmt;

use amdgpu_target::{ElfTarget, TargetId};
use object::elf;
use object::read::elf::FileHeader;

use super::note::AMD;
use super::{CodeObject, Header, LE, read_header};
use crate::cursor::Cursor;

const NOTE_VERSION: u32 = 1;
const NOTE_HSAIL: u32 = 2;
const NOTE_ISA: u32 = 3;

/// The runtime that a code object was built for (`EI_OSABI`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OsAbi(pub u8);

impl OsAbi {
    /// None is stated, as in HCC's files of 2016 and 2017.
    pub const NONE: Self = Self(0);
    /// ROCm: HIP, OpenCL and OpenMP.
    pub const HSA: Self = Self(64);
    /// AMD's Vulkan and Direct3D drivers.
    pub const PAL: Self = Self(65);
    /// Mesa.
    pub const MESA: Self = Self(66);
}

/// The version of an HSA code object. Later ones than these keep their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CodeObjectVersion(pub u32);

impl CodeObjectVersion {
    /// Kernel headers and no metadata.
    pub const V1: Self = Self(1);
    /// Kernel headers, with binary or YAML metadata.
    pub const V2: Self = Self(2);
    /// Kernel descriptors and MessagePack metadata.
    pub const V3: Self = Self(3);
    /// Adds "any" as a setting of xnack and sramecc.
    pub const V4: Self = Self(4);
    /// Has a new layout of hidden arguments.
    pub const V5: Self = Self(5);
    /// Adds generic targets.
    pub const V6: Self = Self(6);
}

impl fmt::Display for CodeObjectVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

impl<'d> CodeObject<'d> {
    /// The runtime that it was built for.
    pub fn os_abi(&self) -> OsAbi {
        OsAbi(self.header.e_ident.os_abi.0)
    }

    /// The ELF header's flags, as stored.
    pub fn e_flags(&self) -> u32 {
        self.header.e_flags(LE).0
    }

    /// Its version. Code for PAL and Mesa has none.
    pub fn version(&self) -> Option<CodeObjectVersion> {
        match (self.os_abi(), self.header.e_ident.abi_version) {
            (OsAbi::HSA, abi_version @ 1..) => Some(CodeObjectVersion(u32::from(abi_version) + 2)),
            (OsAbi::HSA | OsAbi::NONE, _) => {
                self.old_note(NOTE_VERSION)?.u32().ok().map(CodeObjectVersion)
            }
            _ => None,
        }
    }

    /// The target that it states, in its ELF header or, before v3, in its ISA note.
    pub fn target(&self) -> Option<TargetId> {
        self.elf_target().map(|target| target.id)
    }

    /// As [`target`](Self::target), with the generic version that the loader checks too.
    pub fn elf_target(&self) -> Option<ElfTarget> {
        let is_before_v3 = self.header.e_ident.abi_version == 0;
        let noted = is_before_v3.then(|| self.noted_target()).flatten();
        noted.map(|id| ElfTarget { id, generic_version: 0 }).or_else(|| flagged_target(self.header))
    }

    fn noted_target(&self) -> Option<TargetId> {
        let mut note = self.old_note(NOTE_ISA)?;
        let _name_lengths = note.u32().ok()?;
        let version = [note.u32().ok()?, note.u32().ok()?, note.u32().ok()?];
        TargetId::from_isa_note(version, self.old_note(NOTE_HSAIL).map(|_| self.e_flags()))
    }

    fn old_note(&self, kind: u32) -> Option<Cursor<'d>> {
        let note = self.notes().ok()?.into_iter().find(|it| it.name == AMD && it.kind == kind)?;
        Some(Cursor::new(note.payload, 0, "a note"))
    }
}

fn flagged_target(header: &Header) -> Option<ElfTarget> {
    let ident = &header.e_ident;
    ElfTarget::from_e_flags(ident.os_abi.0, ident.abi_version, header.e_flags(LE).0)
}

/// The target of `data` if it is a v3 code object, whose entry ID leaves out its features.
pub(crate) fn v3_target(data: &[u8]) -> Option<TargetId> {
    let header = read_header(data).ok()?;
    let is_v3 = header.e_machine(LE) == elf::EM_AMDGPU
        && (OsAbi(header.e_ident.os_abi.0), header.e_ident.abi_version) == (OsAbi::HSA, 1);
    flagged_target(header).filter(|_| is_v3).map(|target| target.id)
}
