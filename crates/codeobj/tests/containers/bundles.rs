//! Plain, compressed and text bundles, offload binaries, and choosing an entry.

use std::sync::atomic::{AtomicUsize, Ordering};

use amdgpu_codeobj::bundle::compressed::Version;
use amdgpu_codeobj::{
    Allocator, Binary, BundleFormat, BundleWriter, CodeObjectUri, ErrorKind, FileOffset, Method,
    UriError,
};
use gfxkit_test_support::{fixture, seeded};
use proptest::prelude::*;

use crate::support::{list, packed_bundle, patched, words};

const COMPRESSED: [(&str, Version, Method); 5] = [
    ("ccob-v1.hipfb", Version::V1, Method::Zstd),
    ("ccob-v2.hipfb", Version::V2, Method::Zstd),
    ("ccob-v3.hipfb", Version::V3, Method::Zstd),
    ("ccob-v1-zlib.hipfb", Version::V1, Method::Zlib),
    ("ccob-v3-zlib.hipfb", Version::V3, Method::Zlib),
];

fn payloads(bytes: &[u8]) -> Vec<Vec<u8>> {
    Binary::parse(bytes)
        .unwrap()
        .entries()
        .map(|entry| entry.unwrap().data().unwrap().to_vec())
        .collect()
}

#[test]
fn every_compressed_form_holds_what_the_plain_one_does() {
    let expected = payloads(&fixture("plain.hipfb"));
    assert_eq!(expected[1], fixture("small.hsaco"));
    for (name, version, method) in COMPRESSED {
        let bytes = fixture(name);
        let binary = Binary::parse(&bytes).unwrap();
        let [bundle] = binary.bundles() else { panic!("{name}: {binary:?}") };
        assert_eq!(bundle.format(), BundleFormat::Compressed(version, method));
        assert_eq!(bundle.stored_size(), bytes.len() as u64, "{name}");
        assert!(bundle.entries().all(|entry| entry.unwrap().offset().is_none()));
        bundle.verify().unwrap();
        assert_eq!(payloads(&bytes), expected, "{name}");
    }
}

#[test]
fn bundles_of_every_form_follow_each_other_at_any_alignment() {
    let names = COMPRESSED.iter().map(|(name, ..)| *name).chain(["plain.hipfb", "ccob-v1.hipfb"]);
    let (mut bytes, mut starts) = (Vec::new(), Vec::new());
    for (index, name) in names.enumerate() {
        starts.push(Some(FileOffset(bytes.len() as u64)));
        bytes.extend(fixture(name));
        bytes.resize(bytes.len() + index * 37 % 74, 0);
    }
    let binary = Binary::parse(&bytes).unwrap();
    assert_eq!(binary.bundles().iter().map(|it| it.offset()).collect::<Vec<_>>(), starts);
    assert_eq!(payloads(&bytes).len(), 14);
}

#[test]
fn a_magic_inside_a_payload_starts_no_bundle() {
    let inner = [fixture("plain.hipfb"), fixture("ccob-v3.hipfb")].concat();
    let outer = packed_bundle(&[("hip-amdgcn-amd-amdhsa--gfx900", 0..inner.len())], &inner);
    assert_eq!(list(&outer), ["0 gfx900 other"]);
}

#[test]
fn a_bundle_expands_into_the_callers_memory_if_that_is_large_enough() {
    static OFFERED: AtomicUsize = AtomicUsize::new(0);
    let roomy: Allocator = |size| {
        let buffer = vec![0xaa; size + 99];
        OFFERED.store(buffer.as_ptr() as usize, Ordering::Relaxed);
        Some(Box::new(buffer))
    };
    let bytes = fixture("ccob-v3.hipfb");
    let tight: Allocator = |size| Some(Box::new(vec![0; size - 1]));
    for (allocator, is_used) in [(roomy, true), (tight, false)] {
        OFFERED.store(0, Ordering::Relaxed);
        let mut binary = Binary::parse(&bytes).unwrap();
        binary.set_allocator(allocator);
        binary.bundles()[0].verify().unwrap();
        let first = binary.entries().next().unwrap().unwrap().data().unwrap();
        assert_eq!(first.as_ptr() as usize == OFFERED.load(Ordering::Relaxed) + 4096, is_used);
    }
}

#[test]
fn only_verifying_finds_a_wrong_hash() {
    let bytes = patched(fixture("ccob-v3.hipfb"), 24, b"12345678");
    assert_eq!(payloads(&bytes).len(), 2);
    let error = Binary::parse(&bytes).unwrap().bundles()[0].verify().unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::HashMismatch { stated: 0x3132_3334_3536_3738, .. }));
}

#[cfg(feature = "libzstd")]
#[test]
fn listing_expands_only_the_entry_table() {
    let large: Vec<u8> = (0..1u32 << 18).flat_map(u32::to_le_bytes).collect();
    let mut writer = BundleWriter::new();
    writer.add_with_id("hipv4-amdgcn-amd-amdhsa--gfx942", &large).unwrap();
    let mut bytes = writer.compressed(Method::Zstd, Version::V3).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle..].fill(0xff);
    let binary = Binary::parse(&bytes).unwrap();
    let entry = binary.entries().next().unwrap().unwrap();
    assert_eq!(entry.size(), 1 << 20);
    assert!(matches!(entry.data().unwrap_err().kind(), ErrorKind::BadStream { .. }));
}

#[test]
fn a_table_longer_than_a_page_is_listed_whole() {
    let mut writer = BundleWriter::new();
    for index in 0..300 {
        writer.add_with_id(format!("hip-amdgcn-amd-amdhsa-env{index}-gfx942"), b"").unwrap();
    }
    for method in [Method::Zstd, Method::Zlib] {
        assert_eq!(list(&writer.compressed(method, Version::V2).unwrap()), ["0 gfx942 empty"; 300]);
    }
}

#[test]
fn an_entry_that_is_out_of_range_does_not_hide_its_neighbours() {
    let code = fixture("small.hsaco");
    let ids = ["hipv4-amdgcn-amd-amdhsa--gfx900", "hipv4-amdgcn-amd-amdhsa--gfx942"];
    let bundle = packed_bundle(&[(ids[0], 0..1 << 40), (ids[1], 0..code.len())], &code);
    let bytes = [bundle, fixture("ccob-v3.hipfb")].concat();
    let expected =
        ["0 error", "0 gfx942 code-object", "1 gfx1100 code-object", "1 gfx942 code-object"];
    assert_eq!(list(&bytes), expected);
}

#[test]
fn the_runtime_prefers_its_own_processor_then_generic_code_then_spirv() {
    let ids = [
        "hip-spirv64-amd-amdhsa--amdgcnspirv",
        "hipv4-amdgcn-amd-amdhsa--gfx9-generic",
        "hipv4-amdgcn-amd-amdhsa--gfx906:xnack+",
        "hipv4-amdgcn-amd-amdhsa--gfx90a",
        "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-\0\0",
    ];
    let chosen = |ids: &[&str], device: &str| {
        let bytes = packed_bundle(&ids.iter().map(|&id| (id, 0..1)).collect::<Vec<_>>(), b"x");
        let binary = Binary::parse(&bytes).unwrap();
        let entry = binary.bundles()[0].entry_for(device.parse().unwrap()).unwrap();
        entry.map(|entry| entry.id().unwrap().split_once("--").unwrap().1.to_owned())
    };
    assert_eq!(chosen(&ids, "gfx906:sramecc+:xnack+").unwrap(), "gfx906:xnack+");
    assert_eq!(chosen(&ids, "gfx906:sramecc+:xnack-").unwrap(), "gfx9-generic");
    assert_eq!(chosen(&ids, "gfx1100").unwrap(), "amdgcnspirv");
    assert_eq!(chosen(&ids, "gfx90a:sramecc+:xnack-").unwrap(), "gfx90a", "table order decides");
    assert_eq!(chosen(&ids[4..], "gfx90a:xnack-").unwrap(), "gfx90a:xnack-");
    assert_eq!(chosen(&ids[4..], "gfx90a"), None);
    assert_eq!(chosen(&ids[1..], "gfx908"), None);
}

#[test]
fn a_v3_entry_takes_its_features_from_the_elf_header() {
    let v3 = patched(patched(fixture("v4.hsaco"), 8, &[1]), 48, &0x22f_u32.to_le_bytes());
    let bundle = packed_bundle(&[("hip-amdgcn-amd-amdhsa-gfx906", 0..v3.len())], &v3);
    assert_eq!(list(&bundle), ["0 gfx906:sramecc+:xnack- code-object"]);
}

#[test]
fn a_text_bundle_reads_the_same_however_it_was_saved() {
    let text = String::from_utf8(fixture("text-bundle.s")).unwrap();
    let expected = payloads(text.as_bytes());
    assert_eq!(list(text.as_bytes()), ["0 gfx1100 text", "0 gfx942 text"]);
    assert!(expected.iter().all(|it| !String::from_utf8_lossy(it).contains("OFFLOAD_BUNDLE")));
    let resaved = format!("\u{feff}\n{text}\n\n").replace('\n', "\r\n");
    let mut resaved = payloads(resaved.as_bytes());
    resaved.iter_mut().for_each(|payload| payload.retain(|&byte| byte != b'\r'));
    assert_eq!(resaved, expected);
}

#[test]
fn an_offload_binary_of_version_2_has_several_entries() {
    let code = fixture("small.hsaco");
    let strings = b"triple\0arch\0amdgcn-amd-amdhsagfx942";
    let (records, text, image) = (32 + 80, 32 + 80 + 48, 200);
    let mut bytes =
        [&b"\x10\xff\x10\xad\x02\0\0\0"[..], &words(&[image + code.len() as u64, 32, 2])].concat();
    // Kind and producer, then flags: the first entry has no image, and 3 is HIP's old number.
    bytes.extend(words(&[3 << 16 | 1 << 32, records, 2, 0, 0]));
    bytes.extend(words(&[1 | 3 << 16, records, 2, image, code.len() as u64]));
    bytes.extend(words(&[text, text + 12, 17, text + 7, text + 29, 6]));
    bytes.extend(strings);
    bytes.resize(image as usize, 0);
    bytes.extend(&code);
    assert_eq!(payloads(&bytes), [code]);
    let binary = Binary::parse(&bytes).unwrap();
    assert_eq!(
        binary.entries().next().unwrap().unwrap().id(),
        Some("hip-amdgcn-amd-amdhsa--gfx942")
    );
    // A target that repeats belongs to another translation unit.
    assert_eq!(list(&bytes.repeat(2)), ["0 gfx942 code-object", "1 gfx942 code-object"]);
}

#[test]
fn the_writer_makes_the_bytes_that_clang_does() {
    let original = fixture("plain.hipfb");
    let objects = payloads(&original);
    let mut writer = BundleWriter::new();
    objects.iter().for_each(|object| writer.add(object).unwrap());
    assert!(writer.plain() == original);
    assert!(writer.add(&objects[0]).unwrap_err().to_string().contains("two entries have the ID"));
}

#[test]
fn a_uri_takes_the_numbers_of_c() {
    let uri: CodeObjectUri = "file:///a?offset=010&size=0X10".parse().unwrap();
    assert_eq!(uri.select(&[7; 24]).unwrap().len(), 16);
    assert!(uri.select(&[7; 23]).is_err());
    assert_eq!("memory://1#offset=0&size=1".parse::<CodeObjectUri>(), Err(UriError::Memory));
    assert_eq!(
        "file:///a#size=x".parse::<CodeObjectUri>(),
        Err(UriError::BadParameter("size=x".into()))
    );
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn written_bundles_read_back(
        contents in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..300), 0..5),
        form in 0..=COMPRESSED.len(),
    ) {
        let mut writer = BundleWriter::new();
        for (index, content) in contents.iter().enumerate() {
            writer.add_with_id(format!("hip-amdgcn-amd-amdhsa--gfx110{index}"), content).unwrap();
        }
        let bytes = match COMPRESSED.get(form) {
            Some(&(_, version, method)) => writer.compressed(method, version).unwrap(),
            None => writer.plain(),
        };
        Binary::parse(&bytes).unwrap().bundles()[0].verify().unwrap();
        prop_assert_eq!(payloads(&bytes), contents.clone());
    }

    #[test]
    fn uris_print_and_parse_back(path: Vec<u8>, offset: u64, size: Option<u64>) {
        let uri = CodeObjectUri { path, offset: FileOffset(offset), size };
        prop_assert_eq!(uri.to_string().parse(), Ok(uri));
    }
}
