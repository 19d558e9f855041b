use amdgpu_codeobj::host::{Error, HostFile, SectionKind, WrapperKind};
use gfxkit_test_support::fixture;
use memchr::memmem;

use crate::find;

const PLAIN: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__\x03\0";
const PLAIN_PAIR: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__\x02\0";
const PLAIN_DEMO: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__\x06\0";
const COMPRESSED: &[u8] = b"CCOB\x03\0";

#[test]
fn wrappers_point_at_the_bundles() {
    for (name, magic, count) in [
        ("libdemo.so", PLAIN_DEMO, 2),
        ("libdemo-compressed.so", COMPRESSED, 2),
        ("libaarch64.so", COMPRESSED, 2),
        ("libpowerpc64le.so", COMPRESSED, 2),
        ("libriscv64.so", COMPRESSED, 2),
        ("libloongarch64.so", COMPRESSED, 2),
        ("libno-sections.so", COMPRESSED, 2),
        ("librdc-new.so", PLAIN, 1),
        ("host.o", PLAIN, 1),
        ("demo.dll", PLAIN_PAIR, 2),
        ("host.obj", PLAIN_PAIR, 1),
        ("host-bigobj.obj", PLAIN_PAIR, 1),
    ] {
        let bytes = fixture(name);
        let file = HostFile::parse(&bytes).unwrap();
        let expected: Vec<_> = memmem::find_iter(&bytes, magic).map(|at| at as u64).collect();
        assert_eq!(expected.len(), count, "{name}");
        let wrappers = file.wrappers().unwrap();
        let targets: Vec<_> = wrappers.iter().map(|wrapper| wrapper.target.unwrap()).collect();
        assert_eq!(Vec::from_iter(targets.iter().map(|t| t.offset)), expected, "{name}");
        assert!(targets.iter().all(|target| target.data.starts_with(magic)), "{name}");
        assert_eq!(file.device_sections().unwrap()[0].offset, expected[0], "{name}");
        assert!(!file.is_split(), "{name}");
    }
}

#[test]
fn sections_are_told_apart() {
    let entry = |id: &'static str| SectionKind::BundleEntry { id: id.as_bytes() };
    let entries = [
        entry("hip-amdgcn-amd-amdhsa--gfx1100"),
        entry("hip-amdgcn-amd-amdhsa--gfx942"),
        entry("host-x86_64-pc-linux-gnu-"),
    ];
    for (name, expected) in [
        ("libdemo.so", &[SectionKind::Bundles][..]),
        ("libno-sections.so", &[SectionKind::BundleAt; 2]),
        ("rdc-old.o", &entries),
        ("rdc-new.o", &[SectionKind::OffloadBinaries]),
        ("libopenmp.so", &[SectionKind::OffloadBinaries]),
        ("libno-device.so", &[]),
        ("libembedded.so", &[]),
        ("no-device-32.o", &[]),
    ] {
        let bytes = fixture(name);
        let sections = HostFile::parse(&bytes).unwrap().device_sections().unwrap();
        assert_eq!(Vec::from_iter(sections.iter().map(|s| s.kind)), expected, "{name}");
        assert!(sections.iter().all(|section| section.data.is_some()), "{name}");
    }
}

#[test]
fn split_and_stripped_code_is_absent() {
    for (name, split) in [("libdemo-split.so", 2), ("demo-split.dll", 2), ("libdemo.debug", 0)] {
        let bytes = fixture(name);
        let file = HostFile::parse(&bytes).unwrap();
        assert_eq!(file.device_sections().unwrap()[0].data, None, "{name}");
        assert_eq!(file.is_split(), split > 0, "{name}");
        let wrappers = file.wrappers().unwrap();
        assert_eq!(wrappers.len(), split, "{name}");
        for (wrapper, index) in wrappers.iter().zip(0..) {
            assert_eq!(wrapper.kind, WrapperKind::Kpack { index });
            assert!(wrapper.target.unwrap().data.starts_with(b"\x82\xabkernel_name"));
        }
    }
}

#[test]
fn relocatable_device_code_shares_one_bundle() {
    let object = fixture("rdc-old.o");
    assert_eq!(HostFile::parse(&object).unwrap().wrappers().unwrap()[0].target, None);
    let library = fixture("librdc-old.so");
    let [first, second] = HostFile::parse(&library).unwrap().wrappers().unwrap()[..] else {
        panic!("there are two units")
    };
    assert_eq!((first.position, second.position, second.address - first.address), (0, 1, 24));
    assert_eq!(first.target.unwrap(), second.target.unwrap());
}

#[test]
fn errors_say_what_and_where() {
    assert_eq!(HostFile::parse(&fixture("plain.hipfb")).unwrap_err(), Error::NotHostFile);

    let mut bytes = fixture("demo.dll");
    let cut = HostFile::parse(&bytes[..10_000]).unwrap().device_sections().unwrap_err();
    assert!(matches!(cut, Error::Truncated { what: "device code section", file_size: 10_000, .. }));

    let at = find(&bytes, b"FPIH\x01");
    bytes[at + 8..at + 16].copy_from_slice(&0x1234_u64.to_le_bytes());
    let dangling = Error::DanglingWrapper { offset: at as u64, pointer: 0x1234 };
    assert_eq!(HostFile::parse(&bytes).unwrap().wrappers(), Err(dangling));
    bytes[at + 4] = 2;
    let unknown = Error::UnknownWrapper { offset: at as u64, magic: 0x4849_5046, version: 2 };
    assert_eq!(HostFile::parse(&bytes).unwrap().wrappers(), Err(unknown));

    let (bundles, other) = (find(&bytes, b".hip_fat"), find(&bytes, b".pdata\0"));
    bytes.copy_within(bundles..bundles + 40, other);
    let overlap = HostFile::parse(&bytes).unwrap().device_sections();
    assert!(matches!(overlap, Err(Error::Overlap { .. })));
}
