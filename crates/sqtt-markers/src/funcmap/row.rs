//! One named marker or kernel.

use alloc::borrow::Cow;
use alloc::string::String;

use amdgpu_target::WaveSize;

use crate::wire::{AddressOp, MarkerId};

/// What a row names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum RowKind {
    /// The scope of a function (`F:`), by its mangled name.
    Function,
    /// A kernel (`K:`), by its mangled name. It has no ID.
    Kernel,
    /// A scope that the programmer named (`U:`).
    Scope,
    /// A point (`P:`), named by the programmer or [by the compiler](crate::wire::SystemPoint).
    Point,
    /// A point (`P:`) whose payload is an address block.
    Address(AddressOp),
}

impl RowKind {
    /// The letter that starts the row.
    pub const fn letter(self) -> char {
        match self {
            Self::Function => 'F',
            Self::Kernel => 'K',
            Self::Scope => 'U',
            Self::Point | Self::Address(_) => 'P',
        }
    }

    /// A word for people: `function`, `kernel`, `scope`, `point` or `address`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Kernel => "kernel",
            Self::Scope => "scope",
            Self::Point => "point",
            Self::Address(_) => "address",
        }
    }
}

/// A row of the function map, with its payload count.
///
/// The format has no escapes, so the constructors pass each name through [`safe_name`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    pub(super) kind: RowKind,
    pub(super) id: Option<MarkerId>,
    pub(super) name: String,
    pub(super) location: Option<String>,
    pub(super) payload_words: u32,
}

impl Row {
    fn new(kind: RowKind, id: Option<MarkerId>, name: &str) -> Self {
        Self { kind, id, name: safe_name(name).into_owned(), location: None, payload_words: 0 }
    }

    /// A kernel.
    pub fn kernel(symbol: &str) -> Self {
        Self::new(RowKind::Kernel, None, symbol)
    }

    /// The scope of a function.
    pub fn function(id: MarkerId, symbol: &str) -> Self {
        Self::new(RowKind::Function, Some(id), symbol)
    }

    /// A named scope.
    pub fn scope(id: MarkerId, name: &str) -> Self {
        Self::new(RowKind::Scope, Some(id), name)
    }

    /// A point.
    pub fn point(id: MarkerId, name: &str) -> Self {
        Self::new(RowKind::Point, Some(id), name)
    }

    /// A point with one word of data.
    pub fn data(id: MarkerId, name: &str) -> Self {
        Self::point(id, name).with_payload_words(1)
    }

    /// A site whose addresses are traced in waves of size `wave`.
    pub fn address(id: MarkerId, op: AddressOp, wave: WaveSize) -> Self {
        Self {
            kind: RowKind::Address(op),
            id: Some(id),
            name: op.name().into(),
            location: None,
            payload_words: op.shape().payload_words(wave),
        }
    }

    /// Sets the source location: `file:line`, or an inline chain of those, innermost first, joined
    /// by ` -> `. Control characters become `_`. An empty location is none.
    #[must_use]
    pub fn with_location(mut self, location: &str) -> Self {
        let location = location.trim_end();
        self.location = (!location.is_empty()).then(|| location.replace(char::is_control, "_"));
        self
    }

    /// Sets the number of payload words that follow the header.
    #[must_use]
    pub fn with_payload_words(mut self, words: u32) -> Self {
        self.payload_words = words;
        self
    }

    /// What the row names.
    pub fn kind(&self) -> RowKind {
        self.kind
    }

    /// The ID. Only a kernel has none.
    pub fn id(&self) -> Option<MarkerId> {
        self.id
    }

    /// The name as stored.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The source location, if the code was compiled with debug information.
    pub fn location(&self) -> Option<&str> {
        self.location.as_deref()
    }

    /// The number of payload words that follow the header.
    pub fn payload_words(&self) -> u32 {
        self.payload_words
    }

    /// The wave size of an address site, as its payload count gives it.
    pub fn wave_size(&self) -> Option<WaveSize> {
        match self.kind {
            RowKind::Address(op) => op.shape().wave_size(self.payload_words),
            _ => None,
        }
    }
}

/// `name` in a form that every reader of the map gets back whole, and takes for no more than a name.
///
/// `@`, control characters and a final space become `_`. An empty name, or one that starts like an
/// address site's, gets a `_` in front. The result is borrowed if nothing changed.
///
/// ```
/// use sqtt_markers::funcmap::safe_name;
///
/// assert_eq!(safe_name("load: A"), "load: A");
/// assert_eq!(safe_name("a@b\nK:c"), "a_b_K:c");
/// assert_eq!(safe_name("addr_trace_load"), "_addr_trace_load");
/// ```
pub fn safe_name(name: &str) -> Cow<'_, str> {
    let unsafe_char = |c: char| c == '@' || c.is_control();
    let mut name = Cow::Borrowed(name);
    if name.contains(unsafe_char) {
        name = name.replace(unsafe_char, "_").into();
    }
    if name.ends_with(' ') {
        name.to_mut().pop();
        name.to_mut().push('_');
    }
    if name.is_empty() || name.starts_with(AddressOp::NAME_PREFIX) {
        name.to_mut().insert(0, '_');
    }
    name
}
