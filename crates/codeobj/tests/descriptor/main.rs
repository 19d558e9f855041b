//! Kernel descriptors and headers.

mod directives;
mod fields;
mod header;

use std::process::Command;

use amdgpu_target::Processor;
use gfxkit_test_support::{read, run};
use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSection};
use tempfile::NamedTempFile;

/// `llvm-mc`, set up for one target.
struct Assembler<'a> {
    triple: &'a str,
    processor: Processor,
    features: &'a str,
}

impl Assembler<'_> {
    /// The source as `llvm-mc` prints it, with every default spelled out.
    fn listing(&self, source: &str) -> String {
        self.run(source, &[])
    }

    /// The bytes that the source puts in a section.
    fn section(&self, source: &str, name: &str) -> Vec<u8> {
        let output = NamedTempFile::new().unwrap();
        self.run(source, &["-filetype=obj", "-o", output.path().to_str().unwrap()]);
        let bytes = read(&output);
        let object = ElfFile64::<LittleEndian>::parse(&*bytes).unwrap();
        object.section_by_name(name).unwrap().data().unwrap().to_vec()
    }

    fn run(&self, source: &str, options: &[&str]) -> String {
        let input = NamedTempFile::new().unwrap();
        std::fs::write(&input, source).unwrap();
        let target =
            ["-triple", self.triple, "-mcpu", self.processor.as_str(), "-mattr", self.features];
        run(Command::new("llvm-mc-22").args(target).args(options).arg(input.path()))
    }
}
