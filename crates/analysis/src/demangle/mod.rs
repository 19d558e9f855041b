//! Turning mangled kernel names back into C++.

mod spelling;

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;

use cpp_demangle::{DemangleOptions, Symbol};

use self::spelling::Spelling;

/// The C++ spelling of a mangled name, without its return type, which for a kernel is `void`. Any
/// other name comes back as it is.
///
/// ```
/// use amdgpu_analysis::demangle;
///
/// assert_eq!(demangle("_Z5storeIiLj256EEvPT_"), "store<int, 256u>(int*)");
/// assert_eq!(demangle("_ZL5resetv.intern.3b22"), "reset() (.intern.3b22)");
/// assert_eq!(demangle("fill"), "fill");
/// ```
///
/// # Limits
///
/// A few C++20 forms stay mangled, such as `template <Concept T>` and lambdas with template
/// parameters. The parameters `Ts*...` show their `*`, `&` or `const` only on the last type.
pub fn demangle(name: &str) -> Cow<'_, str> {
    match spell_before_suffix(name, DemangleOptions::new()) {
        Some((text, "")) => text.into(),
        Some((text, suffix)) => format!("{text} ({suffix})").into(),
        None => name.into(),
    }
}

/// As [`demangle`], without the parameter list and suffix: `store<int, 256u>`.
pub fn demangle_without_parameters(name: &str) -> Cow<'_, str> {
    let spelt = spell_before_suffix(name, DemangleOptions::new().no_params());
    spelt.map_or(name.into(), |(text, _)| text.into())
}

/// With `-fgpu-rdc`, clang puts `.intern.` and a hash after the name of an internal kernel.
fn spell_before_suffix(name: &str, options: DemangleOptions) -> Option<(String, &str)> {
    let suffixed =
        name.find('.').and_then(|dot| Some((spell(&name[..dot], options)?, &name[dot..])));
    suffixed.or_else(|| Some((spell(name, options)?, "")))
}

fn spell(name: &str, options: DemangleOptions) -> Option<String> {
    // Without this test, a kernel named `f` would be read as the type `float`.
    let symbol = name.starts_with("_Z").then(|| Symbol::new(name.as_bytes()))?.ok()?;
    let mut spelling = Spelling::default();
    symbol.structured_demangle(&mut spelling, &options.no_return_type()).ok()?;
    Some(spelling.into_text())
}
