//! Calling a command for each binary, bundle, entry or code object.
//!
//! In each case `produce` runs on all threads, and `consume` gets its results in file order.

use std::collections::{BTreeMap, BTreeSet};

use gfxkit::codeobj::{Bundle, Entry};
use gfxkit::{Binary, Error, Module, Selection};

use super::{Faults, File, Files, Filter};
use crate::output::target_label;
use crate::parallel::map_in_order;

impl Files<'_> {
    pub(crate) fn for_each_binary<T: Send>(
        &self,
        produce: impl Fn(&File, Binary<'_>, &mut Faults) -> T + Sync,
        mut consume: impl FnMut(T) -> anyhow::Result<()> + Send,
    ) -> anyhow::Result<()> {
        self.for_each_batch(|binaries| self.in_order(binaries, &produce, &mut consume))
    }

    /// Each bundle is dropped after its turn, with whatever was expanded for it.
    fn for_each_bundle<T: Send>(
        &self,
        produce: impl Fn(&File, &Bundle<'_>, &mut Faults) -> T + Sync,
        mut consume: impl FnMut(T) -> anyhow::Result<()> + Send,
    ) -> anyhow::Result<()> {
        self.for_each_batch(|binaries| {
            let bundles = binaries.into_iter().flat_map(|(file, binary)| {
                binary.into_bundles().into_iter().map(move |bundle| (file, bundle))
            });
            self.in_order(
                bundles.collect(),
                |file, bundle, faults| produce(file, &bundle, faults),
                &mut consume,
            )
        })
    }

    /// Gives `produce` the entries that `filter` keeps of each bundle. If it keeps none at all, a
    /// note names the targets that there are.
    pub(crate) fn for_each_selection<T: Send>(
        &self,
        filter: &Filter,
        produce: impl Fn(&File, &[Entry<'_>], &mut Faults) -> T + Sync,
        mut consume: impl FnMut(T) -> anyhow::Result<()> + Send,
    ) -> anyhow::Result<()> {
        let selection = filter.selection();
        let (mut any_kept, mut passed_over) = (false, BTreeSet::new());
        self.for_each_bundle(
            |file, bundle, faults| {
                let kept = selection.entries(bundle).into_iter().filter_map(|it| faults.check(it));
                match kept.collect::<Vec<_>>().as_slice() {
                    [] => Err(bundle.entries().flatten().map(Entry::target).collect::<Vec<_>>()),
                    entries => Ok(produce(file, entries, faults)),
                }
            },
            |output| {
                any_kept |= output.is_ok();
                output.map_err(|targets| passed_over.extend(targets)).map_or(Ok(()), &mut consume)
            },
        )?;
        if !any_kept && !passed_over.is_empty() {
            self.note_empty_selection(
                &selection,
                passed_over.into_iter().filter_map(target_label).collect(),
            );
        }
        Ok(())
    }

    /// As [`for_each_selection`](Self::for_each_selection), for each code object. Entries that hold
    /// something else, such as bitcode, get a note.
    pub(crate) fn for_each_module<T: Send>(
        &self,
        filter: &Filter,
        produce: impl Fn(&File, &Module<'_>, &mut Faults) -> T + Sync,
        mut consume: impl FnMut(T) -> anyhow::Result<()> + Send,
    ) -> anyhow::Result<()> {
        let mut uncompiled = BTreeMap::new();
        self.for_each_selection(
            filter,
            |file, entries, faults| {
                // Expand the bundle now, or several threads would each do it.
                let bundle = entries[0].bundle();
                if faults
                    .check(bundle.expand().map_err(|it| Error::in_bundle(it, bundle)))
                    .is_none()
                {
                    return Vec::new();
                }
                let outputs = faults.in_parallel(entries, |&entry, faults| {
                    Some(match faults.check(Module::from_entry(entry))? {
                        Some(module) => Ok(produce(file, &module, faults)),
                        None => Err((file.index, entry.actual_kind().ok()?.as_str())),
                    })
                });
                outputs.into_iter().flatten().collect::<Vec<_>>()
            },
            |outputs| {
                outputs.into_iter().try_for_each(|output| {
                    output
                        .map_err(|key| *uncompiled.entry(key).or_insert(0) += 1)
                        .map_or(Ok(()), &mut consume)
                })
            },
        )?;
        for ((file, kind), count) in uncompiled {
            let entries = if count == 1 { "entry that holds" } else { "entries that hold" };
            let file = &self.files[file].label;
            self.report.note(format_args!(
                "{file}: passed over {count} {entries} no AMD machine code ({kind})"
            ));
        }
        Ok(())
    }

    fn in_order<Item: Send, T: Send>(
        &self,
        items: Vec<(&File, Item)>,
        produce: impl Fn(&File, Item, &mut Faults) -> T + Sync,
        mut consume: impl FnMut(T) -> anyhow::Result<()> + Send,
    ) -> anyhow::Result<()> {
        let produce = |(file, item)| {
            let mut faults = Faults::default();
            (file, produce(file, item, &mut faults), faults)
        };
        map_in_order(items, produce, |(file, output, Faults(mut faults))| {
            faults.dedup();
            faults.iter().for_each(|fault| self.report.fault(&file.label, fault));
            consume(output)
        })
    }

    fn note_empty_selection(&self, selection: &Selection, mut present: Vec<String>) {
        let targets = selection.targets.iter().copied().filter_map(target_label);
        let devices = selection.devices.iter().map(|device| format!("--device {device}"));
        let wanted: Vec<_> = targets.map(|it| format!("--target {it}")).chain(devices).collect();
        if present.is_empty() {
            present.push("none that is known".into());
        }
        let (wanted, present) = (wanted.join(" "), present.join(", "));
        let subject = match self.files.as_slice() {
            [file] => format!("{}: ", file.label),
            _ => String::new(),
        };
        self.report.note(format_args!(
            "{subject}no entry matches {wanted}; the targets present are {present}"
        ));
    }
}
