//! The sections of an ELF file of any class.

use alloc::vec::Vec;

use object::elf;
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};
use object::{Endianness, SectionIndex};

use super::Error;
use super::image::{Name, Role, Section, slice};

const SHT_LLVM_OFFLOADING: elf::SectionType = elf::SectionType(0x6fff_4c0b);

/// One section for each header, or else one for each loaded segment.
pub(super) fn sections<Elf: FileHeader<Endian = Endianness>>(
    data: &[u8],
) -> Result<Vec<Section<'_>>, Error> {
    slice(data, 0, size_of::<Elf>() as u64, "ELF header")?;
    let invalid = |what, offset| move |_| Error::Invalid { what, offset };
    let header = Elf::parse(data).map_err(invalid("ELF header", 0))?;
    let endian = header.endian().map_err(invalid("ELF header", 0))?;

    let table: u64 = header.e_shoff(endian).into();
    let relocatable = header.e_type(endian) == elf::ET_REL;
    if table == 0 && !relocatable {
        return segments(header, endian, data);
    }
    let count = header.shnum(endian, data).unwrap_or(1);
    slice(data, table, u64::from(count) * size_of::<Elf::SectionHeader>() as u64, "section table")?;
    let headers = header.section_headers(endian, data).map_err(invalid("section table", table))?;
    match (headers, relocatable) {
        ([], true) => return Err(Error::Invalid { what: "section table", offset: table }),
        ([], false) => return segments(header, endian, data),
        _ => {}
    }
    let names = (header.section_strings_index(endian, data).ok())
        .and_then(|SectionIndex(index)| headers.get(index))
        .filter(|names| names.sh_type(endian) == elf::SHT_STRTAB)
        .and_then(|names| names.file_range(endian))
        .ok_or(Error::Invalid { what: "section name table index", offset: 0 })?;
    let names = slice(data, names.0, names.1, "section name table")?;

    let convert = |section: &Elf::SectionHeader| {
        let name = Name::at(names, section.sh_name(endian))
            .ok_or(Error::Invalid { what: "section name in the table", offset: table })?;
        let flags = section.sh_flags(endian);
        let offset = section.sh_offset(endian).into();
        let absent = section.sh_type(endian) == elf::SHT_NOBITS;
        // Empty sections of an object, and thread-local ones, overlap their neighbours.
        let overlaps = absent && (relocatable || flags.contains(elf::SHF_TLS));
        let address = if relocatable { offset } else { section.sh_addr(endian).into() };
        Ok(Section {
            role: match section.sh_type(endian) {
                SHT_LLVM_OFFLOADING => Role::OffloadBinaries,
                _ => Role::of(name),
            },
            address: (flags.contains(elf::SHF_ALLOC) && !overlaps).then_some(address),
            offset,
            size: section.sh_size(endian).into(),
            absent,
            executable: flags.contains(elf::SHF_EXECINSTR),
        })
    };
    headers.iter().map(convert).collect()
}

fn segments<'d, Elf: FileHeader<Endian = Endianness>>(
    header: &Elf,
    endian: Endianness,
    data: &'d [u8],
) -> Result<Vec<Section<'d>>, Error> {
    let offset = header.e_phoff(endian).into();
    let size = u64::from(header.e_phnum(endian)) * size_of::<Elf::ProgramHeader>() as u64;
    slice(data, offset, size, "program header table")?;
    let headers = (header.program_headers(endian, data))
        .map_err(|_| Error::Invalid { what: "program header table", offset })?;
    let convert = |segment: &Elf::ProgramHeader| {
        let flags = segment.p_flags(endian);
        let (offset, size) = segment.file_range(endian);
        // Wrappers are read-only at fixed addresses, where they need no relocation.
        let wrappers = flags.contains(elf::PF_W) || header.e_type(endian) == elf::ET_EXEC;
        Section {
            role: if wrappers { Role::DataSegment } else { Role::Other },
            address: Some(segment.p_vaddr(endian).into()),
            offset,
            size,
            absent: false,
            executable: flags.contains(elf::PF_X),
        }
    };
    Ok(headers.iter().filter(|s| s.p_type(endian) == elf::PT_LOAD).map(convert).collect())
}
