//! Making bundles.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use amdgpu_target::OffloadTarget;

use super::compressed::{self, Version};
use super::id::EntryId;
use super::plain::{HEADER_SIZE, MAGIC, RECORD_SIZE};
use crate::code_object::{CodeObject, CodeObjectVersion};
use crate::compression::Method;
use crate::error::{ErrorKind, Result};
use crate::format::PayloadKind;

/// What clang calls the empty host entry, on Windows too.
const HOST_ID: &str = "host-x86_64-unknown-linux-gnu-";
const SPIRV_ID: &str = "hip-spirv64-amd-amdhsa--amdgcnspirv";
/// A page, so that a runtime can map a code object straight from the file.
const ALIGNMENT: usize = 4096;

/// Writes an offload bundle as `clang-offload-bundler` does for HIP.
///
/// ```
/// use amdgpu_codeobj::bundle::{BundleWriter, compressed::Version};
/// use amdgpu_codeobj::{Binary, Method};
///
/// # let code_object = include_bytes!("../../../../tests/fixtures/bin/small.hsaco");
/// let mut writer = BundleWriter::new();
/// writer.add(code_object)?;
/// let bytes = writer.compressed(Method::Zstd, Version::V3)?;
///
/// let binary = Binary::parse(&bytes)?;
/// assert_eq!(binary.entries().next().unwrap()?.data()?, code_object);
/// # Ok::<(), amdgpu_codeobj::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct BundleWriter<'d> {
    entries: Vec<(String, &'d [u8])>,
    ids: BTreeSet<String>,
}

impl<'d> BundleWriter<'d> {
    /// A bundle with no entries.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a code object or SPIR-V module under the ID that clang would give it.
    pub fn add(&mut self, payload: &'d [u8]) -> Result<()> {
        if PayloadKind::of(payload) == PayloadKind::SpirV {
            return self.add_with_id(SPIRV_ID, payload);
        }
        let object = CodeObject::parse(payload)?;
        let no_target = || ErrorKind::malformed("the code object", "it names no processor").at(0);
        let target = object.target().ok_or_else(no_target)?;
        let kind = if object.version() >= Some(CodeObjectVersion::V4) { "hipv4" } else { "hip" };
        self.add_with_id(format!("{kind}-amdgcn-amd-amdhsa--{target}"), payload)
    }

    /// Adds any payload under `id`. An ID can be used once, since a runtime takes the first.
    pub fn add_with_id(&mut self, id: impl Into<String>, payload: &'d [u8]) -> Result<()> {
        let id = id.into();
        if !self.ids.insert(id.clone()) {
            let detail = format!("two entries have the ID {id:?}");
            return Err(ErrorKind::malformed("the new bundle", detail).at(0));
        }
        self.entries.push((id, payload));
        Ok(())
    }

    /// The plain bundle. It starts with an empty host entry, unless a host entry was added.
    pub fn plain(&self) -> Vec<u8> {
        let has_host = self.ids.iter().any(|id| EntryId::parse(id).target == OffloadTarget::Host);
        let host = (!has_host).then_some((HOST_ID, &[][..]));
        let added = self.entries.iter().map(|(id, payload)| (id.as_str(), *payload));
        let entries: Vec<(&str, &[u8])> = host.into_iter().chain(added).collect();

        let records = entries.iter().map(|(id, _)| RECORD_SIZE as usize + id.len());
        let mut end = HEADER_SIZE as usize + records.sum::<usize>();
        let mut bundle = [MAGIC, &(entries.len() as u64).to_le_bytes()].concat();
        for (id, payload) in &entries {
            let offset = end.next_multiple_of(ALIGNMENT);
            for field in [offset, payload.len(), id.len()] {
                bundle.extend((field as u64).to_le_bytes());
            }
            bundle.extend_from_slice(id.as_bytes());
            end = offset + payload.len();
        }
        bundle.reserve_exact(end - bundle.len());
        for (_, payload) in entries {
            bundle.resize(bundle.len().next_multiple_of(ALIGNMENT), 0);
            bundle.extend_from_slice(payload);
        }
        bundle
    }

    /// The compressed bundle. Versions before 3 cannot hold 4 GiB or more.
    pub fn compressed(&self, method: Method, version: Version) -> Result<Vec<u8>> {
        compressed::compress(&self.plain(), method, version)
    }
}
