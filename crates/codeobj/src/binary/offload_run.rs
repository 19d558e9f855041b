//! Offload binaries as bundles.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::walk::{Walk, skip_zeros};
use crate::bundle::BundleFormat;
use crate::bundle::row::{Row, Source};
use crate::error::Result;
use crate::offload::{Image, OffloadBinary};
use crate::position::FileOffset;

impl<'d> Walk<'d> {
    /// Reads offload binaries that lie end to end. Those of one translation unit differ in their
    /// targets, so a target that repeats starts the next bundle.
    pub(super) fn offload_binaries(&mut self, data: &'d [u8], base: FileOffset) -> Result<()> {
        let mut group = OffloadGroup::default();
        let mut position = skip_zeros(data, 0);
        while position < data.len() {
            let start = base.plus(position as u64);
            let binary = match OffloadBinary::parse(&data[position..], &self.limits) {
                Ok(binary) => binary,
                Err(error) => {
                    self.push_group(&mut group)?;
                    self.push_unreadable(start, error.inside(start));
                    break;
                }
            };
            let rows: Vec<_> = binary.images.iter().filter_map(|it| image_row(it, start)).collect();
            if rows.iter().any(|row| group.ids.contains(&row.id)) {
                self.push_group(&mut group)?;
            }
            group.start.get_or_insert(start);
            group.size += binary.size as usize;
            group.ids.extend(rows.iter().map(|row| row.id.clone()));
            group.rows.extend(rows);
            position = skip_zeros(data, position + binary.size as usize);
        }
        self.push_group(&mut group)
    }

    fn push_group(&mut self, group: &mut OffloadGroup<'d>) -> Result<()> {
        match core::mem::take(group) {
            OffloadGroup { start: Some(start), size, rows, .. } if !rows.is_empty() => {
                self.push(self.listed(BundleFormat::OffloadBinaries, start, size, Ok(rows)))
            }
            _ => Ok(()),
        }
    }
}

#[derive(Default)]
struct OffloadGroup<'d> {
    start: Option<FileOffset>,
    size: usize,
    ids: BTreeSet<Option<String>>,
    rows: Vec<Row<'d>>,
}

fn image_row<'d>(image: &Image<'d>, binary_start: FileOffset) -> Option<Row<'d>> {
    let data = image.data?;
    let source = Source::Stored(data, binary_start.plus(image.offset));
    Row::named(&image.entry_id(), data.len() as u64, source)
}
