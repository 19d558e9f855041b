//! Tests of the public API.

mod damage;
mod document;
mod inputs;
mod llvm;
mod msgpack;
mod pal;
mod round_trip;
mod runtime_md;
mod samples;
mod yaml;

use amdgpu_metadata::{Error, Format, Kernel, Metadata, Note};
use object::Endianness;
use object::elf::FileHeader64;
use object::read::elf::{FileHeader, SectionHeader};

fn open(format: Format, payload: &[u8]) -> Metadata<'_> {
    Metadata::new([Note::new(format, payload)])
}

fn kernels<'data>(metadata: &Metadata<'data>) -> Vec<Kernel<'data>> {
    metadata.kernels().collect::<Result<_, _>>().unwrap()
}

fn first_error(metadata: &Metadata<'_>) -> Error {
    metadata.kernels().find_map(Result::err).expect("an error")
}

/// The metadata of a code object.
fn from_elf(file: &[u8]) -> Metadata<'_> {
    let endian = Endianness::Little;
    let sections = FileHeader64::<Endianness>::parse(file).unwrap().sections(endian, file).unwrap();
    let mut found = Vec::new();
    for section in sections.iter() {
        if sections.section_name(endian, section).unwrap() == Note::RUNTIME_SECTION.as_bytes() {
            found.push(Note::from_runtime_section(section.data(endian, file).unwrap()));
        }
        for note in section.notes(endian, file).unwrap().into_iter().flatten() {
            let note = note.unwrap();
            found.extend(Note::from_elf(note.name(), note.n_type(endian).0, note.desc()));
        }
    }
    Metadata::new(found)
}

#[test]
fn notes_are_recognised_by_name_type_and_first_byte() {
    let format = |name: &str, kind, payload: &[u8]| {
        Note::from_elf(name.as_bytes(), kind, payload).map(|note| note.format())
    };
    for (name, kind) in [("AMDGPU", 32), ("AMDGPU", 13), ("AMD", 13)] {
        assert_eq!(format(name, kind, b""), Some(Format::MessagePack));
    }
    assert_eq!(format("AMD", 7, b"\x01\x00\x01"), Some(Format::RuntimeMd));
    assert_eq!(format("AMD", 7, b"---"), Some(Format::RuntimeYaml));
    assert_eq!(format("AMD", 8, b"---"), Some(Format::RuntimeYaml));
    assert_eq!(format("AMD", 10, b"---"), Some(Format::V2Yaml));
    assert_eq!(format("AMD", 12, b""), Some(Format::PalPairs));
    for (name, kind) in [("AMD", 1), ("AMD", 11), ("AMD", 32), ("AMDGPU", 33), ("GNU", 32)] {
        assert_eq!(format(name, kind, b""), None);
    }
}

#[test]
fn views_cross_threads_and_outlive_the_metadata() {
    fn shareable<T: Send + Sync>(_: &T) {}
    let note = inputs::msgpack(2);
    let metadata = Metadata::from_msgpack(&note);
    let (mut iterator, document) = (metadata.kernels(), metadata.document());
    shareable(&(&metadata, &iterator, &document));
    drop(metadata);
    shareable(&iterator.next().unwrap().unwrap());
}
