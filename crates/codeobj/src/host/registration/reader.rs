//! What the three routes to the registrations share.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cell::Cell;

use super::{BundleLocation, Registration, Registrations, Route, Unresolved};
use crate::host::image::{MAX_NAME, Name, Role, Section};
use crate::host::links::Pointers;
use crate::host::{Error, HostFile, Wrapper, WrapperKind, wrapper};

/// The steps allowed for each byte of a file. A step is about the cost of reading a byte of a name.
const STEPS_PER_BYTE: u64 = 256;

/// Bounds the work on a file whose names or code are shared so as to multiply it.
pub(super) struct Budget {
    limit: u64,
    spent: Cell<u64>,
}

impl Budget {
    pub(super) fn spend(&self, steps: usize) -> Result<(), Error> {
        self.spent.set(self.spent.get() + steps as u64);
        if self.spent.get() > self.limit {
            return Err(Error::TooMuchWork { limit: self.limit });
        }
        Ok(())
    }

    /// The text of a name, if it is one that a kernel could have.
    pub(super) fn text<'d>(&self, name: Name<'d>) -> Result<Option<&'d str>, Error> {
        let bytes = name.bytes();
        self.spend(bytes.map_or(MAX_NAME, <[u8]>::len))?;
        Ok(bytes.and_then(|bytes| str::from_utf8(bytes).ok()).filter(|text| !text.is_empty()))
    }
}

/// The registrations of a file, as far as they are known.
pub(super) struct Reader<'a, 'd> {
    pub(super) file: &'a HostFile<'d>,
    pub(super) pointers: Pointers<'a, 'd>,
    pub(super) budget: Budget,
    /// The offload entry tables, each with its bundle once that is known.
    pub(super) tables: Vec<(Section<'d>, Option<BundleLocation>)>,
    /// The bundle of each wrapper whose registrations are not yet known, by its address.
    pub(super) unread: BTreeMap<u64, Option<BundleLocation>>,
    pub(super) wrapper_count: usize,
    /// The bundle, if the file has just one.
    pub(super) only_bundle: Option<BundleLocation>,
    pub(super) result: Registrations<'d>,
}

impl<'a, 'd> Reader<'a, 'd> {
    /// `None` if the file registers nothing, which is told without reading relocations.
    pub(super) fn new(file: &'a HostFile<'d>) -> Result<Option<Self>, Error> {
        let slots = file.wrapper_slots()?;
        let mut tables = (file.image).sections_for(|role| {
            matches!(role, Role::OffloadEntries | Role::ShortOffloadEntries)
        })?;
        tables.retain(|table| !table.absent);
        if slots.is_empty() && tables.is_empty() {
            return Ok(None);
        }
        let fixups = match file.kind {
            #[cfg(feature = "x86")]
            object::FileKind::Pe64 => crate::host::pe_links::PeLinks::new(&file.image)?.imports(),
            _ => file.fixups(&|_| true),
        }?;
        let pointers = Pointers::new(&file.image, fixups);
        let unread: BTreeMap<_, _> = (wrapper::resolve(&slots, &pointers)?.iter())
            .map(|wrapper| (wrapper.address, location(wrapper)))
            .collect();
        let first = unread.values().next().copied().flatten();
        let only_bundle = first.filter(|_| unread.values().all(|&bundle| bundle == first));
        let limit = (file.image.data.len() as u64).saturating_mul(STEPS_PER_BYTE);
        Ok(Some(Self {
            file,
            pointers,
            budget: Budget { limit, spent: Cell::new(0) },
            tables: tables.into_iter().map(|table| (table, only_bundle)).collect(),
            wrapper_count: unread.len(),
            unread,
            only_bundle,
            result: Registrations::default(),
        }))
    }

    /// The registration of `key` under the string at the address `name`, if both are in the file.
    pub(super) fn registration(
        &self,
        key: Option<u64>,
        name: Option<u64>,
        bundle: Option<BundleLocation>,
        route: Route,
    ) -> Result<Option<Registration<'d>>, Error> {
        let image = &self.file.image;
        let in_file = |address: &u64| *address != 0 && image.section_at(*address).is_some();
        let name = name.filter(in_file).and_then(|name| image.bytes_at(name));
        let (Some(key), Some(name)) = (key.filter(in_file), name) else { return Ok(None) };
        // The key is the stub itself, or a handle that points at it.
        let stub = Some(key)
            .filter(|&key| image.is_code(key))
            .or_else(|| self.pointers.read(key).address().filter(|&stub| image.is_code(stub)));
        let name = self.budget.text(Name(name))?.map(Cow::Borrowed);
        Ok(name.map(|name| Registration { name, key, stub, bundle, route }))
    }

    pub(super) fn is_complete(&self) -> bool {
        self.unread.is_empty() && self.result.unresolved.is_empty()
    }

    pub(super) fn finish(mut self) -> Registrations<'d> {
        self.result.unresolved.extend(self.unread.into_keys().map(Unresolved::Wrapper));
        self.result.found.sort_by_key(|registration| registration.bundle);
        self.result
    }
}

fn location(wrapper: &Wrapper<'_>) -> Option<BundleLocation> {
    match wrapper.kind {
        WrapperKind::Bundle => wrapper.target.map(|target| BundleLocation::Offset(target.offset)),
        WrapperKind::Kpack { index } => Some(BundleLocation::Kpack(index)),
    }
}
