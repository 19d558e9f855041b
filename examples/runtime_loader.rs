//! What a runtime does to launch a kernel: from any bytes to the code object for its device, and
//! the place of each argument.
//!
//! ```text
//! cargo run --example runtime_loader -- tests/fixtures/bin/libdemo.so gfx90a:sramecc+:xnack- fill
//! ```

use std::error::Error;

use gfxkit::{Binary, Selection};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, device, name] = arguments.as_slice() else {
        return Err("usage: runtime_loader FILE DEVICE KERNEL".into());
    };
    let bytes = std::fs::read(path)?;
    let binary = Binary::parse(&bytes)?;

    // A library has a bundle for each translation unit, and the device gets one entry of each.
    for module in Selection::device(device.parse()?).modules(&binary) {
        let module = module?;
        let Some(kernel) = module.kernel(name)? else { continue };
        let image: &[u8] = module.code_object().data();
        println!("load {} bytes, and look up {:?}", image.len(), kernel.symbol());

        let size = kernel.kernarg_size().ok_or("the kernel states no argument size")?;
        println!("allocate {size} bytes of arguments");
        for argument in kernel.arguments() {
            let argument = argument?;
            let (offset, size) =
                argument.offset.zip(argument.size).ok_or("an argument has no place")?;
            let filled_by = if argument.is_hidden() { "runtime" } else { "caller" };
            let kind = argument.kind_name().unwrap_or("unknown").escape_debug();
            println!(
                "  {offset:>3}..{:<3} {filled_by:<7} {kind}",
                u64::from(offset) + u64::from(size)
            );
        }
        return Ok(());
    }
    Err(format!("{path} has no kernel {name} for {device}").into())
}
