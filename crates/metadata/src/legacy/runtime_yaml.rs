//! The runtime metadata of early 2017, as a tree.
//!
//! It looks like YAML, but its writer put block lists inside flow maps, which no YAML parser
//! accepts. Indentation means nothing here: a run of `-` items ends with the map that holds it.

use alloc::format;
use alloc::vec::Vec;

use crate::error::{Error, ErrorKind, Result};
use crate::tree::{Content, Node};
use crate::{Limits, Value};

pub(super) fn parse<'data>(payload: &'data [u8], limits: &Limits) -> Result<Node<'data>> {
    let (text, base) = super::text::body(payload)?;
    let mut parser = Parser { rest: text, end: base + text.len(), limits: *limits, values: 0 };
    parser.eat("---");
    if !parser.peek().starts_with('{') {
        return Err(parser.expected("\"{\""));
    }
    let root = parser.value(0, false)?;
    match parser.peek() {
        "" => Ok(root),
        rest => Err(ErrorKind::TrailingBytes { count: rest.len() }.at(parser.offset())),
    }
}

struct Parser<'data> {
    rest: &'data str,
    /// The offset at which `rest` ends.
    end: usize,
    limits: Limits,
    values: usize,
}

impl<'data> Parser<'data> {
    fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    /// What follows the white space.
    fn peek(&mut self) -> &'data str {
        self.rest = self.rest.trim_ascii_start();
        self.rest
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.peek().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> &'data str {
        let text;
        (text, self.rest) = self.rest.split_at(length);
        text
    }

    fn expected(&self, what: &str) -> Error {
        let kind = match self.rest.chars().next() {
            Some(found) => ErrorKind::Syntax(format!("expected {what}, found {found:?}")),
            None => ErrorKind::Truncated { inside: "a list, map or string" },
        };
        kind.at(self.offset())
    }

    fn value(&mut self, depth: usize, in_map: bool) -> Result<Node<'data>> {
        let next = self.peek().as_bytes();
        let offset = self.offset();
        self.values += 1;
        self.limits.check_depth(depth, offset)?;
        self.limits.check_values(self.values, offset)?;
        let content = match next {
            [b'{', ..] => Content::Map(self.separated("}", |parser| parser.entry(depth + 1))?),
            [b'[', ..] => Content::List(self.separated("]", |p| p.value(depth + 1, false))?),
            [b'-', b' ', ..] => {
                let mut items = Vec::new();
                while self.eat("- ") {
                    items.push(self.value(depth + 1, false)?);
                }
                Content::List(items)
            }
            [b'\'', ..] => self.single_quoted()?,
            [b'"', ..] => self.double_quoted()?,
            _ => self.plain(in_map),
        };
        Ok(Node { offset, content })
    }

    /// The items from an opening bracket to `close`.
    fn separated<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.take(1);
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.peek().starts_with(close) {
                return Err(self.expected(&format!("\",\" or \"{close}\"")));
            }
        }
        Ok(items)
    }

    fn entry(&mut self, depth: usize) -> Result<(Node<'data>, Node<'data>)> {
        let in_key = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_');
        let length = self.peek().bytes().take_while(in_key).count();
        let key = Node::scalar(self.offset(), self.take(length));
        self.values += 1;
        if length == 0 || !self.eat(":") {
            return Err(self.expected("a key and \":\""));
        }
        Ok((key, self.value(depth, true)?))
    }

    /// LLVM did not quote a string for holding a comma. So in a map, only the last comma before
    /// the next key ends a value.
    fn plain(&mut self, in_map: bool) -> Content<'data> {
        let ends = |c| matches!(c, '{' | '}' | '[' | ']' | ':' | '\n') || (c == ',' && !in_map);
        let (run, after) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        let run = run.trim_ascii_end();
        let before_key = after.starts_with(':') || run.ends_with(',');
        let length = run.rfind(',').filter(|_| before_key).unwrap_or(run.len());
        match self.take(length).trim_ascii_end() {
            "" => Content::Scalar(Value::Nil),
            text => Content::Plain(text.into()),
        }
    }

    fn single_quoted(&mut self) -> Result<Content<'data>> {
        let quoted = self.quoted(|pair| pair == b"''")?;
        let text = &quoted[1..quoted.len() - 1];
        let value = if text.contains('\'') { text.replace("''", "'").into() } else { text.into() };
        Ok(Content::Scalar(value))
    }

    fn double_quoted(&mut self) -> Result<Content<'data>> {
        let offset = self.offset();
        let quoted = self.quoted(|pair| pair[0] == b'\\')?;
        Ok(super::v2_yaml::parse_text(quoted, offset, &self.limits)?.content)
    }

    /// Takes a string with its quotes.
    fn quoted(&mut self, is_escape: fn(&[u8]) -> bool) -> Result<&'data str> {
        let bytes = self.rest.as_bytes();
        let mut at = 1;
        while at < bytes.len() {
            if bytes.get(at..at + 2).is_some_and(is_escape) {
                at += 1;
            } else if bytes[at] == bytes[0] {
                return Ok(self.take(at + 1));
            }
            at += 1;
        }
        Err(ErrorKind::Truncated { inside: "a quoted string" }.at(self.offset()))
    }
}
