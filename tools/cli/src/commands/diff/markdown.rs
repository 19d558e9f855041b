//! The report as GitHub-flavoured Markdown.

use super::sheet::{CellKind, Names, Sheet, fitted};
use super::summary::{Summary, left_out_note};
use crate::output::escape;

pub(super) fn report(summary: &Summary<'_>, sheet: &Sheet, left_out: usize, wide: bool) -> String {
    let mut blocks = vec![format!("**{}** {}", summary.verdict(), summary.counts())];
    let lost: Vec<_> = summary.lost_targets(code).iter().map(|it| format!("- {it}")).collect();
    blocks.extend((!lost.is_empty()).then(|| lost.join("\n")));
    blocks.extend((!sheet.kernels.is_empty()).then(|| table(sheet, wide)));
    blocks.extend(left_out_note(left_out));
    blocks.join("\n\n") + "\n"
}

fn table(sheet: &Sheet, wide: bool) -> String {
    fn line(cells: impl Iterator<Item = impl AsRef<str>>, last: &str) -> String {
        cells.map(|cell| format!("| {} ", cell.as_ref())).collect::<String>() + "| " + last + " |"
    }
    let columns = || sheet.columns.iter();
    let rules = columns().map(|it| if it.kind == CellKind::Number { "--:" } else { "---" });
    let mut lines = vec![line(columns().map(|it| it.title), "KERNEL"), line(rules, "---")];
    let name = |name: &str| code(&fitted(name, wide));
    for (index, Names { name: now, was }) in sheet.kernels.iter().enumerate() {
        let cells = columns().map(|column| match (column.kind, &column.cells[index]) {
            (CellKind::Quoted, cell) => code(cell),
            (CellKind::Number, cell) if cell.contains('→') => format!("**{cell}**"),
            (_, cell) => cell.clone(),
        });
        let was = was.as_deref().map(|was| format!("<br>was {}", name(was)));
        lines.push(line(cells, &(name(now) + &was.unwrap_or_default())));
    }
    lines.join("\n")
}

/// Shows text as it is. Renderers disagree on a backtick or pipe within a code span in a table, so
/// text that has one is spelt with character references.
fn code(text: &str) -> String {
    let text = escape(text);
    if !text.is_empty() && !text.contains(['`', '|']) {
        return format!("`{text}`");
    }
    let spelt = text.chars().map(|character| match character.is_ascii_punctuation() {
        true => format!("&#{};", u32::from(character)),
        false => character.into(),
    });
    format!("<code>{}</code>", spelt.collect::<String>())
}
