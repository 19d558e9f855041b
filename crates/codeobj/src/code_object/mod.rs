//! Code objects: the ELF files that hold AMD GPU machine code.

mod identity;
mod kernel_symbol;
mod note;
mod section;
mod symbol;

use core::fmt;

use object::LittleEndian;
use object::elf::{self, FileHeader64, ProgramHeader64, SectionHeader64};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, SectionTable};

pub(crate) use self::identity::v3_target;
pub use self::identity::{CodeObjectVersion, OsAbi};
pub use self::kernel_symbol::{Code, Function, KernelSymbol, LaunchRecord};
pub use self::note::Note;
pub use self::section::{Section, SectionClass};
use crate::cursor::{Cursor, slice};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{Coverage, Limits};
use crate::position::{FileOffset, Position};

type Header = FileHeader64<LittleEndian>;
const LE: LittleEndian = LittleEndian;
const WHAT: &str = "a code object";

/// A code object of any version, linked or relocatable.
///
/// Parsing reads the ELF header and the section table. Everything else is read when asked for.
#[derive(Clone, Copy)]
pub struct CodeObject<'d> {
    data: &'d [u8],
    header: &'d Header,
    sections: SectionTable<'d, Header>,
    /// Where `data` starts, for errors.
    origin: Position,
    limits: Limits,
}

impl<'d> CodeObject<'d> {
    /// Reads the code object at the start of `data`.
    pub fn parse(data: &'d [u8]) -> Result<Self> {
        Self::parse_with(data, &Limits::default())
    }

    /// As [`parse`](Self::parse), with other limits.
    pub fn parse_with(data: &'d [u8], limits: &Limits) -> Result<Self> {
        Self::parse_at(data, FileOffset(0).into(), limits)
    }

    pub(crate) fn parse_at(data: &'d [u8], origin: Position, limits: &Limits) -> Result<Self> {
        let object = Self::parse_elf(data, origin, limits).map_err(|error| error.inside(origin))?;
        if !object.is_for_amd_gpu() {
            let value = object.header.e_machine(LE).0.into();
            let error = ErrorKind::BadValue { what: "the code object's machine", value };
            return Err(object.error(error, 18));
        }
        Ok(object)
    }

    fn parse_elf(data: &'d [u8], origin: Position, limits: &Limits) -> Result<Self> {
        let header = read_header(data)?;
        slice(data, 0, total_size(data)?, WHAT)?;
        let sections = header.sections(LE, data).map_err(|error| bad_table(header, error))?;
        let mut coverage = Coverage::new("the size of overlapping sections", data.len(), limits);
        let mut ranges = sections.iter().skip(1).filter_map(|section| section.file_range(LE));
        ranges.try_for_each(|(_, size)| coverage.add(size as usize))?;
        Ok(Self { data, header, sections, origin, limits: *limits })
    }

    /// HCC wrote no machine number until 2017, so only their notes identify its files.
    fn is_for_amd_gpu(&self) -> bool {
        match self.header.e_machine(LE) {
            elf::EM_AMDGPU => true,
            elf::EM_NONE => self.notes().is_ok_and(|all| all.iter().any(|it| it.name == note::AMD)),
            _ => false,
        }
    }

    /// Its bytes.
    pub fn data(&self) -> &'d [u8] {
        self.data
    }

    /// Whether it has yet to be linked (`ET_REL`).
    pub fn is_relocatable(&self) -> bool {
        self.header.e_type(LE) == elf::ET_REL
    }

    fn error(&self, kind: ErrorKind, offset: u64) -> Error {
        kind.at(0).inside(self.origin.plus(offset))
    }

    /// Turns the ELF reader's complaint about the structure at `offset` into our error.
    fn damaged(&self, what: &'static str, offset: u64) -> impl Fn(object::Error) -> Error {
        move |error| self.error(ErrorKind::malformed(what, error), offset)
    }

    /// Counts parts that a damaged object could make overlap.
    fn cover(&self, what: &'static str) -> impl FnMut(usize) -> Result<()> {
        let mut coverage = Coverage::new(what, self.data.len(), &self.limits);
        move |size| coverage.add(size).map_err(|error| error.inside(self.origin))
    }
}

impl fmt::Debug for CodeObject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CodeObject")
            .field("version", &self.version())
            .field("target", &self.target())
            .field("size", &self.data.len())
            .finish_non_exhaustive()
    }
}

fn read_header(data: &[u8]) -> Result<&Header> {
    Cursor::after_magic(data, &elf::ELFMAG, WHAT)?;
    let bytes = slice(data, 0, size_of::<Header>() as u64, WHAT)?;
    let header = Header::parse(bytes).and_then(|header| header.endian().map(|_| header));
    let unsupported = "it is not a 64-bit little-endian ELF file";
    header.map_err(|_| ErrorKind::malformed("the code object", unsupported).at(4))
}

fn bad_table(header: &Header, error: object::Error) -> Error {
    ErrorKind::malformed("the section table", error).at(0).inside(FileOffset(header.e_shoff(LE)))
}

/// Whether the ELF header allows a code object. Telling for sure can take the notes.
pub(crate) fn may_be_code_object(data: &[u8]) -> bool {
    read_header(data).is_ok_and(|it| matches!(it.e_machine(LE), elf::EM_AMDGPU | elf::EM_NONE))
}

/// Whether an ELF file is a code object rather than a host file.
pub(crate) fn is_code_object(data: &[u8]) -> bool {
    match data.get(18..20) {
        Some(machine) if machine == elf::EM_AMDGPU.0.to_le_bytes() => true,
        // One that is too damaged to tell is an error either way.
        _ => may_be_code_object(data) && CodeObject::parse(data).is_ok(),
    }
}

/// The ELF file at the start of `data`, if it is all there.
pub(crate) fn leading(data: &[u8]) -> Option<&[u8]> {
    data.get(..total_size(data).ok()?.try_into().ok()?)
}

/// The length of the ELF file that starts with `prefix`: the end of its last table, section or
/// segment. If a table is not all there, the error says how much is needed.
pub(crate) fn total_size(prefix: &[u8]) -> Result<u64> {
    const SECTION: u64 = size_of::<SectionHeader64<LittleEndian>>() as u64;
    const SEGMENT: u64 = size_of::<ProgramHeader64<LittleEndian>>() as u64;
    let header = read_header(prefix)?;
    let bad = |error| bad_table(header, error);
    let table_end = |offset: u64, size: u64| match offset {
        0 => Ok(0),
        _ => slice(prefix, offset, size, WHAT).map(|_| offset + size),
    };
    // The first section header holds the counts that are too large for the file header.
    table_end(header.e_shoff(LE), SECTION * u64::from(header.e_shnum(LE).max(1)))?;
    let (section_count, segment_count) =
        (header.shnum(LE, prefix).map_err(bad)?, header.phnum(LE, prefix).map_err(bad)?);
    let tables = table_end(header.e_shoff(LE), SECTION * u64::from(section_count))?
        .max(table_end(header.e_phoff(LE), SEGMENT * u64::from(segment_count))?);

    let sections = header.section_headers(LE, prefix).map_err(bad)?.iter().skip(1);
    let segments = header.program_headers(LE, prefix).map_err(bad)?.iter();
    let ranges =
        sections.filter_map(|it| it.file_range(LE)).chain(segments.map(|it| it.file_range(LE)));
    let ends =
        ranges.filter(|&(_, size)| size > 0).map(|(offset, size)| offset.saturating_add(size));
    Ok(ends.fold(tables.max(size_of::<Header>() as u64), u64::max))
}
