//! Reading a map into the fields of a struct.
//!
//! LLVM writes keys in sorted order. So instead of reading a key and looking it up, a *sweep*
//! asks for each known key in that order. Every step then advances by a constant, and the
//! processor need not wait for one length to find the next key. Any other order takes more sweeps.

use super::Context;
use super::reader::Reader;
use crate::Map;
use crate::error::Result;
use crate::model::names::Named;

/// Something that is filled from a map.
pub(super) trait Fields<'data> {
    /// Reads known keys with [`sweep!`], and returns how many of the `left` entries remain.
    fn sweep<const ANY_WIDTH: bool>(
        &mut self,
        reader: &mut Reader<'data>,
        left: u32,
        context: &Context,
    ) -> Result<u32>;

    /// Where other keys go, if they are wanted.
    fn unknown(&mut self) -> Option<&mut Map<'data>>;
}

/// The body of [`Fields::sweep`]: each key, in sorted order, with what reads its value.
macro_rules! sweep {
    ($reader:ident, $left:ident, { $($key:literal => $read:expr,)* }) => {{
        let mut left = $left;
        $(if if ANY_WIDTH { $reader.eat_any_width($key) } else { $reader.eat($key) } {
            if let Err(error) = $read {
                return Err(error.under($key));
            }
            left -= 1;
            if left == 0 {
                return Ok(0);
            }
        })*
        Ok(left)
    }};
}
pub(super) use sweep;

/// Reads the map that starts here into `fields`.
#[inline(always)]
pub(super) fn read_map<'data>(
    fields: &mut impl Fields<'data>,
    reader: &mut Reader<'data>,
    context: &Context,
) -> Result<()> {
    let mut left = reader.map()?;
    if left > 0 {
        left = fields.sweep::<false>(reader, left, context)?;
    }
    if left > 0 {
        *reader = read_rest(fields, *reader, left, context)?;
    }
    Ok(())
}

/// Reads keys that are out of order, unknown, or encoded longer than they need be.
#[cold]
#[inline(never)]
fn read_rest<'data>(
    fields: &mut impl Fields<'data>,
    mut reader: Reader<'data>,
    mut left: u32,
    context: &Context,
) -> Result<Reader<'data>> {
    while left > 0 {
        let before = left;
        left = match reader.rest().first().map(|&byte| rmp::Marker::from_u8(byte)) {
            Some(rmp::Marker::FixStr(_)) => fields.sweep::<false>(&mut reader, left, context)?,
            _ => fields.sweep::<true>(&mut reader, left, context)?,
        };
        if left == before {
            left -= 1;
            match fields.unknown() {
                Some(unknown) => keep_entry(unknown, &mut reader, context)?,
                None => reader.skip(2)?,
            }
        }
    }
    Ok(reader)
}

pub(super) fn keep_entry<'data>(
    unknown: &mut Map<'data>,
    reader: &mut Reader<'data>,
    context: &Context,
) -> Result<()> {
    let key = reader.node(&context.limits)?;
    unknown.push(key.to_value(), reader.node(&context.limits)?.to_value());
    Ok(())
}

/// Reads a value of an enumeration. A name that is not known goes to `unknown`, under `key`.
#[inline(always)]
pub(super) fn named<'data, T: Named>(
    reader: &mut Reader<'data>,
    key: &'static str,
    unknown: &mut Map<'data>,
) -> Result<Option<T>> {
    let quick = T::find(
        #[inline(always)]
        |name| reader.eat(name),
    );
    if quick.is_some() {
        return Ok(quick);
    }
    let value;
    (value, *reader) = named_slowly(*reader, key, unknown)?;
    Ok(value)
}

#[cold]
#[inline(never)]
fn named_slowly<'data, T: Named>(
    mut reader: Reader<'data>,
    key: &'static str,
    unknown: &mut Map<'data>,
) -> Result<(Option<T>, Reader<'data>)> {
    let stored = reader.string()?;
    let value = T::find(|name| name.as_bytes() == stored);
    if value.is_none() {
        unknown.push(key, crate::Value::from_string_bytes(stored));
    }
    Ok((value, reader))
}
