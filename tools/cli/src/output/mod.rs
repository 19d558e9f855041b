//! Tables for people, and JSON Lines for programs.

mod file;
mod json;
mod names;
mod rows;
mod table;
mod text;

use std::io::{self, Write};

pub(crate) use self::file::{Draft, Existing, write_file};
pub(crate) use self::json::JsonRow;
pub(crate) use self::names::Names;
pub(crate) use self::rows::Rows;
pub(crate) use self::table::{Column, Row, Table};
pub(crate) use self::text::{escape, shorten, target_label};

/// How to print.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Style {
    /// Print JSON Lines: one object a row, with null for what is unknown
    #[arg(long)]
    pub(crate) json: bool,
    /// Do not shorten long names to fit the table on the screen
    #[arg(short, long)]
    pub(crate) wide: bool,
}

/// Writes whole lines to stdout.
pub(crate) fn print(lines: &[u8]) -> anyhow::Result<()> {
    Ok(io::stdout().write_all(lines)?)
}
