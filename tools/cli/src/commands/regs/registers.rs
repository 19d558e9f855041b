//! Printing the registers that `--name` and `--address` ask for.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Context;
use gfxkit::regoffsets::{
    BaseTable, ByteAddress, DwordAddress, IpBlock, NameError, NamedRegister, Register,
    RegisterNames,
};

use super::{Args, Query, add_address, heading};
use crate::output::{Column, JsonRow, Row, Rows, Table};
use crate::report::Report;

const COLUMNS: [Column; 7] = [
    Column::text("BLOCK"),
    Column::number("INSTANCE"),
    Column::number("SEGMENT"),
    Column::number("OFFSET"),
    Column::number("DWORD"),
    Column::number("BYTE"),
    Column::text("PM4"),
];

pub(super) fn print(table: &BaseTable, args: &Args, report: &Report) -> anyhow::Result<()> {
    let names = match table.register_names() {
        Err(error @ NameError::NoGcVersion) if table.processor().is_none() => {
            anyhow::bail!("{error}; name the processor with --target")
        }
        Err(error @ NameError::NoGcVersion) => {
            anyhow::bail!("{error}; give the device's own data with --sysfs or --discovery")
        }
        names => names?,
    };
    let mut found = by_name(table, names, &args.query, report);
    found.extend(by_address(table, &args.query, report)?);

    let heading: Arc<str> =
        format!("{}, with the names of {}", heading(table), names.header()).into();
    let mut rows = Rows::default();
    for named in found {
        match table.resolve(named.register) {
            Ok(address) if args.style.json => json_row(&mut rows.lines, table, named, address),
            Ok(address) => rows.table.push(table_row(named, address).under(Some(heading.clone()))),
            Err(error) => report.fault(named.name, error),
        }
    }
    let mut printed = Table::new(&COLUMNS, "NAME");
    rows.deliver(&mut printed)?;
    printed.print(args.style.wide)
}

/// Each register named, in each GC instance.
fn by_name(
    table: &BaseTable,
    names: RegisterNames,
    query: &Query,
    report: &Report,
) -> Vec<NamedRegister> {
    let mut instances: BTreeSet<u8> = match query.instance {
        Some(number) => [number].into(),
        None => table.instances_of(IpBlock::Gc).map(|instance| instance.number()).collect(),
    };
    if instances.is_empty() {
        // Resolving then says that the block is missing.
        instances.insert(0);
    }
    let mut found = Vec::new();
    for pattern in &query.name {
        let matches = matching(names, pattern.trim());
        for named in matches.inspect_err(|error| report.fault("--name", error)).unwrap_or_default()
        {
            let in_instance = |&number| named.register.with_instance(number);
            found.extend(
                instances
                    .iter()
                    .map(in_instance)
                    .map(|register| NamedRegister { register, ..named }),
            );
        }
    }
    found
}

fn matching(names: RegisterNames, pattern: &str) -> anyhow::Result<Vec<NamedRegister>> {
    let upper = pattern.to_ascii_uppercase();
    let Some((start, rest)) = upper.split_once('*') else { return Ok(vec![names.get(pattern)?]) };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let fits = |name: &str| {
        let inside = name.strip_prefix(start)?.strip_suffix(end)?;
        middle.split('*').try_fold(inside, |left, part| Some(left.split_once(part)?.1)).map(drop)
    };
    let found: Vec<_> =
        names.iter().filter(|named| fits(&named.name.to_ascii_uppercase()).is_some()).collect();
    (!found.is_empty())
        .then_some(found)
        .with_context(|| format!("GC {} has no register like {pattern:?}", names.gc_version()))
}

fn by_address(
    table: &BaseTable,
    query: &Query,
    report: &Report,
) -> anyhow::Result<Vec<NamedRegister>> {
    let wanted =
        |named: &NamedRegister| query.instance.is_none_or(|it| it == named.register.instance);
    let mut found = Vec::new();
    for &address in query.address.iter().chain(&query.byte_address) {
        let before = found.len();
        found.extend(table.names_at(address)?.filter(wanted));
        if found.len() == before {
            let bytes = address.to_bytes();
            let as_bytes = ByteAddress(address.0.into()).to_dwords().ok();
            let is_named = |it| table.names_at(it).is_ok_and(|mut names| names.next().is_some());
            let hint = match query.address.contains(&address) && as_bytes.is_some_and(is_named) {
                true => "; if you meant bytes, use --byte-address",
                false => "",
            };
            report.note(format_args!(
                "no GC register has dword address {address} (byte {bytes}){hint}"
            ));
        }
    }
    Ok(found)
}

fn pm4(address: DwordAddress) -> Option<(String, u16)> {
    let window = address.pm4_window()?;
    Some((window.to_string(), address.pm4_offset(window).ok()?.0))
}

fn json_row(lines: &mut Vec<u8>, table: &BaseTable, named: NamedRegister, address: DwordAddress) {
    let Register { block, instance, offset, segment } = named.register;
    let (window, pm4_offset) = pm4(address).unzip();
    let mut row = JsonRow::new(lines);
    row.text("name", named.name).text("block", block.name()).field("instance", instance);
    row.field("offset", offset).field("pm4_window", window).field("pm4_offset", pm4_offset);
    add_address(&mut row, table, segment, address);
}

fn table_row(named: NamedRegister, address: DwordAddress) -> Row {
    let Register { block, instance, offset, segment } = named.register;
    let mut row = Row::new(named.name);
    row.cell(block).cell(instance).cell(segment).cell(format_args!("{offset:#X}"));
    row.cell(address).cell(address.to_bytes());
    row.maybe(pm4(address).map(|(window, offset)| format!("{window}+{offset:#X}")));
    row
}
