//! A kernel's arguments.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt;
use core::iter::FusedIterator;

use crate::msgpack::argument::PackedArguments;
use crate::{Access, AddressSpace, Error, Map, ValueKind, ValueType};

/// One argument of a kernel. What the note does not state is `None`, or false.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Argument<'data> {
    /// The name in the source.
    pub name: Option<Cow<'data, str>>,
    /// The type's name in the source.
    pub type_name: Option<Cow<'data, str>>,
    /// The offset in the argument block. Where a format stores none, it is derived from the
    /// sizes and alignments of the arguments up to this one.
    pub offset: Option<u32>,
    /// The size in bytes.
    pub size: Option<u32>,
    /// The alignment in bytes, which only the formats before MessagePack state.
    pub align: Option<u32>,
    /// The alignment of the LDS that a dynamic shared pointer points to.
    pub pointee_align: Option<u32>,
    /// What the argument holds. See [`kind_name`](Self::kind_name) for kinds newer than this crate.
    pub value_kind: Option<ValueKind>,
    /// The element type, which LLVM no longer writes.
    pub value_type: Option<ValueType>,
    /// The memory that a pointer points into.
    pub address_space: Option<AddressSpace>,
    /// The access that the source declares.
    pub access: Option<Access>,
    /// The access that the compiler found.
    pub actual_access: Option<Access>,
    /// Whether the pointee is `const`.
    pub is_const: bool,
    /// Whether the pointer is `restrict`.
    pub is_restrict: bool,
    /// Whether the pointee is `volatile`.
    pub is_volatile: bool,
    /// Whether the argument is an OpenCL pipe.
    pub is_pipe: bool,
    /// Keys with no field here, and keys whose value is a name that this crate does not know.
    pub unknown: Map<'data>,
}

impl Argument<'_> {
    /// An argument with the three facts that every MessagePack note must state.
    pub fn new(value_kind: ValueKind, offset: u32, size: u32) -> Self {
        Self {
            value_kind: Some(value_kind),
            offset: Some(offset),
            size: Some(size),
            ..Self::default()
        }
    }

    /// The name of the value kind, whether or not this crate knows the kind.
    pub fn kind_name(&self) -> Option<&str> {
        self.value_kind.map(ValueKind::name).or_else(|| self.unknown.get(".value_kind")?.as_str())
    }

    /// Whether the runtime, and not the caller, fills this argument in.
    pub fn is_hidden(&self) -> bool {
        self.kind_name().is_some_and(|name| name.starts_with("hidden_"))
    }
}

/// The arguments of a kernel, hidden ones included, in stored order.
///
/// Collect [`Argument`]s, or convert a `Vec` of them, to make a list for a writer.
#[derive(Clone)]
pub struct Arguments<'data>(Storage<PackedArguments<'data>, Vec<Argument<'data>>>);

#[derive(Clone, Debug)]
enum Storage<Packed, Decoded> {
    Packed(Packed),
    Decoded(Decoded),
}

impl<'data> Arguments<'data> {
    #[inline]
    pub(crate) fn packed(packed: PackedArguments<'data>) -> Self {
        Self(Storage::Packed(packed))
    }

    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.iter().len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Decodes them one by one. A faulty argument does not hide the next.
    #[inline]
    pub fn iter(&self) -> ArgumentIter<'_, 'data> {
        ArgumentIter(match &self.0 {
            Storage::Packed(packed) => Storage::Packed(packed.clone()),
            Storage::Decoded(decoded) => Storage::Decoded(decoded.iter()),
        })
    }

    /// Decodes them all.
    ///
    /// # Errors
    /// The first argument with a value of the wrong type.
    pub fn to_vec(&self) -> Result<Vec<Argument<'data>>, Error> {
        self.iter().collect()
    }
}

impl Default for Arguments<'_> {
    #[inline]
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<'data> From<Vec<Argument<'data>>> for Arguments<'data> {
    #[inline]
    fn from(arguments: Vec<Argument<'data>>) -> Self {
        Self(Storage::Decoded(arguments))
    }
}

impl<'data> FromIterator<Argument<'data>> for Arguments<'data> {
    fn from_iter<I: IntoIterator<Item = Argument<'data>>>(arguments: I) -> Self {
        Vec::from_iter(arguments).into()
    }
}

impl PartialEq for Arguments<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

impl fmt::Debug for Arguments<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl<'list, 'data> IntoIterator for &'list Arguments<'data> {
    type Item = Result<Argument<'data>, Error>;
    type IntoIter = ArgumentIter<'list, 'data>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'data> IntoIterator for Arguments<'data> {
    type Item = Result<Argument<'data>, Error>;
    type IntoIter = IntoArguments<'data>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        IntoArguments(match self.0 {
            Storage::Packed(packed) => Storage::Packed(packed),
            Storage::Decoded(decoded) => Storage::Decoded(decoded.into_iter()),
        })
    }
}

/// The iterator that consumes [`Arguments`], and so borrows only the note.
#[derive(Clone, Debug)]
pub struct IntoArguments<'data>(
    Storage<PackedArguments<'data>, alloc::vec::IntoIter<Argument<'data>>>,
);

impl<'data> Iterator for IntoArguments<'data> {
    type Item = Result<Argument<'data>, Error>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Storage::Packed(packed) => packed.next(),
            Storage::Decoded(decoded) => decoded.next().map(Ok),
        }
    }
}

/// The iterator of [`Arguments::iter`].
#[derive(Clone, Debug)]
pub struct ArgumentIter<'list, 'data>(
    Storage<PackedArguments<'data>, core::slice::Iter<'list, Argument<'data>>>,
);

impl<'data> Iterator for ArgumentIter<'_, 'data> {
    type Item = Result<Argument<'data>, Error>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Storage::Packed(packed) => packed.next(),
            Storage::Decoded(decoded) => decoded.next().cloned().map(Ok),
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = match &self.0 {
            Storage::Packed(packed) => packed.len(),
            Storage::Decoded(decoded) => decoded.len(),
        };
        (left, Some(left))
    }
}

impl ExactSizeIterator for ArgumentIter<'_, '_> {}
impl FusedIterator for ArgumentIter<'_, '_> {}
