//! Short forms for what a test expects, and containers built by hand.

use amdgpu_codeobj::{Binary, Entry, ErrorKind};

/// Each entry as `bundle target kind`, or `bundle error`.
pub(crate) fn listing(binary: &Binary<'_>) -> Vec<String> {
    let describe = |entry: Entry<'_>| {
        let target = entry.target_id().map_or("-".into(), |target| target.to_string());
        format!("{target} {}", entry.actual_kind().unwrap())
    };
    let bundles = binary.bundles().iter().flat_map(|bundle| {
        bundle
            .entries()
            .map(|entry| format!("{} {}", bundle.index(), entry.map_or("error".into(), describe)))
    });
    bundles.collect()
}

pub(crate) fn list(bytes: &[u8]) -> Vec<String> {
    listing(&Binary::parse(bytes).unwrap())
}

/// The names of all kernel symbols, or the first error on the way to them.
pub(crate) fn kernel_names(bytes: &[u8]) -> amdgpu_codeobj::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in Binary::parse(bytes)?.entries() {
        if let Some(object) = entry?.code_object()? {
            names.extend(
                object.kernel_symbols()?.iter().map(|it| it.name().escape_ascii().to_string()),
            );
        }
    }
    Ok(names)
}

#[track_caller]
pub(crate) fn first_error(bytes: &[u8]) -> ErrorKind {
    kernel_names(bytes).unwrap_err().kind().clone()
}

pub(crate) fn words(values: &[u64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub(crate) fn patched(mut bytes: Vec<u8>, at: usize, patch: &[u8]) -> Vec<u8> {
    bytes[at..][..patch.len()].copy_from_slice(patch);
    bytes
}

/// A plain bundle with no gaps, as clang 12 wrote them. Each entry is a part of `payloads`.
pub(crate) fn packed_bundle(
    entries: &[(&str, std::ops::Range<usize>)],
    payloads: &[u8],
) -> Vec<u8> {
    let table_size = 32 + entries.iter().map(|(id, _)| 24 + id.len()).sum::<usize>();
    let mut bundle = [&b"__CLANG_OFFLOAD_BUNDLE__"[..], &words(&[entries.len() as u64])].concat();
    for (id, range) in entries {
        bundle
            .extend(words(&[table_size + range.start, range.len(), id.len()].map(|it| it as u64)));
        bundle.extend(id.as_bytes());
    }
    [&bundle, payloads].concat()
}

/// A GNU archive with short names and no index.
pub(crate) fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = b"!<arch>\n".to_vec();
    for (name, data) in members {
        archive.extend(format!("{:<48}{:<10}`\n", format!("{name}/"), data.len()).bytes());
        archive.extend_from_slice(data);
        archive.resize(archive.len().next_multiple_of(2), b'\n');
    }
    archive
}
