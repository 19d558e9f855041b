//! Writing values as MessagePack, each in its shortest encoding.

use alloc::vec::Vec;

use rmp::encode::{self, ByteBuf};

use crate::Value;

/// Writes to memory, which cannot fail.
#[derive(Default)]
pub(crate) struct Encoder(ByteBuf);

impl Encoder {
    pub(crate) fn finish(self) -> Vec<u8> {
        self.0.into_vec()
    }

    /// Appends bytes as they are.
    pub(crate) fn raw(&mut self, bytes: &[u8]) {
        self.0.as_mut_vec().extend_from_slice(bytes);
    }

    pub(crate) fn list(&mut self, items: usize) {
        let Ok(_) = encode::write_array_len(&mut self.0, length(items));
    }

    pub(crate) fn map(&mut self, entries: usize) {
        let Ok(_) = encode::write_map_len(&mut self.0, length(entries));
    }

    pub(crate) fn string(&mut self, bytes: &[u8]) {
        let Ok(_) = encode::write_str_len(&mut self.0, length(bytes.len()));
        self.raw(bytes);
    }

    pub(crate) fn value(&mut self, value: &Value<'_>) {
        let out = &mut self.0;
        match value {
            Value::Nil => Ok(()) = encode::write_nil(out),
            Value::Bool(flag) => Ok(()) = encode::write_bool(out, *flag),
            Value::Unsigned(number) => Ok(_) = encode::write_uint(out, *number),
            Value::Negative(number) => Ok(_) = encode::write_sint(out, *number),
            Value::Float(number) => Ok(()) = encode::write_f64(out, *number),
            Value::String(text) => self.string(text.as_bytes()),
            Value::RawString(bytes) => self.string(bytes),
            Value::Binary(bytes) => {
                let Ok(_) = encode::write_bin_len(out, length(bytes.len()));
                self.raw(bytes);
            }
            Value::Extension(kind, bytes) => {
                let Ok(_) = encode::write_ext_meta(out, length(bytes.len()), *kind);
                self.raw(bytes);
            }
            Value::List(items) => {
                self.list(items.len());
                items.iter().for_each(|item| self.value(item));
            }
            Value::Map(entries) => {
                self.map(entries.len());
                for (key, value) in entries {
                    self.value(key);
                    self.value(value);
                }
            }
        }
    }
}

/// An ELF note's size is 32 bits too, so no value that was read from one can be longer.
fn length(length: usize) -> u32 {
    length.try_into().expect("a MessagePack value holds fewer than 2^32 items or bytes")
}

impl Value<'_> {
    /// Encodes the value as MessagePack, with map entries in their present order.
    ///
    /// # Panics
    /// If a string, list or map has 2³² elements or more.
    pub fn to_msgpack(&self) -> Vec<u8> {
        let mut encoder = Encoder::default();
        encoder.value(self);
        encoder.finish()
    }
}
