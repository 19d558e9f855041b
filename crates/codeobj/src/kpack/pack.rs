//! The little of MessagePack that kpack's tables use.

use rmp::Marker;
use rmp::decode::{self, Bytes};

use crate::cursor::slice;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{Limits, within};

pub(super) struct Reader<'d> {
    data: &'d [u8],
    position: usize,
    what: &'static str,
    max_depth: u64,
}

impl<'d> Reader<'d> {
    pub(super) fn new(
        data: &'d [u8],
        position: usize,
        what: &'static str,
        limits: &Limits,
    ) -> Self {
        Self { data, position, what, max_depth: limits.nesting }
    }

    pub(super) fn position(&self) -> usize {
        self.position
    }

    pub(super) fn malformed(&self, detail: impl alloc::string::ToString) -> Error {
        ErrorKind::malformed(self.what, detail).at(self.position)
    }

    fn read<T, E>(
        &mut self,
        expected: &str,
        decode: impl FnOnce(&mut Bytes<'d>) -> Result<T, E>,
    ) -> Result<T> {
        let marker = slice(self.data, self.position as u64, 1, self.what)?[0];
        let mut rest = Bytes::new(&self.data[self.position..]);
        let value = decode(&mut rest).map_err(|_| {
            self.malformed(format_args!("expected {expected}, found the marker {marker:#04x}"))
        })?;
        self.position = self.data.len() - rest.remaining_slice().len();
        Ok(value)
    }

    fn take(&mut self, length: u32) -> Result<&'d [u8]> {
        let bytes = slice(self.data, self.position as u64, length.into(), self.what)?;
        self.position += bytes.len();
        Ok(bytes)
    }

    pub(super) fn integer(&mut self) -> Result<u64> {
        self.read("an unsigned integer", decode::read_int)
    }

    pub(super) fn string(&mut self) -> Result<&'d str> {
        let length = self.read("a string", decode::read_str_len)?;
        let bytes = self.take(length)?;
        str::from_utf8(bytes).map_err(|error| self.malformed(error))
    }

    /// Calls `item` before each item of an array. It must read that item.
    pub(super) fn array(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        (0..self.read("an array", decode::read_array_len)?).try_for_each(|_| item(self))
    }

    /// Calls `value` with each key of a map. It must read or skip that key's value.
    pub(super) fn map(
        &mut self,
        mut value: impl FnMut(&mut Self, &'d str) -> Result<()>,
    ) -> Result<()> {
        (0..self.read("a map", decode::read_map_len)?).try_for_each(|_| {
            let key = self.string()?;
            value(self, key)
        })
    }

    pub(super) fn skip(&mut self) -> Result<()> {
        self.skip_at_depth(0)
    }

    fn skip_at_depth(&mut self, depth: u64) -> Result<()> {
        use Marker::{Array16, Array32, Bin8, Bin16, Bin32, FixArray, FixMap, Map16, Map32};
        within("the nesting of a kpack table", depth, self.max_depth, self.position)?;
        let marker = Marker::from_u8(slice(self.data, self.position as u64, 1, self.what)?[0]);
        let (bytes, values) = match marker {
            FixArray(_) | Array16 | Array32 => {
                (0, u64::from(self.read("an array", decode::read_array_len)?))
            }
            FixMap(_) | Map16 | Map32 => {
                (0, 2 * u64::from(self.read("a map", decode::read_map_len)?))
            }
            Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => {
                (self.read("a string", decode::read_str_len)?, 0)
            }
            Bin8 | Bin16 | Bin32 => (self.read("bytes", decode::read_bin_len)?, 0),
            Marker::Null | Marker::True | Marker::False => (1, 0),
            Marker::F32 => (5, 0),
            Marker::F64 => (9, 0),
            Marker::Ext8
            | Marker::Ext16
            | Marker::Ext32
            | Marker::FixExt1
            | Marker::FixExt2
            | Marker::FixExt4
            | Marker::FixExt8
            | Marker::FixExt16 => (self.read("an extension", decode::read_ext_meta)?.size, 0),
            _ => return self.read("a value", decode::read_int::<i128, _>).map(drop),
        };
        self.take(bytes)?;
        (0..values).try_for_each(|_| self.skip_at_depth(depth + 1))
    }
}
