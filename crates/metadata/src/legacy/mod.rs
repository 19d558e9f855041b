//! The formats before MessagePack. Each is parsed whole into a tree, which is then typed.
//!
//! They differ more in syntax than in keys, so one set of functions types all three HSA forms.

pub(crate) mod argument;
mod header;
mod kernel;
pub(crate) mod runtime_md;
mod runtime_yaml;
mod text;
mod v2_yaml;

use alloc::vec;
use alloc::vec::Vec;

use crate::error::{ErrorKind, Result};
use crate::msgpack::top_level::PIPELINES;
use crate::tree::{Content, Node};
use crate::{Format, Header, Kernel, Limits, Note, RuntimeMdRevision, Value, pal};

/// A note as a tree.
pub(crate) struct Parsed<'data> {
    format: Format,
    root: Node<'data>,
    revision: Option<RuntimeMdRevision>,
}

impl<'data> Parsed<'data> {
    pub(crate) fn new(note: &Note<'data>, limits: &Limits) -> Result<Self> {
        let (format, payload) = (note.format(), note.payload());
        let (root, revision) = match format {
            Format::RuntimeMd => runtime_md::parse(payload, note.in_elf_note, limits)?,
            Format::RuntimeYaml => (runtime_yaml::parse(payload, limits)?, None),
            Format::V2Yaml => (v2_yaml::parse(payload, limits)?, None),
            Format::PalPairs => {
                let list = pal::pairs::pipelines(payload, limits)?;
                let content = Content::Map(vec![Node::entry(PIPELINES, 0, list.content)]);
                (Node { offset: 0, content }, None)
            }
            Format::MessagePack => unreachable!("MessagePack is read in place"),
        };
        root.entries()?;
        Ok(Self { format, root, revision })
    }

    pub(crate) fn to_value(&self) -> Value<'data> {
        self.root.to_value()
    }

    pub(crate) fn header(&self) -> Result<Header<'data>> {
        Ok(Header { runtime_md_revision: self.revision, ..header::read(&self.root)? })
    }

    pub(crate) fn kernels(&self, limits: &Limits) -> Result<Vec<Result<Kernel<'data>>>> {
        let is_yaml = matches!(self.format, Format::RuntimeYaml | Format::V2Yaml);
        let mut kernels = Vec::new();
        let mut found_list = false;
        for (key, list) in self.root.entries()? {
            match key.as_str().map(without_prefix) {
                Some("Kernels") => {
                    let items = list.list().map_err(|error| error.under("Kernels"))?;
                    limits.check_kernels(items.len(), list.offset)?;
                    kernels.extend(items.iter().map(|item| kernel::read(item, is_yaml, limits)));
                }
                Some(PIPELINES) => kernels.extend(pal::kernels(list)),
                _ => continue,
            }
            found_list = true;
        }
        // An empty list is left out. But these formats no longer grow, so a strange key or a
        // missing version in its absence means damage.
        if is_yaml && !found_list {
            let header = self.header()?;
            if header.version.is_none() || !header.unknown.is_empty() {
                return Err(ErrorKind::MissingKey("Kernels").at(self.root.offset));
            }
        }
        Ok(kernels)
    }
}

/// The keys of runtime metadata are mostly those of code object v2 behind a prefix.
fn without_prefix(key: &str) -> &str {
    key.strip_prefix("amd.").unwrap_or(key)
}
