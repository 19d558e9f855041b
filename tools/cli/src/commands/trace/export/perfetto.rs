//! The Chrome JSON trace format, which ui.perfetto.dev opens.

use std::io::{self, Write};

use gfxkit::markers::decode::{Event, KernelId, Slot, Wave};
use gfxkit::markers::funcmap::RowKind;
use gfxkit::markers::wire::MarkerId;
use hashbrown::HashMap;
use serde_json::json;

use crate::commands::trace::capture::Timeline;
use crate::commands::trace::names::Names;

/// Writes events as they come. Each compute unit is a process, each wave slot a thread, and each
/// wave a slice named after its kernel, with the scopes inside it.
pub(super) struct Perfetto<'a> {
    names: Names<'a>,
    /// The members that describe each marker, ready to write.
    descriptions: HashMap<(KernelId, Option<MarkerId>), Vec<u8>>,
    /// Processes and threads draw from one sequence, as they do in an operating system.
    last_id: u64,
    run: String,
    timeline: Timeline,
    processes: HashMap<u8, u64>,
    /// By wave index: the text that starts each of the slot's events.
    tracks: Vec<Vec<u8>>,
}

/// Ends with an event, so that every other one can start with a comma.
pub(super) fn write_head(out: &mut impl Write) -> io::Result<()> {
    let first = json!({"ph": "M", "pid": 0, "name": "process_name", "args": {"name": "GPU"}});
    write!(out, "{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{first}")
}

pub(super) fn write_tail(out: &mut impl Write) -> io::Result<()> {
    out.write_all(b"\n]}\n")
}

impl<'a> Perfetto<'a> {
    pub(super) fn new(names: Names<'a>) -> Self {
        Self {
            names,
            descriptions: HashMap::new(),
            last_id: 0,
            run: String::new(),
            timeline: Timeline::steady(1.0, 0),
            processes: HashMap::new(),
            tracks: Vec::new(),
        }
    }

    /// Comes before the events of each decoder.
    pub(super) fn start_engine(&mut self, run: &str, timeline: Timeline) {
        (self.run, self.timeline) = (run.into(), timeline);
        self.processes.clear();
        self.tracks.clear();
    }

    pub(super) fn write_event(
        &mut self,
        out: &mut impl Write,
        wave: &Wave,
        event: Event<'_>,
    ) -> io::Result<()> {
        if self.tracks.get(wave.index).is_none_or(Vec::is_empty) {
            self.add_track(out, wave)?;
        }
        out.write_all(&self.tracks[wave.index])?;
        self.write_microseconds(out, event.time())?;
        match event {
            Event::Start { .. } => self.describe(out, br#","ph":"B""#, wave, None)?,
            Event::Enter { id, .. } => self.describe(out, br#","ph":"B""#, wave, Some(id))?,
            Event::Exit { unclosed: true, .. } => {
                out.write_all(br#","ph":"E","args":{"unclosed":true}"#)?;
            }
            Event::Point { id, payload, .. } => {
                self.describe(out, br#","ph":"i""#, wave, Some(id))?;
                match payload {
                    [] => {}
                    [value] => write!(out, r#","args":{{"value":{value}}}"#)?,
                    values => write!(out, r#","args":{{"values":{values:?}}}"#)?,
                }
            }
            Event::Addresses { id, block, .. } => {
                self.describe(out, br#","ph":"i""#, wave, Some(id))?;
                write!(out, r#","args":{{"active_lanes":{}}}"#, block.exec().count_ones())?;
            }
            Event::Exit { .. } | Event::End { .. } => out.write_all(br#","ph":"E""#)?,
            _ => out.write_all(br#","ph":"i""#)?,
        }
        out.write_all(b"}")
    }

    #[inline]
    fn write_microseconds(&mut self, out: &mut impl Write, cycle: i64) -> io::Result<()> {
        let nanoseconds = self.timeline.nanoseconds(cycle);
        out.write_all(itoa::Buffer::new().format(nanoseconds / 1000).as_bytes())?;
        let digit = |place: u64| b'0' + (nanoseconds / place % 10) as u8;
        out.write_all(&[b'.', digit(100), digit(10), digit(1)])
    }

    #[inline]
    fn describe(
        &mut self,
        out: &mut impl Write,
        phase: &[u8],
        wave: &Wave,
        id: Option<MarkerId>,
    ) -> io::Result<()> {
        let (names, kernel) = (self.names, wave.kernel);
        let description = self.descriptions.entry((kernel, id)).or_insert_with(|| {
            let category = match names.kind(kernel, id) {
                Some(RowKind::Kernel) => "kernel",
                Some(RowKind::Function) => "function",
                Some(RowKind::Point | RowKind::Address(_)) => "point",
                _ => "user",
            };
            format!(r#","cat":"sqtt.{category}","name":{}"#, json!(names.readable(kernel, id)))
                .into()
        });
        out.write_all(phase)?;
        out.write_all(description)
    }

    #[cold]
    fn add_track(&mut self, out: &mut impl Write, wave: &Wave) -> io::Result<()> {
        let Slot { engine, cu, simd, wave: slot } = wave.slot;
        let pid = match self.processes.get(&cu) {
            Some(&pid) => pid,
            None => {
                // On gfx10 and later the top bit is the shader array.
                let array = if cu >> 7 == 0 { "" } else { " SA 1" };
                let name = format!("{} SE {engine}{array} CU {:02}", self.run, cu & 0x7F);
                self.name_next(out, None, name.trim_start())?
            }
        };
        self.processes.insert(cu, pid);
        let tid = self.name_next(out, Some(pid), &format!("SIMD {simd} slot {slot:02}"))?;
        self.tracks.resize(self.tracks.len().max(wave.index + 1), Vec::new());
        self.tracks[wave.index] = format!(",\n{{\"pid\":{pid},\"tid\":{tid},\"ts\":").into();
        Ok(())
    }

    /// Allocates and names a process, or a thread of `process`.
    fn name_next(
        &mut self,
        out: &mut impl Write,
        process: Option<u64>,
        name: &str,
    ) -> io::Result<u64> {
        self.last_id += 1;
        let (id, args) = (self.last_id, json!({"name": name}));
        let event = match process {
            Some(pid) => {
                json!({"ph": "M", "pid": pid, "tid": id, "name": "thread_name", "args": args})
            }
            None => json!({"ph": "M", "pid": id, "name": "process_name", "args": args}),
        };
        write!(out, ",\n{event}")?;
        Ok(id)
    }
}
