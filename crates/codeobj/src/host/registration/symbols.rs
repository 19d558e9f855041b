//! Registrations from the ELF symbols of stubs and handles.

use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::vec::Vec;

use memchr::memmem::{self, Finder};
use object::FileKind;

use super::reader::Reader;
use super::{Registration, Route, Unresolved};
use crate::host::Error;
use crate::host::elf_links::ElfLinks;
use crate::host::image::{Name, Role};

/// What clang puts before a kernel's unqualified name to name its stub.
const STUB_MARK: &str = "__device_stub__";

impl Reader<'_, '_> {
    /// Adds the keys that the other routes have not found.
    pub(super) fn read_symbols(&mut self) -> Result<(), Error> {
        // Windows mangles host names its own way, so they do not give the kernel's.
        if self.file.kind != FileKind::Elf64 {
            return Ok(());
        }
        let symbols = ElfLinks::new(&self.file.image)?.symbols()?;
        let mark = Finder::new(STUB_MARK);
        let mut stubs = BTreeMap::new();
        for symbol in symbols.iter().filter(|symbol| symbol.is_function) {
            let Some(name) = self.budget.text(symbol.name)? else { continue };
            if let Some(at) = mark.find(name.as_bytes()) {
                stubs.entry(symbol.address).or_insert((name, &name[at + STUB_MARK.len()..]));
            } else if name == "__hip_module_ctor" {
                // The local symbols are still here, so every kernel has one.
                self.unread.clear();
            }
        }

        // A handle has the kernel's name, and points at its stub.
        let mut found = Vec::new();
        let mut doubtful = BTreeMap::new();
        for handle in symbols.iter().filter(|symbol| !symbol.is_function) {
            let stub = self.pointers.read(handle.address).address();
            let Some(stub) = stub.filter(|&at| self.file.image.is_code(at)) else { continue };
            let Some(name) = self.budget.text(handle.name)? else { continue };
            let candidate = (Cow::Borrowed(name), handle.address, stub);
            match stubs.get(&stub) {
                Some((_, ending)) if name.ends_with(ending) => found.push(candidate),
                Some(_) => {}
                None => _ = doubtful.insert(name.as_bytes(), candidate),
            }
        }
        self.confirm(doubtful, &mut found)?;

        let mut known: BTreeSet<u64> = self.result.found.iter().map(|found| found.key).collect();
        // Old compilers write no handles, and use the stub as the key.
        if found.is_empty() && self.result.found.iter().all(|found| found.stub == Some(found.key)) {
            for (&stub, (name, _)) in stubs.iter().filter(|(stub, _)| !known.contains(stub)) {
                match kernel_name(name) {
                    Some(name) => found.push((name, stub, stub)),
                    None => self.result.unresolved.push(Unresolved::Stub(stub)),
                }
            }
        }

        found.sort_by_key(|&(_, key, _)| key);
        let (bundle, route) = (self.only_bundle, Route::Symbol);
        for (name, key, stub) in found.into_iter().filter(|&(_, key, _)| known.insert(key)) {
            self.result.found.push(Registration { name, key, stub: Some(stub), bundle, route });
        }
        Ok(())
    }

    /// A handle can be exported while its stub is hidden. What then tells it from any other
    /// function pointer is that the file's constants hold its mangled name, to register it by.
    fn confirm<T>(
        &self,
        mut doubtful: BTreeMap<&[u8], T>,
        found: &mut Vec<T>,
    ) -> Result<(), Error> {
        let image = &self.file.image;
        for section in image.sections_for(|role| role == Role::Constants)? {
            let constants = image.content(&section, "constant section")?.unwrap_or_default();
            for start in memmem::find_iter(constants, b"_Z") {
                if doubtful.is_empty() {
                    break;
                }
                let name = self.budget.text(Name(&constants[start..]))?;
                found.extend(name.and_then(|name| doubtful.remove(name.as_bytes())));
            }
        }
        Ok(())
    }
}

/// Takes the mark out of a stub's name, and out of the length that mangling puts before it.
fn kernel_name(stub: &str) -> Option<Cow<'_, str>> {
    if let Some(name) = stub.strip_prefix(STUB_MARK) {
        return Some(name.into());
    }
    // A namespace can end in digits, so the lengths can only be read from the left.
    let mut rest = stub;
    loop {
        let number = &rest[rest.find(|c: char| c.is_ascii_digit())?..];
        let (length, identifier) = number.split_at(number.find(|c: char| !c.is_ascii_digit())?);
        let length: usize = length.parse().ok()?;
        if let Some(ending) = identifier.strip_prefix(STUB_MARK) {
            let beginning = &stub[..stub.len() - number.len()];
            let length = length.checked_sub(STUB_MARK.len())?;
            return Some(format!("{beginning}{length}{ending}").into());
        }
        rest = identifier.get(length..)?;
    }
}

#[cfg(test)]
mod tests {
    use super::kernel_name;

    #[test]
    fn stub_names_lose_their_mark() {
        for (stub, kernel) in [
            ("__device_stub__ck", Some("ck")),
            ("_Z17__device_stub__tkIiEvPT_", Some("_Z2tkIiEvPT_")),
            ("_ZL20__device_stub__resetv", Some("_ZL5resetv")),
            ("_ZN2v116__device_stub__kEv", Some("_ZN2v11kEv")),
            ("_ZN12_GLOBAL__N_116__device_stub__kEv", Some("_ZN12_GLOBAL__N_11kEv")),
            ("_Z3__device_stub__", None),
            ("_Z99a__device_stub__", None),
        ] {
            assert_eq!(kernel_name(stub).as_deref(), kernel, "{stub}");
        }
    }
}
