//! A parsed document whose values know their offsets: what the small and the older formats are
//! read into before they are typed.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::error::{Error, ErrorKind, Result};
use crate::{Printf, Value};

#[derive(Clone, Debug)]
pub(crate) struct Node<'data> {
    pub(crate) offset: usize,
    pub(crate) content: Content<'data>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content<'data> {
    Scalar(Value<'data>),
    List(Vec<Node<'data>>),
    Map(Entries<'data>),
}

pub(crate) type Entries<'data> = Vec<(Node<'data>, Node<'data>)>;

impl<'data> Node<'data> {
    pub(crate) fn to_value(&self) -> Value<'data> {
        match &self.content {
            Content::Scalar(value) => value.clone(),
            Content::List(items) => Value::List(items.iter().map(Self::to_value).collect()),
            Content::Map(entries) => Value::Map(
                entries.iter().map(|(key, value)| (key.to_value(), value.to_value())).collect(),
            ),
        }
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
            Content::Scalar(value) => excerpt(&value.to_string()),
        };
        ErrorKind::UnexpectedValue { key: None, expected, found }.at(self.offset)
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
