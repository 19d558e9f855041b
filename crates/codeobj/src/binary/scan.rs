//! Finding device code that a program embeds as plain data.

use alloc::vec::Vec;

use memchr::memmem;

use super::walk::Walk;
use crate::bundle::{BundleFormat, compressed, plain};
use crate::code_object::{self, CodeObject};
use crate::error::Result;
use crate::limits::Limits;
use crate::position::FileOffset;

impl<'d> Walk<'d> {
    /// Adds what lies outside the bundles found so far, and keeps all in file order.
    pub(super) fn scan(&mut self, data: &'d [u8]) -> Result<()> {
        let stored = self.bundles.iter().filter(|bundle| !bundle.external);
        let mut known: Vec<_> = stored
            .map(|bundle| match bundle.format {
                // Its entries lie all over the file.
                BundleFormat::Kpack => (bundle.start.0 as usize, data.len()),
                _ => (
                    bundle.start.0 as usize,
                    bundle.start.plus(bundle.stored_size.max(1)).0 as usize,
                ),
            })
            .collect();
        known.sort_unstable();
        known.push((data.len(), data.len()));

        let declared = self.bundles.len();
        let mut position = 0;
        for (start, end) in known {
            if position < start {
                self.scan_gap(&data[..start], position)?;
            }
            position = position.max(end);
        }
        self.bundles[declared..].iter_mut().for_each(|bundle| bundle.embedded = true);
        self.bundles.sort_by_key(|bundle| bundle.start);
        Ok(())
    }

    fn scan_gap(&mut self, data: &'d [u8], from: usize) -> Result<()> {
        let finders =
            [&object::elf::ELFMAG, plain::MAGIC, compressed::MAGIC].map(memmem::Finder::new);
        let find =
            |finder: &memmem::Finder<'_>, from: usize| Some(from + finder.find(&data[from..])?);
        let mut upcoming = finders.each_ref().map(|finder| find(finder, from));
        while let Some(start) = upcoming.iter().flatten().copied().min() {
            let candidate = &data[start..];
            let mut length = None;
            if is_plausible(candidate, &self.limits) {
                length = self.embedded(candidate, FileOffset(start as u64))?;
                if length.is_none() {
                    self.false_start(FileOffset(start as u64))?;
                }
            }
            let resume = start + length.unwrap_or(1);
            for (next, finder) in upcoming.iter_mut().zip(&finders) {
                if next.is_some_and(|next| next < resume) {
                    *next = find(finder, resume);
                }
            }
        }
        Ok(())
    }

    /// Adds the code object or bundle at the start of `data` if it is sound, and gives its length.
    fn embedded(&mut self, data: &'d [u8], start: FileOffset) -> Result<Option<usize>> {
        if data.starts_with(&object::elf::ELFMAG) {
            let object = code_object::leading(data);
            let Some(object) = object.filter(|it| CodeObject::parse_with(it, &self.limits).is_ok())
            else {
                return Ok(None);
            };
            return self.bare(object, start).map(|()| Some(object.len()));
        }
        let Ok((bundle, true)) = self.read_bundle(data, start, false) else { return Ok(None) };
        if !matches!(bundle.entries().next(), Some(Ok(_))) {
            return Ok(None);
        }
        let length = bundle.stored_size as usize;
        self.push(bundle).map(|()| Some(length))
    }
}

/// Whether a magic is followed by a header. Libraries that read these formats hold the magics alone.
fn is_plausible(data: &[u8], limits: &Limits) -> bool {
    match data.strip_prefix(plain::MAGIC).map(<[u8]>::first_chunk) {
        Some(count) => {
            count.is_some_and(|it| (1..=limits.entries).contains(&u64::from_le_bytes(*it)))
        }
        None => code_object::may_be_code_object(data) || compressed::Header::parse(data).is_ok(),
    }
}
