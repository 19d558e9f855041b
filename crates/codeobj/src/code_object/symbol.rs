//! Symbol tables, with linked and relocatable objects made to look alike.

use alloc::vec::Vec;

use object::elf::{self, SectionHeader64};
use object::read::elf::{FileHeader, SectionHeader, Sym, SymbolTable};
use object::{LittleEndian, SectionIndex, SymbolIndex};

use super::{CodeObject, Header, LE};
use crate::error::Result;
use crate::position::Address;

/// A byte of a section.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub(super) section: u32,
    pub(super) offset: u64,
}

impl Place {
    pub(super) fn plus(self, distance: i64) -> Option<Self> {
        Some(Self { offset: self.offset.checked_add_signed(distance)?, ..self })
    }
}

/// A symbol that is defined in a section.
#[derive(Clone, Copy)]
pub(super) struct Symbol {
    pub(super) kind: elf::SymbolType,
    pub(super) place: Place,
    pub(super) size: u64,
}

pub(super) struct Symbols<'o, 'd> {
    object: &'o CodeObject<'d>,
    table: SymbolTable<'d, Header>,
    /// The addresses and indexes of the executable sections, sorted.
    code_sections: Vec<(u64, u32)>,
}

impl<'o, 'd> Symbols<'o, 'd> {
    /// The symbols that a loader sees. They hold every kernel, and are far fewer than all.
    pub(super) fn exported(object: &'o CodeObject<'d>) -> Result<Self> {
        Self::first_of(object, elf::SHT_DYNSYM, elf::SHT_SYMTAB)
    }

    pub(super) fn all(object: &'o CodeObject<'d>) -> Result<Self> {
        Self::first_of(object, elf::SHT_SYMTAB, elf::SHT_DYNSYM)
    }

    fn first_of(
        object: &'o CodeObject<'d>,
        preferred: elf::SectionType,
        other: elf::SectionType,
    ) -> Result<Self> {
        let damaged = object.damaged("the symbol table", object.header.e_shoff(LE));
        let read = |kind| object.sections.symbols(LE, object.data, kind).map_err(&damaged);
        let table = read(preferred)?;
        let table = if table.len() > 1 { table } else { read(other)? };
        let mut code_sections: Vec<_> = (object.sections.enumerate())
            .filter(|(_, it)| it.sh_flags(LE).contains(elf::SHF_EXECINSTR) && it.sh_size(LE) > 0)
            .map(|(index, it)| (it.sh_addr(LE), index.0 as u32))
            .collect();
        code_sections.sort_unstable();
        Ok(Self { object, table, code_sections })
    }

    fn section(&self, index: u32) -> Option<&'d SectionHeader64<LittleEndian>> {
        self.object.sections.section(SectionIndex(index as usize)).ok()
    }

    pub(super) fn get(&self, index: SymbolIndex) -> Option<Symbol> {
        let symbol = self.table.symbol(index).ok()?;
        let section = self.table.symbol_section(LE, symbol, index).ok()??.0 as u32;
        // Code objects v1 are relocatable even though their sections have addresses.
        let base =
            if self.object.is_relocatable() { 0 } else { self.section(section)?.sh_addr(LE) };
        let place = Place { section, offset: symbol.st_value(LE).wrapping_sub(base) };
        Some(Symbol { kind: symbol.st_type(), place, size: symbol.st_size(LE) })
    }

    pub(super) fn of_kind(
        &self,
        wanted: impl Fn(elf::SymbolType) -> bool,
    ) -> impl Iterator<Item = (&'d elf::Sym64<LittleEndian>, Symbol)> {
        let symbols = self.table.enumerate().filter(move |(_, raw)| wanted(raw.st_type()));
        symbols.filter_map(|(index, raw)| Some((raw, self.get(index)?)))
    }

    pub(super) fn named(
        &self,
        wanted: impl Fn(elf::SymbolType) -> bool,
    ) -> Result<Vec<(&'d [u8], Symbol)>> {
        let strings = self.section(self.table.string_section().0 as u32);
        let damaged =
            self.object.damaged("a symbol's name", strings.map_or(0, |it| it.sh_offset(LE)));
        let mut cover = self.object.cover("the size of overlapping symbol names");
        let mut named = Vec::with_capacity(self.table.len() / 2);
        for (raw, symbol) in self.of_kind(wanted) {
            let name = self.table.symbol_name(LE, raw).map_err(&damaged)?;
            cover(name.len())?;
            named.push((name, symbol));
        }
        Ok(named)
    }

    pub(super) fn address(&self, place: Place) -> Address {
        let base = self.section(place.section).map_or(0, |section| section.sh_addr(LE));
        Address(base.wrapping_add(place.offset))
    }

    pub(super) fn file_offset(&self, place: Place) -> u64 {
        self.section(place.section).map_or(0, |it| it.sh_offset(LE).saturating_add(place.offset))
    }

    /// The place of an instruction in a linked object.
    pub(super) fn place_of(&self, address: Address) -> Option<Place> {
        let following = self.code_sections.partition_point(|&(start, _)| start <= address.0);
        let &(start, section) = self.code_sections[..following].last()?;
        Some(Place { section, offset: address.0 - start })
    }

    /// The bytes from `place` to the end of its section.
    pub(super) fn bytes_from(&self, place: Place) -> Option<&'d [u8]> {
        let data = self.section(place.section)?.data(LE, self.object.data).ok()?;
        data.get(usize::try_from(place.offset).ok()?..)
    }
}
