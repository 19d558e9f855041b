#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| gfxkit_fuzz::function_maps(data));
