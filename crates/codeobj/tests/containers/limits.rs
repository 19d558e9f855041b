//! Input that claims more than it may.

use amdgpu_codeobj::bundle::compressed::Version;
use amdgpu_codeobj::kpack::Kpack;
use amdgpu_codeobj::{Binary, BundleWriter, ErrorKind, Limits, Method};
use gfxkit_test_support::fixture;

use crate::support::{archive, first_error, packed_bundle, patched, words};

#[track_caller]
fn exceeded(kind: ErrorKind) -> &'static str {
    let ErrorKind::LimitExceeded { what, .. } = kind else { panic!("{kind}") };
    what
}

#[test]
fn a_huge_entry_count_is_refused() {
    let bytes = patched(fixture("plain.hipfb"), 24, &words(&[1 << 60]));
    assert_eq!(exceeded(first_error(&bytes)), "the bundle's entry count");
}

#[test]
fn an_expanded_size_must_be_allowed_possible_and_true() {
    let claiming = |size: u64| first_error(&patched(fixture("ccob-v3.hipfb"), 16, &words(&[size])));
    assert_eq!(exceeded(claiming(1 << 40)), "the expanded size");
    assert!(claiming(1 << 33).to_string().contains("cannot expand to 8589934592"));
    assert!(claiming(20_000).to_string().contains("not the stated 20000"));

    let zeros = vec![0; 2 << 20];
    let mut writer = BundleWriter::new();
    writer.add_with_id("hip-amdgcn-amd-amdhsa--gfx942", &zeros).unwrap();
    let small = writer.compressed(Method::Zstd, Version::V3).unwrap();
    let mut limits = Limits::default();
    limits.expanded_size = 1 << 20;
    let error = Binary::parse_with(&small, &limits).unwrap().entries().next().unwrap().unwrap_err();
    assert_eq!(exceeded(error.kind().clone()), "the expanded size");
}

#[test]
fn entries_may_share_a_payload_but_not_multiply_it() {
    let code = fixture("small.hsaco");
    let sharing = |count| {
        packed_bundle(&vec![("hip-amdgcn-amd-amdhsa--gfx942", 0..code.len()); count], &code)
    };
    assert_eq!(Binary::parse(&sharing(3)).unwrap().entries().flatten().count(), 3);
    assert_eq!(exceeded(first_error(&sharing(500))), "the size of overlapping bundle entries");
}

#[test]
fn deep_nesting_is_refused() {
    let nested = (0..100).fold(fixture("small.hsaco"), |inner, _| archive(&[("a", &inner)]));
    assert_eq!(exceeded(first_error(&nested)), "the nesting of archives");

    let kpack = [&b"KPAK\x01\0\0\0"[..], &words(&[16]), b"\x81\xa1x", &[0x91; 100_000]].concat();
    let error = Kpack::parse(&kpack, &Limits::default()).unwrap_err();
    assert_eq!(exceeded(error.kind().clone()), "the nesting of a kpack table");
}

#[test]
fn a_scan_gives_up_on_endless_false_starts() {
    let header = patched(fixture("small.hsaco")[..64].to_vec(), 40, &words(&[1 << 40]));
    let bytes = [vec![0], header.repeat(5000)].concat();
    let error = Binary::scan(&bytes, &Limits::default()).unwrap_err();
    assert_eq!(exceeded(error.kind().clone()), "the number of false starts");
}

/// An ELF program with no sections, whose one segment is loaded at the address of its offset.
fn program(machine: u16, segment_type: u64, content: &[u8]) -> Vec<u8> {
    let size = content.len() as u64;
    let identity = words(&[0x01_0102_464c_457f, 0, 1 << 32 | u64::from(machine) << 16 | 2]);
    let header = words(&[0, 64, 0, 56 << 48 | 64 << 32, 1]);
    let segment = words(&[segment_type, CONTENT, CONTENT, CONTENT, size, size, 8]);
    [&identity, &header, &segment, content].concat()
}

/// Where [`program`] puts its content.
const CONTENT: u64 = 120;

/// A program that holds `data`, then a wrapper for each offset into it and kpack index.
fn wrapping(magic: &[u8; 4], data: &[u8], wrappers: impl Iterator<Item = (u64, u64)>) -> Vec<u8> {
    let mut content = data.to_vec();
    content.resize(data.len().next_multiple_of(8), 0);
    for (offset, index) in wrappers {
        content.extend([magic, &[1, 0, 0, 0][..], &words(&[CONTENT + offset, index])].concat());
    }
    program(62, 1, &content)
}

#[test]
fn overlap_is_refused_before_any_payload_is_read() {
    // With no machine in the header, only the notes can tell whether this is a code object.
    let notes = program(0, 4, &vec![0; 12 * 50_000]);
    let bytes = packed_bundle(&vec![("hip", 0..notes.len()); 50_000], &notes);
    assert_eq!(exceeded(first_error(&bytes)), "the size of overlapping bundle entries");
}

#[test]
fn wrappers_may_not_lead_to_endless_false_starts() {
    for magic in [b"FPIH", b"HIPK"] {
        let pointing = |count| wrapping(magic, &[1; 5000], (0..count).map(|offset| (offset, 0)));
        assert_eq!(Binary::parse(&pointing(3)).unwrap().bundles().len(), 3);
        assert_eq!(exceeded(first_error(&pointing(5000))), "the number of false starts");
    }
}

#[test]
fn wrappers_may_not_multiply_a_kpack_reference_or_its_entries() {
    let reference = |paths: u16| {
        let start = b"\x82\xabkernel_name\xa1a\xb2kpack_search_paths\xdc";
        [start, &paths.to_be_bytes()[..], &vec![0xa0; paths.into()]].concat()
    };
    let sharing = |paths| wrapping(b"HIPK", &reference(paths), (0..100).map(|index| (0, index)));
    assert_eq!(Binary::parse(&sharing(4)).unwrap().bundles().len(), 100);
    assert_eq!(exceeded(first_error(&sharing(60_000))), "the size of overlapping bundles");

    let copies = (0..3).map(|copy| (copy * reference(1).len() as u64, 0));
    let one_key = wrapping(b"HIPK", &reference(1).repeat(3), copies);
    assert_eq!(Binary::parse(&one_key).unwrap().bundles().len(), 1);
}

#[test]
fn names_that_are_copied_are_held_to_the_limit() {
    let mut limits = Limits::default();
    limits.id_length = 20;
    let error = Binary::parse_with(&fixture("rdc-old.o"), &limits).unwrap_err();
    assert_eq!(exceeded(error.kind().clone()), "the length of an entry ID");

    let nested = |depth| {
        let bytes =
            (0..depth).fold(fixture("small.hsaco"), |inner, _| archive(&[("eight.ar", &inner)]));
        Binary::parse_with(&bytes, &limits).unwrap().entries().next().unwrap().map(drop)
    };
    assert_eq!(nested(2), Ok(()));
    assert_eq!(exceeded(nested(3).unwrap_err().kind().clone()), "the length of a member's name");
}
