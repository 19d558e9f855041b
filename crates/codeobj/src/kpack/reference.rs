//! What a split library keeps in place of its device code.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::pack::Reader;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{Limits, within};

/// Where to find the code of one `HIPK` wrapper.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KpackReference<'d> {
    binary_name: &'d str,
    search_paths: Arc<[&'d str]>,
    index: u32,
}

impl<'d> KpackReference<'d> {
    /// The part of a search path that the runtime replaces with each target ID that suits the device.
    pub const TARGET_PLACEHOLDER: &'static str = "@GFXARCH@";

    /// Reads the reference at the start of `data`, for the wrapper that states `index`.
    pub fn parse(data: &'d [u8], index: u32, limits: &Limits) -> Result<Self> {
        let mut reader = Reader::new(data, 0, "the kpack reference", limits);
        let (mut binary_name, mut search_paths) = (None, Vec::new());
        reader.map(|reader, key| match key {
            "kernel_name" => reader.string().map(|name| binary_name = Some(name)),
            "kpack_search_paths" => {
                reader.array(|it| it.string().map(|path| search_paths.push(path)))
            }
            _ => reader.skip(),
        })?;
        // Every wrapper repeats it in its own key and error.
        let limit = limits.id_length.saturating_mul(limits.overlap);
        within("the length of a kpack reference", reader.position() as u64, limit, 0)?;
        let binary_name = binary_name.ok_or_else(|| reader.malformed("it has no kernel_name"))?;
        Ok(Self { binary_name, search_paths: search_paths.into(), index })
    }

    /// The key under which archives hold the code: the binary's name, `#` and the wrapper's index.
    pub fn key(&self) -> String {
        format!("{}#{}", self.binary_name, self.index)
    }

    /// The index that the wrapper states.
    pub fn index(&self) -> u32 {
        self.index
    }

    /// The archives to try, in order. A relative path starts at the host file's directory, and any
    /// may hold [`TARGET_PLACEHOLDER`](Self::TARGET_PLACEHOLDER).
    pub fn search_paths(&self) -> &[&'d str] {
        &self.search_paths
    }

    pub(crate) fn with_index(&self, index: u32) -> Self {
        Self { index, ..self.clone() }
    }

    /// The bytes that [`missing`](Self::missing) copies, for each wrapper that shares the reference.
    pub(crate) fn copied_size(&self) -> usize {
        let paths = self.search_paths.iter().map(|path| size_of::<String>() + path.len());
        self.binary_name.len() + paths.sum::<usize>()
    }

    pub(crate) fn missing(&self) -> Error {
        let search_paths = self.search_paths.iter().map(|&path| path.to_owned()).collect();
        ErrorKind::MissingKpack { key: self.key(), search_paths }.at(0)
    }
}
