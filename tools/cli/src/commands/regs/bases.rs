//! Printing blocks, versions and bases.

use std::collections::BTreeSet;
use std::sync::Arc;

use gfxkit::regoffsets::{BaseTable, Instance, IpBlock};

use super::{Args, add_address, heading};
use crate::output::{Column, JsonRow, Row, Rows, Table};
use crate::report::Report;

const COLUMNS: [Column; 6] = [
    Column::number("DIE").optional(),
    Column::text("BLOCK"),
    Column::number("HW_ID"),
    Column::number("INSTANCE"),
    Column::text("VERSION").optional(),
    Column::text("NOTE").optional(),
];

pub(super) fn print(table: &BaseTable, args: &Args, report: &Report) -> anyhow::Result<()> {
    let query = &args.query;
    let selected: Vec<_> = (table.instances())
        .filter(|it| query.instance.is_none_or(|number| number == it.number()))
        .filter(|it| query.block.is_empty() || query.block.iter().any(|name| is_called(it, name)))
        .collect();
    for name in query.block.iter().filter(|name| !selected.iter().any(|it| is_called(it, name))) {
        match query.instance.filter(|_| table.instances().any(|it| is_called(&it, name))) {
            Some(number) => report.note(format_args!("{name} has no instance {number}")),
            None => {
                let present = BTreeSet::from_iter(table.instances().map(|it| label(&it)));
                let present = Vec::from_iter(present).join(" ");
                report.note(format_args!("there is no block {name:?}; the blocks are: {present}"));
            }
        }
    }
    if selected.is_empty() && query.block.is_empty() {
        report.note(format_args!("no block has such an instance"));
    }

    let heading: Arc<str> = heading(table).into();
    let has_dies = table.instances().any(|instance| instance.die() != 0);
    let mut rows = Rows::default();
    for instance in &selected {
        if args.style.json {
            json_rows(&mut rows.lines, table, instance);
        } else {
            rows.table.push(table_row(instance, has_dies).under(Some(heading.clone())));
        }
    }
    let mut printed = Table::new(&COLUMNS, "DWORD BASES, FROM SEGMENT 0");
    rows.deliver(&mut printed)?;
    printed.print(true)
}

fn label(instance: &Instance<'_>) -> String {
    let name = instance.block().map(IpBlock::name).or(instance.name()).map(String::from);
    name.or(instance.hw_id().map(|id| id.to_string())).unwrap_or_default()
}

fn is_called(instance: &Instance<'_>, name: &str) -> bool {
    let name = name.trim();
    let block = name.parse::<IpBlock>().ok();
    let hw_id = instance.hw_id();
    instance.name().is_some_and(|own| own.eq_ignore_ascii_case(name))
        || block.is_some_and(|block| instance.block() == Some(block))
        || hw_id
            .is_some_and(|id| name.parse() == Ok(id.0) || block.and_then(IpBlock::hw_id) == hw_id)
}

fn json_rows(lines: &mut Vec<u8>, table: &BaseTable, instance: &Instance<'_>) {
    for (segment, base) in instance.bases() {
        let mut row = JsonRow::new(lines);
        row.text("block", &label(instance))
            .field("hw_id", instance.hw_id().map(|id| id.0))
            .field("die", instance.die())
            .field("instance", instance.number())
            .field("version", instance.version().map(|version| version.to_string()))
            .field("harvest_flag", instance.harvest_flag());
        add_address(&mut row, table, segment, base);
    }
}

fn table_row(instance: &Instance<'_>, has_dies: bool) -> Row {
    let absent = instance.bases().next().map_or(1, |(first_segment, _)| first_segment.into());
    let bases = instance.bases().map(|(_, base)| base.to_string());
    let bases: Vec<_> = std::iter::repeat_n("-".into(), absent).chain(bases).collect();
    let note = match (instance.is_readable(), instance.harvest_flag()) {
        (false, _) => Some("damaged"),
        (true, Some(true)) => Some("harvest flag"),
        (true, _) => None,
    };
    let mut row = Row::new(bases.join(" "));
    row.maybe(has_dies.then_some(instance.die())).cell(label(instance));
    row.maybe(instance.hw_id().map(|id| id.0)).cell(instance.number());
    row.maybe(instance.version()).maybe(note);
    row
}
