//! MessagePack in full: any value, in any encoding.

use alloc::format;
use alloc::vec::Vec;

use rmp::Marker;

use super::reader::Reader;
use crate::error::{Error, ErrorKind, Result};
use crate::tree::{Content, Node};
use crate::{Limits, Value};

/// A scalar, or the header of a list or map.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Token<'data> {
    Nil,
    Bool(bool),
    Unsigned(u64),
    Negative(i64),
    Float(f64),
    String(&'data [u8]),
    Binary(&'data [u8]),
    Extension(i8, &'data [u8]),
    List(u32),
    Map(u32),
}

impl<'data> Token<'data> {
    /// How many values follow that belong to this one.
    #[inline]
    pub(crate) fn children(self) -> u64 {
        match self {
            Self::List(items) => items.into(),
            Self::Map(entries) => 2 * u64::from(entries),
            _ => 0,
        }
    }

    fn signed(number: impl Into<i64>) -> Self {
        let number = number.into();
        u64::try_from(number).map_or(Self::Negative(number), Self::Unsigned)
    }

    /// The value, without its children.
    fn content(self) -> Content<'data> {
        Content::Scalar(match self {
            Self::Nil => Value::Nil,
            Self::Bool(flag) => Value::Bool(flag),
            Self::Unsigned(number) => Value::Unsigned(number),
            Self::Negative(number) => Value::Negative(number),
            Self::Float(number) => Value::Float(number),
            Self::String(bytes) => Value::from_string_bytes(bytes),
            Self::Binary(bytes) => Value::Binary(bytes.into()),
            Self::Extension(kind, bytes) => Value::Extension(kind, bytes.into()),
            Self::List(_) => return Content::List(Vec::new()),
            Self::Map(_) => return Content::Map(Vec::new()),
        })
    }

    #[cold]
    pub(crate) fn unexpected(self, expected: &'static str, offset: usize) -> Error {
        let found = match self {
            Self::List(items) => format!("a list of {items}"),
            Self::Map(entries) => format!("a map of {entries}"),
            _ => return Node { offset, content: self.content() }.unexpected(expected),
        };
        ErrorKind::UnexpectedValue { key: None, expected, found }.at(offset)
    }
}

impl<'data> Reader<'data> {
    #[inline(always)]
    pub(crate) fn token(&mut self) -> Result<Token<'data>> {
        if let Some(token) = self.quick_token() {
            return Ok(token);
        }
        let token;
        (token, *self) = self.rare_token()?;
        Ok(token)
    }

    #[cold]
    #[inline(never)]
    fn rare_token(self) -> Result<(Token<'data>, Self)> {
        let mut ahead = self;
        Ok((ahead.try_token().ok_or_else(|| self.malformed())?, ahead))
    }

    #[cold]
    fn malformed(self) -> Error {
        let kind = match self.rest().first().map(|&byte| Marker::from_u8(byte)) {
            Some(Marker::Reserved) => ErrorKind::Syntax("0xc1 is not a MessagePack marker".into()),
            Some(_) => ErrorKind::Truncated { inside: "a MessagePack value" },
            None => ErrorKind::Truncated { inside: "the MessagePack document" },
        };
        kind.at(self.offset())
    }

    #[inline(always)]
    fn try_token(&mut self) -> Option<Token<'data>> {
        let [marker] = self.array()?;
        Some(match Marker::from_u8(marker) {
            Marker::FixPos(number) => Token::Unsigned(number.into()),
            Marker::FixNeg(number) => Token::Negative(number.into()),
            Marker::FixStr(length) => Token::String(self.bytes(length.into())?),
            Marker::FixArray(items) => Token::List(items.into()),
            Marker::FixMap(entries) => Token::Map(entries.into()),
            Marker::Null => Token::Nil,
            Marker::False => Token::Bool(false),
            Marker::True => Token::Bool(true),
            Marker::U8 => Token::Unsigned(self.big_endian::<1>()?.into()),
            Marker::U16 => Token::Unsigned(self.big_endian::<2>()?.into()),
            Marker::U32 => Token::Unsigned(self.big_endian::<4>()?.into()),
            Marker::U64 => Token::Unsigned(u64::from_be_bytes(self.array()?)),
            Marker::I8 => Token::signed(i8::from_be_bytes(self.array()?)),
            Marker::I16 => Token::signed(i16::from_be_bytes(self.array()?)),
            Marker::I32 => Token::signed(i32::from_be_bytes(self.array()?)),
            Marker::I64 => Token::signed(i64::from_be_bytes(self.array()?)),
            Marker::F32 => Token::Float(f32::from_be_bytes(self.array()?).into()),
            Marker::F64 => Token::Float(f64::from_be_bytes(self.array()?)),
            Marker::Str8 => Token::String(self.counted::<1>()?),
            Marker::Str16 => Token::String(self.counted::<2>()?),
            Marker::Str32 => Token::String(self.counted::<4>()?),
            Marker::Bin8 => Token::Binary(self.counted::<1>()?),
            Marker::Bin16 => Token::Binary(self.counted::<2>()?),
            Marker::Bin32 => Token::Binary(self.counted::<4>()?),
            Marker::Array16 => Token::List(self.big_endian::<2>()?),
            Marker::Array32 => Token::List(self.big_endian::<4>()?),
            Marker::Map16 => Token::Map(self.big_endian::<2>()?),
            Marker::Map32 => Token::Map(self.big_endian::<4>()?),
            Marker::FixExt1 => self.extension(|_| Some(1))?,
            Marker::FixExt2 => self.extension(|_| Some(2))?,
            Marker::FixExt4 => self.extension(|_| Some(4))?,
            Marker::FixExt8 => self.extension(|_| Some(8))?,
            Marker::FixExt16 => self.extension(|_| Some(16))?,
            Marker::Ext8 => self.extension(Self::big_endian::<1>)?,
            Marker::Ext16 => self.extension(Self::big_endian::<2>)?,
            Marker::Ext32 => self.extension(Self::big_endian::<4>)?,
            Marker::Reserved => return None,
        })
    }

    #[inline(always)]
    fn extension(&mut self, length: fn(&mut Self) -> Option<u32>) -> Option<Token<'data>> {
        let length = length(self)?;
        Some(Token::Extension(i8::from_be_bytes(self.array()?), self.bytes(length as usize)?))
    }

    /// The reader after `count` values. Only a count is kept, so nesting costs nothing.
    #[inline(never)]
    pub(crate) fn after(mut self, mut count: u64) -> Result<Self> {
        while count > 0 {
            count = (count - 1).saturating_add(self.token()?.children());
        }
        Ok(self)
    }

    /// The reader after `count` values, which are shallow enough to be walked by recursion.
    pub(crate) fn after_checked(
        mut self,
        count: u64,
        limits: &Limits,
        depth: usize,
    ) -> Result<Self> {
        limits.check_depth(depth, self.offset())?;
        for _ in 0..count {
            let children = self.token()?.children();
            if children > 0 {
                self = self.after_checked(children, limits, depth + 1)?;
            }
        }
        Ok(self)
    }

    /// Reads one value into memory.
    pub(crate) fn node(&mut self, limits: &Limits) -> Result<Node<'data>> {
        self.nested_node(limits, 0, &mut 0)
    }

    fn nested_node(
        &mut self,
        limits: &Limits,
        depth: usize,
        values: &mut usize,
    ) -> Result<Node<'data>> {
        let offset = self.offset();
        *values += 1;
        limits.check_depth(depth, offset)?;
        limits.check_values(*values, offset)?;
        let token = self.token()?;
        let mut child = || self.nested_node(limits, depth + 1, values);
        let content = match token {
            Token::List(items) => {
                Content::List((0..items).map(|_| child()).collect::<Result<_>>()?)
            }
            Token::Map(entries) => {
                Content::Map((0..entries).map(|_| Ok((child()?, child()?))).collect::<Result<_>>()?)
            }
            scalar => scalar.content(),
        };
        Ok(Node { offset, content })
    }
}
