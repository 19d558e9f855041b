//! What to call kernels and markers.

use std::borrow::Cow;

use gfxkit::markers::decode::{Catalog, KernelId};
use gfxkit::markers::funcmap::{Row, RowKind};
use gfxkit::markers::wire::MarkerId;

use crate::commands::markers::readable_name;

/// In each method, no ID stands for the kernel itself.
#[derive(Clone, Copy)]
pub(super) struct Names<'c>(&'c Catalog);

impl<'c> Names<'c> {
    pub(super) fn new(catalog: &'c Catalog) -> Self {
        Self(catalog)
    }

    pub(super) fn stored(self, kernel: KernelId, id: Option<MarkerId>) -> Cow<'c, str> {
        match id {
            Some(id) => self.0.label(kernel, id).to_string().into(),
            None => self.0.symbol(kernel).unwrap_or_default().into(),
        }
    }

    pub(super) fn readable(self, kernel: KernelId, id: Option<MarkerId>) -> String {
        let stored = self.stored(kernel, id);
        match self.kind(kernel, id) {
            Some(kind) => readable_name(kind, &stored),
            None => stored.into(),
        }
    }

    /// `None` if no single row names the ID.
    pub(super) fn kind(self, kernel: KernelId, id: Option<MarkerId>) -> Option<RowKind> {
        id.map_or(Some(RowKind::Kernel), |id| self.row(kernel, id).map(Row::kind))
    }

    pub(super) fn location(self, kernel: KernelId, id: Option<MarkerId>) -> Option<&'c str> {
        match id {
            Some(id) => self.row(kernel, id)?.location(),
            None => {
                let (map, symbol) = (self.0.map(self.0.map_of(kernel)?), self.0.symbol(kernel)?);
                map.kernels().find(|row| row.name() == symbol)?.location()
            }
        }
    }

    fn row(self, kernel: KernelId, id: MarkerId) -> Option<&'c Row> {
        self.0.label(kernel, id).row()
    }
}
