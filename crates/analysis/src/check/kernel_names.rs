//! The names under which a runtime finds an entry's kernels.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use amdgpu_codeobj::{Bundle, Entry, PayloadKind};
use hashbrown::HashSet;

use crate::error::{Error, Result};

const SPIRV_HEADER_WORDS: usize = 5;
const OP_ENTRY_POINT: u16 = 15;
/// The opcode, the execution model and the function come before an entry point's name.
const ENTRY_POINT_NAME_WORD: usize = 3;

pub(super) type Names<'a> = HashSet<Cow<'a, str>>;

/// The kernels of an entry, or `None` if they cannot be listed, as in bitcode.
pub(super) fn of_entry(entry: Entry<'_>) -> Result<Option<Names<'_>>> {
    let list = || {
        if let Some(object) = entry.code_object()? {
            let kernels = object.kernel_symbols()?;
            return Ok(Some(kernels.iter().map(|it| String::from_utf8_lossy(it.name())).collect()));
        }
        Ok(match entry.actual_kind()? {
            PayloadKind::SpirV => spirv_entry_points(entry.data()?),
            PayloadKind::Empty => Some(Names::new()),
            _ => None,
        })
    };
    list().map_err(|error: amdgpu_codeobj::Error| Error::in_entry(error, entry))
}

/// The kernels of any entry of a bundle, and whether those of every entry could be listed.
pub(super) fn of_bundle<'a>(bundle: &'a Bundle<'a>) -> Result<(Names<'a>, bool)> {
    let (mut all, mut is_complete) = (Names::new(), true);
    for entry in amd_entries(bundle)? {
        let names = of_entry(entry)?;
        is_complete &= names.is_some();
        all.extend(names.into_iter().flatten());
    }
    Ok((all, is_complete))
}

/// The entries that are built for some AMD GPU.
pub(super) fn amd_entries<'a>(bundle: &'a Bundle<'a>) -> Result<Vec<Entry<'a>>> {
    // HIP takes SPIR-V only from a bundle. A module by itself is most likely a graphics shader.
    let is_for_amd = |entry: &Entry<'_>| {
        entry.target_id().is_some()
            || entry.target() == amdgpu_target::OffloadTarget::AmdSpirv && entry.id().is_some()
    };
    let entries = bundle.entries().filter(|entry| entry.as_ref().map_or(true, is_for_amd));
    entries.collect::<Result<_, _>>().map_err(|error| Error::in_bundle(error, bundle))
}

fn spirv_entry_points(module: &[u8]) -> Option<Names<'_>> {
    let mut words = module.as_chunks::<4>().0.get(SPIRV_HEADER_WORDS..)?;
    let mut names = Names::new();
    while let Some(&[a, b, c, d]) = words.first() {
        let (opcode, length) = (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]));
        let (instruction, rest) = words.split_at_checked(length.into()).filter(|_| length > 0)?;
        if opcode == OP_ENTRY_POINT {
            let operands = instruction.get(ENTRY_POINT_NAME_WORD..)?.as_flattened();
            names.insert(String::from_utf8_lossy(operands.split(|&byte| byte == 0).next()?));
        }
        words = rest;
    }
    (!names.is_empty()).then_some(names)
}
