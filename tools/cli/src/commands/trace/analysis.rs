//! Running a capture's records through the decoder.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use gfxkit::markers::decode::{
    AddressProfile, Catalog, Decoder, Event, KernelId, Profile, Record, Report, Wave,
};
use indicatif::ProgressBar;

use super::capture::{Capture, Engine, Run};
use super::export::Exports;
use super::notes::Notes;

/// How an engine's records reach the decoder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Feed {
    /// Straight from the files, which must be in time order for each wave.
    Streamed,
    /// All in memory at once, to be sorted or to have their times corrected.
    Buffered,
}

/// Streamed records went back in time. The analysis must start again, buffered.
pub(super) struct Unsorted;

/// The sums over a whole capture.
pub(super) struct Analysis {
    pub(super) profile: Profile,
    pub(super) sites: Option<AddressProfile>,
    pub(super) report: Report,
    /// The compute units and kernels of the waves that sent records.
    pub(super) senders: BTreeSet<(u8, KernelId)>,
    pub(super) notes: Notes,
}

impl Analysis {
    pub(super) fn new(sites: Option<AddressProfile>) -> Self {
        let (profile, report, senders, notes) = Default::default();
        Self { profile, sites, report, senders, notes }
    }

    pub(super) fn add_capture<'a>(
        &mut self,
        capture: &'a Capture,
        feed: Feed,
        exports: &mut Exports<'a>,
        progress: &ProgressBar,
    ) -> Result<(), Unsorted> {
        for run in &capture.runs {
            exports.start_run(run, &mut self.notes);
            for engine in &run.engines {
                exports.start_engine(engine.number);
                self.add_engine(&capture.catalog, (run, engine), feed, exports, progress)?;
            }
        }
        Ok(())
    }

    fn add_engine(
        &mut self,
        catalog: &Catalog,
        (run, engine): (&Run, &Engine),
        feed: Feed,
        exports: &mut Exports<'_>,
        progress: &ProgressBar,
    ) -> Result<(), Unsorted> {
        let decoder = Decoder::new(
            catalog,
            // Inlined, it is specialised for each kind of event and need not branch on it again.
            #[inline(always)]
            |wave: &Wave, event: Event<'_>| {
                self.profile.add(wave, event);
                if let Some(sites) = &mut self.sites {
                    sites.add(wave, event);
                }
                if let Event::Start { .. } = event {
                    self.senders.insert((wave.slot.cu, wave.kernel));
                }
                if exports.wants_events() {
                    exports.add(wave, event);
                }
            },
        );
        let mut decoder =
            decoder.with_schedule(&engine.schedule).with_assumed_kernel(run.assumed_kernel);
        let report = if feed == Feed::Streamed {
            read(engine, progress, &mut self.notes, |batch| {
                for &record in batch {
                    if decoder.record(record).is_err() {
                        return ControlFlow::Break(());
                    }
                }
                ControlFlow::Continue(())
            })?;
            decoder.finish()
        } else {
            let mut records = Vec::new();
            read(engine, progress, &mut self.notes, |batch| {
                records.extend_from_slice(batch);
                ControlFlow::Continue(())
            })?;
            decoder.decode_all(&mut records)
        };
        self.report += report;
        Ok(())
    }
}

/// Reads an engine's files up to the first damage. Past it, payloads could pass for markers.
fn read(
    engine: &Engine,
    progress: &ProgressBar,
    notes: &mut Notes,
    mut take: impl FnMut(&[Record]) -> ControlFlow<()>,
) -> Result<(), Unsorted> {
    for file in &engine.files {
        match file.read(progress, &mut take) {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) => return Err(Unsorted),
            Err(error) => {
                let lost =
                    format!("the later records of shader engine {} are left out", engine.number);
                notes.error(&file.path, format!("{error}; {lost}"));
                break;
            }
        }
    }
    Ok(())
}
