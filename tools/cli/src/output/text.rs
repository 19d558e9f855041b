//! Text from a binary, made safe and short enough for a terminal.

use std::borrow::Cow;

use gfxkit::target::OffloadTarget;

/// Spells out the characters that could drive a terminal or reorder what it shows.
pub(crate) fn escape(text: &str) -> Cow<'_, str> {
    if text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// Cuts a name down to `width` characters: first its parameters, then its middle, since the
/// instances of a template tend to differ at the end of its arguments.
pub(crate) fn shorten(name: &str, width: usize) -> Cow<'_, str> {
    if name.len() <= width || name.chars().nth(width).is_none() {
        return name.into();
    }
    let (kept, ending) = parameters_start(name).map_or((name, ""), |start| (&name[..start], "(…)"));
    let room = width.saturating_sub(ending.chars().count());
    if kept.chars().nth(room).is_none() {
        return [kept, ending].concat().into();
    }
    let tail_length = room / 3;
    let mut boundaries = kept.char_indices().map(|(at, _)| at);
    let head_end = boundaries.nth(room.saturating_sub(tail_length + 1)).unwrap_or(0);
    let tail_start = boundaries.rev().take(tail_length).last().unwrap_or(kept.len());
    [&kept[..head_end], "…", &kept[tail_start..], ending].concat().into()
}

/// Where the parenthesis opens that the last character closes.
fn parameters_start(name: &str) -> Option<usize> {
    let mut depth = 0;
    name.strip_suffix(')')?.bytes().rposition(|byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth < 0
    })
}

/// The canonical name of what an entry was built for, if it is for an AMD GPU.
pub(crate) fn target_label(target: OffloadTarget) -> Option<String> {
    match target {
        OffloadTarget::AmdGpu(id) => Some(id.to_string()),
        OffloadTarget::AmdSpirv => Some("amdgcnspirv".into()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelt_out_and_other_text_is_kept() {
        assert_eq!(escape("a\x1b[2J\0\n\u{9b}\u{202e}é"), r"a\u{1b}[2J\u{0}\n\u{9b}\u{202e}é");
    }

    #[test]
    fn parameters_go_before_the_middle_does() {
        let name = "gemm<float, 16>(void (*)(int), float*)";
        assert_eq!(shorten(name, 38), name);
        assert_eq!(shorten(name, 18), "gemm<float, 16>(…)");
        assert_eq!(shorten(name, 15), "gemm<fl… 16>(…)");
        assert_eq!(shorten(&"é".repeat(20), 6), "ééé…éé");
    }
}
