//! Joining the top-level maps of several notes.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::vec::Vec;

use super::display::key_text;
use crate::error::Result;
use crate::msgpack::encode::Encoder;
use crate::msgpack::reader::Reader;
use crate::msgpack::top_level::{KERNELS, PIPELINES, PRINTF};

const KERNEL_LISTS: [&str; 4] = [KERNELS, PIPELINES, "Kernels", "amd.Kernels"];
const PRINTF_LISTS: [&str; 3] = [PRINTF, "Printf", "amd.PrintfInfo"];

/// One entry of the result, as pieces of MessagePack.
struct Entry<'a> {
    key: Vec<u8>,
    /// For a joined list, the number of items in `pieces`.
    items: Option<usize>,
    pieces: Vec<&'a [u8]>,
}

pub(super) fn merge<'a>(maps: impl Iterator<Item = &'a [u8]>) -> Result<Vec<u8>> {
    let mut entries: Vec<Entry<'a>> = Vec::new();
    let mut lists = BTreeMap::new();
    let mut values: BTreeMap<_, BTreeSet<&[u8]>> = BTreeMap::new();
    for map in maps {
        let mut reader = Reader::new(map);
        for _ in 0..reader.map()? {
            let (key, mut value) = (reader, reader.after(1)?);
            reader = value.after(1)?;
            let (name, stored) = (key_text(&mut key.clone()), value.up_to(&reader));
            let mut key = key.up_to(&value).to_vec();
            let holds_kernels = KERNEL_LISTS.contains(&&*name);
            let seen = values.entry(name.clone()).or_default();
            if !holds_kernels && !seen.insert(stored) {
                continue;
            }
            if (holds_kernels || PRINTF_LISTS.contains(&&*name))
                && let Ok(items) = value.list()
            {
                let index = *lists.entry(name).or_insert_with(|| {
                    entries.push(Entry { key, items: Some(0), pieces: Vec::new() });
                    entries.len() - 1
                });
                let entry = &mut entries[index];
                entry.items = entry.items.map(|earlier| earlier + items as usize);
                entry.pieces.push(value.up_to(&reader));
                continue;
            }
            if seen.len() > 1 {
                key = crate::Value::from(format!("{name}#{}", seen.len())).to_msgpack();
            }
            entries.push(Entry { key, items: None, pieces: alloc::vec![stored] });
        }
    }
    let mut out = Encoder::default();
    out.map(entries.len());
    for Entry { key, items, pieces } in entries {
        out.raw(&key);
        if let Some(items) = items {
            out.list(items);
        }
        pieces.iter().for_each(|piece| out.raw(piece));
    }
    Ok(out.finish())
}
