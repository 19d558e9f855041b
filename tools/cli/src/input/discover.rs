//! Finding the files that the paths stand for.

use std::collections::VecDeque;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gfxkit::codeobj::{CodeObjectUri, Entry, UriError};
use hashbrown::HashSet;
use walkdir::WalkDir;

use crate::report::Report;

/// A file to read.
#[derive(Debug)]
pub(crate) struct File {
    pub(crate) path: PathBuf,
    /// The path as text.
    pub(crate) label: Arc<str>,
    /// Its place among all the files.
    pub(crate) index: usize,
    /// The place, among the command's paths, of the one that led to it.
    pub(crate) root: usize,
    /// Whether that path is the file itself, and not a directory above it.
    pub(crate) is_named: bool,
    /// The part of it to read, if a URI named it.
    pub(crate) part: Option<CodeObjectUri>,
}

impl File {
    /// Where an entry's bytes are in the file on disk, unless they are compressed or elsewhere.
    pub(crate) fn offset_of(&self, entry: Entry<'_>) -> Option<u64> {
        Some(entry.offset()?.0 + self.part.as_ref().map_or(0, |part| part.offset.0))
    }
}

/// How often a real file is read, however many names lead to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Once {
    InAll,
    ForEachPath,
}

/// The files under `paths`, and the places of the paths that are directories.
pub(super) fn files(
    paths: &[PathBuf],
    once: Once,
    report: &Report,
) -> (Vec<File>, Vec<(usize, PathBuf)>) {
    let mut search = Search { files: Vec::new(), seen: HashSet::new(), root: 0, report };
    let mut directories = Vec::new();
    for (root, path) in paths.iter().enumerate() {
        search.root = root;
        if once == Once::ForEachPath {
            search.seen = HashSet::new();
        }
        match (
            path.to_str().map_or(Err(UriError::NotAUri), str::parse::<CodeObjectUri>),
            path.metadata(),
        ) {
            (Ok(uri), _) => search.add(path_from_bytes(&uri.path), true, Some(uri)),
            (Err(UriError::NotAUri), Ok(metadata)) if metadata.is_dir() => {
                if !search.seen.contains(&identity(path, &metadata)) {
                    directories.push((root, path.clone()));
                    search.directory(path);
                }
            }
            (Err(UriError::NotAUri), Ok(metadata)) => {
                if search.seen.insert(identity(path, &metadata)) {
                    search.add(path.clone(), true, None);
                }
            }
            (Err(UriError::NotAUri), Err(error)) => report.fault(path.display(), error),
            (Err(error), _) => report.fault(path.display(), error),
        }
    }
    (search.files, directories)
}

struct Search<'r> {
    files: Vec<File>,
    seen: HashSet<Identity>,
    root: usize,
    report: &'r Report,
}

impl Search<'_> {
    fn add(&mut self, path: PathBuf, is_named: bool, part: Option<CodeObjectUri>) {
        let (label, index) = (path.to_string_lossy().into(), self.files.len());
        self.files.push(File { path, label, index, root: self.root, is_named, part });
    }

    /// Links are followed last, so that a file is known by its own name and not by a link's.
    fn directory(&mut self, top: &Path) {
        let mut starts = VecDeque::from([top.to_owned()]);
        while let Some(start) = starts.pop_front() {
            let mut walk = WalkDir::new(&start).sort_by_file_name().into_iter();
            while let Some(entry) = walk.next() {
                let entry = match entry {
                    Ok(entry) => entry,
                    Err(error) => {
                        let path = error.path().unwrap_or(&start).display().to_string();
                        self.report.fault(
                            path,
                            error.io_error().map_or(error.to_string(), ToString::to_string),
                        );
                        continue;
                    }
                };
                let is_link = entry.path_is_symlink();
                match entry.path().metadata() {
                    // A link that dangles or loops names no file.
                    Err(_) if is_link => {}
                    Err(error) => self.report.fault(entry.path().display(), error),
                    Ok(_) if is_link && entry.depth() > 0 => starts.push_back(entry.into_path()),
                    Ok(metadata) => {
                        let is_new = self.seen.insert(identity(entry.path(), &metadata));
                        if is_new && metadata.is_file() {
                            self.add(entry.into_path(), false, None);
                        } else if !is_new && metadata.is_dir() {
                            walk.skip_current_dir();
                        }
                    }
                }
            }
        }
    }
}

#[cfg(unix)]
type Identity = (u64, u64);
#[cfg(not(unix))]
type Identity = PathBuf;

#[cfg(unix)]
fn identity(_path: &Path, metadata: &Metadata) -> Identity {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

#[cfg(not(unix))]
fn identity(path: &Path, _metadata: &Metadata) -> Identity {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The path that a URI or a thin archive stores.
pub(super) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}
