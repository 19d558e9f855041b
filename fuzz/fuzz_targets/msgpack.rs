#![no_main]

use gfxkit::metadata::Format;

libfuzzer_sys::fuzz_target!(|data: &[u8]| gfxkit_fuzz::metadata(Format::MessagePack, data));
