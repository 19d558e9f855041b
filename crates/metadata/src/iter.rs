//! Going through the kernels of any number of notes.

use alloc::borrow::Cow;
use alloc::vec::{self, Vec};
use core::iter::{Enumerate, FusedIterator};

use crate::error::Result;
use crate::legacy::Parsed;
use crate::msgpack::Context;
use crate::msgpack::kernel::KernelView;
use crate::msgpack::top_level::{Stop, Walk};
use crate::{Error, Format, Kernel, Limits, Note, pal};

/// The two names of a kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KernelName<'data> {
    /// See [`Kernel::symbol`].
    pub symbol: Cow<'data, str>,
    /// See [`Kernel::name`].
    pub name: Cow<'data, str>,
}

impl<'data> From<Kernel<'data>> for KernelName<'data> {
    fn from(kernel: Kernel<'data>) -> Self {
        Self { symbol: kernel.symbol, name: kernel.name }
    }
}

/// The iterator of [`Metadata::kernels`](crate::Metadata::kernels).
#[derive(Clone, Debug)]
pub struct Kernels<'data>(pub(crate) Cursor<'data>);

impl<'data> Iterator for Kernels<'data> {
    type Item = core::result::Result<Kernel<'data>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

impl FusedIterator for Kernels<'_> {}

/// The iterator of [`Metadata::names`](crate::Metadata::names).
#[derive(Clone, Debug)]
pub struct Names<'data>(pub(crate) Cursor<'data>);

impl<'data> Iterator for Names<'data> {
    type Item = core::result::Result<KernelName<'data>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

impl FusedIterator for Names<'_> {}

#[derive(Clone, Debug)]
pub(crate) struct Cursor<'data> {
    notes: Enumerate<vec::IntoIter<Note<'data>>>,
    context: Context,
    /// The MessagePack note being read.
    walk: Option<Walk<'data>>,
    /// The kernels of a note or a list of pipelines that had to be read whole.
    decoded: vec::IntoIter<Result<Kernel<'data>>>,
}

impl<'data> Cursor<'data> {
    pub(crate) fn new(notes: Vec<Note<'data>>, limits: Limits) -> Self {
        let (notes, context) = (notes.into_iter().enumerate(), Context { limits, note: 0 });
        Self { notes, context, walk: None, decoded: vec::IntoIter::default() }
    }

    #[inline]
    fn next<T: KernelView<'data>>(&mut self) -> Option<Result<T>> {
        loop {
            if let Some(walk) = &mut self.walk
                && walk.at_kernel()
            {
                return Some(walk.kernel());
            }
            if let Some(kernel) = self.decoded.next() {
                return Some(kernel.map(T::from).map_err(|error| error.in_note(self.context.note)));
            }
            if let Err(error) = self.refill()? {
                self.walk = None;
                return Some(Err(error.in_note(self.context.note)));
            }
        }
    }

    /// Takes one step toward the next kernel. Returns `None` after the last note.
    #[inline(never)]
    fn refill(&mut self) -> Option<Result<()>> {
        if let Some(walk) = &mut self.walk {
            return Some(walk.advance().map(|stop| match stop {
                Stop::Kernels => {}
                Stop::Pipelines(list) => self.decoded = pal::kernels(&list).into_iter(),
                Stop::End => self.walk = None,
            }));
        }
        let (index, note) = self.notes.next()?;
        self.context.note = index;
        Some(match note.format() {
            Format::MessagePack => {
                Walk::new(note.payload(), self.context).map(|walk| self.walk = Some(walk))
            }
            _ => Parsed::new(&note, &self.context.limits)
                .and_then(|parsed| parsed.kernels(&self.context.limits))
                .map(|kernels| self.decoded = kernels.into_iter()),
        })
    }
}
