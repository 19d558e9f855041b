//! Host files: their device sections, wrappers and registrations.

mod corpus;
mod damage;
mod registrations;
mod sections;
mod toolchain;

use amdgpu_codeobj::host::{HostFile, Registrations};

const COUNT: [&str; 3] = ["_Z5counti", "_ZL5resetv", "_Z5storeIiEvPT_"];

fn registrations(bytes: &[u8]) -> Registrations<'_> {
    HostFile::parse(bytes).unwrap().registrations().unwrap()
}

fn names<'a>(registrations: &'a Registrations<'_>) -> Vec<&'a str> {
    registrations.found.iter().map(|registration| &*registration.name).collect()
}

fn find(bytes: &[u8], pattern: &[u8]) -> usize {
    memchr::memmem::find(bytes, pattern).expect("the pattern is in the file")
}
