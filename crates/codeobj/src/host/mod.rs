//! Programs, libraries and object files for the host: where they keep their device code.
//!
//! [`HostFile`] reads ELF files, PE images and COFF objects. It finds the
//! [sections](HostFile::device_sections) that hold device code, the [wrappers](HostFile::wrappers)
//! that the program hands to the HIP runtime, and the kernel that each host function
//! [launches](HostFile::registrations).
//!
//! ```
//! use amdgpu_codeobj::host::HostFile;
//!
//! # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/bin/libdemo.so");
//! let bytes = std::fs::read(path)?;
//! let registrations = HostFile::parse(&bytes)?.registrations()?;
//! for registration in &registrations.found {
//!     println!("{:#x} launches {}", registration.key, registration.name);
//! }
//! assert_eq!(registrations.found.len(), 7);
//! assert!(registrations.unresolved.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Addresses
//!
//! Addresses are those that `nm` and a disassembler print. In a running process, add the load
//! bias of an ELF file, or the distance between a DLL's actual and preferred base. An object file
//! has no addresses yet, so offsets in the file stand in for them.

mod coff;
mod device_section;
mod elf;
mod elf_links;
mod error;
mod image;
mod links;
mod pe;
#[cfg(feature = "x86")]
mod pe_links;
mod registration;
mod wrapper;

use alloc::vec::Vec;

use object::elf::{FileHeader32, FileHeader64};
use object::pe::{AnonObjectHeaderBigobj, ImageFileHeader, ImageNtHeaders32, ImageNtHeaders64};
use object::{Endianness, FileKind};

use coff::Coff;
pub use device_section::{DeviceSection, SectionKind};
use elf_links::ElfLinks;
pub use error::Error;
use image::Image;
use links::Fixup;
pub use registration::{
    BundleLocation, HostRegistrations, Registration, Registrations, Route, Unresolved,
};
pub use wrapper::{RawWrapper, Wrapper, WrapperKind, WrapperTarget};

/// An ELF file, a PE image or a COFF object for the host.
#[derive(Clone)]
pub struct HostFile<'d> {
    kind: FileKind,
    image: Image<'d>,
}

impl<'d> HostFile<'d> {
    /// Reads the file's header and section table, and nothing else.
    ///
    /// # Errors
    ///
    /// [`Error::NotHostFile`] for any other kind of file, DOS programs included. Other errors if
    /// the headers are damaged or cut off.
    pub fn parse(data: &'d [u8]) -> Result<Self, Error> {
        if data.starts_with(&object::elf::ELFMAG) {
            image::slice(data, 0, size_of::<object::elf::Ident>() as u64, "ELF header")?;
        }
        let kind = FileKind::parse(data).map_err(|_| Error::NotHostFile)?;
        let sections = match kind {
            FileKind::Elf32 => elf::sections::<FileHeader32<Endianness>>(data),
            FileKind::Elf64 => elf::sections::<FileHeader64<Endianness>>(data),
            FileKind::Pe32 => pe::sections::<ImageNtHeaders32>(data),
            FileKind::Pe64 => pe::sections::<ImageNtHeaders64>(data),
            FileKind::Coff => Coff::<ImageFileHeader>::parse(data)?.sections(),
            FileKind::CoffBig => Coff::<AnonObjectHeaderBigobj>::parse(data)?.sections(),
            _ => Err(Error::NotHostFile),
        }?;
        Ok(Self { kind, image: Image::new(data, sections) })
    }

    /// The relocations whose place is `wanted`.
    fn fixups(&self, wanted: &dyn Fn(u64) -> bool) -> Result<Vec<Fixup<'d>>, Error> {
        let image = &self.image;
        match self.kind {
            FileKind::Elf64 => ElfLinks::new(image)?.fixups(wanted),
            // An image stores its pointers as they are at its preferred base.
            FileKind::Pe64 => Ok(Vec::new()),
            FileKind::Coff => Coff::<ImageFileHeader>::parse(image.data)?.fixups(image, wanted),
            FileKind::CoffBig => {
                Coff::<AnonObjectHeaderBigobj>::parse(image.data)?.fixups(image, wanted)
            }
            _ => Err(Error::UnsupportedHost),
        }
    }
}

impl core::fmt::Debug for HostFile<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("HostFile")
            .field("kind", &self.kind)
            .field("size", &self.image.data.len())
            .finish_non_exhaustive()
    }
}
