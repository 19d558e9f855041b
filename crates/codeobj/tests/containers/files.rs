//! Host files, archives, split libraries and embedded code.

use amdgpu_codeobj::kpack::Kpack;
use amdgpu_codeobj::{Binary, DeviceCode, ErrorKind, Limits};
use gfxkit_test_support::fixture;
use memchr::memmem;

use crate::support::{archive, first_error, kernel_names, list, listing, patched};

fn members(binary: &Binary<'_>) -> Vec<String> {
    binary.bundles().iter().map(|bundle| bundle.member().unwrap().into_owned()).collect()
}

#[test]
fn every_kind_of_host_file_gives_its_bundles() {
    let two_units = ["0 gfx942 code-object", "1 gfx942 code-object"];
    let two_targets = ["0 gfx1100 code-object", "0 gfx942 code-object"];
    let bitcode = ["0 gfx1100 bitcode", "0 gfx942 bitcode"];
    let cases: [(&str, &[&str]); 13] = [
        ("demo.dll", &two_units),
        ("demo.lib", &two_units),
        ("libaarch64.so", &two_units),
        ("libno-sections.so", &two_units),
        ("host.o", &two_targets),
        ("host-bigobj.obj", &two_units[..1]),
        ("librdc-old.so", &two_targets),
        ("librdc-new.so", &[two_targets[1], two_targets[0]]),
        ("rdc-old.o", &bitcode),
        ("rdc-new.o", &bitcode),
        ("openmp.o", &bitcode[1..]),
        ("libopenmp.so", &two_units[..1]),
        ("spirv.hipfb", &["0 gfx942 code-object", "0 - spirv"]),
    ];
    for (name, expected) in cases {
        assert_eq!(list(&fixture(name)), expected, "{name}");
    }
}

#[test]
fn an_offset_is_where_the_bytes_are() {
    for name in
        ["libdemo.so", "demo.dll", "libmixed-bsd.a", "libopenmp.so", "kpack/demo-gfx1100.kpack"]
    {
        let bytes = fixture(name);
        let binary = Binary::parse(&bytes).unwrap();
        let placed = binary.entries().map(Result::unwrap).filter_map(|it| Some((it, it.offset()?)));
        let matches =
            placed.map(|(entry, at)| bytes[at.0 as usize..].starts_with(entry.data().unwrap()));
        assert_eq!(matches.reduce(|all, one| all && one), Some(true), "{name}");
    }
}

#[test]
fn absent_stripped_and_external_code_are_three_answers() {
    let answer = |name| Binary::parse(&fixture(name)).unwrap().device_code();
    assert_eq!(answer("libdemo.so"), DeviceCode::Present);
    assert_eq!(answer("libno-device.so"), DeviceCode::Absent);
    assert_eq!(answer("no-device-32.o"), DeviceCode::Absent);
    assert_eq!(answer("libdemo.debug"), DeviceCode::Stripped);
    assert_eq!(answer("libdemo-split.so"), DeviceCode::External);
    assert_eq!(answer("demo-split.dll"), DeviceCode::External);
    assert_eq!(answer("libmixed-thin.a"), DeviceCode::External);
}

#[test]
fn another_vendors_entries_are_no_device_code() {
    let mut bytes = fixture("rdc-new.o");
    while let Some(at) = memmem::find(&bytes, b"amdgcn-amd-amdhsa") {
        bytes = patched(bytes, at, b"nvptx64-nv-cuda12");
    }
    assert_eq!(Binary::parse(&bytes).unwrap().device_code(), DeviceCode::Absent);
}

#[test]
fn the_wrappers_lead_past_a_damaged_bundle() {
    let bytes = fixture("demo.dll");
    let first = Binary::parse(&bytes).unwrap().bundles()[0].offset().unwrap();
    let bytes = patched(bytes, first.0 as usize, b"damage");
    assert_eq!(list(&bytes), ["0 error", "1 gfx942 code-object"]);
    let message = kernel_names(&bytes).unwrap_err().to_string();
    assert_eq!(
        message,
        format!("expected an offload bundle, found \"damageG_\" (at offset {first})")
    );
}

#[test]
fn archives_name_the_member_of_each_bundle() {
    for name in ["libmixed-gnu.a", "libmixed-bsd.a"] {
        let bytes = fixture(name);
        let expected =
            ["host.o", "a-member-with-a-long-name.o", "rdc-old.o", "rdc-new.o", "small.hsaco"];
        assert_eq!(members(&Binary::parse(&bytes).unwrap()), expected);
    }
    let (object, cut) = (fixture("host.o"), &fixture("host.o")[..999]);
    let inner = archive(&[("a.o", &object), ("notes.txt", b"MZ is not a program")]);
    let outer = archive(&[("cut.o", cut), ("inner.a", &inner)]);
    assert_eq!(members(&Binary::parse(&outer).unwrap()), ["cut.o", "inner.a(a.o)"]);
    assert_eq!(list(&outer), ["0 error", "1 gfx1100 code-object", "1 gfx942 code-object"]);
}

#[test]
fn a_thin_archive_takes_its_members_from_the_caller() {
    let (bytes, object, plain) =
        (fixture("libmixed-thin.a"), fixture("host.o"), fixture("no-device-32.o"));
    let mut binary = Binary::parse(&bytes).unwrap();
    binary.attach_members(|path| match path {
        b"host.o" => Some(&object),
        b"no-device-32.o" => Some(&plain),
        _ => None,
    });
    assert_eq!(
        listing(&binary),
        ["0 gfx1100 code-object", "0 gfx942 code-object", "1 error", "2 error"]
    );
    assert_eq!(binary.thin_members().collect::<Vec<_>>(), [&b"rdc-new.o"[..], b"small.hsaco"]);
    assert_eq!(binary.entries().next().unwrap().unwrap().offset(), None);
}

#[test]
fn a_split_library_with_its_archives_equals_the_whole_one() {
    let (split, whole) = (fixture("libdemo-split.so"), fixture("libdemo.so"));
    let ErrorKind::MissingKpack { key, search_paths } = first_error(&split) else { panic!() };
    assert_eq!(key, "lib/libdemo-split.so#0");
    assert_eq!(search_paths, ["kpack/demo-gfx9.kpack", "kpack/demo-@GFXARCH@.kpack"]);

    // The first lacks the key, and the last repeats targets.
    let names = ["windows", "demo-gfx1100", "demo-gfx12-generic", "demo-gfx9", "demo-gfx9"];
    let archives = names.map(|name| fixture(&format!("kpack/{name}.kpack")));
    let archives =
        archives.each_ref().map(|bytes| Kpack::parse(bytes, &Limits::default()).unwrap());
    let (mut split, whole) = (Binary::parse(&split).unwrap(), Binary::parse(&whole).unwrap());
    split.attach_kpacks(&archives);
    assert_eq!(split.device_code(), DeviceCode::Present);
    assert_eq!(listing(&split), listing(&whole));
    for (split, whole) in split.entries().flatten().zip(whole.entries().flatten()) {
        assert!(split.data().unwrap() == whole.data().unwrap());
        assert_eq!((split.size(), split.offset()), (whole.size(), None));
    }
}

#[test]
fn only_what_a_scan_adds_is_embedded() {
    let bytes = [fixture("host.o"), fixture("plain.hipfb")].concat();
    let binary = Binary::scan(&bytes, &Limits::default()).unwrap();
    assert_eq!(
        binary.bundles().iter().map(|it| it.is_embedded()).collect::<Vec<_>>(),
        [false, true]
    );
}

#[test]
fn scanning_finds_what_is_embedded_and_nothing_twice() {
    let scan = |bytes: &[u8]| listing(&Binary::scan(bytes, &Limits::default()).unwrap());
    let embedded = fixture("libembedded.so");
    assert_eq!(list(&embedded), [""; 0]);
    assert_eq!(scan(&embedded), ["0 gfx942 code-object", "1 gfx906:sramecc+:xnack- code-object"]);
    assert_eq!(scan(&fixture("libno-device.so")), [""; 0]);
    for name in
        ["libdemo.so", "libmixed-gnu.a", "small.hsaco", "kpack/demo-gfx1100.kpack", "libopenmp.so"]
    {
        assert_eq!(scan(&fixture(name)), list(&fixture(name)), "{name}");
    }
    let dump =
        [b"CCOB?".into(), fixture("ccob-v1.hipfb"), b"?".into(), fixture("plain.hipfb")].concat();
    assert_eq!(scan(&dump[1..]).len(), 4);
}

#[test]
fn code_objects_end_to_end_are_all_found() {
    let (first, second) = (fixture("v5.hsaco"), fixture("small.hsaco"));
    let both = ["0 gfx1030 code-object", "1 gfx942 code-object"];
    assert_eq!(list(&[&first, &[0; 5][..], &second].concat()), both);
    let dump = [&first, &b"other data"[..], &second].concat();
    assert_eq!(listing(&Binary::scan(&dump, &Limits::default()).unwrap()), both);
}

#[test]
fn an_archive_lists_the_bitcode_that_holds_device_code() {
    let object = fixture("rdc-old.o");
    let object = Binary::parse(&object).unwrap();
    let device = object.entries().next().unwrap().unwrap().data().unwrap();
    let bytes = archive(&[
        ("device.bc", device),
        ("host.o", b"BC\xc0\xde main x86_64-pc-linux-gnu"),
        ("lto.o", b"BC\xc0\xde __hip_fatbin_wrapper x86_64-pc-linux-gnu"),
    ]);
    assert_eq!(members(&Binary::parse(&bytes).unwrap()), ["device.bc", "lto.o"]);
}
