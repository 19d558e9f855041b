use std::collections::BTreeMap;

use amdgpu_codeobj::Binary;
use amdgpu_codeobj::host::{
    BundleLocation, HostFile, HostRegistrations, Registrations, Route, Unresolved,
};
use gfxkit_test_support::fixture;

use crate::{COUNT, find, names, registrations};

const DEMO: [&str; 7] = [
    "fill",
    "_ZN4demo4axpyIfEEviT_PKS1_PS1_",
    "_ZN4demo4axpyIdEEviT_PKS1_PS1_",
    "_ZN4demo10reduce_sumIfLi256EEEviPKT_PS1_",
    "_ZN4demoL9transposeENS_5ShapeEPKfPf",
    "_ZN4demo4gemmILi4ELi4EEEvNS_5ShapeEPKfS3_Pf",
    "_ZN4demo4gemmILi16ELi12EEEvNS_5ShapeEPKfS3_Pf",
];
const BOTH: [&str; 4] = ["scale", COUNT[0], COUNT[1], COUNT[2]];
const RDC: [&str; 4] = ["scale", COUNT[0], "_ZL5resetv.intern.3b220e78042a94e2", COUNT[2]];

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

#[test]
fn every_kind_of_file_gives_all_its_kernels() {
    for (name, route, expected) in [
        ("libdemo.so", Route::Constructor, &DEMO[..]),
        ("libdemo-compressed.so", Route::Constructor, &DEMO),
        ("libdemo-split.so", Route::Constructor, &DEMO),
        ("libno-sections.so", Route::Constructor, &BOTH),
        ("demo.dll", Route::Constructor, &BOTH),
        ("demo-split.dll", Route::Constructor, &BOTH),
        ("host.o", Route::Constructor, &["scale"]),
        ("host.obj", Route::Constructor, &COUNT),
        ("host-bigobj.obj", Route::Constructor, &COUNT),
        ("rdc-old.o", Route::Constructor, &["scale"]),
        ("librdc-old.so", Route::Constructor, &RDC),
        ("rdc-new.o", Route::Table, &["scale"]),
        ("librdc-new.so", Route::Table, &RDC),
        ("libaarch64.so", Route::Symbol, &BOTH),
        ("libpowerpc64le.so", Route::Symbol, &BOTH),
        ("libriscv64.so", Route::Symbol, &BOTH),
        ("libloongarch64.so", Route::Symbol, &BOTH),
        ("libopenmp.so", Route::Table, &[]),
        ("libdemo.debug", Route::Symbol, &[]),
        ("no-device-32.o", Route::Symbol, &[]),
    ] {
        let bytes = fixture(name);
        let all = registrations(&bytes);
        assert_eq!(all.unresolved, [], "{name}");
        assert_eq!(sorted(names(&all)), sorted(expected.iter().copied()), "{name}");
        for found in all.found {
            assert_eq!(found.route, route, "{name}");
            assert_ne!(found.stub.unwrap(), found.key, "{name}");
        }
    }
}

#[test]
fn code_and_tables_agree_with_symbols() {
    let addresses = |all: Registrations<'_>| sorted(all.found.iter().map(|r| (r.key, r.stub)));
    for name in ["libdemo.so", "host.o", "librdc-old.so", "librdc-new.so", "rdc-new.o"] {
        let bytes = fixture(name);
        let by_symbols = HostFile::parse(&bytes).unwrap().registrations_from_symbols().unwrap();
        assert_eq!(addresses(registrations(&bytes)), addresses(by_symbols), "{name}");
    }
}

#[test]
fn kernels_are_tied_to_their_bundles() {
    let bundles = |bytes| Vec::from_iter(registrations(bytes).found.iter().map(|r| r.bundle));
    let offsets = |bytes| {
        let starts = memchr::memmem::find_iter(bytes, b"__CLANG_OFFLOAD_BUNDLE__");
        Vec::from_iter(starts.map(|at| Some(BundleLocation::Offset(at as u64))))
    };
    let units = [0, 0, 0, 0, 1, 1, 1];
    let [demo, split, table, object] =
        ["libdemo.so", "libdemo-split.so", "librdc-new.so", "rdc-old.o"].map(fixture);
    assert_eq!(bundles(&demo), units.map(|unit| offsets(&demo)[unit as usize]));
    assert_eq!(bundles(&split), units.map(|unit| Some(BundleLocation::Kpack(unit))));
    assert_eq!(bundles(&table), [offsets(&table)[0]; 4]);
    assert_eq!(bundles(&object), [None]);
}

#[test]
fn symbols_of_a_stripped_library_are_reported_as_incomplete() {
    let bytes = fixture("libdemo-compressed.so");
    let all = HostFile::parse(&bytes).unwrap().registrations_from_symbols().unwrap();
    assert_eq!(all.found.len(), 6);
    assert!(!names(&all).contains(&"_ZN4demoL9transposeENS_5ShapeEPKfPf"));
    assert!(matches!(all.unresolved[..], [Unresolved::Wrapper(_), Unresolved::Wrapper(_)]));
}

#[test]
fn a_call_with_unknown_arguments_is_reported() {
    // `mov r9, r8` passes the name. Make it `mov r9, r10`.
    let mut bytes = fixture("demo.dll");
    let at = find(&bytes, b"\x4d\x89\xc1\xe8");
    bytes[at + 2] = 0xd1;
    let all = registrations(&bytes);
    assert_eq!(all.found.len(), 3);
    // `.text` is at offset 0x400 and address 0x180001000.
    assert_eq!(all.unresolved, [Unresolved::Call(0x1_8000_0c00 + at as u64 + 3)]);
}

#[test]
fn symbols_fill_in_for_a_call_that_cannot_be_resolved() {
    // The same with `lea rcx, [name]`, which becomes `lea rax, [name]`.
    let mut bytes = fixture("libdemo.so");
    let at = find(&bytes, b"\x48\x89\xdf\x48\x89\xca\x41\xb8\xff\xff\xff\xff");
    bytes[at - 5] = 0x05;
    let all = registrations(&bytes);
    assert!(matches!(all.unresolved[..], [Unresolved::Call(_)]));
    assert_eq!(sorted(names(&all)), sorted(DEMO));
    assert_eq!(all.found.iter().filter(|found| found.route == Route::Symbol).count(), 1);
}

#[test]
fn calls_are_recognised_without_their_import() {
    for (name, count) in [("libdemo-compressed.so", 7), ("demo.dll", 4)] {
        let mut bytes = fixture(name);
        let at = find(&bytes, b"__hipRegisterFunction");
        bytes[at] = b'x';
        assert_eq!(registrations(&bytes).found.len(), count, "{name}");
    }
}

/// Each registration of a binary as `member bundle name`.
fn tied(hosts: Vec<amdgpu_codeobj::Result<HostRegistrations<'_>>>) -> Vec<String> {
    let rows = hosts.into_iter().map(Result::unwrap).flat_map(|host| {
        let member = host.member.unwrap_or_default();
        host.found
            .into_iter()
            .map(move |(it, bundle)| format!("{member} {} {}", bundle.unwrap(), it.name))
    });
    sorted(rows)
}

#[test]
fn registrations_get_the_numbers_of_their_bundles() {
    let of = |name| tied(Binary::parse(&fixture(name)).unwrap().registrations());
    let two_units = [" 0 scale", " 1 _Z5counti", " 1 _ZL5resetv", " 1 _Z5storeIiEvPT_"];
    for name in ["demo.dll", "demo-split.dll", "libno-sections.so", "libaarch64.so"] {
        assert_eq!(of(name), sorted(two_units), "{name}");
    }
    assert_eq!(of("small.hsaco"), [""; 0]);

    let members = [
        "host.o 0 scale",
        "a-member-with-a-long-name.o 1 _Z5counti",
        "a-member-with-a-long-name.o 1 _ZL5resetv",
        "a-member-with-a-long-name.o 1 _Z5storeIiEvPT_",
        "rdc-old.o 2 scale",
        "rdc-new.o 3 scale",
    ];
    assert_eq!(of("libmixed-gnu.a"), sorted(members));
    assert_eq!(of("libmixed-bsd.a"), sorted(members));
}

#[test]
fn a_thin_archive_needs_its_members() {
    let bytes = fixture("libmixed-thin.a");
    let mut binary = Binary::parse(&bytes).unwrap();
    assert!(matches!(binary.registrations()[..], [Err(_), Err(_), Err(_), Err(_)]));

    let read = |path: &[u8]| (path.to_vec(), fixture(str::from_utf8(path).unwrap()));
    let members = BTreeMap::from_iter(binary.thin_members().map(read));
    let content = |path: &[u8]| members.get(path).map(Vec::as_slice);
    binary.attach_members(content);
    let hosts = binary.registrations();
    assert_eq!(tied(hosts), ["host.o 0 scale", "rdc-new.o 1 scale"]);
}

#[test]
fn a_cut_archive_is_an_error_beside_what_is_left() {
    let bytes = fixture("libmixed-gnu.a");
    let hosts = Binary::parse(&bytes[..bytes.len() / 2]).unwrap().registrations();
    assert!(hosts.iter().any(Result::is_err) && hosts.iter().any(Result::is_ok));
}
