//! Finds registers by name on the GPU that an IP discovery binary describes.
//!
//! ```sh
//! cargo run --example register_lookup -- crates/regoffsets/tests/sample_discovery.bin GRBM_GFX_INDEX
//! ```

use std::error::Error;
use std::process::ExitCode;

use gfxkit::regoffsets::{Discovery, IpBlock};

fn look_up() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let path = arguments.next().ok_or("usage: register_lookup DISCOVERY_BINARY NAME...")?;
    let bytes = std::fs::read(path)?;

    let table = Discovery::parse(&bytes)?.table()?;
    let names = table.register_names()?;
    println!("GC {}, with the names of {}", names.gc_version(), names.header());

    for name in arguments {
        let found = names.get(&name.to_string_lossy())?;
        for gc in table.instances_of(IpBlock::Gc) {
            let address = table.resolve(found.register.with_instance(gc.number()))?;
            let (name, instance, byte) = (found.name, gc.number(), address.to_bytes());
            println!("{name} of GC {instance}: dword {address}, byte {byte}");
            if let Some(window) = address.pm4_window() {
                println!("  PM4 {window} offset {:#X}", address.pm4_offset(window)?.0);
            }
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    look_up()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
