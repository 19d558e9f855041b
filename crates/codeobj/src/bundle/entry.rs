//! One alternative in a bundle.

use core::fmt;

use amdgpu_target::{OffloadTarget, TargetId};

use super::Bundle;
use super::row::{Row, Source};
use crate::code_object::CodeObject;
use crate::error::{ErrorKind, Result};
use crate::format::PayloadKind;
use crate::position::{FileOffset, Position};

/// The device code for one target. Nothing is expanded until [`data`](Self::data) is called.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    bundle: &'a Bundle<'a>,
    row: &'a Row<'a>,
}

impl<'a> Entry<'a> {
    pub(super) fn new(bundle: &'a Bundle<'a>, row: &'a Row<'a>) -> Result<Self> {
        match &row.source {
            Source::Damaged(error) => Err(error.clone()),
            _ => Ok(Self { bundle, row }),
        }
    }

    /// The bundle that holds it.
    pub fn bundle(self) -> &'a Bundle<'a> {
        self.bundle
    }

    /// Its ID as stored, such as `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`.
    ///
    /// An offload binary stores the parts, which are joined in the same way. A kpack archive stores
    /// only the target ID, and a bare code object nothing.
    pub fn id(self) -> Option<&'a str> {
        self.row.id.as_deref()
    }

    /// What it was compiled for.
    pub fn target(self) -> OffloadTarget {
        self.row.target
    }

    /// Its target ID, unless it is for SPIR-V, for another vendor, or does not say.
    pub fn target_id(self) -> Option<TargetId> {
        self.row.target.target_id()
    }

    /// What it holds, if that is known without expanding it.
    pub fn kind(self) -> Option<PayloadKind> {
        self.row.kind
    }

    /// What it holds, by its [`data`](Self::data).
    pub fn actual_kind(self) -> Result<PayloadKind> {
        match self.row.kind {
            Some(PayloadKind::Text) => Ok(PayloadKind::Text),
            _ => self.data().map(PayloadKind::of),
        }
    }

    /// Its length when expanded.
    pub fn size(self) -> u64 {
        self.row.size
    }

    /// Its length as stored, unless it is compressed together with the rest of its bundle.
    pub fn stored_size(self) -> Option<u64> {
        match &self.row.source {
            Source::Stored(data, _) => Some(data.len() as u64),
            Source::Stream(stream, ..) => Some(stream.stored().len() as u64),
            Source::Expanded(_) | Source::Damaged(_) => None,
        }
    }

    /// Where its bytes are in the input, unless they are compressed or in another file.
    pub fn offset(self) -> Option<FileOffset> {
        match self.row.source {
            Source::Stored(_, offset) if self.bundle.offset().is_some() => Some(offset),
            _ => None,
        }
    }

    /// Its bytes. If they are compressed, the first call expands them and the bundle keeps them.
    pub fn data(self) -> Result<&'a [u8]> {
        match &self.row.source {
            Source::Stored(data, _) => Ok(data),
            Source::Stream(stream, offset, expansion) => {
                expansion.of(stream, *offset, self.bundle.allocator)
            }
            Source::Expanded(offset) => {
                Ok(&self.bundle.expanded()?[*offset as usize..][..self.row.size as usize])
            }
            Source::Damaged(error) => Err(error.clone()),
        }
    }

    /// Its code object, or `None` if it holds something else, such as bitcode or SPIR-V.
    pub fn code_object(self) -> Result<Option<CodeObject<'a>>> {
        let data = self.data()?;
        match (self.actual_kind()?, self.row.target) {
            (PayloadKind::CodeObject, _) => {
                CodeObject::parse_at(data, self.position(), &self.bundle.limits).map(Some)
            }
            (PayloadKind::Other, OffloadTarget::AmdGpu(_)) => {
                let error = ErrorKind::unrecognised("a code object, bitcode or SPIR-V", data);
                Err(error.at(0).inside(self.position()))
            }
            _ => Ok(None),
        }
    }

    fn position(self) -> Position {
        match &self.row.source {
            Source::Stored(_, offset) => Position::Input(*offset),
            Source::Stream(_, offset, _) => Position::expanded(*offset),
            Source::Expanded(offset) => Position::expanded(self.bundle.start).plus(*offset),
            Source::Damaged(error) => error.position(),
        }
    }
}

/// Entries are equal if they are the same entry of the same bundle.
impl PartialEq for Entry<'_> {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.row, other.row)
    }
}

impl Eq for Entry<'_> {}

impl fmt::Debug for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry")
            .field("id", &self.id())
            .field("target", &self.target())
            .field("size", &self.size())
            .field("offset", &self.offset())
            .finish_non_exhaustive()
    }
}
