//! `gfxkit regs`.

mod bases;
mod registers;
mod source;

use gfxkit::regoffsets::{BaseTable, ByteAddress, DwordAddress};

use self::source::Source;
use crate::output::{JsonRow, Style};
use crate::report::Report;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    style: Style,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Selection")]
struct Query {
    /// Give the address of this GC register; * matches any text; may repeat
    #[arg(short, long, value_delimiter = ',')]
    name: Vec<String>,
    /// Name the GC registers at this dword address (0x for hexadecimal); may repeat
    #[arg(short, long, value_parser = parse_dword_address, value_delimiter = ',')]
    address: Vec<DwordAddress>,
    /// As --address, for an address in bytes
    #[arg(long, value_name = "ADDRESS", value_parser = parse_byte_address, value_delimiter = ',')]
    byte_address: Vec<DwordAddress>,
    /// Keep the bases of this block, given by name or hardware ID; may repeat
    #[arg(short, long, value_delimiter = ',')]
    #[arg(conflicts_with_all = ["name", "address", "byte_address"])]
    block: Vec<String>,
    /// Keep this instance of each block
    #[arg(short, long, value_name = "N")]
    instance: Option<u8>,
}

pub(crate) fn run(args: &Args, report: &Report) -> anyhow::Result<()> {
    let Query { name, address, byte_address, .. } = &args.query;
    let table = args.source.table(report)?;
    if name.is_empty() && address.is_empty() && byte_address.is_empty() {
        bases::print(&table, args, report)
    } else {
        registers::print(&table, args, report)
    }
}

/// Such as `gfx1151, GC 11.5.1, from sysfs`.
fn heading(table: &BaseTable) -> String {
    let processor = table.processor().map_or("unknown processor".into(), |it| it.to_string());
    let version = table.gc_version().map(|version| format!(", GC {version}")).unwrap_or_default();
    format!("{processor}{version}, from {}", table.origin())
}

/// The fields that end every JSON row.
fn add_address(row: &mut JsonRow<'_>, table: &BaseTable, segment: u8, address: DwordAddress) {
    row.field("segment", segment)
        .field("dword_address", address.0)
        .field("byte_address", address.to_bytes().0)
        .field("target", table.processor().map(|processor| processor.to_string()))
        .field("origin", format_args!("{}", table.origin()))
        .field("exact", table.origin().is_exact());
}

fn parse_number(text: &str) -> anyhow::Result<u64> {
    let text = text.trim().to_ascii_lowercase();
    let number = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => text.parse(),
    };
    number.map_err(|error| anyhow::anyhow!("{error}; write 0xC200 or 49664"))
}

fn parse_dword_address(text: &str) -> anyhow::Result<DwordAddress> {
    let number = parse_number(text)?.try_into();
    number.map(DwordAddress).map_err(|_| anyhow::anyhow!("a dword address has 32 bits"))
}

fn parse_byte_address(text: &str) -> anyhow::Result<DwordAddress> {
    Ok(ByteAddress(parse_number(text)?).to_dwords()?)
}
