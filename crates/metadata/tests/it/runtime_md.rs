//! Binary RuntimeMD streams, byte by byte.

use amdgpu_metadata::ValueKind::{DynamicSharedPointer, GlobalBuffer, Image, Pipe, Queue};
use amdgpu_metadata::{ErrorKind, Format, Metadata, Note, RuntimeMdRevision, ValueKind};

use crate::{first_error, inputs, kernels, open};

/// A version record and one kernel whose arguments have these records.
fn stream(arguments: &[&[u8]]) -> Vec<u8> {
    let arguments = arguments.iter().flat_map(|records| [&[7], *records, &[8]].concat());
    [1, 0, 1, 4].into_iter().chain(arguments).chain([5]).collect()
}

fn reading(metadata: &Metadata<'_>) -> (Option<RuntimeMdRevision>, Vec<ValueKind>) {
    let arguments = kernels(metadata)[0].args.to_vec().unwrap();
    let kinds = arguments.iter().map(|argument| argument.value_kind.unwrap()).collect();
    (metadata.header().unwrap().runtime_md_revision, kinds)
}

#[test]
fn the_revision_decides_what_a_kind_means() {
    use RuntimeMdRevision::{A, B, C};
    let read = |arguments: &[&[u8]]| reading(&open(Format::RuntimeMd, &stream(arguments)));
    // Key 13 is the kind, 15 the address space (3 is local), 16 the access, 20 the pipe flag.
    assert_eq!(read(&[&[13, 1, 15, 1]]), (None, vec![GlobalBuffer]));
    assert_eq!(read(&[&[13, 1, 15, 3]]), (Some(A), vec![DynamicSharedPointer]));
    assert_eq!(read(&[&[13, 2, 15, 1], &[13, 4]]), (Some(A), vec![Image, Queue]));
    assert_eq!(read(&[&[13, 4, 16, 0], &[13, 1, 20]]), (Some(A), vec![Queue, Pipe]));
    assert_eq!(read(&[&[13, 1, 15, 3, 32, 4, 0, 0, 0]]), (Some(B), vec![DynamicSharedPointer]));
    assert_eq!(read(&[&[13, 2, 15, 3]]), (Some(C), vec![DynamicSharedPointer]));
    assert_eq!(read(&[&[13, 4, 16, 1], &[13, 6]]), (Some(C), vec![Image, Queue]));

    let bytes = stream(&[&[13, 4, 16, 0]]);
    let in_note = Metadata::new(Note::from_elf(b"AMD", 7, &bytes));
    assert_eq!(reading(&in_note), (Some(C), vec![Image]));
}

#[test]
fn each_kernel_takes_the_language_in_force() {
    let bytes = [4, 5, 2, 1, 3, 120, 0, 4, 5, 2, 3, 4, 5];
    let kernels = kernels(&open(Format::RuntimeMd, &bytes));
    let languages = kernels.iter().map(|k| (k.language.as_deref(), k.language_version));
    let version = Some([1, 2]);
    assert!(languages.eq([(None, None), (Some("HCC"), version), (Some("OpenCL C++"), version)]));
}

#[test]
fn numbers_out_of_range_are_kept() {
    let bytes = stream(&[&[13, 16, 14, 99, 0]]);
    let argument = &kernels(&open(Format::RuntimeMd, &bytes))[0].args.to_vec().unwrap()[0];
    assert_eq!((argument.value_kind, argument.value_type), (None, None));
    assert_eq!(argument.unknown.get("amd.ArgKind"), Some(&16u32.into()));
    assert_eq!(argument.unknown.get("amd.ArgValueType"), Some(&99u32.into()));
}

#[test]
fn records_out_of_place_are_errors() {
    let misplaced = |key, place| ErrorKind::MisplacedRecord { key, place };
    for (bytes, kind) in [
        (&[4, 4][..], misplaced(4, "inside a kernel")),
        (&[0, 5], misplaced(5, "outside a kernel")),
        (&[0, 29], misplaced(29, "outside a kernel")),
        (&[0, 7], misplaced(7, "outside a kernel")),
        (&[4, 8], misplaced(8, "outside an argument")),
        (&[4, 17], misplaced(17, "outside an argument")),
        (&[4, 7, 5], misplaced(5, "inside an argument")),
        (&[4, 33], ErrorKind::UnknownRecord(33)),
    ] {
        let error = first_error(&open(Format::RuntimeMd, bytes));
        assert_eq!((error.kind(), error.offset()), (&kind, bytes.len() - 1));
    }
}

#[test]
fn a_stream_that_ends_inside_a_kernel_is_an_error() {
    let write = |kernels| inputs::program(kernels).to_runtime_md().unwrap();
    let bytes = write(2);
    for length in write(1).len() + 1..bytes.len() {
        let error = first_error(&open(Format::RuntimeMd, &bytes[..length]));
        assert!(matches!(error.kind(), ErrorKind::Truncated { .. }), "{error}");
    }
}
