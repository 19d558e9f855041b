//! Where test inputs are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A whole file.
pub fn read(path: impl AsRef<Path>) -> Vec<u8> {
    let path = path.as_ref();
    std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The path of a committed fixture in `tests/fixtures/bin`.
pub fn fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("fixtures").join("bin").join(name)
}

/// The bytes of a committed fixture.
pub fn fixture(name: &str) -> Vec<u8> {
    read(fixture_path(name))
}

fn under(variable: &str, relative: &str) -> PathBuf {
    let root = std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set"));
    let path = Path::new(&root).join(relative);
    assert!(path.exists(), "{} is missing (from {variable})", path.display());
    path
}

/// The path of a third-party sample, such as `codeobj/v5-gfx942.hsaco`, in `$GFXKIT_SHARED/data`.
pub fn data_path(relative: &str) -> PathBuf {
    under("GFXKIT_SHARED", &format!("data/{relative}"))
}

/// The bytes of a third-party sample.
pub fn data(relative: &str) -> Vec<u8> {
    read(data_path(relative))
}

/// The path of a published library in `$GFXKIT_CORPUS`.
pub fn corpus_path(relative: &str) -> PathBuf {
    under("GFXKIT_CORPUS", relative)
}

/// The bytes of a published library.
pub fn corpus(relative: &str) -> Vec<u8> {
    read(corpus_path(relative))
}

/// The rows of a tab-separated file, each keyed by the names in its first line.
pub fn tsv(path: impl AsRef<Path>) -> Vec<BTreeMap<String, String>> {
    let text = String::from_utf8(read(path)).expect("the table is UTF-8");
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let columns: Vec<String> = lines.next().expect("the table has a header").collect();
    lines.map(|cells| columns.iter().cloned().zip(cells).collect()).collect()
}

/// The independently counted contents of each corpus file.
pub fn expected_counts() -> Vec<BTreeMap<String, String>> {
    tsv(under("GFXKIT_SHARED", "corpus/expected.tsv"))
}
