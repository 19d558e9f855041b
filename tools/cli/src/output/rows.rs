//! Output that one thread has prepared.

use super::{Row, Table, print};

/// Lines that are ready to print, such as JSON, or rows that wait for their table's widths.
#[derive(Debug, Default)]
pub(crate) struct Rows {
    pub(crate) lines: Vec<u8>,
    pub(crate) table: Vec<Row>,
}

impl Rows {
    /// Prints the lines, and adds the rows to `table`.
    pub(crate) fn deliver(self, table: &mut Table) -> anyhow::Result<()> {
        table.extend(self.table);
        print(&self.lines)
    }
}
