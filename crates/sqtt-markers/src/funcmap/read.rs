//! From the section's text to a map.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

use amdgpu_target::WaveSize;

use super::{CLOCK_BITS_KEY, CLOCK_SHIFT_KEY, FuncMap, PAYLOAD_KEY, Row, RowKind};
use crate::wire::{AddressOp, ClockLayout, ClockLayoutError, MarkerId};

/// A row that could not be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("function map line {line}: {kind}")]
#[non_exhaustive]
pub struct Problem {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong with it.
    pub kind: ProblemKind,
}

/// What is wrong with a row.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProblemKind {
    /// The section has no rows.
    #[error("the section is empty")]
    Empty,
    /// The row does not start with a known letter and a colon.
    #[error("unknown row {0:?}")]
    UnknownRow(String),
    /// The ID is not a decimal number of 30 bits followed by a colon.
    #[error("{0:?} does not start with a marker ID and a colon")]
    BadId(String),
    /// The name is empty.
    #[error("the name is empty")]
    EmptyName,
    /// A key that the row needs is absent, or its value is not a decimal number.
    #[error("expected {0}=NUMBER")]
    BadValue(&'static str),
    /// The wave size is neither 32 nor 64.
    #[error("the wave size is {0:?}, not 32 or 64")]
    BadWaveSize(String),
    /// The clock layout is impossible.
    #[error(transparent)]
    BadClock(#[from] ClockLayoutError),
    /// Linked units pack the clock differently. The first layout is kept.
    #[error("the clock layout differs from an earlier unit's")]
    ClockConflict,
    /// A payload count belongs to no row of its unit.
    #[error("a payload count for ID {0}, which has no row")]
    PayloadWithoutRow(MarkerId),
}

impl FuncMap {
    /// Reads the contents of a [`.sqtt_funcmap`](super::SECTION) section.
    ///
    /// A bad row is reported and does not hide its neighbours. Bytes that are not UTF-8 become
    /// U+FFFD. IDs with several rows are reported by [`collisions`](Self::collisions).
    pub fn parse(section: &[u8]) -> (Self, Vec<Problem>) {
        let text = String::from_utf8_lossy(section);
        let text = text.trim_start_matches('\u{feff}');
        let mut reader = Reader { line: 1, ..Reader::default() };
        // Each linked unit ends in a NUL.
        for unit in text.split('\0') {
            for (index, row) in unit.split('\n').enumerate() {
                reader.line += usize::from(index > 0);
                let row = row.trim_start_matches(BLANKS).trim_end_matches(BLANKS);
                if !row.is_empty()
                    && let Err(kind) = reader.row(row)
                {
                    reader.problems.push(Problem { line: reader.line, kind });
                }
            }
            reader.finish_unit();
        }
        if reader.map.is_empty() && reader.problems.is_empty() {
            reader.problems.push(Problem { line: 1, kind: ProblemKind::Empty });
        }
        reader.problems.sort_by_key(|problem| problem.line);
        (reader.map, reader.problems)
    }
}

const BLANKS: [char; 3] = ['\r', ' ', '\t'];

#[derive(Default)]
struct Reader {
    map: FuncMap,
    problems: Vec<Problem>,
    line: usize,
    unit: Unit,
}

/// The rows of one translation unit, to which its `R:` and `W:` rows apply.
#[derive(Default)]
struct Unit {
    rows: Vec<Row>,
    latest: BTreeMap<MarkerId, usize>,
    /// Payload counts that came before their row, with their lines.
    early_counts: BTreeMap<MarkerId, (u32, usize)>,
    /// The rows whose payload count is stated, even as 0.
    counted: BTreeSet<usize>,
    wave: Option<WaveSize>,
}

impl Reader {
    fn row(&mut self, text: &str) -> Result<(), ProblemKind> {
        match text.split_once(':') {
            Some(("F", rest)) => self.marker(RowKind::Function, rest),
            Some(("U", rest)) => self.marker(RowKind::Scope, rest),
            Some(("P", rest)) => self.marker(RowKind::Point, rest),
            Some(("K", rest)) => {
                self.unit.rows.push(named(RowKind::Kernel, None, rest)?);
                Ok(())
            }
            Some(("R", rest)) => self.payload(rest),
            Some(("M", rest)) => self.clock(rest),
            Some(("W", lanes)) => {
                let wave = decimal(lanes).and_then(WaveSize::from_lanes);
                self.unit.wave = Some(wave.ok_or_else(|| ProblemKind::BadWaveSize(quote(lanes)))?);
                Ok(())
            }
            _ => Err(ProblemKind::UnknownRow(quote(text))),
        }
    }

    fn marker(&mut self, kind: RowKind, text: &str) -> Result<(), ProblemKind> {
        let (id, rest) = split_id(text)?;
        let mut row = named(kind, Some(id), rest)?;
        if let Some((words, _)) = self.unit.early_counts.remove(&id) {
            row.payload_words = words;
            self.unit.counted.insert(self.unit.rows.len());
        }
        self.unit.latest.insert(id, self.unit.rows.len());
        self.unit.rows.push(row);
        Ok(())
    }

    fn payload(&mut self, text: &str) -> Result<(), ProblemKind> {
        let (id, pairs) = split_id(text)?;
        let Some(words) = value(pairs, PAYLOAD_KEY)? else { return Ok(()) };
        match self.unit.latest.get(&id) {
            Some(&index) => {
                self.unit.rows[index].payload_words = words;
                self.unit.counted.insert(index);
            }
            None => _ = self.unit.early_counts.insert(id, (words, self.line)),
        }
        Ok(())
    }

    fn clock(&mut self, pairs: &str) -> Result<(), ProblemKind> {
        let Some(bits @ 1..) = value(pairs, CLOCK_BITS_KEY)? else { return Ok(()) };
        let shift = value(pairs, CLOCK_SHIFT_KEY)?.ok_or(ProblemKind::BadValue(CLOCK_SHIFT_KEY))?;
        let layout = ClockLayout::new(bits, shift)?;
        if self.map.clock().is_some_and(|earlier| earlier != layout) {
            return Err(ProblemKind::ClockConflict);
        }
        self.map.set_clock(Some(layout));
        Ok(())
    }

    fn finish_unit(&mut self) {
        let unit = core::mem::take(&mut self.unit);
        for (id, (_, line)) in unit.early_counts {
            self.problems.push(Problem { line, kind: ProblemKind::PayloadWithoutRow(id) });
        }
        for (index, row) in unit.rows.into_iter().enumerate() {
            let implied_wave = unit.wave.filter(|_| !unit.counted.contains(&index));
            self.map.push(classify_point(row, implied_wave));
        }
    }
}

/// A point is an address site only if its payload is a block: a name alone can be the programmer's.
fn classify_point(mut row: Row, implied_wave: Option<WaveSize>) -> Row {
    if row.kind == RowKind::Point
        && let Some(op) = AddressOp::from_name(&row.name)
    {
        // Producers from before `R:` rows give only the wave size.
        if let Some(wave) = implied_wave {
            row.payload_words = op.shape().payload_words(wave);
        }
        if op.shape().wave_size(row.payload_words).is_some() {
            row.kind = RowKind::Address(op);
        }
    }
    row
}

fn named(kind: RowKind, id: Option<MarkerId>, text: &str) -> Result<Row, ProblemKind> {
    let (name, location) = text.split_once('@').unwrap_or((text, ""));
    // With nothing after it, the name is the end of the line.
    let name = if location.is_empty() { name.trim_end_matches(BLANKS) } else { name };
    if name.is_empty() {
        return Err(ProblemKind::EmptyName);
    }
    let location = (!location.is_empty()).then(|| location.into());
    Ok(Row { kind, id, name: name.into(), location, payload_words: 0 })
}

fn split_id(text: &str) -> Result<(MarkerId, &str), ProblemKind> {
    text.split_once(':')
        .and_then(|(id, rest)| Some((MarkerId::new(decimal(id)?)?, rest)))
        .ok_or_else(|| ProblemKind::BadId(quote(text)))
}

/// The value of `key` among `key=value` pairs. Other keys belong to newer producers.
fn value(pairs: &str, key: &'static str) -> Result<Option<u32>, ProblemKind> {
    pairs
        .split(';')
        .map(|pair| pair.split_once('=').unwrap_or((pair, "")))
        .rfind(|(name, _)| name.trim() == key)
        .map(|(_, digits)| decimal(digits.trim()).ok_or(ProblemKind::BadValue(key)))
        .transpose()
}

fn decimal(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

/// Enough of a row to recognise it by.
fn quote(text: &str) -> String {
    text.chars().take(60).collect()
}
