//! The output directory of `rocprofv3 --att`.

mod code;
mod json;
mod kernels;
mod layout;
mod occupancy;
mod shaderdata;
mod timeline;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::bail;
use gfxkit::Processor;
use gfxkit::codeobj::CodeObject;
use gfxkit::markers::decode::{Catalog, KernelId, MapId, Occupancy};
use gfxkit::markers::funcmap::{FuncMap, RowKind};
use gfxkit::target::WaveSize;

use self::code::Code;
use self::kernels::Resolver;
use self::layout::{Layout, Manifest};
use self::occupancy::{Dispatched, OccupancyFile};
pub(super) use self::shaderdata::Shaderdata;
pub(super) use self::timeline::{Realtime, Timeline};
use super::notes::Notes;
use crate::commands::markers::read_map;
use crate::input::Content;

/// All of a capture but its records, which stay in their files.
pub(super) struct Capture {
    pub(super) catalog: Catalog,
    pub(super) runs: Vec<Run>,
    /// The code objects that have been read, each with its map if it has one.
    pub(super) objects: HashMap<PathBuf, Option<MapId>>,
    given: BTreeSet<MapId>,
}

/// One folder of decoded JSON. It has its own time base.
pub(super) struct Run {
    pub(super) folder: PathBuf,
    /// Its path within the capture.
    pub(super) name: String,
    pub(super) engines: Vec<Engine>,
    /// The kernel of a wave whose launch is not in the trace.
    pub(super) assumed_kernel: KernelId,
    pub(super) predates_shaderdata: bool,
}

/// The trace of one shader engine.
pub(super) struct Engine {
    pub(super) number: u8,
    pub(super) schedule: Vec<Occupancy>,
    pub(super) files: Vec<Shaderdata>,
}

impl Capture {
    /// Reads what is under `root`. The `given` maps take precedence over the capture's own.
    pub(super) fn open(
        root: &Path,
        given: Vec<(FuncMap, Option<Processor>)>,
        notes: &mut Notes,
    ) -> anyhow::Result<Self> {
        if !root.metadata()?.is_dir() {
            bail!("not a directory: give the one that was passed to rocprofv3 with -d");
        }
        let layout = Layout::find(root, notes);
        match (layout.runs.len(), layout.raw_traces) {
            (0, 0) => {
                bail!("no thread trace here: make one with `rocprofv3 --att -d DIR -- PROGRAM`")
            }
            (0, _) => bail!(
                "there are raw .att traces, but no decoded JSON. rocprofv3 writes it if it finds the \
                 rocprof-trace-decoder library (--att-library-path)"
            ),
            _ => {}
        }
        let mut catalog = Catalog::new();
        let given =
            given.into_iter().map(|(map, processor)| catalog.add_map(map, processor)).collect();
        let mut capture = Self { catalog, runs: Vec::new(), objects: HashMap::new(), given };
        for folder in layout.runs.keys() {
            let run = capture.read_run(root, folder, &layout, notes);
            capture.runs.push(run);
        }
        Ok(capture)
    }

    /// The compute unit and kernel of every launch.
    pub(super) fn launches(&self) -> impl Iterator<Item = (u8, KernelId)> {
        let changes = self.engines().flat_map(|engine| &engine.schedule);
        changes.filter_map(|change| Some((change.slot.cu, change.launched?)))
    }

    /// The size of all files of records.
    pub(super) fn size(&self) -> u64 {
        self.engines().flat_map(|engine| &engine.files).map(|file| file.size).sum()
    }

    fn engines(&self) -> impl Iterator<Item = &Engine> {
        self.runs.iter().flat_map(|run| &run.engines)
    }

    fn read_run(&mut self, root: &Path, folder: &Path, layout: &Layout, notes: &mut Notes) -> Run {
        let (manifest, code) = (Manifest::read(folder, notes), Code::read(folder, notes));
        let mut by_object = BTreeMap::<u64, BTreeSet<MapId>>::new();
        for (id, path) in layout.objects_of(folder) {
            if let Some(map) = self.object_map(path, notes) {
                by_object.entry(*id).or_default().extend(map);
            }
        }
        let wave = if manifest.is_vega() { WaveSize::Wave64 } else { WaveSize::Wave32 };
        let mut guessed = BTreeSet::new();
        for (id, map) in code.maps(folder, wave, notes) {
            by_object.entry(id).or_insert_with(|| {
                let has_points = map
                    .rows()
                    .iter()
                    .any(|row| matches!(row.kind(), RowKind::Point | RowKind::Address(_)));
                let map = self.catalog.add_map(map, None);
                guessed.extend(Some(map).filter(|_| has_points && !code.has_payload_counts()));
                [map].into()
            });
        }

        let resolver = Resolver::new(by_object, &self.given, &code);
        let mut is_guess = false;
        let mut identify = |kernel: Dispatched<'_>, notes: &mut Notes| {
            let kernel = resolver.identify(kernel, &mut self.catalog, (folder, notes));
            is_guess |= self.catalog.map_of(kernel).is_some_and(|map| guessed.contains(&map));
            kernel
        };
        let assumed_kernel = identify(Dispatched::default(), notes);
        let mut schedules =
            OccupancyFile::read(folder, notes).schedules(|kernel| identify(kernel, notes));
        if is_guess {
            notes.warn(folder, format!(
                "the code objects are missing, and code.json does not say which points have payloads: \
                 data may pass for markers, and address sites are read as waves of {wave}. Give the \
                 program with --binary"
            ));
        }

        let mut files = manifest.files(folder, &layout.runs[folder]);
        let numbers: BTreeSet<u8> = files.keys().chain(schedules.keys()).copied().collect();
        let engine = |number| Engine {
            number,
            schedule: schedules.remove(&number).unwrap_or_default(),
            files: files.remove(&number).unwrap_or_default(),
        };
        Run {
            folder: folder.into(),
            name: folder.strip_prefix(root).unwrap_or(folder).display().to_string(),
            engines: numbers.into_iter().map(engine).collect(),
            assumed_kernel,
            predates_shaderdata: manifest.predates_shaderdata(),
        }
    }

    /// The map of a dumped code object, or `None` if the file cannot be read.
    fn object_map(&mut self, path: &Path, notes: &mut Notes) -> Option<Option<MapId>> {
        if let Some(&known) = self.objects.get(path) {
            return Some(known);
        }
        let mut read = || {
            let content = Content::of_regular(path)?;
            let object = CodeObject::parse(&content)?;
            let map = read_map(&object, |problem| notes.warn(path, problem))?;
            anyhow::Ok(
                map.map(|map| self.catalog.add_map(map, object.target().map(|id| id.processor()))),
            )
        };
        let map = read().map_err(|error| notes.error(path, error)).ok()?;
        self.objects.insert(path.into(), map);
        Some(map)
    }
}
