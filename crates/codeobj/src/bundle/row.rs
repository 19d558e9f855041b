//! What a listing knows about one entry, whichever container it came from.

use alloc::string::String;
use alloc::vec::Vec;

use amdgpu_target::{Candidate, Feature, Mismatch, OffloadTarget, TargetId, Tier};

use super::id::EntryId;
use super::plain::Record;
use crate::code_object::{self, CodeObject};
use crate::compression::{Expansion, Stream};
use crate::error::{Error, ErrorKind, Result};
use crate::format::PayloadKind;
use crate::limits::{Coverage, Limits};
use crate::position::{FileOffset, Position};

/// Where an entry's bytes are.
pub(crate) enum Source<'d> {
    /// In the input or an attached file, as they are.
    Stored(&'d [u8], FileOffset),
    /// In a stream of their own.
    Stream(Stream<'d>, FileOffset, Expansion),
    /// At this offset in the expanded form of their bundle.
    Expanded(u64),
    Damaged(Error),
}

pub(crate) struct Row<'d> {
    /// A bare payload has none.
    pub(crate) id: Option<String>,
    pub(crate) target: OffloadTarget,
    pub(crate) kind: Option<PayloadKind>,
    pub(crate) size: u64,
    pub(crate) source: Source<'d>,
}

impl<'d> Row<'d> {
    /// A row for a stated ID, or `None` if that is the host's.
    pub(crate) fn named(id: &[u8], size: u64, source: Source<'d>) -> Option<Self> {
        let id = String::from_utf8_lossy(id);
        let EntryId { kind: offload_kind, mut target } = EntryId::parse(&id);
        let kind = match (target, &source) {
            (OffloadTarget::Host, Source::Damaged(_)) => None,
            (OffloadTarget::Host, _) => return None,
            _ if size == 0 => Some(PayloadKind::Empty),
            // The ID says all, so a listing need not touch a page of the payload.
            (OffloadTarget::AmdGpu(_), _) if offload_kind == "hipv4" => {
                Some(PayloadKind::CodeObject)
            }
            (_, Source::Stored(data, _)) => {
                target = code_object::v3_target(data).map_or(target, OffloadTarget::AmdGpu);
                Some(PayloadKind::of(data))
            }
            (OffloadTarget::AmdSpirv, _) => Some(PayloadKind::SpirV),
            _ => None,
        };
        Some(Self { id: Some(id.into_owned()), target, kind, size, source })
    }

    /// A row for a payload that stands alone.
    pub(crate) fn bare(data: &'d [u8], offset: FileOffset, limits: &Limits) -> Self {
        let kind = PayloadKind::of(data);
        let mut source = Source::Stored(data, offset);
        let target = match kind {
            PayloadKind::SpirV => OffloadTarget::AmdSpirv,
            PayloadKind::CodeObject => match CodeObject::parse_at(data, offset.into(), limits) {
                Ok(object) => object.target().map_or(OffloadTarget::Other, OffloadTarget::AmdGpu),
                Err(error) => {
                    source = Source::Damaged(error);
                    OffloadTarget::Other
                }
            },
            _ => OffloadTarget::Other,
        };
        Self { id: None, target, kind: Some(kind), size: data.len() as u64, source }
    }

    /// How a kpack look-up ranks this row: those that state more features come first.
    pub(crate) fn vagueness(&self) -> [bool; 2] {
        let target = self.target.target_id();
        Feature::ALL.map(|feature| target.is_none_or(|id| !id.feature(feature).is_stated()))
    }
}

impl Candidate for Row<'_> {
    fn fit(&self, device: TargetId) -> Result<Tier, Mismatch> {
        self.target.runs_on(device)
    }
}

/// The device rows of the bundle of `size` bytes at the start of `data`, which starts at `base`.
pub(crate) fn stored_rows<'d>(
    records: &[Record<'_>],
    data: &'d [u8],
    size: usize,
    base: FileOffset,
    limits: &Limits,
) -> Result<Vec<Row<'d>>> {
    refuse_overlap(records, size as u64, limits).map_err(|error| error.inside(base))?;
    let rows = records.iter().filter_map(|record| {
        let source = match record.payload(data) {
            Ok(payload) => Source::Stored(payload, base.plus(record.offset)),
            Err(error) => Source::Damaged(error.inside(base)),
        };
        Row::named(record.id, record.size, source)
    });
    Ok(rows.collect())
}

/// The device rows of a bundle that is still compressed.
pub(crate) fn compressed_rows(
    records: &[Record<'_>],
    expanded_size: u64,
    base: FileOffset,
    limits: &Limits,
) -> Result<Vec<Row<'static>>> {
    let origin = Position::expanded(base);
    refuse_overlap(records, expanded_size, limits).map_err(|error| error.inside(origin))?;
    let rows = records.iter().filter_map(|record| {
        let (needed, available) = (record.end(), expanded_size);
        let source = if needed <= available {
            Source::Expanded(record.offset)
        } else {
            let error = ErrorKind::Truncated { what: "a bundle entry", needed, available };
            Source::Damaged(error.at(0).inside(origin.plus(record.offset.min(available))))
        };
        Row::named(record.id, record.size, source)
    });
    Ok(rows.collect())
}

/// This comes before any row is made, since telling a payload's kind can read all of it.
fn refuse_overlap(records: &[Record<'_>], size: u64, limits: &Limits) -> Result<()> {
    let mut coverage =
        Coverage::new("the size of overlapping bundle entries", size as usize, limits);
    let mut intact = records.iter().filter(|record| record.end() <= size);
    intact.try_for_each(|record| coverage.add(record.size as usize))
}
