//! The map at the top of a note.
//!
//! The kernels sort first, so nothing else can be read without passing over them. That is why
//! opening a note reads nothing, and each question makes one pass of its own.

use alloc::vec::Vec;

use super::Context;
use super::fields::keep_entry;
use super::kernel::KernelView;
use super::reader::Reader;
use crate::error::{ErrorKind, Result};
use crate::tree::Node;
use crate::{Header, KernelName, Pipeline, pal};

pub(crate) const KERNELS: &str = "amdhsa.kernels";
pub(crate) const PIPELINES: &str = "amdpal.pipelines";
pub(crate) const PRINTF: &str = "amdhsa.printf";
pub(crate) const TARGET: &str = "amdhsa.target";
pub(crate) const VERSION: &str = "amdhsa.version";
const PAL_VERSION: &str = "amdpal.version";

/// A pass over the kernels and pipelines of one note.
#[derive(Clone, Debug)]
pub(crate) struct Walk<'data> {
    reader: Reader<'data>,
    context: Context,
    entries_left: u32,
    kernels_left: u32,
    found_list: bool,
}

/// Where [`Walk::advance`] stopped.
pub(crate) enum Stop<'data> {
    Kernels,
    Pipelines(Node<'data>),
    End,
}

impl<'data> Walk<'data> {
    pub(crate) fn new(payload: &'data [u8], context: Context) -> Result<Self> {
        let mut reader = Reader::new(payload);
        let entries_left = reader.map()?;
        Ok(Self { reader, context, entries_left, kernels_left: 0, found_list: false })
    }

    #[inline]
    pub(crate) fn at_kernel(&self) -> bool {
        self.kernels_left > 0
    }

    /// Reads the kernel that is next.
    #[inline]
    pub(crate) fn kernel<T: KernelView<'data>>(&mut self) -> Result<T> {
        self.kernels_left -= 1;
        T::read(&mut self.reader, &self.context).map_err(|error| {
            self.pass_faulty_kernel();
            error.in_note(self.context.note)
        })
    }

    /// Goes on to the next kernel if this one is at least well-formed, and otherwise ends.
    #[cold]
    fn pass_faulty_kernel(&mut self) {
        let is_map = self.reader.clone().map().is_ok();
        if !is_map || self.reader.skip(1).is_err() {
            (self.reader, self.entries_left, self.kernels_left) = (Reader::new(&[]), 0, 0);
        }
    }

    /// Goes to the next list of kernels or pipelines. At the end, checks that the note was whole.
    pub(crate) fn advance(&mut self) -> Result<Stop<'data>> {
        let Self { reader, context, .. } = self;
        skip_kernels(reader, core::mem::take(&mut self.kernels_left), context)?;
        while self.entries_left > 0 {
            self.entries_left -= 1;
            if reader.eat_any_width(KERNELS) {
                let offset = reader.offset();
                let count = reader.list().map_err(|error| error.under(KERNELS))?;
                context.limits.check_kernels(count as usize, offset)?;
                (self.kernels_left, self.found_list) = (count, true);
                return Ok(Stop::Kernels);
            }
            if reader.eat_any_width(PIPELINES) {
                self.found_list = true;
                return reader.node(&context.limits).map(Stop::Pipelines);
            }
            reader.skip(2)?;
        }
        reader.finish()?;
        if self.found_list { Ok(Stop::End) } else { Err(ErrorKind::MissingKey(KERNELS).at(0)) }
    }
}

/// Reading the names is the quickest way over a kernel.
fn skip_kernels(reader: &mut Reader<'_>, count: u32, context: &Context) -> Result<()> {
    (0..count).try_for_each(|_| match KernelName::read(reader, context) {
        Ok(_) => Ok(()),
        Err(_) => reader.skip(1),
    })
}

pub(crate) fn pipelines(payload: &[u8], context: Context) -> Result<Vec<Pipeline<'_>>> {
    let mut walk = Walk::new(payload, context)?;
    let mut pipelines = Vec::new();
    loop {
        match walk.advance()? {
            Stop::Kernels => {}
            Stop::Pipelines(list) => pipelines.extend(pal::pipelines(&list)?),
            Stop::End => return Ok(pipelines),
        }
    }
}

pub(crate) fn header<'data>(payload: &'data [u8], context: &Context) -> Result<Header<'data>> {
    let mut header = Header::default();
    let mut reader = Reader::new(payload);
    for _ in 0..reader.map()? {
        let mut eat = |key| reader.eat_any_width(key).then_some(key);
        let known = [KERNELS, PIPELINES, PRINTF, TARGET, VERSION, PAL_VERSION];
        let Some(key) = known.into_iter().find_map(&mut eat) else {
            keep_entry(&mut header.unknown, &mut reader, context)?;
            continue;
        };
        let read = match key {
            KERNELS => reader.list().and_then(|count| skip_kernels(&mut reader, count, context)),
            PIPELINES => reader.skip(1),
            PRINTF => reader.node(&context.limits)?.printf().map(|v| header.printf.extend(v)),
            TARGET => reader.text().map(|v| header.target = Some(v)),
            _ => reader.numbers().map(|v| header.version = Some(v)),
        };
        read.map_err(|error| error.under(key))?;
    }
    reader.finish()?;
    Ok(header)
}
