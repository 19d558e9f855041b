//! Streaming the records of a `shaderdata_*.json` file.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::{fmt, io};

use gfxkit::markers::decode::{Record, Slot};
use indicatif::ProgressBar;
use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::file;
use super::json::Columns;
use crate::input::Content;

const SCHEMA: [&str; 6] = ["time", "value", "cu", "simd", "wave_id", "flags"];
/// How many records are read between two looks at memory and the progress bar.
const BATCH: u64 = 1 << 18;

/// One file of records.
pub(crate) struct Shaderdata {
    pub(crate) path: PathBuf,
    pub(crate) engine: u8,
    pub(crate) size: u64,
}

impl Shaderdata {
    /// Hands each record to `take` until it breaks, and moves `progress` on by the file's size.
    pub(crate) fn read(
        &self,
        progress: &ProgressBar,
        take: &mut impl FnMut(Record) -> ControlFlow<()>,
    ) -> io::Result<ControlFlow<()>> {
        let content = file::open(&self.path)?;
        let start = progress.position();
        let mut reader = Reader {
            source: self,
            content: &content,
            progress,
            start,
            take,
            stated: None,
            stopped: false,
        };
        let mut parser = serde_json::Deserializer::from_slice(file::json_text(&content));
        let result = parser.deserialize_map(Document(&mut reader)).and_then(|()| parser.end());
        progress.set_position(start + self.size);
        if reader.stopped { Ok(ControlFlow::Break(())) } else { Ok(ControlFlow::Continue(result?)) }
    }
}

struct Reader<'a, F> {
    source: &'a Shaderdata,
    content: &'a Content,
    progress: &'a ProgressBar,
    start: u64,
    take: &'a mut F,
    stated: Option<u64>,
    stopped: bool,
}

impl<F> Reader<'_, F> {
    #[cold]
    fn finish_batch(&self, records: u64) {
        file::release_pages(self.content);
        if let Some(stated) = self.stated {
            let share = (records as f64 / stated as f64).min(1.0);
            self.progress.set_position(self.start + (share * self.source.size as f64) as u64);
        }
    }
}

/// The file's outermost object.
struct Document<'r, 'a, F>(&'r mut Reader<'a, F>);

impl<'de, F: FnMut(Record) -> ControlFlow<()>> Visitor<'de> for Document<'_, '_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with \"records\"")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let mut found = None;
        while let Some(key) = object.next_key::<String>()? {
            match key.as_str() {
                "records" => found = Some(object.next_value_seed(&mut *self.0)?),
                "records_count" => self.0.stated = object.next_value()?,
                "records_schema" => {
                    let schema: Vec<String> = object.next_value()?;
                    if !schema.iter().take(SCHEMA.len()).eq(SCHEMA) {
                        let message = format!("the columns are {schema:?}, not {SCHEMA:?}");
                        return Err(A::Error::custom(message));
                    }
                }
                _ => _ = object.next_value::<IgnoredAny>()?,
            }
        }
        match (found, self.0.stated) {
            (None, _) => Err(A::Error::missing_field("records")),
            (Some(found), Some(stated)) if found != stated => {
                Err(A::Error::custom(format!("records_count is {stated}, but there are {found}")))
            }
            _ => Ok(()),
        }
    }
}

impl<'de, F: FnMut(Record) -> ControlFlow<()>> DeserializeSeed<'de> for &mut Reader<'_, F> {
    type Value = u64;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<u64, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, F: FnMut(Record) -> ControlFlow<()>> Visitor<'de> for &mut Reader<'_, F> {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of records")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<u64, A::Error> {
        let (engine, mut count) = (self.source.engine, 0);
        while let Some(Columns::<(i64, u64, u8, u8, u8, u8)>(row)) = rows.next_element()? {
            let (time, value, cu, simd, wave, flags) = row;
            // The word is the low half of the value.
            let record = Record::new(time, Slot { engine, cu, simd, wave }, value as u32);
            if (self.take)(record.with_flags(flags)).is_break() {
                self.stopped = true;
                return Err(A::Error::custom("stopped"));
            }
            count += 1;
            if count % BATCH == 0 {
                self.finish_batch(count);
            }
        }
        Ok(count)
    }
}
