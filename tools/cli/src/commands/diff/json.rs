//! Changes as JSON Lines.

use gfxkit::TargetId;
use gfxkit::analysis::diff::{Change, Record, Regression};
use serde::Serialize;

use crate::output::{self, JsonRow, Names};

const ROWS_AT_ONCE: usize = 256;

/// One side of a change, with the field names of `gfxkit kernels`.
#[derive(Serialize)]
struct Side<'a> {
    file: &'a str,
    bundle: Option<usize>,
    target: Option<TargetId>,
    name: &'a str,
    vgprs: Option<u32>,
    agprs: Option<u32>,
    sgprs: Option<u32>,
    vgpr_spills: Option<u32>,
    sgpr_spills: Option<u32>,
    lds: Option<u32>,
    scratch: Option<u32>,
    dynamic_stack: Option<bool>,
    allocated_vgprs: Option<u32>,
    code_size: Option<u64>,
    occupancy: Option<u32>,
}

impl<'a> From<&Record<'a>> for Side<'a> {
    fn from(&Record { file, bundle, target, name, figures }: &Record<'a>) -> Self {
        Self {
            file,
            bundle: bundle.map(|index| index.0),
            target,
            name,
            vgprs: figures.vgprs,
            agprs: figures.agprs,
            sgprs: figures.sgprs,
            vgpr_spills: figures.vgpr_spills,
            sgpr_spills: figures.sgpr_spills,
            lds: figures.lds,
            scratch: figures.scratch,
            dynamic_stack: figures.dynamic_stack,
            allocated_vgprs: figures.allocated_vgprs,
            code_size: figures.code_size,
            occupancy: figures.occupancy,
        }
    }
}

pub(super) fn print(
    changes: &[&Change<'_>],
    gate: &[Regression],
    demangle: bool,
) -> anyhow::Result<()> {
    let (names, mut lines) = (Names::default(), Vec::new());
    changes.chunks(ROWS_AT_ONCE).try_for_each(|changes| {
        lines.clear();
        for change in changes {
            let kernel = change.kernel();
            let mut row = JsonRow::new(&mut lines);
            row.field("target", kernel.target).text("name", kernel.name);
            if demangle {
                row.text("demangled", &names.demangled(kernel.name));
            }
            row.text("change", change.kind().as_str())
                .field("regression", change.fails(gate))
                .field("worse", change.regressions().map(Regression::as_str).collect::<Vec<_>>())
                .field("old", change.before().map(Side::from))
                .field("new", change.after().map(Side::from));
        }
        output::print(&lines)
    })
}
