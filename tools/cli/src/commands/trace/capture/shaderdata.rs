//! Streaming the records of a `shaderdata_*.json` file.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::{fmt, io};

use gfxkit::markers::decode::{Record, Slot};
use indicatif::ProgressBar;
use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::json::Columns;
use crate::input::{Content, without_bom};

const SCHEMA: [&str; 6] = ["time", "value", "cu", "simd", "wave_id", "flags"];
/// Records are handed on in batches, since parsing and decoding are each faster in a loop of their own.
const BATCH: usize = 1 << 10;
/// How many records are read between two looks at memory and the progress bar.
const CHECKPOINT: u64 = 1 << 18;

/// Takes the next records, and may stop the reading.
type Take<'a> = &'a mut dyn FnMut(&[Record]) -> ControlFlow<()>;

/// One file of records.
pub(crate) struct Shaderdata {
    pub(crate) path: PathBuf,
    pub(crate) engine: u8,
    pub(crate) size: u64,
}

impl Shaderdata {
    /// Hands the records to `take` until it breaks, and moves `progress` on by the file's size.
    pub(crate) fn read(
        &self,
        progress: &ProgressBar,
        take: Take<'_>,
    ) -> io::Result<ControlFlow<()>> {
        let content = Content::of_regular(&self.path)?;
        let start = progress.position();
        let mut reader = Reader {
            source: self,
            content: &content,
            progress,
            start,
            take,
            batch: Vec::with_capacity(BATCH),
            stated: None,
            stopped: false,
        };
        let mut parser = serde_json::Deserializer::from_slice(without_bom(&content));
        let result = parser.deserialize_map(Document(&mut reader)).and_then(|()| parser.end());
        progress.set_position(start + self.size);
        // Records that come before any damage still count.
        if reader.stopped || (reader.take)(&reader.batch).is_break() {
            return Ok(ControlFlow::Break(()));
        }
        Ok(ControlFlow::Continue(result?))
    }
}

struct Reader<'a> {
    source: &'a Shaderdata,
    content: &'a Content,
    progress: &'a ProgressBar,
    start: u64,
    take: Take<'a>,
    batch: Vec<Record>,
    stated: Option<u64>,
    stopped: bool,
}

impl Reader<'_> {
    #[cold]
    fn checkpoint(&self, records: u64) {
        self.content.release_pages();
        if let Some(stated) = self.stated {
            let share = (records as f64 / stated as f64).min(1.0);
            self.progress.set_position(self.start + (share * self.source.size as f64) as u64);
        }
    }
}

/// The file's outermost object.
struct Document<'r, 'a>(&'r mut Reader<'a>);

impl<'de> Visitor<'de> for Document<'_, '_> {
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

impl<'de> DeserializeSeed<'de> for &mut Reader<'_> {
    type Value = u64;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<u64, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_> {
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
            self.batch.push(record.with_flags(flags));
            if self.batch.len() == BATCH {
                if (self.take)(&self.batch).is_break() {
                    self.stopped = true;
                    return Err(A::Error::custom("stopped"));
                }
                self.batch.clear();
            }
            count += 1;
            if count % CHECKPOINT == 0 {
                self.checkpoint(count);
            }
        }
        Ok(count)
    }
}
