//! The sections, relocations and symbols of a COFF object.

use alloc::vec::Vec;

use object::pe::{self, ImageSectionHeader};
use object::read::coff::{CoffHeader, SectionTable, Symbol as _, SymbolTable};
use object::{LittleEndian as LE, SymbolIndex};

use super::Error;
use super::image::{Image, Name, Role, Section, slice};
use super::links::{Fixup, Referent};

/// The tables of a COFF object, plain or "bigobj".
pub(super) struct Coff<'d, Header: CoffHeader> {
    header: &'d Header,
    sections: SectionTable<'d>,
    symbols: SymbolTable<'d, &'d [u8], Header>,
    strings: &'d [u8],
}

impl<'d, Header: CoffHeader> Coff<'d, Header> {
    pub(super) fn parse(data: &'d [u8]) -> Result<Self, Error> {
        slice(data, 0, size_of::<Header>() as u64, "COFF header")?;
        let mut offset = 0;
        let header = Header::parse(data, &mut offset)
            .map_err(|_| Error::Invalid { what: "COFF header", offset: 0 })?;
        let sections = section_table(header, data, offset)?;
        let strings = string_table(header, data)?;
        let offset = header.pointer_to_symbol_table().into();
        let symbols =
            header.symbols(data).map_err(|_| Error::Invalid { what: "symbol table", offset })?;
        Ok(Self { header, sections, symbols, strings })
    }

    pub(super) fn sections(&self) -> Result<Vec<Section<'d>>, Error> {
        let convert = |header: &'d ImageSectionHeader| {
            let offset = header.pointer_to_raw_data.get(LE).into();
            let name = section_name(header, self.strings)
                .ok_or(Error::Invalid { what: "name for the section", offset })?;
            let flags = header.characteristics.get(LE);
            let absent = flags.contains(pe::IMAGE_SCN_CNT_UNINITIALIZED_DATA);
            Ok(Section {
                role: Role::of(name),
                address: (!absent).then_some(offset),
                offset,
                size: header.size_of_raw_data.get(LE).into(),
                absent,
                executable: flags.contains(pe::IMAGE_SCN_MEM_EXECUTE),
            })
        };
        self.sections.iter().map(convert).collect()
    }

    /// The relocations whose place is `wanted`.
    pub(super) fn fixups(
        &self,
        image: &Image<'d>,
        wanted: &dyn Fn(u64) -> bool,
    ) -> Result<Vec<Fixup<'d>>, Error> {
        let pointer = match self.header.machine() {
            pe::IMAGE_FILE_MACHINE_AMD64 => pe::IMAGE_REL_AMD64_ADDR64,
            pe::IMAGE_FILE_MACHINE_ARM64 => pe::IMAGE_REL_ARM64_ADDR64,
            _ => return Err(Error::UnsupportedHost),
        };
        let mut fixups = Vec::new();
        // Tables that share bytes would multiply the work.
        let mut unread = image.data.len();
        for header in self.sections.iter() {
            let offset = header.pointer_to_relocations.get(LE).into();
            let invalid = || Error::Invalid { what: "relocation table", offset };
            let table = header.coff_relocations(image.data).map_err(|_| invalid())?;
            unread = unread.checked_sub(size_of_val(table)).ok_or_else(invalid)?;
            for relocation in table {
                let place = u64::from(header.pointer_to_raw_data.get(LE))
                    + u64::from(relocation.virtual_address.get(LE));
                if !wanted(place) {
                    continue;
                }
                // The addend is stored at the place.
                let stored = image.bytes_at(place).unwrap_or_default();
                let addend = if relocation.typ.get(LE) == pointer {
                    stored.first_chunk().map(|bytes| i64::from_le_bytes(*bytes))
                } else {
                    stored.first_chunk().map(|bytes| i32::from_le_bytes(*bytes).into())
                };
                let base = self.referent(image, relocation.symbol());
                let referent = base.zip(addend).map(|(base, addend)| base.plus(addend));
                fixups.push(Fixup::direct(place, referent.unwrap_or(Referent::Unknown)));
            }
        }
        Ok(fixups)
    }

    fn referent(&self, image: &Image<'d>, index: SymbolIndex) -> Option<Referent<'d>> {
        let symbol = self.symbols.symbol(index).ok()?;
        Some(match symbol.section() {
            Some(section) => {
                let start = image.sections.get(section.0.checked_sub(1)?)?.address?;
                Referent::Address(start + u64::from(symbol.value()))
            }
            None => Referent::Import(self.symbol_name(symbol)?),
        })
    }

    fn symbol_name(&self, symbol: &'d Header::Symbol) -> Option<Name<'d>> {
        match symbol.raw_name() {
            &[0, 0, 0, 0, a, b, c, d] => Name::at(self.strings, u32::from_le_bytes([a, b, c, d])),
            short => Some(Name(short)),
        }
    }
}

/// Whether an object of either form is for x86-64.
#[cfg(feature = "x86")]
pub(super) fn is_x86_64(data: &[u8]) -> bool {
    let machine = (pe::AnonObjectHeaderBigobj::parse(data, &mut 0).map(CoffHeader::machine))
        .or_else(|_| pe::ImageFileHeader::parse(data, &mut 0).map(CoffHeader::machine));
    machine == Ok(pe::IMAGE_FILE_MACHINE_AMD64)
}

pub(super) fn section_table<'d>(
    header: &impl CoffHeader,
    data: &'d [u8],
    offset: u64,
) -> Result<SectionTable<'d>, Error> {
    let size = u64::from(header.number_of_sections()) * size_of::<ImageSectionHeader>() as u64;
    slice(data, offset, size, "section table")?;
    header.sections(data, offset).map_err(|_| Error::Invalid { what: "section table", offset })
}

/// The table of long names, which follows the symbols and starts with its own size.
pub(super) fn string_table<'d, Header: CoffHeader>(
    header: &Header,
    data: &'d [u8],
) -> Result<&'d [u8], Error> {
    if header.pointer_to_symbol_table() == 0 {
        return Ok(&[]);
    }
    let offset = u64::from(header.pointer_to_symbol_table())
        + u64::from(header.number_of_symbols()) * size_of::<Header::Symbol>() as u64;
    let size = slice(data, offset, 4, "string table")?.first_chunk().copied().unwrap_or_default();
    slice(data, offset, u32::from_le_bytes(size).into(), "string table")
}

pub(super) fn section_name<'d>(
    header: &'d ImageSectionHeader,
    strings: &'d [u8],
) -> Option<Name<'d>> {
    match header.name_offset().ok()? {
        Some(offset) => Name::at(strings, offset),
        None => Some(Name(&header.name)),
    }
}
