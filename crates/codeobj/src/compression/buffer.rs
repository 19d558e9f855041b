//! Memory to expand into.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::DerefMut;

use once_cell::race::OnceBox;

use super::Stream;
use crate::error::{Error, ErrorKind, Result};
use crate::position::FileOffset;

/// Memory that holds expanded code, such as a `Vec<u8>` or an anonymous mapping.
pub type Buffer = Box<dyn DerefMut<Target = [u8]> + Send + Sync>;

/// Gives a [`Buffer`] of at least the size asked for, or `None` to leave that one to the heap.
pub type Allocator = fn(usize) -> Option<Buffer>;

/// A buffer of zeros, or an error where `vec!` would abort.
pub(super) fn zeroed(bytes: usize) -> Result<Vec<u8>> {
    // Only `vec!` gets zeros without touching every page, and only this can fail gently.
    match Vec::<u8>::new().try_reserve_exact(bytes) {
        Ok(()) => Ok(vec![0; bytes]),
        Err(_) => Err(ErrorKind::OutOfMemory { bytes: bytes as u64 }.at(0)),
    }
}

/// The expanded bytes of a stream, kept from their first use on.
#[derive(Default)]
pub(crate) struct Expansion(OnceBox<Result<Buffer>>);

impl Expansion {
    /// The expanded form of `stream`, whose errors count from `start`.
    pub(crate) fn of(
        &self,
        stream: &Stream<'_>,
        start: FileOffset,
        allocator: Allocator,
    ) -> Result<&[u8]> {
        let size = stream.expanded_size();
        let expand = || match allocator(size).filter(|buffer| buffer.len() >= size) {
            Some(mut buffer) => stream.expand_into(&mut buffer[..size]).map(|()| buffer),
            None => stream.expand().map(|buffer| Box::new(buffer) as Buffer),
        };
        let buffer = self.0.get_or_init(|| Box::new(expand().map_err(|error| error.inside(start))));
        Ok(&buffer.as_ref().map_err(Error::clone)?[..size])
    }
}
