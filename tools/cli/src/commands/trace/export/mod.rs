//! The files that `gfxkit trace` writes.

mod events;
mod perfetto;
mod stacks;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::ensure;
use gfxkit::markers::decode::{Event, Profile, Wave};

use self::perfetto::Perfetto;
use super::capture::{Realtime, Run, Timeline};
use super::names::Names;
use super::notes::Notes;
use crate::output::Draft;

/// At this rate, a nanosecond in the timeline is a cycle.
const CYCLES_AS_NANOSECONDS: f64 = 1000.0;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Files to write")]
pub(super) struct Outputs {
    /// A timeline of every wave, for ui.perfetto.dev
    #[arg(long, value_name = "FILE")]
    perfetto: Option<PathBuf>,
    /// The shader clock for the timeline, instead of what realtime.json says
    #[arg(long, value_name = "MHZ", requires = "perfetto", value_parser = clap::value_parser!(u32).range(1..))]
    clock_mhz: Option<u32>,
    /// An SVG flame graph
    #[arg(long, value_name = "FILE")]
    flamegraph: Option<PathBuf>,
    /// The flame graph's title
    #[arg(
        long,
        value_name = "TEXT",
        requires = "flamegraph",
        default_value = "Wave cycles by scope"
    )]
    title: String,
    /// Folded stacks with their cycles, for speedscope and flame graph tools
    #[arg(long, value_name = "FILE")]
    folded: Option<PathBuf>,
    /// Every event as JSON Lines, with payloads and each lane's address
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
}

/// The files while they are written. Dropping them unfinished leaves nothing behind.
pub(super) struct Exports<'a> {
    outputs: &'a Outputs,
    names: Names<'a>,
    run: &'a str,
    perfetto: Option<(Draft, Perfetto<'a>)>,
    events: Option<Draft>,
    folded: Option<Draft>,
    flamegraph: Option<Draft>,
    /// The run's clock samples, and its first cycle.
    clock: (Realtime, i64),
}

impl<'a> Exports<'a> {
    pub(super) fn create(outputs: &'a Outputs, names: Names<'a>) -> anyhow::Result<Self> {
        let paths = [&outputs.perfetto, &outputs.events, &outputs.folded, &outputs.flamegraph];
        let mut taken = HashSet::new();
        for path in paths.into_iter().flatten() {
            let is_new = taken.insert(std::path::absolute(path)?);
            ensure!(is_new, "{} is given for two outputs: each needs its own file", path.display());
        }
        let create = |path: &Option<PathBuf>| path.as_deref().map(Draft::create).transpose();
        let perfetto = create(&outputs.perfetto)?.map(|mut file| {
            file.write(perfetto::write_head);
            (file, Perfetto::new(names))
        });
        Ok(Self {
            outputs,
            names,
            run: "",
            perfetto,
            events: create(&outputs.events)?,
            folded: create(&outputs.folded)?,
            flamegraph: create(&outputs.flamegraph)?,
            clock: Default::default(),
        })
    }

    pub(super) fn start_run(&mut self, run: &'a Run, notes: &mut Notes) {
        self.run = &run.name;
        let first = run.engines.iter().filter_map(|engine| engine.schedule.first());
        self.clock = (Realtime::default(), first.map(|change| change.time).fold(0, i64::min));
        let has_records = run.engines.iter().any(|engine| !engine.files.is_empty());
        if self.perfetto.is_some() && self.outputs.clock_mhz.is_none() && has_records {
            self.clock.0 = Realtime::read(&run.folder, notes);
            if self.clock.0.timeline(0, 0).is_none() {
                let message = "no realtime.json gives the clock's rate, so the timeline shows each \
                               cycle as a nanosecond. Give the rate with --clock-mhz";
                notes.warn(&run.folder, message);
            }
        }
    }

    pub(super) fn start_engine(&mut self, engine: u8) {
        if let Some((_, perfetto)) = &mut self.perfetto {
            let (realtime, first) = &self.clock;
            let megahertz = self.outputs.clock_mhz.map_or(CYCLES_AS_NANOSECONDS, f64::from);
            let timeline = realtime.timeline(engine, *first);
            perfetto
                .start_engine(self.run, timeline.unwrap_or(Timeline::steady(megahertz, *first)));
        }
    }

    pub(super) fn wants_events(&self) -> bool {
        self.perfetto.is_some() || self.events.is_some()
    }

    pub(super) fn add(&mut self, wave: &Wave, event: Event<'_>) {
        if let Some((file, perfetto)) = &mut self.perfetto {
            file.write(|out| perfetto.write_event(out, wave, event));
        }
        if let Some(file) = &mut self.events {
            file.write(|out| events::write_event(out, (self.run, self.names), wave, event));
        }
    }

    pub(super) fn finish(self, profile: &Profile) -> anyhow::Result<()> {
        let finish = |file: Option<Draft>, write: &dyn Fn(&mut Draft)| {
            file.map_or(Ok(()), |mut file| {
                write(&mut file);
                file.keep()
            })
        };
        let lines = std::cell::LazyCell::new(|| stacks::folded(profile, self.names));
        let title = &self.outputs.title;
        finish(self.perfetto.map(|(file, _)| file), &|file| file.write(perfetto::write_tail))?;
        finish(self.events, &|_| {})?;
        finish(self.folded, &|file| file.write(|out| stacks::write_folded(&lines, out)))?;
        finish(self.flamegraph, &|file| {
            file.write(|out| stacks::write_flame_graph(&lines, title, out))
        })
    }
}
