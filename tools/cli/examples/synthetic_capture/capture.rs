//! Running the kernel on many wave slots, and writing what they send as rocprofv3's JSON.

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use gfxkit::ir::{Memory, Run, Wave};
use gfxkit::markers::config::Config;
use gfxkit::markers::funcmap::{FuncMap, Row};
use gfxkit::markers::pass::{self, Unit};
use serde::Serialize;
use serde_json::json;

use super::kernel::{self, KERNEL};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Time, value, CU, SIMD, slot and flags.
type Record = (u64, u32, u8, u8, u8, u8);

const RECORDS_PER_FILE: usize = 1 << 16;
const CYCLES_PER_TICK: u64 = 25;
const TICKS_PER_SECOND: u64 = 100_000_000;

#[derive(Serialize)]
struct Shaderdata<'a> {
    r#type: &'a str,
    begin_time: u64,
    end_time: u64,
    records_schema: [&'a str; 6],
    records_count: usize,
    records: &'a [Record],
}

/// Fills 64 wave slots again and again, until `at_least` records are written. Returns their number.
pub(crate) fn write(folder: &Path, config: &Config, at_least: usize) -> Result<usize> {
    let run = folder.join("ui_output_agent_synthetic_dispatch_1");
    fs::create_dir_all(&run)?;
    let (map, waves) = interpret(config)?;
    // A whole number of clock periods keeps packed clocks right when the waves are repeated.
    let period = config.clock.map_or(1, |layout| layout.period());
    let round =
        (waves.iter().map(|(_, run)| run.end).max().unwrap_or(0) + 1).next_multiple_of(period);

    let (mut occupancy, mut files, mut records) = (Vec::new(), Vec::new(), Vec::new());
    let (mut total, mut start) = (0, 0);
    loop {
        for &(Wave { cu, simd, slot, clock, .. }, ref sent) in &waves {
            occupancy.push((start + clock, cu, simd, slot, 1, 1));
            occupancy.push((start + sent.end, cu, simd, slot, 0, 1));
            let words = sent.trace();
            records.extend(
                words.map(|w| (start + w.time, w.word, cu, simd, slot, w.immediate.into())),
            );
        }
        start += round;
        let last = records.is_empty() || total + records.len() >= at_least;
        if last || records.len() >= RECORDS_PER_FILE {
            total += records.len();
            files.extend(write_records(&run, files.len(), &mut records)?);
            records.clear();
        }
        if last {
            break;
        }
    }

    occupancy.sort_unstable();
    let dispatches = json!({"0": "0 / 0x0", "1": KERNEL});
    save(
        &run,
        "occupancy.json",
        &json!({"0": occupancy, "dispatches": dispatches, "version": "3.0.0"}),
    )?;
    let manifest = json!({"gfxv": "navi", "gfxip": 12, "shaderdata_filenames": {"0": files}});
    save(&run, "filenames.json", &manifest)?;
    let ticks = start.div_ceil(CYCLES_PER_TICK).max(1000);
    let samples = [[0, 0], [ticks * CYCLES_PER_TICK, ticks]];
    save(
        &run,
        "realtime.json",
        &json!({"metadata": {"frequency": TICKS_PER_SECOND}, "SE0": samples}),
    )?;
    save(&run, "code.json", &code(&map))?;
    Ok(total)
}

fn interpret(config: &Config) -> Result<(FuncMap, Vec<(Wave, Run)>)> {
    let mut module = kernel::module();
    pass::early(&mut module, config).into_result()?;
    module.inline_calls(|_| true);
    module.remove_unused_functions();
    let map = pass::late(&mut module, config, Unit::Whole).into_result()?.map;

    let waves = (0..64u8).map(|index| {
        let (cu, simd, slot) = (index % 4, index / 4 % 4, index / 16);
        let wave = Wave { cu, simd, slot, clock: 37 * u64::from(index), ..Wave::default() };
        let arguments =
            [0x7F00_0000_0000, 0x7F00_1000_0000, 0x7F00_2000_0000, 4 + u64::from(index % 3)];
        Ok((wave, module.run(KERNEL, &arguments, wave, &mut Memory::default())?))
    });
    Ok((map, waves.collect::<Result<_>>()?))
}

/// Returns the file's row in the manifest.
fn write_records(
    run: &Path,
    index: usize,
    records: &mut [Record],
) -> Result<Option<(String, u64, u64)>> {
    records.sort_by_key(|record| record.0);
    let (Some(first), Some(last)) = (records.first(), records.last()) else { return Ok(None) };
    let file = Shaderdata {
        r#type: "shaderdata",
        begin_time: first.0,
        end_time: last.0,
        records_schema: ["time", "value", "cu", "simd", "wave_id", "flags"],
        records_count: records.len(),
        records,
    };
    let name = format!("shaderdata_0_{index}.json");
    save(run, &name, &file)?;
    Ok(Some((name, file.begin_time, file.end_time)))
}

/// The interpreter makes no code object, so the whole map goes into `code.json`.
fn code(map: &FuncMap) -> serde_json::Value {
    let id = |row: &Row| row.id().map_or(0, |id| id.get());
    let named = |row: &Row| {
        json!([1, id(row), row.kind().letter(), row.name(), row.location().unwrap_or(""), 0])
    };
    let with_payload = map.rows().iter().filter(|row| row.payload_words() > 0);
    json!({
        "sqtt_funcmap": Vec::from_iter(map.rows().iter().map(named)),
        "sqtt_funcmap_layout": Vec::from_iter(map.clock().map(|clock| [1, clock.bits(), clock.shift()])),
        "sqtt_funcmap_payloads": Vec::from_iter(with_payload.map(|row| [1, id(row), row.payload_words()])),
    })
}

fn save(run: &Path, name: &str, contents: &impl Serialize) -> Result<()> {
    let mut out = BufWriter::new(File::create(run.join(name))?);
    serde_json::to_writer(&mut out, contents)?;
    Ok(out.flush()?)
}
