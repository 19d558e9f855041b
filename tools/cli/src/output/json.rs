//! One line of JSON.

use gfxkit::codeobj::Bundle;
use serde::Serialize;

use crate::input::File;

/// An object that is being appended to a buffer. Dropping it ends the line.
#[derive(Debug)]
pub(crate) struct JsonRow<'a> {
    line: &'a mut Vec<u8>,
    separator: u8,
}

impl<'a> JsonRow<'a> {
    pub(crate) fn new(buffer: &'a mut Vec<u8>) -> Self {
        Self { line: buffer, separator: b'{' }
    }

    /// A row that starts with where it comes from: `file`, `member` and `bundle`.
    #[inline]
    pub(crate) fn in_bundle(buffer: &'a mut Vec<u8>, file: &File, bundle: &Bundle<'_>) -> Self {
        let mut row = Self::new(buffer);
        row.text("file", &file.label)
            .field("member", bundle.member())
            .field("bundle", bundle.index().0);
        row
    }

    /// Adds any value. `None` becomes `null`.
    #[inline]
    pub(crate) fn field(&mut self, key: &'static str, value: impl Serialize) -> &mut Self {
        self.key(key);
        serde_json::to_writer(&mut *self.line, &value).expect("our values are all valid JSON");
        self
    }

    /// Adds a string. Names are most of the output and hardly ever need escapes, and this test for
    /// that runs on whole vectors, where the serialiser goes byte by byte.
    #[inline]
    pub(crate) fn text(&mut self, key: &'static str, value: &str) -> &mut Self {
        let needs_escape = |byte| (byte < b' ') | (byte == b'"') | (byte == b'\\');
        if value.bytes().fold(false, |any, byte| any | needs_escape(byte)) {
            return self.field(key, value);
        }
        self.key(key);
        self.quoted(value);
        self
    }

    #[inline]
    fn key(&mut self, key: &'static str) {
        self.line.push(std::mem::replace(&mut self.separator, b','));
        self.quoted(key);
        self.line.push(b':');
    }

    #[inline]
    fn quoted(&mut self, plain: &str) {
        self.line.push(b'"');
        self.line.extend_from_slice(plain.as_bytes());
        self.line.push(b'"');
    }
}

impl Drop for JsonRow<'_> {
    fn drop(&mut self) {
        self.line.extend_from_slice(if self.separator == b'{' { b"{}\n" } else { b"}\n" });
    }
}
