//! A code object's sections.

use alloc::vec::Vec;
use core::fmt;

use object::LittleEndian;
use object::elf::{self, SectionHeader64};
use object::read::elf::{FileHeader, SectionHeader};

use super::{CodeObject, LE};
use crate::error::Result;
use crate::position::Address;

/// What a section is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SectionClass {
    /// Machine code.
    Code,
    /// Constants, kernel descriptors and variables.
    Data,
    /// Notes and other metadata.
    Metadata,
    /// Symbol, string and hash tables.
    Symbols,
    /// DWARF.
    Debug,
    /// Relocations, comments and the rest.
    Other,
}

/// One section of a code object.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section<'d> {
    /// Its name, such as `.text`.
    pub name: &'d [u8],
    /// What it is for.
    pub class: SectionClass,
    /// Where it is loaded.
    pub address: Address,
    /// Its stored bytes. A section of zeros stores none.
    pub data: &'d [u8],
}

impl fmt::Debug for Section<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Section({}, {} bytes at {})",
            self.name.escape_ascii(),
            self.data.len(),
            self.address
        )
    }
}

impl<'d> CodeObject<'d> {
    /// Its sections, in table order.
    pub fn sections(&self) -> Result<Vec<Section<'d>>> {
        let damaged = self.damaged("the section table", self.header.e_shoff(LE));
        let mut cover = self.cover("the size of overlapping section names");
        let sections = self.sections.iter().skip(1).map(|section| {
            let name = self.sections.section_name(LE, section).map_err(&damaged)?;
            cover(name.len())?;
            let (class, address) = (classify(section, name), Address(section.sh_addr(LE)));
            Ok(Section {
                name,
                class,
                address,
                data: section.data(LE, self.data).map_err(&damaged)?,
            })
        });
        sections.collect()
    }

    /// The first section with this name.
    pub fn section(&self, name: &str) -> Result<Option<Section<'d>>> {
        Ok(self.sections()?.into_iter().find(|section| section.name == name.as_bytes()))
    }
}

fn classify(section: &SectionHeader64<LittleEndian>, name: &[u8]) -> SectionClass {
    let flags = section.sh_flags(LE);
    let unrelocated = name.strip_prefix(b".rela").or(name.strip_prefix(b".rel")).unwrap_or(name);
    match section.sh_type(LE) {
        _ if unrelocated.starts_with(b".debug") || name == b".eh_frame" => SectionClass::Debug,
        _ if name == b".AMDGPU.runtime_metadata" => SectionClass::Metadata,
        elf::SHT_NOTE => SectionClass::Metadata,
        elf::SHT_SYMTAB
        | elf::SHT_DYNSYM
        | elf::SHT_STRTAB
        | elf::SHT_SYMTAB_SHNDX
        | elf::SHT_HASH
        | elf::SHT_GNU_HASH => SectionClass::Symbols,
        elf::SHT_PROGBITS if flags.contains(elf::SHF_EXECINSTR) => SectionClass::Code,
        elf::SHT_PROGBITS if flags.contains(elf::SHF_ALLOC) => SectionClass::Data,
        _ => SectionClass::Other,
    }
}
