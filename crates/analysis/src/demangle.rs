//! Turning mangled kernel names back into C++.

use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt;

use cpp_demangle::{DemangleOptions, Symbol};

/// Substitutions let a short name stand for an exponentially long one. Real ones stay far below.
const MAX_LENGTH: usize = 256 << 10;

/// The C++ spelling of a mangled name, without its return type, which for a kernel is `void`. Any
/// other name comes back as it is.
///
/// ```
/// use amdgpu_analysis::demangle;
///
/// assert_eq!(demangle("_Z5storeIiEvPT_"), "store<int>(int*)");
/// assert_eq!(demangle("fill"), "fill");
/// ```
pub fn demangle(name: &str) -> Cow<'_, str> {
    spell(name, DemangleOptions::new().no_return_type())
}

/// As [`demangle`], without the parameter list: `store<int>`.
pub fn demangle_without_parameters(name: &str) -> Cow<'_, str> {
    spell(name, DemangleOptions::new().no_return_type().no_params())
}

fn spell(name: &str, options: DemangleOptions) -> Cow<'_, str> {
    // Without this test, a kernel named `f` would be read as the type `float`.
    let symbol = name.starts_with("_Z").then(|| Symbol::new(name.as_bytes()).ok()).flatten();
    let mut text = Bounded(String::new());
    match symbol.map(|symbol| symbol.structured_demangle(&mut text, &options)) {
        Some(Ok(())) => text.0.into(),
        _ => name.into(),
    }
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > MAX_LENGTH { Err(fmt::Error) } else { Ok(()) }
    }
}
