//! The `.args` list of a kernel.

use super::Context;
use super::fields::{Fields, named, read_map, sweep};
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
        let mut argument = Argument::default();
        Some(self.fill(&mut argument).map(|()| argument))
    }

    #[inline(never)]
    fn fill(&mut self, argument: &mut Argument<'data>) -> Result<()> {
        let mut reader = self.reader;
        match read_map(argument, &mut reader, &self.context) {
            Ok(()) => {
                self.reader = reader;
                Ok(())
            }
            Err(error) => {
                self.reader.skip(1)?;
                Err(error.in_note(self.context.note))
            }
        }
    }
}

impl<'data> Fields<'data> for Argument<'data> {
    #[inline(always)]
    fn sweep<const ANY_WIDTH: bool>(
        &mut self,
        reader: &mut Reader<'data>,
        left: u32,
        _: &Context,
    ) -> Result<u32> {
        let unknown = &mut self.unknown;
        sweep!(reader, left, {
            ".access" => named(reader, ".access", unknown).map(|v| self.access = v),
            ".actual_access" =>
                named(reader, ".actual_access", unknown).map(|v| self.actual_access = v),
            ".address_space" =>
                named(reader, ".address_space", unknown).map(|v| self.address_space = v),
            ".is_const" => reader.flag().map(|v| self.is_const = v),
            ".is_pipe" => reader.flag().map(|v| self.is_pipe = v),
            ".is_restrict" => reader.flag().map(|v| self.is_restrict = v),
            ".is_volatile" => reader.flag().map(|v| self.is_volatile = v),
            ".name" => reader.text().map(|v| self.name = Some(v)),
            ".offset" => reader.u32().map(|v| self.offset = Some(v)),
            ".pointee_align" => reader.u32().map(|v| self.pointee_align = Some(v)),
            ".size" => reader.u32().map(|v| self.size = Some(v)),
            ".type_name" => reader.text().map(|v| self.type_name = Some(v)),
            ".value_kind" => named(reader, ".value_kind", unknown).map(|v| self.value_kind = v),
            ".value_type" => named(reader, ".value_type", unknown).map(|v| self.value_type = v),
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
    fn sweep<const ANY_WIDTH: bool>(
        &mut self,
        reader: &mut Reader<'data>,
        left: u32,
        _: &Context,
    ) -> Result<u32> {
        sweep!(reader, left, {
            ".access" => reader.skip_string(),
            ".actual_access" => reader.skip_string(),
            ".address_space" => reader.skip_string(),
            ".is_const" => reader.skip_flag(),
            ".is_restrict" => reader.skip_flag(),
            ".name" => reader.skip_string(),
            ".offset" => reader.skip_number(),
            ".size" => reader.skip_number(),
            ".type_name" => reader.skip_string(),
            ".value_kind" => reader.skip_string(),
            ".value_type" => reader.skip_string(),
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
