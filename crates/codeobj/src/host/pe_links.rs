//! The imports and base relocations of a 64-bit PE image.

use alloc::vec::Vec;

use object::LittleEndian as LE;
use object::pe::{self, ImageNtHeaders64};
use object::read::pe::{ImageThunkData, PeFile64};
use object::{Architecture, Object};

use super::Error;
use super::image::{Image, Name};
use super::links::{Fixup, Referent};

/// The loader's view of a PE image.
pub(super) struct PeLinks<'a, 'd> {
    image: &'a Image<'d>,
    file: PeFile64<'d>,
}

impl<'a, 'd> PeLinks<'a, 'd> {
    pub(super) fn new(image: &'a Image<'d>) -> Result<Self, Error> {
        let file = PeFile64::parse(image.data)
            .map_err(|_| Error::Invalid { what: "PE header", offset: 0 })?;
        Ok(Self { image, file })
    }

    pub(super) fn is_x86_64(&self) -> bool {
        self.file.architecture() == Architecture::X86_64
    }

    /// A relocation for each slot of the import address table that is imported by name.
    pub(super) fn imports(&self) -> Result<Vec<Fixup<'d>>, Error> {
        let read = || {
            let mut fixups = Vec::new();
            let Some(table) = self.file.import_table().ok()? else { return Some(fixups) };
            let mut descriptors = table.descriptors().ok()?;
            // Libraries that share their lists would multiply the work.
            let mut unread = self.image.data.len() / size_of::<u64>();
            while let Some(descriptor) = descriptors.next().ok()? {
                let slots = descriptor.first_thunk.get(LE);
                let names = descriptor.original_first_thunk.get(LE);
                let mut thunks = table.thunks(if names == 0 { slots } else { names }).ok()?;
                let mut place = self.address(slots);
                while let Some(thunk) = thunks.next::<ImageNtHeaders64>().ok()? {
                    unread = unread.checked_sub(1)?;
                    // The name follows a 2-byte hint.
                    let name = self.image.bytes_at(self.address(thunk.address() + 2));
                    if let Some(name) = name.filter(|_| !thunk.is_ordinal()) {
                        fixups.push(Fixup::direct(place, Referent::Import(Name(name))));
                    }
                    place = place.wrapping_add(8);
                }
            }
            Some(fixups)
        };
        read().ok_or_else(|| self.invalid("import table, named in the PE header"))
    }

    /// The addresses of all pointers in the image.
    pub(super) fn pointer_places(&self) -> Result<Vec<u64>, Error> {
        let read = || {
            let mut places = Vec::new();
            let sections = self.file.section_table();
            let directories = self.file.data_directories();
            if let Some(mut blocks) = directories.relocation_blocks(self.image.data, &sections)? {
                while let Some(block) = blocks.next()? {
                    let pointers = block.filter(|entry| entry.typ == pe::IMAGE_REL_BASED_DIR64);
                    places.extend(pointers.map(|entry| self.address(entry.virtual_address)));
                }
            }
            object::Result::Ok(places)
        };
        read().map_err(|_| self.invalid("base relocation table, named in the PE header"))
    }

    fn address(&self, relative: u32) -> u64 {
        self.file.relative_address_base().wrapping_add(relative.into())
    }

    fn invalid(&self, what: &'static str) -> Error {
        Error::Invalid { what, offset: self.file.dos_header().nt_headers_offset().into() }
    }
}
