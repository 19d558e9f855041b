//! Registrations from the calls that each translation unit's constructor makes.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::ops::Range;

use object::FileKind;

use super::reader::Reader;
use super::x86::{Call, Convention, Program, Reach, Value};
use super::{BundleLocation, Registration, Route, Unresolved};
use crate::host::Error;
use crate::host::coff::is_x86_64;
use crate::host::elf_links::ElfLinks;
use crate::host::image::Role;
use crate::host::pe_links::PeLinks;

/// What a constructor and the functions that it calls register.
#[derive(Default)]
struct Unit<'d> {
    found: Vec<Registration<'d>>,
    unresolved: Vec<Unresolved>,
    /// The offload entry tables that it loops over, by address.
    tables: BTreeSet<u64>,
}

impl<'d> Reader<'_, 'd> {
    pub(super) fn read_constructors(&mut self) -> Result<(), Error> {
        let Some((convention, places)) = self.constructor_places()? else { return Ok(()) };
        let tables: BTreeMap<u64, usize> = (self.tables.iter().enumerate())
            .filter_map(|(index, (table, _))| Some((table.address?, index)))
            .collect();
        let watched = tables.keys().copied().collect();
        let program = Program::new(&self.pointers, &self.budget, convention, watched);

        let mut tried = BTreeSet::new();
        for place in places {
            if self.unread.is_empty() {
                break;
            }
            let constructor = self.pointers.read(place).address();
            let Some(constructor) = constructor.filter(|&at| self.file.image.is_code(at)) else {
                continue;
            };
            if !tried.insert(constructor) {
                continue;
            }
            // HIP's constructors open by passing their wrapper to `__hipRegisterFatBinary`.
            let opening = program.trace(constructor, Reach::Opening)?;
            let Some((site, bundle)) = opening.calls.iter().find_map(|call| {
                Some((call.site, self.unread.remove(&call.arguments[0].number()?)?))
            }) else {
                continue;
            };

            let mut unit = self.read_unit(&program, constructor, site, bundle)?;
            // In an object file the linker has yet to supply the table's address.
            let has_table =
                !unit.tables.is_empty() || (self.wrapper_count == 1 && !tables.is_empty());
            if has_table && unit.found.is_empty() && !unit.unresolved.is_empty() {
                // Its one call is in a loop, and the table has the arguments.
                unit.tables.iter().for_each(|table| self.tables[tables[table]].1 = bundle);
            } else {
                self.result.found.append(&mut unit.found);
                self.result.unresolved.append(&mut unit.unresolved);
            }
        }
        Ok(())
    }

    /// Where the pointers to constructors may be, unless the code is not x86-64.
    fn constructor_places(&self) -> Result<Option<(Convention, Vec<u64>)>, Error> {
        let image = &self.file.image;
        let stored = |array: Range<u64>| {
            let size = image.bytes_at(array.start).map_or(0, <[u8]>::len);
            array.step_by(8).take(size / 8)
        };
        let sections = image.sections_for(|role| role == Role::Constructors)?;
        for section in &sections {
            image.content(section, "constructor list")?;
        }
        let mut places: Vec<u64> = sections.iter().flat_map(|s| stored(s.addresses())).collect();
        Ok(match self.file.kind {
            FileKind::Elf64 => {
                let links = ElfLinks::new(image)?;
                if places.is_empty() {
                    places.extend(stored(links.init_array()?));
                }
                links.is_x86_64().then_some((Convention::SystemV, places))
            }
            FileKind::Pe64 => {
                let links = PeLinks::new(image)?;
                // Linkers merge the list into `.rdata`, where nothing marks it.
                if places.is_empty() {
                    places = links.pointer_places()?;
                }
                links.is_x86_64().then_some((Convention::Windows, places))
            }
            _ => is_x86_64(image.data).then_some((Convention::Windows, places)),
        })
    }

    /// Reads a constructor, and the functions that it calls once its wrapper is registered.
    fn read_unit(
        &self,
        program: &Program<'_, 'd>,
        constructor: u64,
        wrapper_site: u64,
        bundle: Option<BundleLocation>,
    ) -> Result<Unit<'d>, Error> {
        let mut unit = Unit::default();
        let mut calls = self.read_function(program, constructor, bundle, &mut unit)?;
        calls.retain(|call| call.site != wrapper_site);
        for callee in BTreeSet::from_iter(calls.iter().filter_map(|call| call.callee.number())) {
            self.read_function(program, callee, bundle, &mut unit)?;
        }
        Ok(unit)
    }

    /// Adds a function's registrations to `unit`, and returns its other calls.
    fn read_function(
        &self,
        program: &Program<'_, 'd>,
        function: u64,
        bundle: Option<BundleLocation>,
        unit: &mut Unit<'d>,
    ) -> Result<Vec<Call>, Error> {
        let mut trace = program.trace(function, Reach::Whole)?;
        unit.tables.append(&mut trace.compared);
        unit.unresolved.extend(trace.undecodable.map(Unresolved::Code));
        let mut others = Vec::new();
        for call in trace.calls {
            if !registers_function(&call) {
                others.push(call);
                continue;
            }
            let [_, key, _, name, _] = call.arguments.map(Value::number);
            match self.registration(key, name, bundle, Route::Constructor)? {
                Some(registration) => unit.found.push(registration),
                None => unit.unresolved.push(Unresolved::Call(call.site)),
            }
        }
        Ok(others)
    }
}

/// Whether this is `__hipRegisterFunction(module, key, name, name, -1, ...)`. A runtime that is
/// linked statically or loaded late has no import to go by, but no other call has that -1.
fn registers_function(call: &Call) -> bool {
    let [.., name, same_name, thread_limit] = call.arguments;
    let unlimited = thread_limit.number().is_some_and(|limit| limit as u32 == u32::MAX);
    call.callee == Value::RegisterFunction || (unlimited && name == same_name)
}
