//! ELF notes, which hold a code object's metadata.

use alloc::vec::Vec;
use core::fmt;

use object::elf;
use object::read::elf::{FileHeader, NoteIterator, ProgramHeader, SectionHeader};
use smallvec::SmallVec;

use super::{CodeObject, Header, LE};
use crate::error::Result;

/// The owner of the notes of code objects v1 and v2.
pub(super) const AMD: &[u8] = b"AMD";

/// One note of a code object.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note<'d> {
    /// Its owner, without the NUL: `AMDGPU`, or `AMD` in old files.
    pub name: &'d [u8],
    /// Its type among that owner's notes. `AMDGPU` 32 is MessagePack metadata.
    pub kind: u32,
    /// Its content.
    pub payload: &'d [u8],
}

impl fmt::Debug for Note<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Note({} {}, {} bytes)", self.name.escape_ascii(), self.kind, self.payload.len())
    }
}

impl<'d> CodeObject<'d> {
    /// Its notes, in file order. A linker keeps one metadata note for each object that it was given.
    pub fn notes(&self) -> Result<Vec<Note<'d>>> {
        let sections = self.sections.iter().skip(1).filter(|it| it.sh_type(LE) == elf::SHT_NOTE);
        let mut areas: SmallVec<[_; 2]> = sections.filter_map(|it| it.file_range(LE)).collect();
        if areas.is_empty() {
            let segments = self.header.program_headers(LE, self.data);
            let segments =
                segments.map_err(self.damaged("the segment table", self.header.e_phoff(LE)))?;
            let segments = segments.iter().filter(|it| it.p_type(LE) == elf::PT_NOTE);
            areas.extend(segments.map(|it| it.file_range(LE)));
        }
        let mut cover = self.cover("the size of overlapping notes");
        let mut notes = Vec::new();
        for (offset, size) in areas.into_iter().filter(|&(_, size)| size > 0) {
            cover(size as usize)?;
            let damaged = self.damaged("a note", offset);
            // Parsing has checked that every section and segment lies inside the object.
            let area = &self.data[offset as usize..][..size as usize];
            // AMD's notes are padded to 4 bytes even in a section that is aligned to 8.
            let mut reader = NoteIterator::<Header>::new(LE, 4, area).map_err(&damaged)?;
            while let Some(note) = reader.next().map_err(&damaged)? {
                notes.push(Note {
                    name: note.name(),
                    kind: note.n_type(LE).0,
                    payload: note.desc(),
                });
            }
        }
        Ok(notes)
    }
}
