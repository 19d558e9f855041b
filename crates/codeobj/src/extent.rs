//! The length of a container, for callers that were handed only a pointer.

use crate::bundle::{compressed, plain};
use crate::error::{ErrorKind, Result};
use crate::limits::Limits;
use crate::{code_object, offload};

/// What the first bytes of a container say about its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// It is this many bytes long.
    Total(u64),
    /// Call again with this many more bytes. They all belong to the container, so if the pointer
    /// is good they can be read.
    NeedMore(u64),
    /// It is a version 1 compressed bundle, which states no length.
    Unstated,
}

impl Extent {
    /// Measures the bundle, code object or offload binary that starts with `prefix`.
    ///
    /// ```
    /// use amdgpu_codeobj::{Extent, Limits};
    ///
    /// # let memory = include_bytes!("../../../tests/fixtures/bin/small.hsaco");
    /// let mut known = 0;
    /// let length = loop {
    ///     match Extent::of(&memory[..known], &Limits::default())? {
    ///         Extent::NeedMore(more) => known += more as usize,
    ///         Extent::Total(length) => break Some(length),
    ///         Extent::Unstated => break None,
    ///     }
    /// };
    /// assert_eq!(length, Some(memory.len() as u64));
    /// # Ok::<(), amdgpu_codeobj::Error>(())
    /// ```
    pub fn of(prefix: &[u8], limits: &Limits) -> Result<Self> {
        const SHORTEST_MAGIC: usize = 4;
        let Some(magic) = prefix.get(..SHORTEST_MAGIC) else {
            return Ok(Self::NeedMore((SHORTEST_MAGIC - prefix.len()) as u64));
        };
        let total = if plain::MAGIC.starts_with(magic) {
            plain::Table::parse(prefix, limits).map(|table| Some(table.bundle_size()))
        } else if magic == compressed::MAGIC {
            compressed::Header::parse(prefix).map(|header| header.total_size)
        } else if magic == offload::MAGIC {
            offload::version_and_size(prefix).map(|(_, size)| Some(size))
        } else if magic == object::elf::ELFMAG {
            code_object::total_size(prefix).map(Some)
        } else {
            return Err(ErrorKind::unrecognised("a bundle or code object", prefix).at(0));
        };
        match total {
            Ok(total) => Ok(total.map_or(Self::Unstated, Self::Total)),
            Err(error) => match *error.kind() {
                ErrorKind::Truncated { needed, available, .. } => {
                    Ok(Self::NeedMore(needed - available))
                }
                _ => Err(error),
            },
        }
    }
}
