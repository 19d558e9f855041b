//! A cursor that reads values of an expected type.
//!
//! Each read has a few inlined instructions for the encodings that LLVM writes, and leaves the
//! rest to [`Token`]. The slow paths take the cursor by value so that it can stay in registers.

use alloc::borrow::Cow;
use core::fmt;

use super::token::Token;
use crate::error::{ErrorKind, Result};

const FIXMAP: u8 = 0x80;
const FIXARRAY: u8 = 0x90;
const FIXSTR: u8 = 0xa0;
const FALSE: u8 = 0xc2;
const TRUE: u8 = 0xc3;
const U8: u8 = 0xcc;
const U16: u8 = 0xcd;
const STR8: u8 = 0xd9;
const STR16: u8 = 0xda;
const ARRAY16: u8 = 0xdc;
const MAP16: u8 = 0xde;

/// A value in one of its common encodings, and the bytes after it.
type Quick<'data, T> = Option<(T, &'data [u8])>;

#[derive(Clone, Copy)]
pub(crate) struct Reader<'data> {
    rest: &'data [u8],
    /// The offset at which `rest` ends.
    end: usize,
}

impl<'data> Reader<'data> {
    pub(crate) fn new(payload: &'data [u8]) -> Self {
        Self { rest: payload, end: payload.len() }
    }

    #[inline(always)]
    pub(crate) fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    #[inline(always)]
    pub(crate) fn rest(&self) -> &'data [u8] {
        self.rest
    }

    /// The bytes from here to a later position.
    pub(crate) fn up_to(&self, later: &Self) -> &'data [u8] {
        &self.rest[..later.offset() - self.offset()]
    }

    /// Checks that nothing but padding is left.
    pub(crate) fn finish(&self) -> Result<()> {
        if self.rest.iter().all(|&byte| byte == 0) {
            return Ok(());
        }
        Err(ErrorKind::TrailingBytes { count: self.rest.len() }.at(self.offset()))
    }

    #[inline(always)]
    pub(crate) fn bytes(&mut self, count: usize) -> Option<&'data [u8]> {
        self.rest.split_off(..count)
    }

    #[inline(always)]
    pub(crate) fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes(N)?.try_into().ok()
    }

    #[inline(always)]
    pub(super) fn big_endian<const N: usize>(&mut self) -> Option<u32> {
        Some(self.array::<N>()?.iter().fold(0, |number, &byte| number << 8 | u32::from(byte)))
    }

    /// Bytes that follow their count.
    #[inline(always)]
    pub(super) fn counted<const N: usize>(&mut self) -> Option<&'data [u8]> {
        let count = self.big_endian::<N>()?;
        self.bytes(count as usize)
    }

    /// Passes the string `word` if it is next and in its shortest encoding. With a constant
    /// under 32 bytes, this compiles to a few comparisons of whole words.
    #[inline(always)]
    pub(super) fn eat(&mut self, word: &str) -> bool {
        match self.rest.split_at_checked(1 + word.len()) {
            Some(([marker, text @ ..], rest))
                if *marker == FIXSTR | word.len() as u8 && text == word.as_bytes() =>
            {
                self.rest = rest;
                true
            }
            _ => false,
        }
    }

    /// Passes the string `word` if it is next, in any encoding.
    #[inline(never)]
    pub(super) fn eat_any_width(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        let found = matches!(ahead.token(), Ok(Token::String(text)) if text == word.as_bytes());
        if found {
            *self = ahead;
        }
        found
    }

    /// Takes what a quick read found, or else what `accept` makes of the next token.
    #[inline(always)]
    fn read<T>(
        &mut self,
        expected: &'static str,
        quick: Quick<'data, T>,
        accept: fn(Token<'data>) -> Option<T>,
    ) -> Result<T> {
        let value;
        (value, self.rest) = match quick {
            Some(found) => found,
            None => self.read_slowly(expected, accept)?,
        };
        Ok(value)
    }

    #[cold]
    #[inline(never)]
    fn read_slowly<T>(
        mut self,
        expected: &'static str,
        accept: fn(Token<'data>) -> Option<T>,
    ) -> Result<(T, &'data [u8])> {
        let offset = self.offset();
        let token = self.token()?;
        Ok((accept(token).ok_or_else(|| token.unexpected(expected, offset))?, self.rest))
    }

    #[inline(always)]
    fn quick_u32(&self) -> Quick<'data, u32> {
        match *self.rest {
            [number, ref rest @ ..] if number < FIXMAP => Some((number.into(), rest)),
            [U8, number, ref rest @ ..] => Some((number.into(), rest)),
            [U16, high, low, ref rest @ ..] => Some((u16::from_be_bytes([high, low]).into(), rest)),
            _ => None,
        }
    }

    #[inline(always)]
    fn quick_string(&self) -> Quick<'data, &'data [u8]> {
        let (length, rest) = match *self.rest {
            [marker, ref rest @ ..] if marker & 0xe0 == FIXSTR => ((marker & 0x1f).into(), rest),
            [STR8, length, ref rest @ ..] => (length.into(), rest),
            [STR16, high, low, ref rest @ ..] => (u16::from_be_bytes([high, low]).into(), rest),
            _ => return None,
        };
        rest.split_at_checked(length)
    }

    #[inline(always)]
    fn quick_flag(&self) -> Quick<'data, bool> {
        match self.rest {
            [FALSE | 0, rest @ ..] => Some((false, rest)),
            [TRUE | 1, rest @ ..] => Some((true, rest)),
            _ => None,
        }
    }

    #[inline(always)]
    fn quick_count(&self, short: u8, long: u8) -> Quick<'data, u32> {
        match *self.rest {
            [marker, ref rest @ ..] if marker & 0xf0 == short => {
                Some(((marker & 0x0f).into(), rest))
            }
            [marker, high, low, ref rest @ ..] if marker == long => {
                Some((u16::from_be_bytes([high, low]).into(), rest))
            }
            _ => None,
        }
    }

    /// The next token, if it is of the three types that make up nearly all of a note.
    #[inline(always)]
    pub(super) fn quick_token(&mut self) -> Option<Token<'data>> {
        let token;
        (token, self.rest) = if let Some((bytes, rest)) = self.quick_string() {
            (Token::String(bytes), rest)
        } else if let Some((number, rest)) = self.quick_u32() {
            (Token::Unsigned(number.into()), rest)
        } else {
            let (entries, rest) = self.quick_count(FIXMAP, MAP16)?;
            (Token::Map(entries), rest)
        };
        Some(token)
    }

    #[inline(always)]
    pub(super) fn u32(&mut self) -> Result<u32> {
        self.read("an unsigned 32-bit integer", self.quick_u32(), |token| match token {
            Token::Unsigned(number) => number.try_into().ok(),
            _ => None,
        })
    }

    #[inline(always)]
    pub(super) fn flag(&mut self) -> Result<bool> {
        self.read("a boolean, 0 or 1", self.quick_flag(), |token| match token {
            Token::Unsigned(number @ 0..=1) => Some(number == 1),
            _ => None,
        })
    }

    #[inline(always)]
    pub(super) fn string(&mut self) -> Result<&'data [u8]> {
        self.read("a string", self.quick_string(), |token| match token {
            Token::String(bytes) => Some(bytes),
            _ => None,
        })
    }

    #[inline(always)]
    pub(super) fn text(&mut self) -> Result<Cow<'data, str>> {
        let offset = self.offset();
        let bytes = self.string()?;
        match str::from_utf8(bytes) {
            Ok(text) => Ok(text.into()),
            Err(_) => Err(Token::String(bytes).unexpected("UTF-8 text", offset)),
        }
    }

    /// The number of items in the list that starts here.
    #[inline(always)]
    pub(crate) fn list(&mut self) -> Result<u32> {
        let quick = self.quick_count(FIXARRAY, ARRAY16);
        self.read("a list", quick, |token| match token {
            Token::List(items) => Some(items),
            Token::Nil => Some(0),
            _ => None,
        })
    }

    /// The number of entries in the map that starts here.
    #[inline(always)]
    pub(crate) fn map(&mut self) -> Result<u32> {
        let quick = self.quick_count(FIXMAP, MAP16);
        self.read("a map", quick, |token| match token {
            Token::Map(entries) => Some(entries),
            _ => None,
        })
    }

    #[inline(always)]
    pub(super) fn numbers<const N: usize>(&mut self) -> Result<[u32; N]> {
        let offset = self.offset();
        let items = self.list()?;
        if items as usize != N {
            return Err(Token::List(items).unexpected(crate::tree::list_of(N), offset));
        }
        let mut numbers = [0; N];
        for number in &mut numbers {
            *number = self.u32()?;
        }
        Ok(numbers)
    }

    /// Passes a value that is probably an integer.
    #[inline(always)]
    pub(super) fn skip_number(&mut self) -> Result<()> {
        self.skip_likely(self.quick_u32())
    }

    /// Passes a value that is probably a string.
    #[inline(always)]
    pub(super) fn skip_string(&mut self) -> Result<()> {
        self.skip_likely(self.quick_string())
    }

    /// Passes a value that is probably a flag.
    #[inline(always)]
    pub(super) fn skip_flag(&mut self) -> Result<()> {
        self.skip_likely(self.quick_flag())
    }

    #[inline(always)]
    fn skip_likely<T>(&mut self, quick: Quick<'data, T>) -> Result<()> {
        self.rest = if let Some((_, rest)) = quick { rest } else { self.after_rare()?.rest };
        Ok(())
    }

    #[cold]
    fn after_rare(self) -> Result<Self> {
        self.after(1)
    }

    /// Passes any `count` values.
    #[inline(always)]
    pub(crate) fn skip(&mut self, count: u64) -> Result<()> {
        self.rest = self.after(count)?.rest;
        Ok(())
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Reader({:#x} of {:#x})", self.offset(), self.end)
    }
}
