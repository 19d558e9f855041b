//! The other files that a binary's code is in: kpack archives, and members of thin archives.

use std::env;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use gfxkit::codeobj::kpack::{Kpack, KpackReference};
use gfxkit::{Binary, TargetId};

use hashbrown::{HashMap, HashSet};

use super::content::Content;
use super::discover::path_from_bytes;

/// The bytes of those files. One that is missing is left out, and its bundle's error names it.
#[derive(Debug, Default)]
pub(super) struct External {
    archives: Vec<(PathBuf, Content)>,
    members: HashMap<Vec<u8>, Content>,
    faults: Vec<String>,
}

impl External {
    pub(super) fn of(binary: &Binary<'_>, path: &Path) -> Self {
        // The runtime starts from the real file, not from a link to it.
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = real.parent().unwrap_or(&real);
        let mut external = Self::default();
        for archive in archive_paths(binary, folder) {
            if let Some(content) = external.read(&archive) {
                external.archives.push((archive, content));
            }
        }
        for member in binary.thin_members() {
            if !external.members.contains_key(member)
                && let Some(content) = external.read(&folder.join(path_from_bytes(member)))
            {
                external.members.insert(member.to_vec(), content);
            }
        }
        external
    }

    /// These paths come from the input, so a FIFO or a device is never opened.
    fn read(&mut self, path: &Path) -> Option<Content> {
        let content = path.is_file().then(|| Content::of(path))?;
        content.map_err(|error| self.faults.push(format!("{}: {error}", path.display()))).ok()
    }

    /// Gives the binary its code, and returns what could not be read.
    pub(super) fn attach_to<'d>(&'d self, binary: &mut Binary<'d>) -> Vec<String> {
        let mut faults = self.faults.clone();
        let archives = self.archives.iter().filter_map(|(path, content)| {
            let archive = Kpack::parse(content, binary.limits());
            archive.map_err(|error| faults.push(format!("{}: {error}", path.display()))).ok()
        });
        let archives: Vec<_> = archives.collect();
        binary.attach_kpacks(&archives);
        binary.attach_members(|member| self.members.get(member).map(|content| &**content));
        faults
    }
}

/// Where the runtime would look for any device, in its order.
fn archive_paths(binary: &Binary<'_>, folder: &Path) -> Vec<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let list = |value: OsString| env::split_paths(&value).collect::<Vec<_>>();
    let mut references = binary.bundles().iter().filter_map(|it| it.kpack_reference()).peekable();
    if references.peek().is_none() || variable("ROCM_KPACK_DISABLE").is_some_and(|it| it != "0") {
        return Vec::new();
    }
    let mut patterns = variable("ROCM_KPACK_PATH_PREFIX").map(list).unwrap_or_default();
    match variable("ROCM_KPACK_PATH") {
        Some(replacement) => patterns.extend(list(replacement)),
        None => {
            let mut seen = HashSet::new();
            let stored = references.flat_map(KpackReference::search_paths);
            patterns
                .extend(stored.filter(|path| seen.insert(**path)).map(|path| folder.join(path)));
        }
    }
    let mut seen = HashSet::new();
    patterns.iter().flat_map(|it| expand(it)).filter(|path| seen.insert(path.clone())).collect()
}

/// The pattern with each target ID for which there is a file or folder in place of its placeholder.
fn expand(pattern: &Path) -> Vec<PathBuf> {
    const PLACEHOLDER: &str = KpackReference::TARGET_PLACEHOLDER;
    let mut folder = PathBuf::new();
    let mut around = None;
    for component in pattern.components().map(Component::as_os_str) {
        around = component.to_str().and_then(|name| name.split_once(PLACEHOLDER));
        if around.is_some() {
            break;
        }
        folder.push(component);
    }
    let (Some((before, after)), Some(text)) = (around, pattern.to_str()) else {
        return vec![pattern.to_owned()];
    };
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let mut targets: Vec<String> = (entries.filter_map(|it| it.file_name().into_string().ok()))
        .filter_map(|name| Some(name.strip_prefix(before)?.strip_suffix(after)?.to_owned()))
        .filter(|target| target.parse::<TargetId>().is_ok())
        .collect();
    targets.sort();
    targets.iter().map(|target| text.replace(PLACEHOLDER, target).into()).collect()
}
