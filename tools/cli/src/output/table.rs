//! Aligned tables.

use std::fmt::{Display, Write as _};
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use hashbrown::HashMap;

use super::text::{escape, shorten};

/// The width of the screen when stdout is not one.
const DEFAULT_WIDTH: usize = 200;
/// On a narrow screen, a wrapped line is better than a name that says nothing.
const MIN_NAME_WIDTH: usize = 48;
const GAP: &str = "  ";
const UNKNOWN: &str = "-";
/// Ends a cell. Escaping keeps it out of their text.
const CELL_END: char = '\t';

/// A column before the name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    title: &'static str,
    right_aligned: bool,
    optional: bool,
}

impl Column {
    pub(crate) const fn text(title: &'static str) -> Self {
        Self { title, right_aligned: false, optional: false }
    }

    pub(crate) const fn number(title: &'static str) -> Self {
        Self { title, right_aligned: true, optional: false }
    }

    /// Leaves the column out if no row has a value for it.
    pub(crate) const fn optional(self) -> Self {
        Self { optional: true, ..self }
    }
}

/// One line of a [`Table`]. All text that goes in is escaped.
#[derive(Debug)]
pub(crate) struct Row {
    heading: Option<Arc<str>>,
    cells: String,
    name: Arc<str>,
    details: String,
}

impl Row {
    /// A row whose last column, the one that may be shortened, is `name`.
    pub(crate) fn new(name: impl Into<Arc<str>>) -> Self {
        Self {
            heading: None,
            cells: String::with_capacity(64),
            name: name.into(),
            details: String::new(),
        }
    }

    /// Puts the row under a heading, such as its file. Rows in a run share theirs.
    pub(crate) fn under(self, heading: Option<Arc<str>>) -> Self {
        Self { heading, ..self }
    }

    pub(crate) fn cell(&mut self, value: impl Display) -> &mut Self {
        let start = self.cells.len();
        write!(self.cells, "{value}").expect("a String takes any text");
        if let std::borrow::Cow::Owned(escaped) = escape(&self.cells[start..]) {
            self.cells.replace_range(start.., &escaped);
        }
        self.cells.push(CELL_END);
        self
    }

    /// A cell that shows a dash for `None`.
    pub(crate) fn maybe(&mut self, value: Option<impl Display>) -> &mut Self {
        match value {
            Some(value) => self.cell(value),
            None => self.cell(UNKNOWN),
        }
    }

    /// Adds an indented line below the row.
    pub(crate) fn detail(&mut self, line: impl Display) -> &mut Self {
        self.details.extend(["    ", escape(&line.to_string()).trim_end(), "\n"]);
        self
    }

    fn cells(&self) -> impl Iterator<Item = &str> {
        // An array as the pattern compares in line, which suits cells of a few bytes.
        self.cells.split_terminator([CELL_END])
    }
}

/// Short columns, then a name that is shortened to fit the screen.
#[derive(Debug)]
pub(crate) struct Table {
    columns: Vec<Column>,
    name_title: &'static str,
    /// For each column, its widest cell, and whether any has a value.
    extents: Vec<(usize, bool)>,
    rows: Vec<Row>,
}

impl Table {
    pub(crate) fn new(columns: &[Column], name_title: &'static str) -> Self {
        let extents = columns.iter().map(|it| (it.title.len(), !it.optional)).collect();
        Self { columns: columns.to_vec(), name_title, extents, rows: Vec::new() }
    }

    pub(crate) fn push(&mut self, row: Row) {
        debug_assert_eq!(row.cells().count(), self.columns.len());
        for ((width, shown), cell) in self.extents.iter_mut().zip(row.cells()) {
            if cell.len() > *width {
                *width = cell.chars().count().max(*width);
            }
            *shown |= cell != UNKNOWN;
        }
        self.rows.push(row);
    }

    /// Prints the table to stdout, unless it has no rows. `wide` keeps names whole.
    pub(crate) fn print(&self, wide: bool) -> anyhow::Result<()> {
        let screen = terminal_size::terminal_size_of(io::stdout());
        let screen = screen.map_or(DEFAULT_WIDTH, |(width, _)| width.0.into());
        let shown = self.extents.iter().filter(|(_, shown)| *shown);
        let taken: usize = shown.map(|(width, _)| width + GAP.len()).sum();
        let name_width =
            if wide { usize::MAX } else { screen.saturating_sub(taken).max(MIN_NAME_WIDTH) };

        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let mut line = String::new();
        let mut heading = None;
        let mut shortened = HashMap::new();
        for (index, row) in self.rows.iter().enumerate() {
            line.clear();
            if index == 0 || heading != row.heading.as_ref() {
                heading = row.heading.as_ref();
                line.push_str(if index == 0 { "" } else { "\n" });
                line.extend(heading.map(|heading| format!("{}:\n", escape(heading))));
                self.lay_out(&mut line, self.columns.iter().map(|it| it.title), self.name_title);
            }
            let name = match escape(&row.name) {
                name if name.len() <= name_width => name,
                // The rows of one kernel share their name, so it is shortened once for all targets.
                name => {
                    let short = shortened.entry(Arc::as_ptr(&row.name));
                    short.or_insert_with(|| shorten(&name, name_width).into_owned()).as_str().into()
                }
            };
            self.lay_out(&mut line, row.cells(), &name);
            line.push_str(&row.details);
            out.write_all(line.as_bytes())?;
        }
        Ok(out.flush()?)
    }

    fn lay_out<'a>(&self, line: &mut String, cells: impl Iterator<Item = &'a str>, name: &str) {
        let columns = self.columns.iter().zip(&self.extents).zip(cells);
        for ((column, (width, _)), cell) in columns.filter(|((_, (_, shown)), _)| *shown) {
            let length = if cell.is_ascii() { cell.len() } else { cell.chars().count() };
            let (before, after) =
                if column.right_aligned { (width - length, 0) } else { (0, width - length) };
            pad(line, before);
            line.push_str(cell);
            pad(line, after + GAP.len());
        }
        line.push_str(name);
        line.truncate(line.trim_end_matches(' ').len());
        line.push('\n');
    }
}

fn pad(line: &mut String, mut count: usize) {
    const SPACES: &str = "                                ";
    while count > 0 {
        let run = count.min(SPACES.len());
        line.push_str(&SPACES[..run]);
        count -= run;
    }
}

impl Extend<Row> for Table {
    fn extend<Rows: IntoIterator<Item = Row>>(&mut self, rows: Rows) {
        rows.into_iter().for_each(|row| self.push(row));
    }
}
