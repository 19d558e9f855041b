//! `occupancy.json`: which kernel each wave ran.

use std::collections::BTreeMap;
use std::path::Path;

use gfxkit::markers::decode::{KernelId, Occupancy, Slot};
use serde::Deserialize;

use super::json::{ByEngine, read_optional};
use crate::commands::trace::notes::Notes;

/// Time, CU, SIMD, wave slot, 1 for a launch, and kernel number.
type Change = (i64, u8, u8, u8, u8, u32);

pub(super) struct OccupancyFile(ByEngine<Change, Kernels>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Kernels {
    dispatches: Option<BTreeMap<String, String>>,
    /// By shader engine; from version 3.1.0.
    events: Option<BTreeMap<String, Option<Vec<Event>>>>,
}

#[derive(Deserialize)]
struct Event {
    kernel_id: Option<u32>,
    kernel_name: Option<String>,
    entry_point: Option<EntryPoint>,
}

#[derive(Deserialize)]
struct EntryPoint {
    code_object_id: u64,
    address: u64,
}

/// What is known about the kernel behind a number.
#[derive(Clone, Copy, Default)]
pub(super) struct Dispatched<'a> {
    pub(super) symbol: Option<&'a str>,
    /// The code object and the address in it.
    pub(super) entry: Option<(u64, u64)>,
}

impl<'a> Dispatched<'a> {
    /// A name is a symbol or, where the tool found none, `OBJECT / 0xADDRESS`.
    fn named(name: &'a str) -> Self {
        let entry = name.split_once(" / 0x").and_then(|(object, address)| {
            Some((object.parse().ok()?, u64::from_str_radix(address, 16).ok()?))
        });
        Self { symbol: entry.is_none().then_some(name), entry: entry.filter(|&at| at != (0, 0)) }
    }
}

impl OccupancyFile {
    pub(super) fn read(run: &Path, notes: &mut Notes) -> Self {
        Self(read_optional(&run.join("occupancy.json"), notes))
    }

    /// Each engine's launches and retirements, by time. `identify` is asked once for each kernel.
    pub(super) fn schedules(
        self,
        mut identify: impl FnMut(Dispatched<'_>) -> KernelId,
    ) -> BTreeMap<u8, Vec<Occupancy>> {
        let ByEngine { engines, rest } = self.0;
        let (dispatched, mut kernels) = (rest.by_number(), BTreeMap::new());
        let mut schedules = BTreeMap::new();
        for (engine, changes) in engines {
            let convert = |(time, cu, simd, wave, start, number): Change| {
                let launched = (start != 0).then(|| {
                    let known = || identify(dispatched.get(&number).copied().unwrap_or_default());
                    *kernels.entry(number).or_insert_with(known)
                });
                Occupancy { time, slot: Slot { engine, cu, simd, wave }, launched }
            };
            let mut schedule: Vec<_> = changes.into_iter().map(convert).collect();
            schedule.sort_by_key(|change| change.time);
            schedules.insert(engine, schedule);
        }
        schedules
    }
}

impl Kernels {
    fn by_number(&self) -> BTreeMap<u32, Dispatched<'_>> {
        let names = self.dispatches.iter().flatten();
        let mut kernels: BTreeMap<_, _> = names
            .filter_map(|(number, name)| Some((number.parse().ok()?, Dispatched::named(name))))
            .collect();
        for event in self.events.iter().flat_map(BTreeMap::values).flatten().flatten() {
            let (Some(number), Some(entry)) = (event.kernel_id, &event.entry_point) else {
                continue;
            };
            let named = event.kernel_name.as_deref().map(Dispatched::named).unwrap_or_default();
            let entry = Some((entry.code_object_id, entry.address)).filter(|&at| at != (0, 0));
            kernels.entry(number).or_insert(named).entry = entry;
        }
        kernels
    }
}
