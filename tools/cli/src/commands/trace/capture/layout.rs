//! Finding the parts of a capture on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use walkdir::WalkDir;

use super::Shaderdata;
use super::json::{ByEngine, read_optional};
use crate::commands::trace::notes::Notes;

const MANIFEST: &str = "filenames.json";
const OBJECT_INFIX: &str = "code_object_id_";

/// The files under the directory that the user named.
#[derive(Default)]
pub(super) struct Layout {
    /// The folders of decoded JSON, each with its numbered `shaderdata` files.
    pub(super) runs: BTreeMap<PathBuf, BTreeSet<(u8, u64, PathBuf)>>,
    /// The dumped code objects of each folder, with their IDs.
    objects: BTreeMap<PathBuf, Vec<(u64, PathBuf)>>,
    pub(super) raw_traces: usize,
}

impl Layout {
    pub(super) fn find(root: &Path, notes: &mut Notes) -> Self {
        let mut layout = Self::default();
        let mut folders = BTreeSet::new();
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        // A link such as `latest` must not count its run twice.
        let is_new = |entry: &walkdir::DirEntry| {
            !entry.file_type().is_dir() || folders.insert(fs::canonicalize(entry.path()).ok())
        };
        for entry in walk.filter_entry(is_new) {
            match entry {
                Ok(entry) => layout.add(entry.path()),
                Err(error) => match error.io_error() {
                    Some(cause) if cause.kind() != ErrorKind::NotFound => {
                        notes.error(error.path().unwrap_or(root), cause)
                    }
                    // A link that loops or leads nowhere hides nothing.
                    _ => {}
                },
            }
        }
        // rocprofv3 puts the code objects beside the folder of a dispatch, not in it.
        if layout.runs.contains_key(root) && !layout.objects.contains_key(root) {
            let beside = fs::read_dir(root.join("..")).into_iter().flatten().flatten();
            let mut objects: Vec<_> =
                beside.filter_map(|entry| code_object(&entry.path())).collect();
            objects.sort();
            layout.objects.insert(root.into(), objects);
        }
        layout
    }

    fn add(&mut self, path: &Path) {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return };
        if name == MANIFEST {
            self.runs.entry(folder.into()).or_default();
        } else if let Some((engine, index)) = shaderdata_number(name) {
            self.runs.entry(folder.into()).or_default().insert((engine, index, path.into()));
        } else if let Some(object) = code_object(path) {
            self.objects.entry(folder.into()).or_default().push(object);
        } else if path.extension().is_some_and(|extension| extension == "att") {
            self.raw_traces += 1;
        }
    }

    /// The code objects of a run: those of the nearest folder that has any. Each process counts its
    /// objects from 1, so those further away belong to others.
    pub(super) fn objects_of(&self, run: &Path) -> &[(u64, PathBuf)] {
        run.ancestors().find_map(|folder| self.objects.get(folder)).map_or(&[], Vec::as_slice)
    }
}

fn shaderdata_number(name: &OsStr) -> Option<(u8, u64)> {
    let numbers = name.to_str()?.strip_prefix("shaderdata_")?.strip_suffix(".json")?;
    let (engine, index) = numbers.split_once('_')?;
    Some((engine.parse().ok()?, index.parse().ok()?))
}

fn code_object(path: &Path) -> Option<(u64, PathBuf)> {
    let name = path.file_name()?.to_string_lossy();
    let id = name.strip_suffix(".out")?.rsplit_once(OBJECT_INFIX)?.1.parse().ok()?;
    Some((id, path.into()))
}

/// `filenames.json`.
#[derive(Default, Deserialize)]
pub(super) struct Manifest {
    gfxv: Option<String>,
    /// Absent before rocprofv3 wrote records; `null` if there are none.
    #[serde(default, deserialize_with = "present")]
    shaderdata_filenames: Option<FileTable>,
}

type FileTable = ByEngine<(PathBuf,), IgnoredAny>;

fn present<'de, D: serde::Deserializer<'de>>(member: D) -> Result<Option<FileTable>, D::Error> {
    Ok(Some(Option::deserialize(member)?.unwrap_or_default()))
}

impl Manifest {
    pub(super) fn read(run: &Path, notes: &mut Notes) -> Self {
        read_optional(&run.join(MANIFEST), notes)
    }

    /// Whether the GPU has only waves of 64.
    pub(super) fn is_vega(&self) -> bool {
        self.gfxv.as_deref() == Some("vega")
    }

    /// Whether its writer knew of shaderdata.
    pub(super) fn predates_shaderdata(&self) -> bool {
        self.gfxv.is_some() && self.shaderdata_filenames.is_none()
    }

    /// Each engine's files in order: those that the manifest lists, or else those `found`.
    pub(super) fn files(
        &self,
        run: &Path,
        found: &BTreeSet<(u8, u64, PathBuf)>,
    ) -> BTreeMap<u8, Vec<Shaderdata>> {
        let mut files = BTreeMap::<u8, Vec<Shaderdata>>::new();
        let mut add = |engine, path: PathBuf| {
            let size = fs::metadata(&path).map_or(0, |metadata| metadata.len());
            files.entry(engine).or_default().push(Shaderdata { path, engine, size });
        };
        let listed = self.shaderdata_filenames.as_ref().map(|table| &table.engines);
        if let Some(listed) = listed.filter(|listed| !listed.is_empty()) {
            for (&engine, names) in listed {
                // A name in a file never leads out of its folder.
                names.iter().for_each(|(name,)| {
                    add(engine, run.join(name.file_name().unwrap_or_default()))
                });
            }
            return files;
        }
        let mut previous = None;
        for &(engine, index, ref path) in found {
            let expected = previous.filter(|&(at, _)| at == engine).map_or(0, |(_, next)| next);
            // Listing the file that a gap stands for gets it reported as missing.
            if index > expected {
                add(engine, run.join(format!("shaderdata_{engine}_{expected}.json")));
            }
            add(engine, path.clone());
            previous = Some((engine, index.saturating_add(1)));
        }
        files
    }
}
