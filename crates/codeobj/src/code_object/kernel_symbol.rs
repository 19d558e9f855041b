//! Kernels as the symbol table knows them.

use alloc::vec::Vec;
use core::fmt;

use object::elf;
use object::read::elf::{Rela, SectionHeader};

use super::symbol::{Place, Symbol, Symbols};
use super::{CodeObject, LE};
use crate::descriptor::{KernelDescriptor, KernelHeader};
use crate::error::{ErrorKind, Result};
use crate::position::Address;

const DESCRIPTOR_SUFFIX: &[u8] = b".kd";
/// Where a descriptor keeps the distance to its code.
const ENTRY_OFFSET_FIELD: u64 = 16;
const STT_AMDGPU_HSA_KERNEL: elf::SymbolType = elf::SymbolType(10);
const R_AMDGPU_REL64: elf::RelocationType = elf::RelocationType(5);

/// What the GPU's dispatcher reads to launch a kernel.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum LaunchRecord<'d> {
    /// The kernel descriptor of v3 and later.
    Descriptor(&'d [u8; 64]),
    /// The `amd_kernel_code_t` of v1 and v2.
    Header(&'d [u8; 256]),
}

impl<'d> LaunchRecord<'d> {
    /// Its bytes.
    pub fn bytes(self) -> &'d [u8] {
        match self {
            Self::Descriptor(bytes) => bytes,
            Self::Header(bytes) => bytes,
        }
    }

    /// The decoded descriptor, from v3 on.
    pub fn descriptor(self) -> Option<KernelDescriptor> {
        match self {
            Self::Descriptor(bytes) => Some(KernelDescriptor::from_bytes(bytes)),
            Self::Header(_) => None,
        }
    }

    /// The decoded kernel header, before v3.
    pub fn header(self) -> Option<KernelHeader> {
        match self {
            Self::Descriptor(_) => None,
            Self::Header(bytes) => Some(KernelHeader::from_bytes(bytes)),
        }
    }
}

impl fmt::Debug for LaunchRecord<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Descriptor(bytes) => KernelDescriptor::from_bytes(bytes).fmt(f),
            Self::Header(bytes) => KernelHeader::from_bytes(bytes).fmt(f),
        }
    }
}

/// A run of machine code.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Code<'d> {
    /// The address of its first instruction.
    pub entry: Address,
    /// Its instructions: as many as its symbol states, or else all up to the next function.
    pub bytes: &'d [u8],
}

impl Code<'_> {
    /// Whether `address` lies in it.
    pub fn contains(&self, address: Address) -> bool {
        address.0.checked_sub(self.entry.0).is_some_and(|inside| inside < self.bytes.len() as u64)
    }
}

impl fmt::Debug for Code<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Code({} bytes at {})", self.bytes.len(), self.entry)
    }
}

/// A function symbol: a kernel, a function that kernels call, or a graphics shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function<'d> {
    /// Its name.
    pub name: &'d [u8],
    /// Its code.
    pub code: Code<'d>,
}

/// A kernel that a runtime can launch, whether or not metadata describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelSymbol<'d> {
    /// The symbol that a runtime looks up: `<name>.kd` from v3 on, and the name itself before.
    pub symbol: &'d [u8],
    /// The address of that symbol, which a dispatch packet holds.
    pub address: Address,
    /// What lies there.
    pub record: LaunchRecord<'d>,
    /// Its code, unless the record points outside this object.
    pub code: Option<Code<'d>>,
}

impl<'d> KernelSymbol<'d> {
    /// The kernel's name: its symbol without `.kd`.
    pub fn name(&self) -> &'d [u8] {
        self.symbol.strip_suffix(DESCRIPTOR_SUFFIX).unwrap_or(self.symbol)
    }
}

impl<'d> CodeObject<'d> {
    /// Its kernels, in the order of their symbols' addresses.
    pub fn kernel_symbols(&self) -> Result<Vec<KernelSymbol<'d>>> {
        let symbols = Symbols::exported(self)?;
        let wanted = |kind| kind == elf::STT_OBJECT || kind == STT_AMDGPU_HSA_KERNEL;
        let mut records = symbols.named(wanted)?;
        records.retain(|(name, it)| {
            it.kind == STT_AMDGPU_HSA_KERNEL || name.ends_with(DESCRIPTOR_SUFFIX)
        });
        records.sort_by_key(|(_, symbol)| symbol.place);

        let relocated_entries = self.relocated_entries(&symbols)?;
        let mut extents = Extents::new(&symbols);
        let mut looked_at_locals = false;
        let mut cover = self.cover("the size of overlapping kernels");
        let mut kernels = Vec::with_capacity(records.len());
        for (name, symbol) in records {
            let record = self.launch_record(&symbols, symbol)?;
            let address = symbols.address(symbol.place);
            let entry = match record {
                LaunchRecord::Header(bytes) => {
                    symbol.place.plus(KernelHeader::from_bytes(bytes).entry_offset())
                }
                LaunchRecord::Descriptor(_) if self.is_relocatable() => {
                    let found =
                        relocated_entries.binary_search_by_key(&symbol.place, |&(at, _)| at);
                    found.ok().map(|index| relocated_entries[index].1)
                }
                LaunchRecord::Descriptor(bytes) => {
                    let offset = KernelDescriptor::from_bytes(bytes).entry_offset();
                    symbols.place_of(Address(address.0.wrapping_add_signed(offset)))
                }
            };
            let start =
                if symbol.kind == STT_AMDGPU_HSA_KERNEL { Some(symbol.place) } else { entry };
            if !looked_at_locals && start.is_some_and(|start| extents.stated_end(start).is_none()) {
                extents = Extents::new(&Symbols::all(self)?);
                looked_at_locals = true;
            }
            let code =
                start.zip(entry).and_then(|(start, entry)| extents.code(&symbols, start, entry));
            cover(code.map_or(0, |code| code.bytes.len()))?;
            kernels.push(KernelSymbol { symbol: name, address, record, code });
        }
        Ok(kernels)
    }

    /// Its function symbols, local ones too, in table order.
    pub fn functions(&self) -> Result<Vec<Function<'d>>> {
        let symbols = Symbols::all(self)?;
        let extents = Extents::new(&symbols);
        let named = symbols.named(|kind| kind == elf::STT_FUNC)?.into_iter();
        let functions = named.filter_map(|(name, Symbol { place, .. })| {
            Some(Function { name, code: extents.code(&symbols, place, place)? })
        });
        Ok(functions.collect())
    }

    fn launch_record(&self, symbols: &Symbols<'_, 'd>, symbol: Symbol) -> Result<LaunchRecord<'d>> {
        let rest = symbols.bytes_from(symbol.place).unwrap_or_default();
        let (record, needed) = match symbol.kind {
            STT_AMDGPU_HSA_KERNEL => (rest.first_chunk().map(LaunchRecord::Header), 256),
            _ => (rest.first_chunk().map(LaunchRecord::Descriptor), 64),
        };
        record.ok_or_else(|| {
            let available = rest.len() as u64;
            let error = ErrorKind::Truncated { what: "a kernel descriptor", needed, available };
            self.error(error, symbols.file_offset(symbol.place))
        })
    }

    /// For each descriptor of a relocatable object, where its code is. Sorted by descriptor.
    fn relocated_entries(&self, symbols: &Symbols<'_, 'd>) -> Result<Vec<(Place, Place)>> {
        let mut entries = Vec::new();
        for section in self.sections.iter().filter(|_| self.is_relocatable()) {
            let damaged = self.damaged("a relocation section", section.sh_offset(LE));
            let Some((relocations, _)) = section.rela(LE, self.data).map_err(damaged)? else {
                continue;
            };
            let descriptors =
                relocations.iter().filter(|it| it.r_type(LE, false) == R_AMDGPU_REL64);
            entries.extend(descriptors.filter_map(|relocation| {
                let offset = relocation.r_offset(LE).checked_sub(ENTRY_OFFSET_FIELD)?;
                let target = symbols.get(relocation.symbol(LE, false)?)?;
                // The addend makes up for the field's distance from the descriptor's start.
                let distance = relocation.r_addend(LE).checked_sub(ENTRY_OFFSET_FIELD as i64)?;
                Some((Place { section: section.sh_info(LE), offset }, target.place.plus(distance)?))
            }));
        }
        entries.sort_unstable();
        Ok(entries)
    }
}

/// Where functions start, and how long they say they are.
struct Extents(Vec<(Place, u64)>);

impl Extents {
    fn new(symbols: &Symbols<'_, '_>) -> Self {
        let functions =
            symbols.of_kind(|kind| kind == elf::STT_FUNC || kind == STT_AMDGPU_HSA_KERNEL);
        let mut starts: Vec<_> = functions.map(|(_, symbol)| (symbol.place, symbol.size)).collect();
        starts.sort_unstable();
        Self(starts)
    }

    /// The index after the last function that starts at or before `place`.
    fn after(&self, place: Place) -> usize {
        self.0.partition_point(|&(start, _)| start <= place)
    }

    fn stated_end(&self, start: Place) -> Option<u64> {
        let &(found, size) = self.0[..self.after(start)].last()?;
        (found == start && size > 0).then(|| start.offset.saturating_add(size))
    }

    /// The code from `entry` on, of the function whose symbol is at `start`.
    fn code<'d>(&self, symbols: &Symbols<'_, 'd>, start: Place, entry: Place) -> Option<Code<'d>> {
        let rest = symbols.bytes_from(entry)?;
        // Hand-written assembly often states no size.
        let next =
            || self.0.get(self.after(entry)).filter(|(next, _)| next.section == entry.section);
        let stated = self.stated_end(start).filter(|&end| end > entry.offset);
        let end = stated.or_else(|| next().map(|(next, _)| next.offset));
        let length = end.map_or(u64::MAX, |end| end - entry.offset).min(rest.len() as u64);
        Some(Code { entry: symbols.address(entry), bytes: &rest[..length as usize] })
    }
}
