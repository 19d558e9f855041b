//! The frame that both text formats share.

use crate::error::{ErrorKind, Result};

/// The text before the closing `...`, and its offset in the payload.
///
/// LLVM always writes that line, and without it a cut between two kernels would go unseen.
pub(super) fn body(payload: &[u8]) -> Result<(&str, usize)> {
    let syntax = |message: &str, offset| ErrorKind::Syntax(message.into()).at(offset);
    let text = str::from_utf8(payload)
        .map_err(|error| syntax("the text is not UTF-8", error.valid_up_to()))?
        .trim_end_matches(['\0', ' ', '\t', '\r', '\n']);
    // The YAML parser would take it for the end of the input.
    if let Some(offset) = text.find('\0') {
        return Err(syntax("a NUL byte stands inside the text", offset));
    }
    let Some(text) = text.strip_suffix("...").filter(|text| text.ends_with('\n')) else {
        let inside = "the YAML document, before its closing \"...\"";
        return Err(ErrorKind::Truncated { inside }.at(payload.len()));
    };
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    Ok((body, text.len() - body.len()))
}
