#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| gfxkit_fuzz::host_files(data));
