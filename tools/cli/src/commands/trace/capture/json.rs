//! What rocprofv3's JSON files have in common.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::path::Path;
use std::{fmt, io};

use serde::de::value::SeqAccessDeserializer;
use serde::de::{DeserializeOwned, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::commands::trace::notes::Notes;
use crate::input::{Content, without_bom};

/// Reads a file that a trace can do without. If it is there but damaged, that is an error.
pub(super) fn read_optional<T: DeserializeOwned + Default>(path: &Path, notes: &mut Notes) -> T {
    let read = Content::of_regular(path)
        .and_then(|content| Ok(serde_json::from_slice(without_bom(&content))?));
    read.unwrap_or_else(|error| {
        if error.kind() != io::ErrorKind::NotFound {
            notes.error(path, error);
        }
        T::default()
    })
}

/// The leading columns of a row, as a tuple. Newer versions add columns at the end.
pub(super) struct Columns<T>(pub(super) T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Columns<T> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ColumnsVisitor(PhantomData))
    }
}

struct ColumnsVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ColumnsVisitor<T> {
    type Value = Columns<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a row")
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, mut row: A) -> Result<Self::Value, A::Error> {
        let leading = T::deserialize(SeqAccessDeserializer::new(&mut row))?;
        while row.next_element::<IgnoredAny>()?.is_some() {}
        Ok(Columns(leading))
    }
}

/// A table's rows. rocprofv3 writes `null` for a table that has none.
pub(super) type Rows<T> = Option<Vec<Columns<T>>>;

/// An object with one table for each shader engine, under `0` or `SE0`, beside other members.
pub(super) struct ByEngine<T, Rest> {
    pub(super) engines: BTreeMap<u8, Vec<T>>,
    pub(super) rest: Rest,
}

impl<T, Rest: Default> Default for ByEngine<T, Rest> {
    fn default() -> Self {
        Self { engines: BTreeMap::new(), rest: Rest::default() }
    }
}

impl<'de, T: Deserialize<'de>, Rest: DeserializeOwned> Deserialize<'de> for ByEngine<T, Rest> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ByEngineVisitor(PhantomData))
    }
}

struct ByEngineVisitor<T, Rest>(PhantomData<(T, Rest)>);

impl<'de, T: Deserialize<'de>, Rest: DeserializeOwned> Visitor<'de> for ByEngineVisitor<T, Rest> {
    type Value = ByEngine<T, Rest>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with a table for each shader engine")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let (mut engines, mut rest) = (BTreeMap::new(), serde_json::Map::new());
        while let Some(key) = object.next_key::<String>()? {
            let digits = key.strip_prefix("SE").unwrap_or(&key);
            if digits.starts_with(|c: char| c.is_ascii_digit()) {
                let not_an_engine = |_| A::Error::custom(format!("{key:?} is not a shader engine"));
                let engine = digits.parse().map_err(not_an_engine)?;
                let rows = object.next_value::<Rows<T>>()?.into_iter().flatten();
                engines.insert(engine, rows.map(|row| row.0).collect());
            } else {
                rest.insert(key, object.next_value()?);
            }
        }
        Ok(ByEngine { engines, rest: Rest::deserialize(rest).map_err(A::Error::custom)? })
    }
}
