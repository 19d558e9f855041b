//! Every event as a line of JSON, with each lane's address.

use std::io::{self, Write};

use gfxkit::markers::decode::{AddressBlock, Event, Slot, Wave};
use serde::Serialize;

use crate::commands::trace::names::Names;

#[derive(Serialize)]
struct Line<'a> {
    run: &'a str,
    se: u8,
    cu: u8,
    simd: u8,
    slot: u8,
    kernel: &'a str,
    cycle: i64,
    event: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    payload: Option<&'a [u32]>,
    #[serde(flatten)]
    lanes: Option<Lanes<'a>>,
}

/// Addresses are hexadecimal strings, as many JSON readers would round them.
#[derive(Serialize)]
struct Lanes<'a> {
    location: Option<&'a str>,
    lanes: Vec<u32>,
    addresses: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    buffer: Option<Buffer>,
}

#[derive(Serialize)]
struct Buffer {
    base: String,
    stride: Option<u32>,
    soffset: u32,
    voffsets: Vec<u32>,
    vindices: Option<Vec<u32>>,
}

impl<'a> Lanes<'a> {
    fn new(block: &AddressBlock<'_>, location: Option<&'a str>) -> Self {
        let active = |all: &[u32]| block.active_lanes().map(|lane| all[lane as usize]).collect();
        Self {
            location,
            lanes: block.active_lanes().collect(),
            addresses: block
                .addresses()
                .map(|lanes| lanes.map(|(_, at)| format!("{at:#x}")).collect()),
            buffer: block.buffer().map(|buffer| Buffer {
                base: format!("{:#x}", buffer.base),
                stride: buffer.stride,
                soffset: buffer.scalar_offset,
                voffsets: active(buffer.offsets),
                vindices: buffer.indices.map(active),
            }),
        }
    }
}

pub(super) fn write_event(
    out: &mut impl Write,
    (run, names): (&str, Names<'_>),
    wave: &Wave,
    event: Event<'_>,
) -> io::Result<()> {
    let (kind, id, payload, block) = match event {
        Event::Start { .. } => ("start", None, None, None),
        Event::Enter { id, .. } => ("enter", Some(id), None, None),
        Event::Exit { id, unclosed: false, .. } => ("exit", Some(id), None, None),
        Event::Exit { id, unclosed: true, .. } => ("unclosed", Some(id), None, None),
        Event::Point { id, payload, .. } => ("point", Some(id), Some(payload), None),
        Event::Addresses { id, block, .. } => ("addresses", Some(id), None, Some(block)),
        Event::End { .. } => ("end", None, None, None),
        _ => return Ok(()),
    };
    let Slot { engine: se, cu, simd, wave: slot } = wave.slot;
    let name = id.map(|id| names.stored(wave.kernel, Some(id)));
    let line = Line {
        run,
        se,
        cu,
        simd,
        slot,
        kernel: &names.stored(wave.kernel, None),
        cycle: event.time(),
        event: kind,
        id: id.map(|id| id.get()),
        name: name.as_deref(),
        payload,
        lanes: block.map(|block| Lanes::new(&block, names.location(wave.kernel, id))),
    };
    serde_json::to_writer(&mut *out, &line)?;
    out.write_all(b"\n")
}
