//! Values of any type, for the keys that the typed model has no field for.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// Anything that a note can store.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'data> {
    /// No value.
    Nil,
    /// True or false.
    Bool(bool),
    /// An integer that is not negative, however it was stored.
    Unsigned(u64),
    /// A negative integer.
    Negative(i64),
    /// A floating-point number.
    Float(f64),
    /// Text.
    String(Cow<'data, str>),
    /// A string that is not UTF-8.
    RawString(Cow<'data, [u8]>),
    /// Bytes.
    Binary(Cow<'data, [u8]>),
    /// A MessagePack extension: its type and its bytes.
    Extension(i8, Cow<'data, [u8]>),
    /// A list.
    List(Vec<Value<'data>>),
    /// A map.
    Map(Map<'data>),
}

impl<'data> Value<'data> {
    /// The value under a string key, if this is a map that has it.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_map()?.get(key)
    }

    /// The integer, if this is one and is not negative.
    pub fn as_u64(&self) -> Option<u64> {
        if let Self::Unsigned(number) = self { Some(*number) } else { None }
    }

    /// The flag, if this is a boolean, 0 or 1.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            Self::Unsigned(number @ 0..=1) => Some(*number == 1),
            _ => None,
        }
    }

    /// The text, if this is a UTF-8 string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The items, if this is a list.
    pub fn as_list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The entries, if this is a map.
    pub fn as_map(&self) -> Option<&Map<'data>> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    pub(crate) fn from_string_bytes(bytes: &'data [u8]) -> Self {
        str::from_utf8(bytes).map_or(Self::RawString(bytes.into()), Self::from)
    }
}

impl From<bool> for Value<'_> {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<u32> for Value<'_> {
    fn from(number: u32) -> Self {
        Self::Unsigned(number.into())
    }
}

impl From<i64> for Value<'_> {
    fn from(number: i64) -> Self {
        u64::try_from(number).map_or(Self::Negative(number), Self::Unsigned)
    }
}

impl<'data> From<&'data str> for Value<'data> {
    fn from(text: &'data str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl<const N: usize> From<[u32; N]> for Value<'_> {
    fn from(numbers: [u32; N]) -> Self {
        Self::List(numbers.map(Self::from).into())
    }
}

/// Keys and values in stored order. A key may be of any type, and may repeat.
#[derive(Clone, Default, PartialEq)]
pub struct Map<'data>(Option<Box<Entries<'data>>>);

/// Never empty. Every argument has a map and hardly any has an entry, so an empty one is one word.
#[derive(Clone, Default, PartialEq)]
struct Entries<'data>(Vec<(Value<'data>, Value<'data>)>);

impl<'data> Map<'data> {
    /// The first value under a string key, spelt as stored.
    pub fn get(&self, key: &str) -> Option<&Value<'data>> {
        self.iter().find(|(name, _)| name.as_str() == Some(key)).map(|(_, value)| value)
    }

    /// Adds an entry at the end.
    pub fn push(&mut self, key: impl Into<Value<'data>>, value: impl Into<Value<'data>>) {
        self.0.get_or_insert_default().0.push((key.into(), value.into()));
    }
}

impl fmt::Debug for Map<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(key, value)| (key, value))).finish()
    }
}

impl<'data> core::ops::Deref for Map<'data> {
    type Target = [(Value<'data>, Value<'data>)];

    #[inline]
    fn deref(&self) -> &Self::Target {
        self.0.as_ref().map_or(&[], |entries| &entries.0)
    }
}

impl<'data> Extend<(Value<'data>, Value<'data>)> for Map<'data> {
    fn extend<I: IntoIterator<Item = (Value<'data>, Value<'data>)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(key, value)| self.push(key, value));
    }
}

impl<'data> FromIterator<(Value<'data>, Value<'data>)> for Map<'data> {
    fn from_iter<I: IntoIterator<Item = (Value<'data>, Value<'data>)>>(entries: I) -> Self {
        let entries = Vec::from_iter(entries);
        Self((!entries.is_empty()).then(|| Box::new(Entries(entries))))
    }
}

impl<'data> IntoIterator for Map<'data> {
    type Item = (Value<'data>, Value<'data>);
    type IntoIter = alloc::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.map(|entries| entries.0).unwrap_or_default().into_iter()
    }
}

impl<'map, 'data> IntoIterator for &'map Map<'data> {
    type Item = &'map (Value<'data>, Value<'data>);
    type IntoIter = core::slice::Iter<'map, (Value<'data>, Value<'data>)>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
