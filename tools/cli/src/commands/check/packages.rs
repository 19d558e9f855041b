//! Which package a loose code object belongs to.

use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use crate::input::File;

const INSTALL_FOLDERS: [&str; 2] = ["site-packages", "dist-packages"];

/// What shows that a folder is where Python packages are installed. The greater is the surer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    /// It holds a `.dist-info` folder, as after `pip install --target`.
    Records,
    Name,
}

/// A package is one of the command's paths, or a top-level folder of a Python environment in it.
pub(super) struct Packages<'a> {
    roots: &'a [PathBuf],
    signs: HashMap<PathBuf, Option<Sign>>,
}

impl<'a> Packages<'a> {
    pub(super) fn new(roots: &'a [PathBuf]) -> Self {
        Self { roots, signs: HashMap::new() }
    }

    pub(super) fn of(&mut self, file: &File) -> PathBuf {
        let root = &self.roots[file.root];
        if file.is_named {
            return root.clone();
        }
        let folders: Vec<_> =
            file.path.ancestors().skip(1).take_while(|it| it.starts_with(root)).collect();
        // Of equal signs the outermost counts, since packages vendor others.
        let signs = folders.iter().enumerate().filter_map(|(up, it)| Some((self.sign(it)?, up)));
        signs.max().map_or_else(|| root.clone(), |(_, up)| folders[up.saturating_sub(1)].to_owned())
    }

    fn sign(&mut self, folder: &Path) -> Option<Sign> {
        *self.signs.entry(folder.to_owned()).or_insert_with(|| {
            let is_named = |path: &Path| INSTALL_FOLDERS.iter().any(|name| path.ends_with(name));
            if is_named(folder) || folder.canonicalize().is_ok_and(|real| is_named(&real)) {
                return Some(Sign::Name);
            }
            let mut paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
            paths.any(|it| it.extension() == Some("dist-info".as_ref())).then_some(Sign::Records)
        })
    }
}
