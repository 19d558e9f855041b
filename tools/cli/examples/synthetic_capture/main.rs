//! Writes a synthetic capture, laid out as `rocprofv3 --att` lays out a real one.
//!
//! ```text
//! cargo run -p gfxkit-cli --example synthetic_capture -- DIR [RECORDS]
//! gfxkit trace DIR --flamegraph flame.svg
//! ```
//!
//! The marker pass instruments a small kernel and the wave interpreter runs it. No GPU is involved,
//! so the times say nothing about hardware. `SQTT_*` variables change the instrumentation.

mod capture;
mod kernel;

use std::error::Error;

use gfxkit::markers::config::Config;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("usage: synthetic_capture DIR [RECORDS]")?;
    let at_least = std::env::args().nth(2).map_or(Ok(0), |records| records.parse())?;
    let defaults = [("SQTT_INSTRUMENT_FUNCTIONS", "8"), ("SQTT_INSTRUMENT_BARRIERS", "on")];
    let defaults = defaults.map(|(name, value)| (name.to_owned(), value.to_owned()));
    let environment = std::env::vars_os()
        .map(|(name, value)| (name.to_string_lossy().into(), value.to_string_lossy().into()));
    let config = Config::from_pairs(defaults.into_iter().chain(environment))?;
    let records = capture::write(folder.as_ref(), &config, at_least)?;
    println!("wrote {records} synthetic records");
    Ok(())
}
