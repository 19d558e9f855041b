//! The YAML of code object v2, as a tree.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use crate::error::{Error, ErrorKind, Result};
use crate::tree::{Content, Node, excerpt};
use crate::{Limits, Value};

pub(super) fn parse<'data>(payload: &'data [u8], limits: &Limits) -> Result<Node<'data>> {
    let (text, base) = super::text::body(payload)?;
    parse_text(text, base, limits)
}

/// Parses one document that stands at offset `base` of a note.
pub(super) fn parse_text<'data>(
    text: &'data str,
    base: usize,
    limits: &Limits,
) -> Result<Node<'data>> {
    let char_offsets = (!text.is_ascii()).then(|| text.char_indices().map(|(at, _)| at).collect());
    let events = Parser::new_from_str(text);
    let mut builder = Builder { events, text, base, char_offsets, limits: *limits, values: 0 };
    let root = builder.node(0)?.ok_or_else(|| syntax("the document is empty", base))?;
    match builder.node(0)? {
        Some(second) => Err(syntax("a second document follows the first", second.offset)),
        None => Ok(root),
    }
}

struct Builder<'data> {
    events: Parser<'data, StrInput<'data>>,
    text: &'data str,
    base: usize,
    /// The parser counts characters. For text that is not ASCII, this has the offset of each.
    char_offsets: Option<Vec<usize>>,
    limits: Limits,
    values: usize,
}

impl<'data> Builder<'data> {
    fn byte_offset(&self, chars: usize) -> usize {
        match &self.char_offsets {
            Some(offsets) => offsets.get(chars).copied().unwrap_or(self.text.len()),
            None => chars.min(self.text.len()),
        }
    }

    /// The next event that is not a document's frame, and its offset in the text.
    fn event(&mut self) -> Result<(Event<'data>, usize)> {
        loop {
            match self.events.next_event() {
                Some(Ok((
                    Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd,
                    _,
                ))) => {}
                Some(Ok((event, span))) => {
                    return Ok((event, self.byte_offset(span.start.index())));
                }
                Some(Err(error)) => {
                    let (line, cause) = (error.marker().line(), excerpt(error.info()));
                    let message = format!("bad YAML in line {line}: {}", cause.escape_debug());
                    let offset = self.base + self.byte_offset(error.marker().index());
                    return Err(syntax(&message, offset));
                }
                None => return Ok((Event::StreamEnd, self.text.len())),
            }
        }
    }

    /// The next value, or `None` at the end of what encloses it.
    fn node(&mut self, depth: usize) -> Result<Option<Node<'data>>> {
        let (event, start) = self.event()?;
        let offset = self.base + start;
        if matches!(event, Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd) {
            return Ok(None);
        }
        self.values += 1;
        self.limits.check_depth(depth, offset)?;
        self.limits.check_values(self.values, offset)?;
        let content = match event {
            Event::Scalar(text, ScalarStyle::Plain, ..) if matches!(&*text, "" | "~") => {
                Content::Scalar(Value::Nil)
            }
            Event::Scalar(text, ScalarStyle::Plain, ..) => Content::Plain(self.borrow(text, start)),
            Event::Scalar(text, ..) => Content::Scalar(Value::String(self.borrow(text, start + 1))),
            Event::SequenceStart(..) => {
                let items = core::iter::from_fn(|| self.node(depth + 1).transpose());
                Content::List(items.collect::<Result<_>>()?)
            }
            Event::MappingStart(..) => {
                let mut entries = Vec::new();
                while let Some(key) = self.node(depth + 1)? {
                    let value = self.node(depth + 1)?;
                    entries.push((key, value.ok_or_else(|| syntax("a key has no value", offset))?));
                }
                Content::Map(entries)
            }
            // LLVM neither writes nor reads aliases, and they can multiply a document's size.
            _ => return Err(syntax("YAML aliases are not allowed in metadata", offset)),
        };
        Ok(Some(Node { offset, content }))
    }

    /// The input's own copy of a scalar, unless it had escapes or line breaks.
    fn borrow(&self, scalar: Cow<'data, str>, start: usize) -> Cow<'data, str> {
        match self.text.get(start..start + scalar.len()) {
            Some(stored) if stored == scalar => stored.into(),
            _ => scalar,
        }
    }
}

fn syntax(message: &str, offset: usize) -> Error {
    ErrorKind::Syntax(message.into()).at(offset)
}
