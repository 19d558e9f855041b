//! A host file's sections and addresses, in the same terms for every format.

use alloc::vec::Vec;
use core::ops::Range;

use super::Error;

/// The longest name that is read from a string table. It bounds the search for a terminator.
pub(super) const MAX_NAME: usize = 1 << 16;

/// What a section is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role<'d> {
    Bundles,
    OffloadBinaries,
    /// Holds the name from its entry ID to the end of the string table.
    BundleEntry(Name<'d>),
    Wrappers,
    OffloadEntries,
    /// The 32-byte records of LLVM 19 and earlier.
    ShortOffloadEntries,
    Constructors,
    /// Read-only data, where the names that are registered are.
    Constants,
    /// A segment of a file without section headers, where wrappers may be.
    DataSegment,
    Other,
}

impl<'d> Role<'d> {
    /// The role of a section by its ELF or COFF name, or by the 8 bytes that a PE image keeps.
    pub(super) fn of(name: Name<'d>) -> Self {
        const NAMES: [(&[u8], Role<'static>); 8] = [
            (b".hip_fatbin", Role::Bundles),
            (b".hip_fat", Role::Bundles),
            (b".hipFatBinSegment", Role::Wrappers),
            (b".hipFatB", Role::Wrappers),
            (b".llvm.offloading", Role::OffloadBinaries),
            (b".llvm.of", Role::OffloadBinaries),
            (b"llvm_off", Role::OffloadEntries),
            (b"hip_offl", Role::ShortOffloadEntries),
        ];
        // These take suffixes: a priority, a COFF group, or the mark of a partial link.
        const PREFIXES: [(&[u8], Role<'static>); 7] = [
            (b"llvm_offload_entries", Role::OffloadEntries),
            (b"hip_offloading_entries", Role::ShortOffloadEntries),
            (b".init_array", Role::Constructors),
            (b".ctors", Role::Constructors),
            (b".CRT", Role::Constructors),
            (b".rodata", Role::Constants),
            (b".lrodata", Role::Constants),
        ];
        if let Some(id) = name.0.strip_prefix(b"__CLANG_OFFLOAD_BUNDLE__") {
            return Role::BundleEntry(Name(id));
        }
        (NAMES.iter().find(|(known, _)| name.is(known)))
            .or_else(|| PREFIXES.iter().find(|(prefix, _)| name.0.starts_with(prefix)))
            .map_or(Role::Other, |&(_, role)| role)
    }
}

/// Bytes from the start of a name onwards. The end is only looked for on demand.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Name<'d>(pub(super) &'d [u8]);

impl<'d> Name<'d> {
    /// The name at `offset` in a string table.
    pub(super) fn at(strings: &'d [u8], offset: u32) -> Option<Self> {
        strings.get(offset as usize..).map(Name)
    }

    pub(super) fn is(self, name: &[u8]) -> bool {
        self.0.strip_prefix(name).is_some_and(|rest| matches!(rest, [] | [0, ..]))
    }

    /// The whole name, unless it is absurdly long.
    pub(super) fn bytes(self) -> Option<&'d [u8]> {
        match memchr::memchr(0, &self.0[..self.0.len().min(MAX_NAME)]) {
            Some(end) => Some(&self.0[..end]),
            None => (self.0.len() <= MAX_NAME).then_some(self.0),
        }
    }
}

impl core::fmt::Debug for Name<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "\"{}\"", self.bytes().unwrap_or_default().escape_ascii())
    }
}

/// A section, or a segment of an ELF file that has no section headers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Section<'d> {
    pub(super) role: Role<'d>,
    /// `None` if it is not loaded. In an object file the offset stands in.
    pub(super) address: Option<u64>,
    pub(super) offset: u64,
    /// The bytes that the file stores, or would store if they were not absent.
    pub(super) size: u64,
    pub(super) absent: bool,
    pub(super) executable: bool,
}

impl Section<'_> {
    pub(super) fn addresses(&self) -> Range<u64> {
        self.address.map_or(0..0, |start| start..start.saturating_add(self.size))
    }
}

/// The file's bytes with its sections.
#[derive(Clone)]
pub(super) struct Image<'d> {
    pub(super) data: &'d [u8],
    /// In the order of the section table.
    pub(super) sections: Vec<Section<'d>>,
    /// The loaded sections that are not empty, by address.
    loaded: Vec<Section<'d>>,
}

impl<'d> Image<'d> {
    pub(super) fn new(data: &'d [u8], sections: Vec<Section<'d>>) -> Self {
        let mut loaded = sections.clone();
        loaded.retain(|section| !section.addresses().is_empty());
        loaded.sort_by_key(|section| section.address);
        Self { data, sections, loaded }
    }

    /// The sections whose role is `wanted`, in file order. No byte is in two of them.
    pub(super) fn sections_for(
        &self,
        wanted: impl Fn(Role<'d>) -> bool,
    ) -> Result<Vec<Section<'d>>, Error> {
        let mut found: Vec<_> = self.sections.iter().filter(|s| wanted(s.role)).copied().collect();
        found.sort_by_key(|section| section.offset);
        let mut previous = 0..0;
        for section in found.iter().filter(|section| !section.absent && section.size > 0) {
            if section.offset < previous.end {
                return Err(Error::Overlap { first: previous.start, second: section.offset });
            }
            previous = section.offset..section.offset.saturating_add(section.size);
        }
        Ok(found)
    }

    /// A section's content, or `None` if the file leaves it out.
    pub(super) fn content(
        &self,
        section: &Section<'d>,
        what: &'static str,
    ) -> Result<Option<&'d [u8]>, Error> {
        (!section.absent).then(|| slice(self.data, section.offset, section.size, what)).transpose()
    }

    pub(super) fn section_at(&self, address: u64) -> Option<&Section<'d>> {
        let after = self.loaded.partition_point(|section| section.address <= Some(address));
        self.loaded[..after].last().filter(|section| section.addresses().contains(&address))
    }

    pub(super) fn is_code(&self, address: u64) -> bool {
        self.section_at(address).is_some_and(|section| section.executable)
    }

    /// The stored bytes from `address` to the end of its section.
    pub(super) fn bytes_at(&self, address: u64) -> Option<&'d [u8]> {
        let section = self.section_at(address)?;
        let content = self.content(section, "section").ok()??;
        content.get((address - section.address?) as usize..)
    }
}

/// `size` bytes at `offset`, or an error that says that `what` is cut off.
pub(super) fn slice<'d>(
    data: &'d [u8],
    offset: u64,
    size: u64,
    what: &'static str,
) -> Result<&'d [u8], Error> {
    object::ReadRef::read_bytes_at(data, offset, size).map_err(|()| Error::Truncated {
        what,
        offset,
        size,
        file_size: data.len() as u64,
    })
}
