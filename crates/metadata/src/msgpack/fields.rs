//! Reading a map into the fields of a struct.
//!
//! LLVM writes keys in sorted order. So instead of reading a key and looking it up, a *sweep*
//! asks for each known key in that order. Every step then advances by a constant, and the
//! processor need not wait for one length to find the next key. Any other order takes more sweeps.

use core::mem::ManuallyDrop;

use super::Context;
use super::reader::Reader;
use crate::Map;
use crate::error::{ErrorKind, Result};
use crate::model::names::Named;

/// A sweep that fails rather than allocate, so that its fields can stay in registers.
const BORROW_ONLY: u8 = 0;
/// A sweep for keys in their shortest encoding.
const SHORT_KEYS: u8 = 1;
/// A sweep for keys in any encoding.
pub(super) const ANY_WIDTH: u8 = 2;

/// Something that is filled from a map.
pub(super) trait Fields<'data> {
    /// Reads known keys with [`sweep!`], and returns how many of the `left` entries remain.
    fn sweep<const MODE: u8>(
        &mut self,
        reader: &mut Reader<'data>,
        left: u32,
        context: &Context,
    ) -> Result<u32>;

    /// Where other keys go, if they are wanted.
    fn unknown(&mut self) -> Option<&mut Map<'data>>;
}

/// The body of [`Fields::sweep`]: each key in sorted order, what reads its value, and the field.
macro_rules! sweep {
    ($reader:ident, $left:ident, { $($key:literal: $read:expr $(=> $field:expr)?,)* }) => {{
        let mut left = $left;
        let any_width = MODE == $crate::msgpack::fields::ANY_WIDTH;
        $(if if any_width { $reader.eat_any_width($key) } else { $reader.eat($key) } {
            match $read {
                // An assignment would hand the field's address to its destructor.
                Ok(_value) => { $(let _ = core::mem::replace(&mut $field, _value.into());)? }
                Err(error) => return Err(error.under($key)),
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
        left = fields.sweep::<SHORT_KEYS>(reader, left, context)?;
    }
    if left > 0 {
        *reader = read_rest(fields, *reader, left, context)?;
    }
    Ok(())
}

/// Reads a map that one sweep covers, and whose values all borrow.
///
/// Building the value in memory field by field and then moving it makes the wide loads of the move
/// wait for the narrow stores, which takes longer than the parsing. Here nothing takes its address,
/// not even a destructor.
#[inline(always)]
pub(super) fn read_plain_map<'data, T: Fields<'data> + Default>(
    mut reader: Reader<'data>,
    context: &Context,
) -> Option<(T, Reader<'data>)> {
    let mut fields = ManuallyDrop::new(T::default());
    let entries = reader.map().ok().filter(|&entries| entries > 0)?;
    let left = fields.sweep::<BORROW_ONLY>(&mut reader, entries, context).ok()?;
    if left == 0 { Some((ManuallyDrop::into_inner(fields), reader)) } else { None }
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
            Some(rmp::Marker::FixStr(_)) => {
                fields.sweep::<SHORT_KEYS>(&mut reader, left, context)?
            }
            _ => fields.sweep::<ANY_WIDTH>(&mut reader, left, context)?,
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
pub(super) fn named<'data, T: Named, const MODE: u8>(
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
    if MODE == BORROW_ONLY {
        // Nobody sees this error: the map is read again in full.
        return Err(ErrorKind::MissingKey(key).at(0));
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
