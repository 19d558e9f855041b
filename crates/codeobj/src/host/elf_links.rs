//! The relocations and symbols of a 64-bit little-endian ELF file.

use alloc::vec::Vec;

use object::elf::{self, Dyn64, FileHeader64, ProgramHeader64, Rela64, SectionHeader64, Sym64};
use object::read::elf::{Crel, Dyn, FileHeader, ProgramHeader, SectionHeader, Sym, SymbolTable};
use object::{LittleEndian as LE, Pod, SectionIndex, SymbolIndex};

use super::Error;
use super::image::{Image, Name, slice};
use super::links::{Fixup, Referent, Symbol};

type Header = FileHeader64<LE>;

/// The linker's view of an ELF file.
pub(super) struct ElfLinks<'a, 'd> {
    image: &'a Image<'d>,
    header: &'d Header,
    /// The processor's relocation type for "load address plus addend".
    relative: elf::RelocationType,
}

impl<'a, 'd> ElfLinks<'a, 'd> {
    pub(super) fn new(image: &'a Image<'d>) -> Result<Self, Error> {
        let header = Header::parse(image.data).ok().filter(|header| header.is_little_endian());
        let header = header.ok_or(Error::UnsupportedHost)?;
        let relative = match header.e_machine(LE) {
            elf::EM_X86_64 => elf::R_X86_64_RELATIVE,
            elf::EM_AARCH64 => elf::R_AARCH64_RELATIVE,
            elf::EM_PPC64 => elf::R_PPC64_RELATIVE,
            elf::EM_RISCV => elf::R_RISCV_RELATIVE,
            elf::EM_LOONGARCH => elf::R_LARCH_RELATIVE,
            _ => return Err(Error::UnsupportedHost),
        };
        Ok(Self { image, header, relative })
    }

    /// The relocations whose place is `wanted`.
    pub(super) fn fixups(&self, wanted: &dyn Fn(u64) -> bool) -> Result<Vec<Fixup<'d>>, Error> {
        match self.header.e_type(LE) {
            elf::ET_REL => self.static_fixups(wanted),
            _ => self.dynamic_fixups(wanted),
        }
    }

    /// Goes by the dynamic segment, as the loader does, so that it needs no section headers.
    /// Packed relative relocations need no entry: their place already holds the address.
    fn dynamic_fixups(&self, wanted: &dyn Fn(u64) -> bool) -> Result<Vec<Fixup<'d>>, Error> {
        let segments = self.segments()?;
        let (tags, offset) = self.dynamic_table()?;
        // By segment, since one table can span several sections.
        let table = |start| {
            let address = tag(tags, start)?;
            segments.iter().filter(|s| s.p_type(LE) == elf::PT_LOAD).find_map(|segment| {
                let skip = usize::try_from(address.checked_sub(segment.p_vaddr(LE))?).ok()?;
                segment.data(LE, self.image.data).ok()?.get(skip..).filter(|rest| !rest.is_empty())
            })
        };
        let symbols: &[Sym64<LE>] = array(table(elf::DT_SYMTAB).unwrap_or_default());
        let strings = table(elf::DT_STRTAB).unwrap_or_default();

        let mut fixups = Vec::new();
        for (start, size) in [(elf::DT_RELA, elf::DT_RELASZ), (elf::DT_JMPREL, elf::DT_PLTRELSZ)] {
            let Some(size) = tag(tags, size).filter(|&size| size > 0) else { continue };
            let bytes = table(start).and_then(|bytes| bytes.get(..usize::try_from(size).ok()?));
            let bytes = bytes.ok_or(Error::Invalid {
                what: "relocation table address in the dynamic table",
                offset,
            })?;
            for relocation in array::<Rela64<LE>>(bytes) {
                let Crel { r_offset: place, r_sym, r_type, r_addend } =
                    Crel::from_rela(relocation, LE, false);
                if !wanted(place) {
                    continue;
                }
                let base = match symbols.get(r_sym as usize) {
                    _ if r_type == self.relative => Referent::Address(0),
                    Some(symbol) if r_sym != 0 => referent(symbol, strings, Some(0)),
                    _ => Referent::Unknown,
                };
                fixups.push(Fixup::direct(place, base.plus(r_addend)));
            }
        }
        Ok(fixups)
    }

    fn static_fixups(&self, wanted: &dyn Fn(u64) -> bool) -> Result<Vec<Fixup<'d>>, Error> {
        let data = self.image.data;
        let (symbols, strings) = self.symbol_table(elf::SHT_SYMTAB)?;
        let mut fixups = Vec::new();
        // Tables that share bytes would multiply the work.
        let mut unread = data.len() as u64;
        for section in self.section_headers()? {
            let target = self.section_address(SectionIndex(section.sh_info(LE) as usize));
            let (Some(start), elf::SHT_RELA | elf::SHT_CREL) = (target, section.sh_type(LE)) else {
                continue;
            };
            let invalid =
                || Error::Invalid { what: "relocation table", offset: section.sh_offset(LE) };
            unread = unread.checked_sub(section.sh_size(LE)).ok_or_else(invalid)?;
            let mut add = |relocation: Crel| {
                let place = start.wrapping_add(relocation.r_offset);
                if wanted(place) {
                    let index = SymbolIndex(relocation.r_sym as usize);
                    let base = symbols.symbol(index).map_or(Referent::Unknown, |symbol| {
                        referent(symbol, strings, self.symbol_base(&symbols, symbol, index))
                    });
                    fixups.push(self.static_fixup(place, base, relocation));
                }
            };
            if let Some((table, _)) = section.rela(LE, data).map_err(|_| invalid())? {
                table.iter().for_each(|relocation| add(Crel::from_rela(relocation, LE, false)));
            } else if let Some((table, _)) = section.crel(LE, data).map_err(|_| invalid())? {
                for relocation in table {
                    add(relocation.map_err(|_| invalid())?);
                }
            }
        }
        Ok(fixups)
    }

    /// Applies a relocation as if the GOT were at address 0.
    fn static_fixup(&self, place: u64, symbol: Referent<'d>, relocation: Crel) -> Fixup<'d> {
        let addend = relocation.r_addend;
        // A relative field counts from its own end, which its addend allows for.
        let (referent, indirect) = match relocation.r_type {
            _ if !self.is_x86_64() => (symbol.plus(addend), false),
            elf::R_X86_64_PC32 | elf::R_X86_64_PLT32 => (symbol.plus(addend).plus(4), false),
            elf::R_X86_64_GOTPC32 => (Referent::Address(4).plus(addend), false),
            elf::R_X86_64_GOTPC64 => (Referent::Address(place.wrapping_neg()).plus(addend), false),
            elf::R_X86_64_GOT64
            | elf::R_X86_64_GOTPCREL
            | elf::R_X86_64_GOTPCRELX
            | elf::R_X86_64_REX_GOTPCRELX => (symbol, true),
            _ => (symbol.plus(addend), false),
        };
        Fixup { place, referent, indirect }
    }

    pub(super) fn is_x86_64(&self) -> bool {
        self.header.e_machine(LE) == elf::EM_X86_64
    }

    /// The functions and pointer-sized variables of the fullest symbol table.
    pub(super) fn symbols(&self) -> Result<Vec<Symbol<'d>>, Error> {
        let (symbols, strings) = match self.symbol_table(elf::SHT_SYMTAB)? {
            (symbols, _) if symbols.is_empty() => self.symbol_table(elf::SHT_DYNSYM)?,
            table => table,
        };
        let convert = |(index, symbol): (SymbolIndex, &Sym64<LE>)| {
            let is_function = match symbol.st_type() {
                elf::STT_FUNC => true,
                elf::STT_OBJECT if symbol.st_size(LE) == 8 => false,
                _ => return None,
            };
            let base = self.symbol_base(&symbols, symbol, index);
            let address = referent(symbol, strings, base).address()?;
            Some(Symbol { name: Name::at(strings, symbol.st_name(LE))?, address, is_function })
        };
        Ok(symbols.enumerate().filter_map(convert).collect())
    }

    /// The addresses of `.init_array`, for a file that has no section headers to say so.
    #[cfg(feature = "x86")]
    pub(super) fn init_array(&self) -> Result<core::ops::Range<u64>, Error> {
        let (tags, _) = self.dynamic_table()?;
        let [start, size] = [elf::DT_INIT_ARRAY, elf::DT_INIT_ARRAYSZ].map(|t| tag(tags, t));
        Ok(start.zip(size).map_or(0..0, |(start, size)| start..start.saturating_add(size)))
    }

    fn segments(&self) -> Result<&'d [ProgramHeader64<LE>], Error> {
        let offset = self.header.e_phoff(LE);
        (self.header.program_headers(LE, self.image.data))
            .map_err(|_| Error::Invalid { what: "program header table", offset })
    }

    /// The dynamic table, which is empty in a static program, and its offset.
    fn dynamic_table(&self) -> Result<(&'d [Dyn64<LE>], u64), Error> {
        let segment = self.segments()?.iter().find(|s| s.p_type(LE) == elf::PT_DYNAMIC);
        let (offset, size) = segment.map_or((0, 0), |segment| segment.file_range(LE));
        Ok((array(slice(self.image.data, offset, size, "dynamic table")?), offset))
    }

    fn section_headers(&self) -> Result<&'d [SectionHeader64<LE>], Error> {
        (self.header.section_headers(LE, self.image.data))
            .map_err(|_| Error::Invalid { what: "section table", offset: self.header.e_shoff(LE) })
    }

    fn section_address(&self, SectionIndex(index): SectionIndex) -> Option<u64> {
        self.image.sections.get(index)?.address
    }

    /// What a symbol's value counts from.
    fn symbol_base(
        &self,
        symbols: &SymbolTable<'d, Header>,
        symbol: &Sym64<LE>,
        index: SymbolIndex,
    ) -> Option<u64> {
        match self.header.e_type(LE) {
            elf::ET_REL => self.section_address(symbols.symbol_section(LE, symbol, index).ok()??),
            _ => Some(0),
        }
    }

    fn symbol_table(
        &self,
        kind: elf::SectionType,
    ) -> Result<(SymbolTable<'d, Header>, &'d [u8]), Error> {
        let data = self.image.data;
        let read = || {
            let sections = self.header.sections(LE, data)?;
            let symbols = sections.symbols(LE, data, kind)?;
            let strings = match symbols.string_section() {
                SectionIndex(0) => &[],
                index => sections.section(index)?.data(LE, data)?,
            };
            object::Result::Ok((symbols, strings))
        };
        read().map_err(|_| Error::Invalid {
            what: "symbol table in the section table",
            offset: self.header.e_shoff(LE),
        })
    }
}

fn tag(table: &[Dyn64<LE>], tag: elf::DynamicTag) -> Option<u64> {
    let mut entries = table.iter().take_while(|entry| entry.d_tag(LE) != elf::DT_NULL);
    entries.find(|entry| entry.d_tag(LE) == tag).map(|entry| entry.d_val(LE))
}

fn referent<'d>(symbol: &Sym64<LE>, strings: &'d [u8], base: Option<u64>) -> Referent<'d> {
    if symbol.is_undefined(LE) {
        Name::at(strings, symbol.st_name(LE)).map_or(Referent::Unknown, Referent::Import)
    } else {
        base.map_or(Referent::Unknown, |at| Referent::Address(at.wrapping_add(symbol.st_value(LE))))
    }
}

/// As many whole records as `bytes` holds.
fn array<T: Pod>(bytes: &[u8]) -> &[T] {
    object::slice_from_bytes(bytes, bytes.len() / size_of::<T>()).map_or(&[], |(array, _)| array)
}
