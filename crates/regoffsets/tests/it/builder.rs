//! Writes discovery binaries, sharing no code with the parser.

use proptest::collection::vec;
use proptest::prelude::*;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Entry {
    pub(crate) hw_id: u16,
    pub(crate) instance: u8,
    pub(crate) version: [u8; 3],
    pub(crate) last_byte: u8,
    pub(crate) bases: Vec<u64>,
}

pub(crate) fn entry(hw_id: u16, instance: u8, version: [u8; 3], bases: &[u64]) -> Entry {
    Entry { hw_id, instance, version, last_byte: 0, bases: bases.to_vec() }
}

#[derive(Debug, Clone)]
pub(crate) struct Binary {
    pub(crate) header_major: u16,
    pub(crate) list_version: u16,
    pub(crate) wide: bool,
    pub(crate) dies: Vec<Vec<Entry>>,
    /// The tables of slots 1 and up; an empty one is absent.
    pub(crate) tables: Vec<Vec<u8>>,
}

fn halves(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| u16::try_from(value).unwrap().to_le_bytes()).collect()
}

fn sum(bytes: &[u8]) -> usize {
    bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>() % 65536
}

impl Binary {
    pub(crate) fn of(dies: Vec<Vec<Entry>>) -> Self {
        Self { header_major: 1, list_version: 3, wide: false, dies, tables: vec![vec![]; 5] }
    }

    pub(crate) fn with_table(mut self, slot: usize, table: Vec<u8>) -> Self {
        self.tables[slot - 1] = table;
        self
    }

    fn ip_list(&self, start: usize) -> Vec<u8> {
        let (mut die_table, mut body) = (Vec::new(), Vec::new());
        for (id, entries) in self.dies.iter().enumerate() {
            die_table.extend(halves(&[id, start + 80 + body.len()]));
            body.extend(halves(&[id, entries.len()]));
            for entry in entries {
                body.extend(entry.hw_id.to_le_bytes());
                body.extend([entry.instance, entry.bases.len().try_into().unwrap()]);
                body.extend(entry.version);
                body.push(entry.last_byte);
                let width = if self.wide { 8 } else { 4 };
                entry.bases.iter().for_each(|base| body.extend(&base.to_le_bytes()[..width]));
            }
        }
        die_table.resize(64, 0);
        let sizes = halves(&[self.list_version.into(), 80 + body.len(), 7, 0, self.dies.len()]);
        [b"IPDS".to_vec(), sizes, die_table, vec![self.wide.into(), 0], body].concat()
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let slots = 1 + self.tables.len();
        let mut directory = if self.header_major == 2 { halves(&[slots, 0]) } else { Vec::new() };
        let start = 12 + directory.len() + 8 * slots;
        let mut body = Vec::new();
        for table in [&self.ip_list(start)].into_iter().chain(&self.tables) {
            let offset = if table.is_empty() { 0 } else { start + body.len() };
            directory.extend(halves(&[offset, sum(table), table.len(), 0]));
            body.extend(table);
        }
        let summed = [halves(&[start + body.len()]), directory, body].concat();
        let header = halves(&[0x1407, 0x2821, self.header_major.into(), 0, sum(&summed)]);
        [header, summed].concat()
    }
}

pub(crate) fn info_table(id: &[u8; 4], (major, minor): (u16, u16), words: &[u32]) -> Vec<u8> {
    let header = halves(&[major.into(), minor.into(), 12 + 4 * words.len(), 0]);
    [id.to_vec(), header, words.iter().flat_map(|word| word.to_le_bytes()).collect()].concat()
}

pub(crate) fn harvest_table(instances: &[(u16, u8)]) -> Vec<u8> {
    let mut table = b"HARV\0\0\0\0".to_vec();
    table.extend(instances.iter().flat_map(|&(id, number)| halves(&[id.into(), number.into()])));
    table.resize(136, 0);
    table
}

/// A few of a gfx1151's blocks. `tests/sample_discovery.bin` holds these bytes.
pub(crate) fn sample() -> Binary {
    let entries = vec![
        entry(35, 0, [3, 3, 0], &[0xC00, 0x13300]),
        entry(11, 0, [11, 5, 1], &[0x1260, 0xA000, 0x240_2C00]),
        entry(108, 0, [7, 11, 1], &[0, 0x14, 0xD20]),
        entry(12, 0, [4, 0, 6], &[0x7800, 0x7E00]),
        entry(12, 1, [4, 0, 0x80 | 7], &[0x7B00, 0x2_0000]),
        entry(286, 0, [4, 0, 3], &[0x240_3000]),
        entry(10, 0, [9, 0, 0], &[]),
    ];
    let gc = [2, 5, 0, 4, 8, 1536, 32, 32, 1792, 256, 0, 32, 16, 32, 64, 1, 2, 4, 4];
    Binary::of(vec![entries])
        .with_table(1, info_table(b"GC\0\0", (1, 0), &gc))
        .with_table(2, harvest_table(&[(12, 1)]))
}

/// Binaries of every header and list version. IDs and instances are few, so that some repeat.
pub(crate) fn any_binary() -> impl Strategy<Value = Binary> {
    let hw_id = prop_oneof![10..13u16, Just(108), any::<u16>()];
    let instance = prop_oneof![4 => 0..3u8, 1 => any::<u8>()];
    let base = prop_oneof![Just(0), Just(0xA000), Just(u64::MAX), any::<u64>()];
    let entry = (hw_id, instance, any::<[u8; 3]>(), any::<u8>(), vec(base, 0..6)).prop_map(
        |(hw_id, instance, version, last_byte, bases)| Entry {
            hw_id,
            instance,
            version,
            last_byte,
            bases,
        },
    );
    let dies = vec(vec(entry, 0..5), 1..=16);
    (0..=2u16, 1..=4u16, any::<bool>(), dies, 0..9usize).prop_map(
        |(header_major, list_version, wide, mut dies, other_slots)| {
            let wide = wide && list_version == 4;
            if !wide {
                let bases = dies.iter_mut().flatten().flat_map(|entry| &mut entry.bases);
                bases.for_each(|base| *base &= 0xFFFF_FFFF);
            }
            let tables = vec![vec![]; if header_major == 2 { other_slots } else { 5 }];
            Binary { header_major, list_version, wide, dies, tables }
        },
    )
}
