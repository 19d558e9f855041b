//! The text bundle: each payload between two comment lines.

use alloc::vec::Vec;

use memchr::{memchr, memmem, memrchr};

use super::plain::Record;
use crate::error::{ErrorKind, Result};
use crate::limits::{Limits, within};

const START: &[u8] = b" __CLANG_OFFLOAD_BUNDLE____START__ ";
const END: &[u8] = b" __CLANG_OFFLOAD_BUNDLE____END__ ";
const COMMENT_MARKS: [&[u8]; 3] = [b"//", b";", b"#"];

/// `data` from its first visible character on.
fn visible(data: &[u8]) -> &[u8] {
    data.strip_prefix("\u{feff}".as_bytes()).unwrap_or(data).trim_ascii_start()
}

pub(crate) fn is_text_bundle(data: &[u8]) -> bool {
    let line = visible(data);
    COMMENT_MARKS.iter().filter_map(|mark| line.strip_prefix(*mark)).any(|it| it.starts_with(START))
}

/// The ID that follows a marker, and the offset of the next line.
fn rest_of_line(data: &[u8], from: usize) -> (&[u8], usize) {
    let next_line = memchr(b'\n', &data[from..]).map_or(data.len(), |length| from + length + 1);
    (data[from..next_line].trim_ascii(), next_line)
}

/// The entries of a text bundle, host entries included.
pub(crate) fn records<'d>(data: &'d [u8], limits: &Limits) -> Result<Vec<Record<'d>>> {
    let malformed = |detail, at| ErrorKind::malformed("the text bundle", detail).at(at);
    let mut records = Vec::new();
    let mut position = 0;
    while !visible(&data[position..]).is_empty() {
        let start = memmem::find(&data[position..], START)
            .ok_or_else(|| malformed("text follows its last entry", position))?;
        let (id, offset) = rest_of_line(data, position + start + START.len());
        within("the length of an entry ID", id.len() as u64, limits.id_length, position)?;
        let body = memmem::find(&data[offset..], END).map(|length| &data[offset..][..length]);
        let body = body.ok_or_else(|| malformed("an entry has no end marker", offset))?;
        let (end_id, next) = rest_of_line(data, offset + body.len() + END.len());
        if end_id != id {
            return Err(malformed("an end marker names another entry", offset + body.len()));
        }
        // The line break before the end marker is the bundler's, not the payload's.
        let payload = &body[..memrchr(b'\n', body).unwrap_or(0)];
        let size = payload.strip_suffix(b"\r").unwrap_or(payload).len();
        records.push(Record { id, offset: offset as u64, size: size as u64 });
        within("the bundle's entry count", records.len() as u64, limits.entries, position)?;
        position = next;
    }
    Ok(records)
}
