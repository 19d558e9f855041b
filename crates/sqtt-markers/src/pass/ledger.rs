//! The markers of a module, and the text in which one phase hands them to the next.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use amdgpu_target::WaveSize;
use hashbrown::HashMap;

use crate::config::Threshold;
use crate::wire::AddressOp;

/// Identifies an entry by its content, so that the ledgers of linked modules merge as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key(pub(super) u64);

impl Key {
    pub(super) const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    /// FNV-1a: unlike a hash map's hasher, it is the same in every process.
    pub(super) fn with(self, text: &str) -> Self {
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Self(text.bytes().chain([0xff]).fold(self.0, step))
    }
}

/// An entry's place in the ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct EntryIndex(u32);

impl EntryIndex {
    pub(super) fn get(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EntryKind {
    /// The threshold travels along, as the late phase may run with other settings.
    Function {
        size: u32,
        threshold: Threshold,
    },
    Scope,
    Point,
    Data,
    System,
    Address(AddressOp, WaveSize),
}

/// Something that will get an ID and a row in the function map.
#[derive(Debug)]
pub(super) struct Entry {
    pub(super) kind: EntryKind,
    pub(super) name: String,
    pub(super) location: String,
    pub(super) pruned: bool,
    /// How many markers in the code stand for it.
    pub(super) sites: u32,
}

impl Entry {
    pub(super) fn new(kind: EntryKind, name: &str, location: String) -> Self {
        Self { kind, name: name.into(), location, pruned: false, sites: 0 }
    }

    /// Its line in the module. Only the late phase makes the kinds that have none.
    fn line(&self) -> Option<String> {
        let Self { name, location, .. } = self;
        Some(match self.kind {
            EntryKind::Function { size, threshold } => {
                let (unit, limit) = match threshold {
                    Threshold::Instructions(limit) => ("instructions", limit),
                    Threshold::Cost(limit) => ("cost", limit),
                };
                format!("function\t{name}\t{size}\t{unit}\t{limit}\t{location}")
            }
            EntryKind::Scope => format!("scope\t{name}"),
            EntryKind::Point => format!("point\t{name}"),
            EntryKind::Data => format!("data\t{name}"),
            EntryKind::System | EntryKind::Address(..) => return None,
        })
    }
}

#[derive(Debug, Default)]
pub(super) struct Ledger {
    pub(super) entries: Vec<Entry>,
    by_key: HashMap<Key, EntryIndex>,
    /// The IDs of the parts of this module that are finished.
    pub(super) taken: Vec<RangeInclusive<u32>>,
}

impl Ledger {
    /// Adds an entry that placeholders can name, unless an equal one is there.
    pub(super) fn intern(&mut self, entry: Entry) -> Key {
        let key = Key::EMPTY.with(&entry.line().unwrap_or_default());
        if !self.by_key.contains_key(&key) {
            let index = self.push(entry);
            self.by_key.insert(key, index);
        }
        key
    }

    pub(super) fn push(&mut self, entry: Entry) -> EntryIndex {
        self.entries.push(entry);
        EntryIndex(self.entries.len() as u32 - 1)
    }

    pub(super) fn find(&self, key: Key) -> Option<EntryIndex> {
        self.by_key.get(&key).copied()
    }

    pub(super) fn has_functions(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry.kind, EntryKind::Function { .. }))
    }

    pub(super) fn clear_entries(&mut self) {
        self.entries.clear();
        self.by_key.clear();
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let taken = self.taken.iter().map(|ids| format!("taken\t{}\t{}", ids.start(), ids.end()));
        taken.chain(self.entries.iter().filter_map(Entry::line)).collect()
    }

    /// Takes in one of [`lines`](Self::lines). `None` if it is not one.
    pub(super) fn read_line(&mut self, line: &str) -> Option<()> {
        let fields: Vec<&str> = line.splitn(6, '\t').collect();
        let (kind, name, location) = match fields[..] {
            ["taken", first, last] => {
                self.taken.push(first.parse().ok()?..=last.parse().ok()?);
                return Some(());
            }
            ["function", name, size, unit, limit, location] => {
                let threshold = match unit {
                    "instructions" => Threshold::Instructions(limit.parse().ok()?),
                    "cost" => Threshold::Cost(limit.parse().ok()?),
                    _ => return None,
                };
                (EntryKind::Function { size: size.parse().ok()?, threshold }, name, location)
            }
            ["scope", name] => (EntryKind::Scope, name, ""),
            ["point", name] => (EntryKind::Point, name, ""),
            ["data", name] => (EntryKind::Data, name, ""),
            _ => return None,
        };
        self.intern(Entry::new(kind, name, location.into()));
        Some(())
    }
}
