//! The bundles of a host file.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::walk::Walk;
use crate::bundle::row::{Row, Source};
use crate::bundle::{Bundle, BundleFormat, Host};
use crate::error::{Error, Result};
use crate::host::{self, HostFile, SectionKind, Wrapper, WrapperKind};
use crate::kpack::KpackReference;
use crate::limits::within;
use crate::position::FileOffset;

impl<'d> Walk<'d> {
    pub(super) fn host_file(&mut self, data: &'d [u8], base: FileOffset) -> Result<()> {
        let first = self.bundles.len();
        let outcome = self.host_bundles(data, base);
        self.bundles[first..].iter_mut().for_each(|it| it.host = Some(Host { data, base }));
        outcome
    }

    fn host_bundles(&mut self, data: &'d [u8], base: FileOffset) -> Result<()> {
        let located = |error: host::Error| Error::from(error).inside(base);
        let file = HostFile::parse(data).map_err(located)?;
        if file.is_split() {
            return self.split_library(&file.wrappers().map_err(located)?, base);
        }
        let first = self.bundles.len();
        let mut entry_sections = Vec::new();
        for section in file.device_sections().map_err(located)? {
            let start = base.plus(section.offset);
            match (section.kind, section.data) {
                (_, None) => self.stripped = true,
                (SectionKind::Bundles, Some(data)) => self.bundle_run(data, start, true)?,
                (SectionKind::BundleAt, Some(data)) => self.one_bundle(data, start)?,
                (SectionKind::OffloadBinaries, Some(data)) => self.offload_binaries(data, start)?,
                (SectionKind::BundleEntry { id }, Some(data)) => {
                    entry_sections.push((id, data, start))
                }
            }
        }
        self.entry_sections(&entry_sections)?;
        // CUDA and SYCL use the same sections.
        let found = self.bundles.split_off(first);
        self.bundles.extend(found.into_iter().filter(|bundle| !bundle.is_another_vendors()));
        match file.wrappers() {
            Ok(wrappers) => self.unvisited_targets(&wrappers, first, base)?,
            // The wrappers add nothing to sections that were read to their end.
            Err(_) if self.bundles.len() > first => {}
            Err(error) => return Err(located(error)),
        }
        self.bundles[first..].sort_by_key(|bundle| bundle.start);
        Ok(())
    }

    fn one_bundle(&mut self, data: &'d [u8], start: FileOffset) -> Result<()> {
        match self.read_bundle(data, start, true) {
            Ok((bundle, _)) => self.push(bundle)?,
            Err(error) => {
                self.false_start(start)?;
                self.push_unreadable(start, error);
            }
        }
        Ok(())
    }

    /// Reads the bundles that lie behind a damaged one, or that a linker script put elsewhere.
    fn unvisited_targets(
        &mut self,
        wrappers: &[Wrapper<'d>],
        first: usize,
        base: FileOffset,
    ) -> Result<()> {
        let mut visited: BTreeSet<_> = self.bundles[first..].iter().map(|it| it.start).collect();
        for target in wrappers.iter().filter_map(|wrapper| wrapper.target) {
            let start = base.plus(target.offset);
            if visited.insert(start) {
                self.one_bundle(target.data, start)?;
            }
        }
        Ok(())
    }

    fn entry_sections(&mut self, sections: &[(&[u8], &'d [u8], FileOffset)]) -> Result<()> {
        let Some(&(_, _, start)) = sections.first() else { return Ok(()) };
        // Sections can share a name, and each row has its own copy.
        for &(id, _, FileOffset(at)) in sections {
            within(
                "the length of an entry ID",
                id.len() as u64,
                self.limits.id_length,
                at as usize,
            )?;
        }
        let rows = sections.iter().filter_map(|&(id, data, offset)| {
            Row::named(id, data.len() as u64, Source::Stored(data, offset))
        });
        let size = sections.iter().map(|(_, data, _)| data.len()).sum();
        self.push(self.listed(BundleFormat::Sections, start, size, Ok(rows.collect())))
    }

    /// The wrappers' magic decides here, since the old section can stay behind with stale bytes.
    fn split_library(&mut self, wrappers: &[Wrapper<'d>], base: FileOffset) -> Result<()> {
        let mut visited = BTreeSet::new();
        let mut references = BTreeMap::new();
        let mut keys = BTreeSet::new();
        for wrapper in wrappers {
            let Some(target) = wrapper.target else {
                self.stripped = true;
                continue;
            };
            let start = base.plus(target.offset);
            let WrapperKind::Kpack { index } = wrapper.kind else {
                if visited.insert((start, None)) {
                    self.one_bundle(target.data, start)?;
                }
                continue;
            };
            if !visited.insert((start, Some(index))) {
                continue;
            }
            let parse = || KpackReference::parse(target.data, index, &self.limits);
            match references.entry(start).or_insert_with(parse) {
                Ok(reference) => {
                    let reference = reference.with_index(index);
                    self.coverage.add(reference.copied_size())?;
                    if !keys.insert(reference.key()) {
                        continue;
                    }
                    let missing = Err(reference.missing().inside(start));
                    let bundle = self.listed(BundleFormat::Kpack, start, 0, missing);
                    self.push(Bundle { external: true, reference: Some(reference), ..bundle })?;
                }
                Err(error) => {
                    self.false_start(start)?;
                    self.push_unreadable(start, error.clone().inside(start));
                }
            }
        }
        Ok(())
    }
}
