//! A parsed document whose values know their offsets: what the small and the older formats are
//! read into before they are typed.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::error::{Error, ErrorKind, Result};
use crate::{Map, Printf, Value};

#[derive(Clone, Debug)]
pub(crate) struct Node<'data> {
    pub(crate) offset: usize,
    pub(crate) content: Content<'data>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content<'data> {
    Scalar(Value<'data>),
    /// An unquoted YAML scalar, whose type depends on what it is asked for.
    Plain(Cow<'data, str>),
    List(Vec<Node<'data>>),
    Map(Entries<'data>),
}

pub(crate) type Entries<'data> = Vec<(Node<'data>, Node<'data>)>;

impl<'data> Node<'data> {
    pub(crate) fn scalar(offset: usize, value: impl Into<Value<'data>>) -> Self {
        Self { offset, content: Content::Scalar(value.into()) }
    }

    /// A map entry whose key is not stored, and so is placed at its value.
    pub(crate) fn entry(key: &'static str, offset: usize, content: Content<'data>) -> (Self, Self) {
        (Self::scalar(offset, key), Self { offset, content })
    }

    pub(crate) fn to_value(&self) -> Value<'data> {
        match &self.content {
            Content::Scalar(value) => value.clone(),
            Content::Plain(text) => resolve(text).unwrap_or_else(|| Value::String(text.clone())),
            Content::List(items) => Value::List(items.iter().map(Self::to_value).collect()),
            Content::Map(entries) => Value::Map(
                entries.iter().map(|(key, value)| (key.to_value(), value.to_value())).collect(),
            ),
        }
    }

    /// The text, if this is a string.
    pub(crate) fn as_str(&self) -> Option<&str> {
        match &self.content {
            Content::Plain(text) | Content::Scalar(Value::String(text)) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn text(&self) -> Result<Cow<'data, str>> {
        match &self.content {
            Content::Plain(text) | Content::Scalar(Value::String(text)) => Ok(text.clone()),
            _ => Err(self.unexpected("UTF-8 text")),
        }
    }

    pub(crate) fn u32(&self) -> Result<u32> {
        let number = self.to_value().as_u64().and_then(|number| number.try_into().ok());
        number.ok_or_else(|| self.unexpected("an unsigned 32-bit integer"))
    }

    pub(crate) fn flag(&self) -> Result<bool> {
        self.to_value().as_bool().ok_or_else(|| self.unexpected("a boolean, 0 or 1"))
    }

    pub(crate) fn numbers<const N: usize>(&self) -> Result<[u32; N]> {
        let numbers: Vec<u32> = self.list()?.iter().map(Self::u32).collect::<Result<_>>()?;
        numbers.try_into().map_err(|_| self.unexpected(list_of(N)))
    }

    pub(crate) fn entries(&self) -> Result<&[(Self, Self)]> {
        match &self.content {
            Content::Map(entries) => Ok(entries),
            Content::Scalar(Value::Nil) => Ok(&[]),
            _ => Err(self.unexpected("a map")),
        }
    }

    /// Offers each entry of a map to `read`, and returns those that it declines with `false`.
    pub(crate) fn fields<'node>(
        &'node self,
        mut read: impl FnMut(&str, &'node Self) -> Result<bool>,
    ) -> Result<Map<'data>> {
        let mut unknown = Map::default();
        for (key, value) in self.entries()? {
            let known = match key.as_str() {
                Some(name) => read(name, value).map_err(|error| error.under(name))?,
                None => false,
            };
            if !known {
                unknown.push(key.to_value(), value.to_value());
            }
        }
        Ok(unknown)
    }

    pub(crate) fn list(&self) -> Result<&[Self]> {
        match &self.content {
            Content::List(items) => Ok(items),
            Content::Scalar(Value::Nil) => Ok(&[]),
            _ => Err(self.unexpected("a list")),
        }
    }

    pub(crate) fn printf(&self) -> Result<Vec<Printf<'data>>> {
        let string = |item: &Self| match item.to_value() {
            Value::RawString(bytes) => Ok(Printf(bytes)),
            Value::String(Cow::Borrowed(text)) => Ok(text.into()),
            Value::String(Cow::Owned(text)) => Ok(text.into()),
            _ => Err(item.unexpected("a string")),
        };
        self.list()?.iter().map(string).collect()
    }

    #[cold]
    pub(crate) fn unexpected(&self, expected: &'static str) -> Error {
        let found = match &self.content {
            Content::List(items) => format!("a list of {}", items.len()),
            Content::Map(entries) => format!("a map of {}", entries.len()),
            _ => excerpt(&self.to_value().to_string()),
        };
        ErrorKind::UnexpectedValue { key: None, expected, found }.at(self.offset)
    }
}

/// What an unquoted scalar means, if not a string. LLVM quotes strings that look like these.
fn resolve(text: &str) -> Option<Value<'static>> {
    match text.as_bytes() {
        b"true" => Some(true.into()),
        b"false" => Some(false.into()),
        [b'0', b'x', ..] => u64::from_str_radix(&text[2..], 16).ok().map(Value::Unsigned),
        [b'0'..=b'9', ..] => text.parse().ok().map(Value::Unsigned),
        [b'-', ..] => text.parse::<i64>().ok().map(Value::from),
        _ => None,
    }
}

/// The start of a text that may be too long for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// How a message asks for a version or for dimensions.
pub(crate) fn list_of(count: usize) -> &'static str {
    if count == 2 { "a list of 2 integers" } else { "a list of 3 integers" }
}
