//! The whole metadata, untyped.
//!
//! A document is always held as valid MessagePack, so that printing is written once and a current
//! note is printed in place.

mod display;
mod merge;
#[cfg(feature = "serde")]
mod serialize;

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt;

use crate::error::Result;
use crate::msgpack::reader::Reader;
use crate::{Error, Limits, Value};

/// Every key and value of the metadata as stored, whatever the format.
///
/// `Display` prints it in the manner of YAML, with control characters escaped. With the `serde`
/// feature it is `Serialize`, and whatever it holds becomes valid JSON:
///
/// | Stored | Serialized |
/// |---|---|
/// | a key that is not a string | its text, such as `"11794"` |
/// | bytes | `{"binary": "00ff"}` |
/// | a string that is not UTF-8 | `{"raw_string": "66ff"}` |
/// | an extension | `{"extension": 5, "binary": "00ff"}` |
/// | a number that is not finite | `"NaN"`, `"inf"` or `"-inf"` |
///
/// Several notes make one map. Their lists of kernels, pipelines and printf strings are joined.
/// A value that differs from an earlier one under the same key is kept as `KEY#2`, `KEY#3` and
/// so on.
#[derive(Clone, PartialEq, Eq)]
pub struct Document<'data> {
    packed: Cow<'data, [u8]>,
    limits: Limits,
}

impl<'data> Document<'data> {
    pub(crate) fn from_msgpack(payload: &'data [u8], limits: Limits) -> Result<Self> {
        let start = Reader::new(payload);
        let mut reader = start;
        let entries = reader.map()?;
        reader = reader.after_checked(2 * u64::from(entries), &limits, 1)?;
        reader.finish()?;
        Ok(Self { packed: start.up_to(&reader).into(), limits })
    }

    pub(crate) fn from_value(value: &Value<'_>, limits: Limits) -> Self {
        Self { packed: value.to_msgpack().into(), limits }
    }

    pub(crate) fn merge(mut documents: Vec<Self>, limits: Limits) -> Result<Self> {
        if documents.len() == 1 {
            return Ok(documents.remove(0));
        }
        let packed = merge::merge(documents.iter().map(|document| &*document.packed))?;
        Ok(Self { packed: packed.into(), limits })
    }

    /// Builds the document as a tree, to look keys up in.
    ///
    /// # Errors
    /// If it has more values than [`Limits::values`].
    pub fn to_value(&self) -> core::result::Result<Value<'_>, Error> {
        Ok(Reader::new(&self.packed).node(&self.limits)?.to_value())
    }
}

impl fmt::Display for Document<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        display::block(&self.packed, f)
    }
}

impl fmt::Debug for Document<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        display::inline(&mut Reader::new(&self.packed), f)
    }
}

/// One line, with control characters escaped.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        display::inline(&mut Reader::new(&self.to_msgpack()), f)
    }
}
