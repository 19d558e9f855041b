//! Streaming valid MessagePack into a `serde` serializer.

use core::cell::Cell;

use serde::ser::{Error, Serialize, SerializeMap, SerializeSeq, Serializer};

use super::display::{Hex, key_text};
use crate::msgpack::reader::Reader;
use crate::msgpack::token::Token;
use crate::{Document, Value};

impl Serialize for Document<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Next::at(Reader::new(&self.packed)).serialize(serializer)
    }
}

/// In the forms that [`Document`] lists.
impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Next::at(Reader::new(&self.to_msgpack())).serialize(serializer)
    }
}

/// The value at `start`. Serializing it finds its end; a serializer may do so twice, or never.
struct Next<'a> {
    start: Reader<'a>,
    end: Cell<Option<Reader<'a>>>,
}

impl<'a> Next<'a> {
    fn at(start: Reader<'a>) -> Self {
        Self { start, end: Cell::new(None) }
    }

    fn end<E: Error>(self) -> Result<Reader<'a>, E> {
        self.end.get().map_or_else(|| self.start.after(1).map_err(E::custom), Ok)
    }
}

impl Serialize for Next<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut reader = self.start;
        let done = match reader.token().map_err(S::Error::custom)? {
            Token::Nil => serializer.serialize_unit(),
            Token::Bool(flag) => serializer.serialize_bool(flag),
            Token::Unsigned(number) => serializer.serialize_u64(number),
            Token::Negative(number) => serializer.serialize_i64(number),
            Token::Float(number) if number.is_finite() => serializer.serialize_f64(number),
            Token::Float(number) => serializer.collect_str(&number),
            Token::String(bytes) => match str::from_utf8(bytes) {
                Ok(text) => serializer.serialize_str(text),
                Err(_) => serializer.collect_map([("raw_string", Hex(bytes))]),
            },
            Token::Binary(bytes) => serializer.collect_map([("binary", Hex(bytes))]),
            Token::Extension(kind, bytes) => {
                let mut map = serializer.serialize_map(Some(2))?;
                map.serialize_entry("extension", &kind)?;
                map.serialize_entry("binary", &Hex(bytes))?;
                map.end()
            }
            Token::List(items) => {
                let mut list = serializer.serialize_seq(Some(items as usize))?;
                for _ in 0..items {
                    let item = Next::at(reader);
                    list.serialize_element(&item)?;
                    reader = item.end()?;
                }
                list.end()
            }
            Token::Map(entries) => {
                let mut map = serializer.serialize_map(Some(entries as usize))?;
                for _ in 0..entries {
                    let key = key_text(&mut reader);
                    let value = Next::at(reader);
                    map.serialize_entry(&*key, &value)?;
                    reader = value.end()?;
                }
                map.end()
            }
        };
        self.end.set(Some(reader));
        done
    }
}

impl Serialize for Hex<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
