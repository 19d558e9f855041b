//! The parts of a host file that hold device code.

use alloc::vec::Vec;

use super::image::{Role, Section};
use super::{Error, HostFile, WrapperKind};

/// A section of a host file that holds device code, or did before it was stripped.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceSection<'d> {
    /// How to read the content.
    pub kind: SectionKind<'d>,
    /// Where the content starts in the file. It means nothing if the content is absent.
    pub offset: u64,
    /// The content. A debug file has none, nor has a library whose code moved to kpack archives.
    pub data: Option<&'d [u8]>,
}

/// What a [`DeviceSection`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SectionKind<'d> {
    /// Plain or compressed bundles, end to end with zeros between them (`.hip_fatbin`).
    Bundles,
    /// LLVM offload binaries, end to end (`.llvm.offloading`).
    OffloadBinaries,
    /// The payload of one bundle entry, as in an `-fgpu-rdc` object of clang's old driver.
    BundleEntry {
        /// The entry's ID, from the section's name.
        id: &'d [u8],
    },
    /// One bundle, followed by whatever else its segment holds. An ELF file without section
    /// headers has one of these for each bundle that a wrapper points at.
    BundleAt,
}

impl core::fmt::Debug for DeviceSection<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("DeviceSection")
            .field("kind", &self.kind)
            .field("offset", &self.offset)
            .field("size", &self.data.map(<[u8]>::len))
            .finish()
    }
}

impl<'d> HostFile<'d> {
    /// The sections that hold device code, in file order. Their content is not read.
    ///
    /// Ask [`is_split`](Self::is_split) first: a split library can keep a stale section.
    ///
    /// # Errors
    ///
    /// If one of the sections is cut off, or two overlap.
    pub fn device_sections(&self) -> Result<Vec<DeviceSection<'d>>, Error> {
        if self.image.sections.iter().any(|section| section.role == Role::DataSegment) {
            return self.wrapped_bundles();
        }
        let sections = self.image.sections_for(|role| {
            matches!(role, Role::Bundles | Role::OffloadBinaries | Role::BundleEntry(_))
        })?;
        let convert = |section: &Section<'d>| {
            let offset = section.offset;
            let kind = match section.role {
                Role::BundleEntry(id) => SectionKind::BundleEntry {
                    id: id
                        .bytes()
                        .ok_or(Error::Invalid { what: "name for the section", offset })?,
                },
                Role::OffloadBinaries => SectionKind::OffloadBinaries,
                _ => SectionKind::Bundles,
            };
            let data = self.image.content(section, "device code section")?;
            Ok(DeviceSection { kind, offset, data })
        };
        sections.iter().map(convert).collect()
    }

    fn wrapped_bundles(&self) -> Result<Vec<DeviceSection<'d>>, Error> {
        let mut bundles: Vec<_> = (self.wrappers()?.into_iter())
            .filter_map(|wrapper| wrapper.target.filter(|_| wrapper.kind == WrapperKind::Bundle))
            .map(|target| DeviceSection {
                kind: SectionKind::BundleAt,
                offset: target.offset,
                data: Some(target.data),
            })
            .collect();
        bundles.sort_by_key(|bundle| bundle.offset);
        bundles.dedup_by_key(|bundle| bundle.offset);
        Ok(bundles)
    }
}
