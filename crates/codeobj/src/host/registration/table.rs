//! Registrations from the offload entry table, which a constructor walks at load time.

use super::reader::Reader;
use super::{Route, Unresolved};
use crate::host::Error;
use crate::host::image::Role;

/// Where an entry keeps its key. The name and the size follow it.
struct Layout {
    size: usize,
    key: usize,
}

const VERSIONED: Layout = Layout { size: 56, key: 16 };
const SHORT: Layout = Layout { size: 32, key: 0 };

/// LLVM 20 numbers the producers, and later versions give each a bit.
const HIP_PRODUCERS: [u16; 2] = [3, 4];

impl Reader<'_, '_> {
    pub(super) fn read_tables(&mut self) -> Result<(), Error> {
        let mut any = false;
        for &(table, bundle) in &self.tables {
            let versioned = table.role == Role::OffloadEntries;
            let layout = if versioned { VERSIONED } else { SHORT };
            let content = self.file.image.content(&table, "offload entry table")?;
            let places = table.addresses().step_by(layout.size);
            for (entry, place) in content.unwrap_or_default().chunks_exact(layout.size).zip(places)
            {
                if versioned {
                    let [version, producer] =
                        [8, 10].map(|at| u16::from_le_bytes([entry[at], entry[at + 1]]));
                    if version > 1 {
                        self.result.unresolved.push(Unresolved::Entry(place));
                    }
                    if version != 1 || !HIP_PRODUCERS.contains(&producer) {
                        continue;
                    }
                }
                // Variables have a size.
                if entry[layout.key + 16..][..8] != [0; 8] {
                    continue;
                }
                any = true;
                let [key, name] = [layout.key, layout.key + 8]
                    .map(|at| self.pointers.read(place.wrapping_add(at as u64)).address());
                match self.registration(key, name, bundle, Route::Table)? {
                    Some(registration) => self.result.found.push(registration),
                    None => self.result.unresolved.push(Unresolved::Entry(place)),
                }
            }
        }
        // A table is registered under a wrapper, so a lone wrapper needs no more explaining.
        if any && self.wrapper_count == 1 {
            self.unread.clear();
        }
        Ok(())
    }
}
