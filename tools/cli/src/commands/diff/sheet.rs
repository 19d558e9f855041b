//! Changes as cells of text, which the table and the Markdown report share.

use std::borrow::Cow;
use std::path::Path;

use gfxkit::analysis::diff::{Change, Figures, Regression};
use gfxkit::demangle;

use crate::output::{Column, Row, Table, shorten};

const NAME_WIDTH: usize = 100;

/// A name for a place whose width no table works out.
pub(super) fn fitted(name: &str, wide: bool) -> Cow<'_, str> {
    if wide { name.into() } else { shorten(name, NAME_WIDTH) }
}

/// The two paths that were compared.
#[derive(Clone, Copy)]
pub(super) struct Roots<'a>(pub(super) [&'a Path; 2]);

impl Roots<'_> {
    /// A file's path from the directory in which it was found.
    pub(super) fn relative(self, file: &str) -> &str {
        let inside =
            self.0.iter().filter_map(|root| Path::new(file).strip_prefix(root).ok()?.to_str());
        inside.filter(|path| !path.is_empty()).min_by_key(|path| path.len()).unwrap_or(file)
    }
}

struct Figure {
    title: &'static str,
    /// The value, unless it is unknown.
    text: fn(&Figures) -> Option<String>,
}

fn number(value: Option<impl ToString>) -> Option<String> {
    value.map(|value| value.to_string())
}

/// With a dynamic stack the stated size is only the least, which a plus shows.
fn scratch(figures: &Figures) -> Option<String> {
    let plus = if figures.dynamic_stack == Some(true) { "+" } else { "" };
    figures.scratch.map(|bytes| format!("{bytes}{plus}"))
}

const ALLOCATED: &str = "ALLOC";

/// Whether the allocation moved though the registers in use did not move that way, as when the
/// compiler pads it.
fn has_surprising_allocation(change: &Change<'_>) -> bool {
    let Some((old, new)) = change.before().zip(change.after()) else { return false };
    let trend = |figure: fn(&Figures) -> Option<u32>| {
        Some(figure(&old.figures)?.cmp(&figure(&new.figures)?))
    };
    let allocation = trend(|it| it.allocated_vgprs).filter(|it| it.is_ne());
    allocation.is_some() && allocation != trend(|it| it.vgprs)
}

const FIGURES: [Figure; 10] = [
    Figure { title: "VGPR", text: |it| number(it.vgprs) },
    Figure { title: "AGPR", text: |it| number(it.agprs) },
    Figure { title: ALLOCATED, text: |it| number(it.allocated_vgprs) },
    Figure { title: "SGPR", text: |it| number(it.sgprs) },
    Figure { title: "VSPILL", text: |it| number(it.vgpr_spills) },
    Figure { title: "SSPILL", text: |it| number(it.sgpr_spills) },
    Figure { title: "SCRATCH", text: scratch },
    Figure { title: "LDS", text: |it| number(it.lds) },
    Figure { title: "WAVES", text: |it| number(it.occupancy) },
    Figure { title: "CODE", text: |it| number(it.code_size) },
];

/// The columns before the kernel's name. Those that would say nothing are left out.
pub(super) struct Sheet {
    pub(super) columns: Vec<SheetColumn>,
    pub(super) kernels: Vec<Names>,
}

pub(super) struct SheetColumn {
    pub(super) title: &'static str,
    pub(super) kind: CellKind,
    pub(super) cells: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CellKind {
    /// Our own words.
    Word,
    Number,
    /// Text from an input.
    Quoted,
}

pub(super) struct Names {
    pub(super) name: String,
    /// The old signature, if it was another.
    pub(super) was: Option<String>,
}

impl Sheet {
    pub(super) fn new(
        changes: &[&Change<'_>],
        gate: &[Regression],
        roots: Option<Roots<'_>>,
    ) -> Self {
        let column = |title, kind, cell: &dyn Fn(&Change<'_>) -> String| SheetColumn {
            title,
            kind,
            cells: changes.iter().map(|change| cell(change)).collect(),
        };
        let failures = |change: &Change<'_>| {
            let failed = change.regressions().filter(|kind| gate.contains(kind));
            failed.map(Regression::as_str).collect::<Vec<_>>().join(", ")
        };
        let file = |change: &Change<'_>| {
            roots.map_or("", |roots| roots.relative(change.kernel().file)).into()
        };
        let mut columns = vec![
            column("REGRESSION", CellKind::Word, &failures),
            column("CHANGE", CellKind::Word, &|change| change.kind().to_string()),
            column("FILE", CellKind::Quoted, &file),
            column("TARGET", CellKind::Quoted, &|change| {
                let now = change.kernel().target;
                match (change.before().and_then(|old| old.target), now) {
                    (Some(old), Some(new)) if old != new => format!("{old}→{new}"),
                    _ => now.map_or("-".into(), |target| target.to_string()),
                }
            }),
        ];
        let with_allocation = changes.iter().any(|change| has_surprising_allocation(change));
        for figure in FIGURES.iter().filter(|it| with_allocation || it.title != ALLOCATED) {
            columns.push(column(figure.title, CellKind::Number, &|change| figure.cell(change)));
        }
        columns.retain(|it| it.cells.iter().any(|cell| !matches!(&**cell, "" | "-" | "0")));
        let names = |change: &&Change<'_>| Names {
            name: demangle(change.kernel().name).into(),
            was: (change.before().filter(|_| change.has_new_signature()))
                .map(|old| demangle(old.name).into()),
        };
        Self { columns, kernels: changes.iter().map(names).collect() }
    }

    pub(super) fn table(&self, wide: bool) -> Table {
        let column = |it: &SheetColumn| match it.kind {
            CellKind::Number => Column::number(it.title),
            CellKind::Word | CellKind::Quoted => Column::text(it.title),
        };
        let mut table = Table::new(&self.columns.iter().map(column).collect::<Vec<_>>(), "KERNEL");
        for (index, Names { name, was }) in self.kernels.iter().enumerate() {
            let mut row = Row::new(&**name);
            for column in &self.columns {
                row.cell(&column.cells[index]);
            }
            if let Some(was) = was {
                row.detail(format_args!("was {}", fitted(was, wide)));
            }
            table.push(row);
        }
        table
    }
}

impl Figure {
    fn cell(&self, change: &Change<'_>) -> String {
        let now = (self.text)(&change.kernel().figures);
        let before = change.before().and_then(|old| (self.text)(&old.figures));
        let shown = now.as_deref().unwrap_or("-");
        match before {
            Some(before) if before != shown => format!("{before}→{shown}"),
            _ => shown.into(),
        }
    }
}
