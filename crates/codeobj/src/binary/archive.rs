//! The bundles of a static archive.

use alloc::borrow::Cow;
use alloc::string::String;

use object::read::archive::ArchiveFile;

use super::walk::Walk;
use crate::bundle::Bundle;
use crate::cursor::slice;
use crate::error::{ErrorKind, Result};
use crate::format::Format;
use crate::limits::within;
use crate::position::FileOffset;

impl<'d> Walk<'d> {
    pub(super) fn archive(&mut self, data: &'d [u8], base: FileOffset) -> Result<()> {
        let malformed = |error| ErrorKind::malformed("the archive", error).at(0);
        within("the nesting of archives", self.depth + 1, self.limits.nesting, base.0 as usize)?;
        let archive = ArchiveFile::parse(data).map_err(|error| malformed(error).inside(base))?;
        let mut next = base;
        for member in archive.members() {
            let member = match member {
                Ok(member) => member,
                Err(error) => {
                    self.push_unreadable(next, malformed(error).inside(next));
                    return Ok(());
                }
            };
            let name = member.name();
            within(
                "the length of a member's name",
                self.outer_names + name.len() as u64,
                self.limits.id_length,
                next.0 as usize,
            )?;
            if member.is_thin() {
                self.thin_member(name, base);
                continue;
            }
            let (offset, size) = member.file_range();
            match slice(data, offset, size, "an archive member") {
                Ok(content) => self.member(name.into(), content, base.plus(offset)),
                Err(error) => {
                    self.push_unreadable(base.plus(offset), error.inside(base));
                    self.name_members_from(self.bundles.len() - 1, name.into());
                    return Ok(());
                }
            }
            next = base.plus(offset + size);
        }
        // Only the symbol index shows that an archive was cut between two members.
        let last_indexed = archive.symbols().and_then(|index| {
            index.into_iter().flatten().try_fold(0, |last, symbol| Ok(symbol?.offset().0.max(last)))
        });
        let is_whole =
            last_indexed.map_err(malformed).and_then(|at| slice(data, at, 1, "the archive"));
        if let Err(error) = is_whole {
            self.push_unreadable(next, error.inside(base));
        }
        Ok(())
    }

    /// Reads one member. Those of no known format hold no device code.
    pub(super) fn member(&mut self, name: Cow<'d, [u8]>, data: &'d [u8], base: FileOffset) {
        let Some(format) = Format::of(data) else { return };
        let first = self.bundles.len();
        self.depth += 1;
        self.outer_names += name.len() as u64;
        match self.file(format, data, base) {
            Err(error) if !error.is_foreign_file() => self.push_unreadable(base, error),
            _ => {}
        }
        self.depth -= 1;
        self.outer_names -= name.len() as u64;
        self.name_members_from(first, name);
    }

    fn thin_member(&mut self, name: &'d [u8], base: FileOffset) {
        let path = String::from_utf8_lossy(name).into_owned();
        let error = ErrorKind::MissingMember { path }.at(0).inside(base);
        let missing = Bundle::unreadable(base, error, &self.limits);
        self.bundles.push(Bundle { member: Some(name.into()), external: true, ..missing });
    }

    fn name_members_from(&mut self, first: usize, name: Cow<'d, [u8]>) {
        for bundle in &mut self.bundles[first..] {
            bundle.member = Some(match &bundle.member {
                Some(inner) => [&*name, b"(", inner, b")"].concat().into(),
                None => name.clone(),
            });
        }
    }
}
