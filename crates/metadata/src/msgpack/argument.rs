//! The `.args` list of a kernel.

use alloc::boxed::Box;

use super::Context;
use super::fields::{Fields, named, read_map, read_plain_map, sweep};
use super::reader::Reader;
use crate::error::Result;
use crate::{Argument, Map};

/// Arguments that have been passed over, and so are well-formed MessagePack, but not yet typed.
#[derive(Clone, Debug)]
pub(crate) struct PackedArguments<'data> {
    reader: Reader<'data>,
    left: u32,
    context: Context,
}

impl<'data> PackedArguments<'data> {
    /// Passes over the list that starts here.
    #[inline(always)]
    pub(super) fn read(reader: &mut Reader<'data>, context: &Context) -> Result<Self> {
        let offset = reader.offset();
        let left = reader.list()?;
        context.limits.check_arguments(left as usize, offset)?;
        let packed = Self { reader: *reader, left, context: *context };
        *reader = after_arguments(*reader, left, context)?;
        Ok(packed)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.left as usize
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> Option<Result<Argument<'data>>> {
        self.left = self.left.checked_sub(1)?;
        let argument;
        (argument, self.reader) = match read_plain_map(self.reader, &self.context) {
            Some((argument, reader)) => (Ok(argument), reader),
            None => {
                let (argument, reader) = read_unusual(self.reader, self.context);
                (argument.map(|boxed| *boxed), reader)
            }
        };
        Some(argument)
    }
}

#[cold]
#[inline(never)]
fn read_unusual(start: Reader<'_>, context: Context) -> (Result<Box<Argument<'_>>>, Reader<'_>) {
    let (mut argument, mut reader) = (Box::<Argument<'_>>::default(), start);
    match read_map(&mut *argument, &mut reader, &context) {
        Ok(()) => (Ok(argument), reader),
        Err(error) => (Err(error.in_note(context.note)), start.after(1).unwrap_or(start)),
    }
}

impl<'data> Fields<'data> for Argument<'data> {
    #[inline(always)]
    fn sweep<const MODE: u8>(
        &mut self,
        reader: &mut Reader<'data>,
        left: u32,
        _: &Context,
    ) -> Result<u32> {
        let unknown = &mut self.unknown;
        sweep!(reader, left, {
            ".access": named::<_, MODE>(reader, ".access", unknown) => self.access,
            ".actual_access": named::<_, MODE>(reader, ".actual_access", unknown) => self.actual_access,
            ".address_space": named::<_, MODE>(reader, ".address_space", unknown) => self.address_space,
            ".is_const": reader.flag() => self.is_const,
            ".is_pipe": reader.flag() => self.is_pipe,
            ".is_restrict": reader.flag() => self.is_restrict,
            ".is_volatile": reader.flag() => self.is_volatile,
            ".name": reader.text() => self.name,
            ".offset": reader.u32() => self.offset,
            ".pointee_align": reader.u32() => self.pointee_align,
            ".size": reader.u32() => self.size,
            ".type_name": reader.text() => self.type_name,
            ".value_kind": named::<_, MODE>(reader, ".value_kind", unknown) => self.value_kind,
            ".value_type": named::<_, MODE>(reader, ".value_type", unknown) => self.value_type,
        })
    }

    fn unknown(&mut self) -> Option<&mut Map<'data>> {
        Some(&mut self.unknown)
    }
}

/// An argument that is passed over. Its keys are only a guess at what comes next.
struct Skipped;

impl<'data> Fields<'data> for Skipped {
    #[inline(always)]
    fn sweep<const MODE: u8>(
        &mut self,
        reader: &mut Reader<'data>,
        left: u32,
        _: &Context,
    ) -> Result<u32> {
        sweep!(reader, left, {
            ".access": reader.skip_string(),
            ".actual_access": reader.skip_string(),
            ".address_space": reader.skip_string(),
            ".is_const": reader.skip_flag(),
            ".is_restrict": reader.skip_flag(),
            ".name": reader.skip_string(),
            ".offset": reader.skip_number(),
            ".size": reader.skip_number(),
            ".type_name": reader.skip_string(),
            ".value_kind": reader.skip_string(),
            ".value_type": reader.skip_string(),
        })
    }

    fn unknown(&mut self) -> Option<&mut Map<'data>> {
        None
    }
}

#[inline(never)]
fn after_arguments<'data>(
    start: Reader<'data>,
    count: u32,
    context: &Context,
) -> Result<Reader<'data>> {
    let mut reader = start;
    for _ in 0..count {
        if read_map(&mut Skipped, &mut reader, context).is_err() {
            // An item that is not a map is a fault of that argument alone.
            return start.after(count.into());
        }
    }
    Ok(reader)
}
