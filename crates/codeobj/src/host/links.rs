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

    /// The first relocation at or after `place`.
    pub(super) fn next_fixup(&self, place: u64) -> Option<&Fixup<'d>> {
        self.fixups.get(self.fixups.partition_point(|fixup| fixup.place < place))
    }

    /// What the 8 bytes at `place` point to.
    pub(super) fn read(&self, place: u64) -> Referent<'d> {
        match self.next_fixup(place) {
            Some(fixup) if fixup.place == place => fixup.referent,
            _ => (self.image.bytes_at(place).and_then(<[u8]>::first_chunk))
                .map_or(Referent::Unknown, |bytes| Referent::Address(u64::from_le_bytes(*bytes))),
        }
    }
}
