//! Assigning each byte of a bundle's entries to a part and a kernel.

use alloc::string::String;
use alloc::vec::Vec;
use core::hash::BuildHasher;
use core::ops::Range;

use amdgpu_codeobj::{BundleFormat, Entry, FileOffset, PayloadKind, SectionClass};
use amdgpu_target::OffloadTarget;
use foldhash::quality::FixedState;

use super::{Part, Usage};
use crate::{Error, Module, Result};

/// Up to this size, reading all of an entry's code costs less than opening its file again.
const SMALL_ENTRY: u64 = 32 << 10;

/// Whether [`Survey::finish`](super::Survey::finish) will be able to get a file's bytes again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rereading {
    /// It will. Machine code is then read only for kernels that look like duplicates.
    Possible,
    /// It will not, as with a pipe. All machine code is read at once.
    Impossible,
}

/// The sizes of the entries of one bundle, for a [`Survey`](super::Survey). It borrows nothing.
#[derive(Clone, Debug, Default)]
pub struct Measurement {
    pub(super) entries: Vec<MeasuredEntry>,
    pub(super) kpack: Option<KpackKey>,
    errors: Vec<Error>,
}

/// The key of a bundle whose code is in kpack archives.
#[derive(Clone, Debug)]
pub(super) struct KpackKey {
    pub(super) key: String,
    /// Whether it was reached through a split library, and not by opening an archive.
    pub(super) through_library: bool,
}

#[derive(Clone, Debug)]
pub(super) struct MeasuredEntry {
    pub(super) target: OffloadTarget,
    pub(super) usage: Usage,
    /// The kernels' names, end to end.
    pub(super) names: String,
    pub(super) kernels: Vec<MeasuredKernel>,
}

#[derive(Clone, Debug)]
pub(super) struct MeasuredKernel {
    pub(super) name: Range<usize>,
    pub(super) bytes: u64,
    pub(super) content: Content,
}

/// What is known of a kernel's machine code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    Digest(u64),
    Unread(FileOffset),
}

impl Content {
    pub(super) fn of(code: &[u8]) -> Self {
        Self::Digest(FixedState::default().hash_one(code))
    }
}

impl Measurement {
    /// Measures entries of one bundle, given in stored order, as
    /// [`Selection::entries`](crate::Selection::entries) does.
    pub fn of(entries: &[Entry<'_>], rereading: Rereading) -> Self {
        let Some(bundle) = entries.first().map(|entry| entry.bundle()) else {
            return Self::default();
        };
        let kpack = match bundle.kpack_reference() {
            Some(reference) => Some(KpackKey { key: reference.key(), through_library: true }),
            None => (bundle.member().filter(|_| bundle.format() == BundleFormat::Kpack))
                .map(|key| KpackKey { key: key.into(), through_library: false }),
        };
        let mut errors = Vec::new();
        let measure = |(&entry, stored): (&Entry<'_>, u64)| {
            let (target, usage) = (entry.target(), Usage::of_entry(entry.size(), stored));
            let (names, kernels) = Default::default();
            let mut measured = MeasuredEntry { target, usage, names, kernels };
            let outcome = measured.read(entry, rereading, &mut errors);
            errors.extend(outcome.err());
            measured
        };
        let entries = entries.iter().zip(stored_shares(entries)).map(measure).collect();
        Self { entries, kpack, errors }
    }

    /// What could not be read. Its bytes still count, though in a vaguer [`Part`].
    pub fn errors(&self) -> &[Error] {
        &self.errors
    }
}

/// Each entry's share of its bundle's stored size. Those of a whole bundle add up to it exactly.
fn stored_shares(entries: &[Entry<'_>]) -> Vec<u64> {
    let bundle = entries[0].bundle();
    let weight = |entry: Entry<'_>| u128::from(entry.stored_size().unwrap_or(entry.size()));
    let mut weight_left: u128 = bundle.entries().flatten().map(weight).sum();
    let mut bytes_left = u128::from(bundle.stored_size());
    let mut shares = Vec::with_capacity(entries.len());
    for entry in bundle.entries().flatten() {
        let share = (bytes_left * weight(entry)).checked_div(weight_left).unwrap_or(bytes_left);
        (bytes_left, weight_left) = (bytes_left - share, weight_left - weight(entry));
        if entries.get(shares.len()) == Some(&entry) {
            shares.push(share as u64);
        }
    }
    shares.resize(entries.len(), 0);
    shares
}

impl MeasuredEntry {
    fn read(
        &mut self,
        entry: Entry<'_>,
        rereading: Rereading,
        errors: &mut Vec<Error>,
    ) -> Result<()> {
        let Some(module) = Module::from_entry(entry)? else {
            if entry.actual_kind().is_ok_and(|kind| kind != PayloadKind::Other) {
                self.usage.reassign(entry.size(), Part::Other, Part::Intermediate);
            }
            return Ok(());
        };
        let data = module.code_object().data();
        let code_sections = self.read_sections(&module).map_err(|it| Error::in_entry(it, entry))?;

        let mut kernels = Vec::new();
        for kernel in module.kernels().filter_map(|it| it.map_err(|it| errors.push(it)).ok()) {
            let start = self.names.len();
            self.names.push_str(kernel.name());
            let code = kernel.code().map_or(0..0, |code| range_in(data, code.bytes));
            kernels.push((code, start..self.names.len()));
        }
        // Metadata can list a kernel twice, and an alias gives its code a second name.
        let key =
            |(code, name): &(Range<usize>, Range<usize>)| (code.start, &self.names[name.clone()]);
        kernels.sort_by(|one, other| key(one).cmp(&key(other)));
        kernels.dedup_by(|one, other| key(one) == key(other));

        let offset = entry
            .offset()
            .filter(|_| rereading == Rereading::Possible && entry.size() > SMALL_ENTRY);
        let mut claimed = Claimed::default();
        for (code, name) in kernels {
            let section = code_sections.partition_point(|section| section.end <= code.start);
            let section = code_sections.get(section).filter(|it| it.contains(&code.start));
            let code = section.map_or(0..0, |it| claimed.take(code.start..code.end.min(it.end)));
            let bytes = code.len() as u64;
            let content = match offset {
                Some(offset) => Content::Unread(FileOffset(offset.0 + code.start as u64)),
                None => Content::of(&data[code]),
            };
            self.usage.reassign(bytes, Part::OtherCode, Part::KernelCode);
            self.kernels.push(MeasuredKernel { name, bytes, content });
        }
        self.usage.kernels = self.kernels.len();
        Ok(())
    }

    /// Counts the sections, and returns where the executable ones are, in order.
    fn read_sections(&mut self, module: &Module<'_>) -> amdgpu_codeobj::Result<Vec<Range<usize>>> {
        let object = module.code_object();
        let mut sections = object.sections()?;
        sections.sort_by_key(|section| section.data.as_ptr());
        let (mut claimed, mut code) = (Claimed::default(), Vec::new());
        for section in sections {
            let range = claimed.take(range_in(object.data(), section.data));
            let part = match section.class {
                SectionClass::Code => Part::OtherCode,
                SectionClass::Data => Part::Data,
                SectionClass::Metadata => Part::Metadata,
                SectionClass::Symbols => Part::Symbols,
                SectionClass::Debug => Part::Debug,
                _ => Part::Other,
            };
            self.usage.reassign(range.len() as u64, Part::Other, part);
            if part == Part::OtherCode && !range.is_empty() {
                code.push(range);
            }
        }
        Ok(code)
    }
}

/// Where `part` lies in `whole`. An empty slice may point anywhere.
fn range_in(whole: &[u8], part: &[u8]) -> Range<usize> {
    let start = if part.is_empty() { 0 } else { part.as_ptr().addr() - whole.as_ptr().addr() };
    start..start + part.len()
}

/// Gives each byte to the first range that asks for it. Ranges must come in order of their starts.
#[derive(Default)]
struct Claimed {
    end: usize,
}

impl Claimed {
    fn take(&mut self, range: Range<usize>) -> Range<usize> {
        let start = range.start.max(self.end);
        self.end = range.end.max(start);
        start..self.end
    }
}
