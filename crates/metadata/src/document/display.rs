//! Printing valid MessagePack in the manner of YAML.

use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt::{self, Write};

use crate::msgpack::reader::Reader;
use crate::msgpack::token::Token;

/// How much text is gathered before it is handed on: the pieces are tiny, and the formatter is
/// a dynamic call.
const CHUNK: usize = 16 * 1024;

/// Prints a map with one key on a line.
pub(super) fn block(packed: &[u8], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut printer = Printer { reader: Reader::new(packed), text: String::new(), sink: f };
    if printer.fits_a_line() {
        printer.line()?;
    } else {
        printer.block(0)?;
    }
    printer.sink.write_str(&printer.text)
}

struct Printer<'a> {
    reader: Reader<'a>,
    text: String,
    sink: &'a mut dyn Write,
}

impl Printer<'_> {
    /// Whether the next value is a scalar, empty, or a list of numbers.
    fn fits_a_line(&self) -> bool {
        let mut ahead = self.reader;
        match ahead.token() {
            Ok(Token::Map(entries)) => entries == 0,
            Ok(Token::List(items)) => (0..items)
                .all(|_| matches!(ahead.token(), Ok(Token::Unsigned(_) | Token::Negative(_)))),
            _ => true,
        }
    }

    fn line(&mut self) -> fmt::Result {
        inline(&mut self.reader, &mut self.text)?;
        self.text.push('\n');
        if self.text.len() >= CHUNK {
            self.sink.write_str(&self.text)?;
            self.text.clear();
        }
        Ok(())
    }

    fn indent(&mut self, depth: usize) {
        (0..depth).for_each(|_| self.text.push_str("  "));
    }

    /// Prints a list or map whose first line is already indented.
    fn block(&mut self, depth: usize) -> fmt::Result {
        let (count, is_map) = match self.reader.token() {
            Ok(Token::Map(entries)) => (entries, true),
            Ok(Token::List(items)) => (items, false),
            _ => return Err(fmt::Error),
        };
        for index in 0..count {
            if index > 0 {
                self.indent(depth);
            }
            if is_map {
                inline(&mut self.reader, &mut self.text)?;
            }
            self.text.push(if is_map { ':' } else { '-' });
            if self.fits_a_line() {
                self.text.push(' ');
                self.line()?;
                continue;
            }
            if is_map {
                self.text.push('\n');
                self.indent(depth + 1);
            } else {
                self.text.push(' ');
            }
            self.block(depth + 1)?;
        }
        Ok(())
    }
}

/// Prints the next value on one line.
pub(super) fn inline(reader: &mut Reader<'_>, out: &mut impl Write) -> fmt::Result {
    match reader.token().map_err(|_| fmt::Error)? {
        Token::Nil => out.write_str("null"),
        Token::Bool(flag) => write!(out, "{flag}"),
        Token::Unsigned(number) => write!(out, "{number}"),
        Token::Negative(number) => write!(out, "{number}"),
        Token::Float(number) => write!(out, "{number:?}"),
        Token::String(bytes) => match str::from_utf8(bytes) {
            Ok(text) if is_plain(text) => out.write_str(text),
            Ok(text) => write!(out, "{text:?}"),
            Err(_) => write!(out, "\"{}\"", bytes.escape_ascii()),
        },
        Token::Binary(bytes) => write!(out, "!binary {}", Hex(bytes)),
        Token::Extension(kind, bytes) => write!(out, "!extension{kind} {}", Hex(bytes)),
        Token::List(items) => {
            out.write_char('[')?;
            for index in 0..items {
                out.write_str(if index > 0 { ", " } else { "" })?;
                inline(reader, out)?;
            }
            out.write_char(']')
        }
        Token::Map(entries) => {
            out.write_char('{')?;
            for index in 0..entries {
                out.write_str(if index > 0 { ", " } else { "" })?;
                inline(reader, out)?;
                out.write_str(": ")?;
                inline(reader, out)?;
            }
            out.write_char('}')
        }
    }
}

/// The bytes that may stand in a string without quotes.
static PLAIN: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte: u8 = 0;
    while byte.is_ascii() {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-' | b'*' | b'+' | b' ');
        byte += 1;
    }
    table
};

/// Whether a string needs no quotes: it is harmless, and cannot be taken for another type.
fn is_plain(text: &str) -> bool {
    let word = text.strip_prefix('.').unwrap_or(text);
    word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().fold(true, |all, byte| all & PLAIN[usize::from(byte)])
        && !text.ends_with(' ')
        && !matches!(text, "true" | "false" | "null" | "inf" | "NaN")
}

/// Reads a key of any type as text.
pub(super) fn key_text<'a>(reader: &mut Reader<'a>) -> Cow<'a, str> {
    let start = *reader;
    if let Ok(Token::String(bytes)) = reader.token()
        && let Ok(text) = str::from_utf8(bytes)
    {
        return text.into();
    }
    *reader = start;
    let mut text = String::new();
    inline(reader, &mut text).expect("a document is valid MessagePack");
    text.into()
}

pub(super) struct Hex<'a>(pub(super) &'a [u8]);

impl fmt::Display for Hex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
