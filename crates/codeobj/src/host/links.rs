//! Relocations and symbols, in the same terms for every format.

use alloc::vec::Vec;

use super::image::{Image, Name};

/// What a pointer refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Referent<'d> {
    Address(u64),
    /// A symbol that another file defines.
    Import(Name<'d>),
    Unknown,
}

impl Referent<'_> {
    pub(super) fn address(self) -> Option<u64> {
        match self {
            Self::Address(address) => Some(address),
            _ => None,
        }
    }

    pub(super) fn plus(self, addend: i64) -> Self {
        self.address().map_or(self, |address| Self::Address(address.wrapping_add_signed(addend)))
    }
}

/// One relocation. For a relative one, `referent` is still the final address.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fixup<'d> {
    pub(super) place: u64,
    pub(super) referent: Referent<'d>,
    /// The place gets the address of a GOT slot that holds the referent.
    #[cfg_attr(not(feature = "x86"), expect(dead_code))]
    pub(super) indirect: bool,
}

impl<'d> Fixup<'d> {
    pub(super) fn direct(place: u64, referent: Referent<'d>) -> Self {
        Self { place, referent, indirect: false }
    }
}

/// A symbol that the file defines.
#[derive(Clone, Copy, Debug)]
pub(super) struct Symbol<'d> {
    pub(super) name: Name<'d>,
    pub(super) address: u64,
    pub(super) is_function: bool,
}

/// Reads pointers as the loader or linker would leave them.
pub(super) struct Pointers<'a, 'd> {
    pub(super) image: &'a Image<'d>,
    fixups: Vec<Fixup<'d>>,
}

impl<'a, 'd> Pointers<'a, 'd> {
    pub(super) fn new(image: &'a Image<'d>, mut fixups: Vec<Fixup<'d>>) -> Self {
        // Linkers write a few sorted runs, which the stable sort merges.
        fixups.sort_by_key(|fixup| fixup.place);
        Self { image, fixups }
    }

    /// The relocation at `place`.
    pub(super) fn fixup(&self, place: u64) -> Option<&Fixup<'d>> {
        let found = self.fixups.binary_search_by_key(&place, |fixup| fixup.place);
        found.ok().map(|index| &self.fixups[index])
    }

    /// Whether any relocation is in code, as in an object file.
    #[cfg(feature = "x86")]
    pub(super) fn relocates_code(&self) -> bool {
        let mut code = self.image.sections.iter().filter(|section| section.executable);
        code.any(|section| {
            let addresses = section.addresses();
            let first = self.fixups.partition_point(|fixup| fixup.place < addresses.start);
            self.fixups.get(first).is_some_and(|fixup| fixup.place < addresses.end)
        })
    }

    /// What the 8 bytes at `place` point to.
    pub(super) fn read(&self, place: u64) -> Referent<'d> {
        match self.fixup(place) {
            Some(fixup) => fixup.referent,
            None => (self.image.bytes_at(place).and_then(<[u8]>::first_chunk))
                .map_or(Referent::Unknown, |bytes| Referent::Address(u64::from_le_bytes(*bytes))),
        }
    }
}
