//! Collecting the demangler's tokens, spelt as LLVM's tools spell them.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use cpp_demangle::{DemangleNodeType as Node, DemangleWrite};

/// Substitutions let a short name stand for an exponentially long one. Real ones stay far below.
const MAX_WRITTEN: usize = 256 << 10;

/// The casts that the demangler puts before a number, and the suffixes that mean the same.
const LITERALS: [(&str, &str); 5] = [
    ("(unsigned int)", "u"),
    ("(long)", "l"),
    ("(unsigned long)", "ul"),
    ("(long long)", "ll"),
    ("(unsigned long long)", "ull"),
];
const DECLARATORS: [&str; 6] = ["*", "&&", "&", " const", " volatile", " restrict"];

#[derive(Default)]
pub(super) struct Spelling {
    text: String,
    written: usize,
    /// The nodes being written, each with the declarators that must follow it.
    open: Vec<(Node, String)>,
    /// The length of the text when a qualified name last ended.
    name_end: usize,
}

impl Spelling {
    pub(super) fn into_text(self) -> String {
        self.text
    }

    fn take_ending(&mut self, ending: &str) -> bool {
        let rest = self.text.strip_suffix(ending).map(str::len);
        rest.inspect(|&length| self.text.truncate(length)).is_some()
    }

    /// Writes `256u` for `(unsigned int)256`.
    fn number(&mut self, digits: &str) {
        let sign = if self.take_ending("-") { "-" } else { "" };
        let literal = LITERALS.into_iter().find(|(cast, _)| self.take_ending(cast));
        self.text.extend([sign, digits, literal.map_or("", |(_, suffix)| suffix)]);
    }

    /// For `typename T::value*`, the demangler writes the `*` straight after `T`.
    fn postpone_declarators(&mut self) {
        if let Some((_, postponed)) = self.open.last_mut()
            && self.text.get(self.name_end..).is_some_and(|it| DECLARATORS.contains(&it))
        {
            postponed.extend(self.text.drain(self.name_end..));
        }
    }
}

impl DemangleWrite for Spelling {
    fn push_demangle_node(&mut self, node: Node) {
        self.open.push((node, String::new()));
    }

    fn pop_demangle_node(&mut self) {
        let Some((node, postponed)) = self.open.pop() else { return };
        if node == Node::NestedName {
            self.name_end = self.text.len();
        }
        match (node, self.open.last_mut()) {
            // The rest of the name is still to come.
            (Node::Prefix | Node::TemplatePrefix, Some((_, outer))) => outer.push_str(&postponed),
            // An empty pack leaves its comma behind, and `> >` needs no space.
            (Node::TemplateArgs, _) => _ = self.take_ending(", ") || self.take_ending(" "),
            _ => self.text.push_str(&postponed),
        }
    }

    fn write_string(&mut self, token: &str) -> fmt::Result {
        self.written += token.len();
        if self.written > MAX_WRITTEN {
            return Err(fmt::Error);
        }
        match token {
            "::" => self.postpone_declarators(),
            // These commas belong to empty packs.
            ", " if self.text.ends_with(['(', '<']) => return Ok(()),
            ", " | ")" => _ = self.take_ending(", "),
            _ if token.starts_with(|it: char| it.is_ascii_digit()) => {
                self.number(token);
                return Ok(());
            }
            _ => {}
        }
        self.text.push_str(token);
        Ok(())
    }
}
