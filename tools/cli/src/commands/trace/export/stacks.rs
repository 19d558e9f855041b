//! Folded stacks and the flame graph.

use std::collections::BTreeMap;
use std::io::{self, Write};

use gfxkit::markers::decode::Profile;
use inferno::flamegraph;
use inferno::flamegraph::color::{BasicPalette, Color, Palette, StrokeColor};

use crate::commands::trace::names::Names;
use crate::output::escape;

/// One line for each stack, sorted: its frames joined by `;`, a space, and its self time in cycles.
pub(super) fn folded(profile: &Profile, names: Names<'_>) -> Vec<String> {
    let mut frame_names = BTreeMap::new();
    let mut stacks: Vec<String> = Vec::new();
    for frame in profile.frames() {
        let name = frame_names
            .entry((frame.kernel, frame.id))
            .or_insert_with(|| frame_name(&names.readable(frame.kernel, frame.id)));
        stacks
            .push(frame.parent.map_or_else(|| name.clone(), |up| format!("{};{name}", stacks[up])));
    }
    // Different builds of a kernel have different frames with the same names.
    let mut weights = BTreeMap::<String, u64>::new();
    for (stack, frame) in stacks.into_iter().zip(profile.frames()) {
        let weight = weights.entry(stack).or_default();
        *weight = weight.saturating_add(frame.self_cycles);
    }
    let weighty = weights.into_iter().filter(|&(_, cycles)| cycles > 0);
    weighty.map(|(stack, cycles)| format!("{stack} {cycles}")).collect()
}

/// The format has no escapes: `;` ends a frame, `# ` starts a comment, an ending such as `_[i]` is
/// an annotation that is not drawn, and a last word that is a number is taken for a second weight.
fn frame_name(name: &str) -> String {
    let name = escape(name.trim()).replace(';', ",").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let name = name.strip_prefix("# ").map(|rest| format!("#_{rest}")).unwrap_or(name);
    if ["_[k]", "_[w]", "_[i]", "_[j]"].iter().any(|annotation| name.ends_with(annotation)) {
        return name + "_";
    }
    match name.rsplit_once(' ') {
        Some((head, last)) if last.chars().all(|c| c.is_ascii_digit() || "+.".contains(c)) => {
            format!("{head}_{last}")
        }
        _ => name,
    }
}

pub(super) fn write_folded(lines: &[String], out: &mut impl Write) -> io::Result<()> {
    lines.iter().try_for_each(|line| writeln!(out, "{line}"))
}

pub(super) fn write_flame_graph(
    lines: &[String],
    title: &str,
    out: &mut impl Write,
) -> io::Result<()> {
    if lines.is_empty() {
        return Err(io::Error::other("no wave spent any time, so there is nothing to draw"));
    }
    let mut options = flamegraph::Options::default();
    options.title = escape(title).into();
    options.count_name = "cycles".into();
    options.name_type = "Scope:".into();
    options.deterministic = true;
    options.colors = Palette::Basic(BasicPalette::Aqua);
    options.stroke_color = StrokeColor::Color(Color::new(255, 255, 255));
    options.text_truncate_direction = flamegraph::TextTruncateDirection::Right;
    flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), out)
}
