//! The part of a kernel's name that it shares with its relatives.

use alloc::string::String;

use crate::demangle_without_parameters;

/// What compilers append to keep a local symbol apart from those of other translation units. The
/// number after each hashes the unit's path or options.
const BUILD_SUFFIXES: [&str; 5] = [".intern", ".static", ".anon", ".llvm", ".__uniq"];

/// The name without the suffixes that change from build to build.
pub(crate) fn without_build_suffix(mut name: &str) -> &str {
    while let Some(rest) =
        name.trim_end_matches(|it: char| it.is_ascii_hexdigit()).strip_suffix('.')
        && let Some(rest) = BUILD_SUFFIXES.iter().find_map(|suffix| rest.strip_suffix(suffix))
    {
        name = rest;
    }
    name
}

/// The qualified name without template arguments or parameters, such as `demo::gemm`.
pub(crate) fn template_name(name: &str) -> String {
    let name = without_build_suffix(name);
    leading_identifiers(name).unwrap_or_else(|| {
        let demangled = demangle_without_parameters(name);
        demangled.split('<').next().unwrap_or(name).into()
    })
}

/// A kernel is a function in namespaces, so its mangled name starts with plain identifiers. Reading
/// only those is quick, and works where the arguments are too new for the demangler.
fn leading_identifiers(name: &str) -> Option<String> {
    let rest = name.strip_prefix("_Z")?;
    let (is_nested, mut rest) = rest.strip_prefix('N').map_or((false, rest), |rest| (true, rest));
    let mut path = String::new();
    loop {
        rest = rest.strip_prefix('L').unwrap_or(rest);
        let (length, after) = rest.split_at(rest.find(|it: char| !it.is_ascii_digit())?);
        let (identifier, after) = after.split_at_checked(length.parse().ok()?)?;
        let is_anonymous = identifier.starts_with("_GLOBAL__N");
        path.push_str(if is_anonymous { "(anonymous namespace)" } else { identifier });
        if !is_nested || after.starts_with(['I', 'E']) {
            return Some(path);
        }
        path.push_str("::");
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_build_suffixes_go() {
        assert_eq!(without_build_suffix("_ZL5resetv.intern.3b220e78042a94e2"), "_ZL5resetv");
        assert_eq!(without_build_suffix("k.__uniq.123.llvm.456"), "k");
        assert_eq!(without_build_suffix("gemm.128"), "gemm.128");
        assert_eq!(without_build_suffix("k.static.tile"), "k.static.tile");
    }

    #[test]
    fn templates_lose_their_arguments() {
        for (name, template) in [
            ("fill", "fill"),
            ("_Z5storeIiEvPT_", "store"),
            ("_Z4draw5Shape", "draw"),
            ("_ZL5resetv.intern.3b220e78042a94e2", "reset"),
            ("_ZN4demoL9transposeENS_5ShapeEPKfPf", "demo::transpose"),
            ("_ZN12_GLOBAL__N_14scanILi4EEEvv", "(anonymous namespace)::scan"),
            ("_ZNSt6detail4scanIiEEvv", "std::detail::scan"),
            ("_Z99x", "_Z99x"),
        ] {
            assert_eq!(template_name(name), template);
        }
    }
}
