//! What `gfxkit trace` prints.

use std::collections::{BTreeSet, HashMap};

use gfxkit::markers::decode::{KernelId, Profile, SiteStats};
use gfxkit::markers::funcmap::RowKind;
use gfxkit::markers::wire::MarkerId;

use super::names::Names;
use crate::output::{Column, JsonRow, Row, Style, Table, print};

const SCOPE_COLUMNS: [Column; 7] = [
    Column::number("SELF%"),
    Column::number("SELF"),
    Column::number("TOTAL"),
    Column::number("ENTRIES"),
    Column::number("MEAN"),
    Column::text("KIND"),
    Column::text("SOURCE").optional(),
];
const POINT_COLUMNS: [Column; 1] = [Column::number("COUNT")];
const SITE_COLUMNS: [Column; 7] = [
    Column::number("OVERFETCH"),
    Column::number("LINES"),
    Column::number("NEEDED"),
    Column::number("LANES"),
    Column::number("STRIDE"),
    Column::number("COUNT"),
    Column::text("OPERATION"),
];

/// Prints rows as tables or as JSON Lines.
pub(super) struct Printer<'a> {
    pub(super) names: Names<'a>,
    pub(super) style: &'a Style,
    pub(super) demangle: bool,
}

impl Printer<'_> {
    /// The scopes by self time, then the points by count.
    pub(super) fn scopes(&self, profile: &Profile) -> anyhow::Result<()> {
        let (scopes, mut points) = (profile.scopes(), profile.points());
        points.retain(|point| {
            !matches!(self.names.kind(point.kernel, Some(point.id)), Some(RowKind::Address(_)))
        });
        if self.style.json {
            let mut lines = Vec::new();
            for scope in &scopes {
                self.json_row(&mut lines, scope.kernel, scope.id)
                    .field("count", scope.entries)
                    .field("self_cycles", scope.self_cycles)
                    .field("total_cycles", scope.total_cycles);
            }
            for point in &points {
                self.json_row(&mut lines, point.kernel, Some(point.id))
                    .field("count", point.count)
                    .field("self_cycles", None::<u64>)
                    .field("total_cycles", None::<u64>);
            }
            return print(&lines);
        }

        let suffixes = self.kernel_suffixes(scopes.iter().map(|scope| scope.kernel));
        let name = |kernel, id: Option<MarkerId>| {
            self.names.readable(kernel, id)
                + id.and(suffixes.get(&kernel)).map_or("", String::as_str)
        };
        let all: f64 = scopes.iter().map(|scope| scope.self_cycles as f64).sum();
        let mut table = Table::new(&SCOPE_COLUMNS, "SCOPE");
        for scope in &scopes {
            let mut row = Row::new(name(scope.kernel, scope.id));
            row.cell(format_args!("{:.1}", 100.0 * scope.self_cycles as f64 / all.max(1.0)));
            row.cell(scope.self_cycles).cell(scope.total_cycles).cell(scope.entries);
            row.cell(format_args!("{:.0}", scope.total_cycles as f64 / scope.entries as f64));
            row.maybe(self.names.kind(scope.kernel, scope.id).map(RowKind::as_str));
            row.maybe(self.names.location(scope.kernel, scope.id).map(without_folders));
            table.push(row);
        }
        table.print(self.style.wide)?;

        let mut table = Table::new(&POINT_COLUMNS, "POINT");
        for point in &points {
            let mut row = Row::new(name(point.kernel, Some(point.id)));
            row.cell(point.count);
            table.push(row);
        }
        print(if points.is_empty() { b"" } else { b"\n" })?;
        table.print(self.style.wide)
    }

    /// The address sites, worst first. Lines and lanes are means for one execution.
    pub(super) fn sites(&self, sites: &[SiteStats]) -> anyhow::Result<()> {
        let (mut lines, mut table) = (Vec::new(), Table::new(&SITE_COLUMNS, "SOURCE"));
        let suffixes = self.kernel_suffixes(sites.iter().map(|site| site.kernel));
        for site in sites {
            let (stride, has_lines) = (site.stride(), site.overfetch().is_some());
            if self.style.json {
                self.json_row(&mut lines, site.kernel, Some(site.id))
                    .field("operation", site.op.short_name())
                    .field("count", site.executions)
                    .field("wave_size", site.wave_size.lanes())
                    .field("active_lanes", site.active_lanes)
                    .field("stride", stride.map(|stride| stride.bytes))
                    .field("lines", has_lines.then_some(site.lines))
                    .field("needed_lines", has_lines.then_some(site.needed_lines))
                    .field("overfetch", site.overfetch());
                continue;
            }
            let mean = |sum: u64| format!("{:.1}", sum as f64 / site.executions as f64);
            let source = self.names.location(site.kernel, Some(site.id)).map(str::to_owned);
            let source = source
                .unwrap_or_else(|| format!("site {} (compile with -g for its line)", site.id));
            let mut row = Row::new(source + suffixes.get(&site.kernel).map_or("", String::as_str));
            row.maybe(site.overfetch().map(|ratio| format!("{ratio:.1}x")));
            row.maybe(has_lines.then(|| mean(site.lines)))
                .maybe(has_lines.then(|| mean(site.needed_lines)));
            row.cell(format_args!("{}/{}", mean(site.active_lanes), site.wave_size));
            row.maybe(stride.map(|stride| {
                format!("{}{}", if stride.pairs < stride.of_pairs { "~" } else { "" }, stride.bytes)
            }));
            row.cell(site.executions).cell(site.op.short_name());
            table.push(row);
        }
        print(&lines)?;
        table.print(self.style.wide)
    }

    fn json_row<'a>(
        &self,
        lines: &'a mut Vec<u8>,
        kernel: KernelId,
        id: Option<MarkerId>,
    ) -> JsonRow<'a> {
        let mut row = JsonRow::new(lines);
        row.text("kernel", &self.names.stored(kernel, None))
            .field("id", id.map(MarkerId::get))
            .field("kind", self.names.kind(kernel, id).map(RowKind::as_str))
            .text("name", &self.names.stored(kernel, id))
            .field("location", self.names.location(kernel, id));
        if self.demangle {
            row.text("demangled", &self.names.readable(kernel, id));
        }
        row
    }

    /// What tells the rows of several kernels apart. One kernel needs nothing.
    fn kernel_suffixes(
        &self,
        kernels: impl Iterator<Item = KernelId>,
    ) -> HashMap<KernelId, String> {
        let kernels: BTreeSet<_> = kernels.collect();
        let several = kernels.iter().filter(|_| kernels.len() > 1);
        several
            .map(|&kernel| (kernel, format!("  in {}", self.names.readable(kernel, None))))
            .collect()
    }
}

fn without_folders(location: &str) -> &str {
    location.rsplit(['/', '\\']).next().unwrap_or(location)
}
