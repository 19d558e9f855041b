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
