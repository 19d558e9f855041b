//! One code object, with its metadata.

use amdgpu_codeobj::{Address, CodeObject, CodeObjectVersion, Entry};
use amdgpu_metadata::{Metadata, Note};
use amdgpu_target::TargetId;

use super::{AddressMap, Kernel, Kernels, NameMap};
use crate::error::{Error, ErrorKind, Result};

/// Where a code object came from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin<'a> {
    pub(super) entry: Option<Entry<'a>>,
    pub(super) target: Option<TargetId>,
}

impl Origin<'_> {
    pub(super) fn error(self, cause: impl Into<ErrorKind>) -> Error {
        match self.entry {
            Some(entry) => Error::in_entry(cause, entry),
            None => Error::from(cause),
        }
    }
}

/// A code object and its metadata: what `hipModuleLoad` calls a module.
#[derive(Clone, Debug)]
pub struct Module<'a> {
    object: CodeObject<'a>,
    metadata: Metadata<'a>,
    pub(super) origin: Origin<'a>,
}

impl<'a> Module<'a> {
    /// Reads a bare code object.
    pub fn parse(code_object: &'a [u8]) -> Result<Self> {
        Self::new(CodeObject::parse(code_object)?)
    }

    /// Finds the metadata of a code object, in whichever form it has.
    pub fn new(object: CodeObject<'a>) -> Result<Self> {
        Self::with_entry(object, None)
    }

    /// Reads an entry's code object, or gives `None` if it holds something else, such as SPIR-V.
    pub fn from_entry(entry: Entry<'a>) -> Result<Option<Self>> {
        let object = entry.code_object().map_err(|error| Error::in_entry(error, entry))?;
        object.map(|object| Self::with_entry(object, Some(entry))).transpose()
    }

    fn with_entry(object: CodeObject<'a>, entry: Option<Entry<'a>>) -> Result<Self> {
        let origin = Origin { entry, target: object.target().or_else(|| entry?.target_id()) };
        let notes = object.notes().map_err(|error| origin.error(error))?;
        let section = match object.version() {
            Some(version) if version >= CodeObjectVersion::V3 => None,
            _ => object.section(Note::RUNTIME_SECTION).map_err(|error| origin.error(error))?,
        };
        let notes =
            notes.iter().filter_map(|note| Note::from_elf(note.name, note.kind, note.payload));
        let metadata = notes.chain(section.map(|it| Note::from_runtime_section(it.data))).collect();
        Ok(Self { object, metadata, origin })
    }

    /// Replaces the default limits on metadata.
    #[must_use]
    pub fn with_limits(self, limits: amdgpu_metadata::Limits) -> Self {
        Self { metadata: self.metadata.with_limits(limits), ..self }
    }

    /// The ELF file. Its [`data`](CodeObject::data) is what a runtime loads.
    pub fn code_object(&self) -> &CodeObject<'a> {
        &self.object
    }

    /// All its metadata notes as one. There may be none.
    pub fn metadata(&self) -> &Metadata<'a> {
        &self.metadata
    }

    /// The bundle entry that holds it.
    pub fn entry(&self) -> Option<Entry<'a>> {
        self.origin.entry
    }

    /// The target that the code object states, or else the one that its entry does.
    pub fn target(&self) -> Option<TargetId> {
        self.origin.target
    }

    /// Its kernels: those of the metadata in stored order, then any that only a symbol names.
    pub fn kernels(&self) -> Kernels<'a> {
        Kernels::new(self)
    }

    /// The first kernel with this name or symbol, by linear search.
    ///
    /// # Errors
    ///
    /// If there is none, and damage may have hidden it.
    pub fn kernel(&self, name: &str) -> Result<Option<Kernel<'a>>> {
        let mut fault = Ok(None);
        let mut intact =
            self.kernels().filter_map(|it| it.map_err(|error| fault = Err(error)).ok());
        let found = intact.find(|kernel| kernel.name() == name || kernel.symbol() == name);
        if found.is_some() { Ok(found) } else { fault }
    }

    /// The kernel whose code or descriptor is at `address`. For many look-ups, keep an
    /// [`address_map`](Self::address_map).
    pub fn kernel_at(&self, address: Address) -> Result<Option<Kernel<'a>>> {
        Ok(self.address_map()?.get(address).cloned())
    }

    /// Its kernels by address, to resolve program counters and dispatch packets.
    pub fn address_map(&self) -> Result<AddressMap<'a>> {
        let kernels = self.kernels().collect::<Result<_>>()?;
        Ok(AddressMap::new(kernels, self.object.is_relocatable()))
    }

    /// The names of its kernels by their symbols, as the metadata states them.
    pub fn name_map(&self) -> Result<NameMap<'a>> {
        let mut map = NameMap::default();
        map.add(self).map(|()| map)
    }
}
