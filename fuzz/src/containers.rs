//! Bundles, offload binaries, archives and kpack.

use gfxkit::analysis::diff::{Diff, Snapshot};
use gfxkit::analysis::size::{Grouping, Sizes};
use gfxkit::analysis::{FatBinaryHandle, HostFunction, NameMap, Registry};
use gfxkit::codeobj::bundle::compressed::{Compressed, Version};
use gfxkit::codeobj::bundle::plain::Table;
use gfxkit::codeobj::kpack::{Kpack, KpackReference};
use gfxkit::codeobj::offload::OffloadBinary;
use gfxkit::codeobj::{Bundle, BundleWriter, Extent, Limits, Method};
use gfxkit::{Binary, Processor, TargetId};

use crate::code_object::read_entry;
use crate::{debug, keep, limits, ok, print};

const SPLIT_LIBRARY: &[u8] = include_bytes!("../../tests/fixtures/bin/libdemo-split.so");
const MEMBER: &[u8] = include_bytes!("../../tests/fixtures/bin/small.hsaco");

/// Any file, from its outermost container down to its kernels.
pub fn bundles(data: &[u8]) {
    measure(data);
    read_exact_layers(data);
    if let Some(mut binary) = ok(Binary::parse_with(data, &limits())) {
        keep((binary.format(), binary.device_code(), binary.thin_members().count()));
        binary.attach_members(|name| (name.len() % 2 == 0).then_some(MEMBER));
        binary.bundles().iter().for_each(rewrite);
        analyse(&binary);
    }
    if let Some(binary) = ok(Binary::scan(data, &limits())) {
        list(&binary);
        binary.entries().flatten().for_each(read_entry);
    }
}

/// A kpack archive, alone and attached to a library, and a reference to one.
pub fn kpack(data: &[u8]) {
    if let Some(reference) = ok(KpackReference::parse(data, 7, &limits())) {
        assert!(reference.key().ends_with("#7"));
        debug(reference);
    }
    let Some(archive) = ok(Kpack::parse(data, &limits())) else { return };
    assert!(archive.keys().is_sorted());
    debug((archive.family(), &archive));
    list(&Binary::parse_with(data, &limits()).unwrap());
    let mut library = Binary::parse_with(SPLIT_LIBRARY, &limits()).unwrap();
    library.attach_kpacks(&[archive]);
    list(&library);
    ok(Sizes::of(&library));
}

/// Asks every question that does not look inside a code object.
pub(crate) fn list(binary: &Binary<'_>) {
    debug(binary);
    for (index, bundle) in binary.bundles().iter().enumerate() {
        assert_eq!(bundle.index().0, index);
        print(bundle.format());
        keep((bundle.member(), bundle.offset(), bundle.stored_size(), bundle.kpack_reference()));
        ok(bundle.entry_for(Processor::GFX1100.into()));
        for entry in bundle.entries().filter_map(ok) {
            debug((entry, entry.stored_size(), entry.kind(), ok(entry.actual_kind())));
            if let Some(data) = ok(entry.data()) {
                assert_eq!(data.len() as u64, entry.size());
            }
        }
        ok(bundle.expand());
        ok(bundle.verify());
    }
}

/// Feeding a container in the steps that it asks for must end as feeding it whole does.
fn measure(data: &[u8]) {
    let mut known = 0;
    // Each step reads from the start again.
    for _ in 0..32 {
        match ok(Extent::of(&data[..known], &limits())) {
            Some(Extent::NeedMore(more)) if more > (data.len() - known) as u64 => return,
            Some(Extent::NeedMore(more)) => {
                assert!(more > 0);
                known += more as usize;
            }
            answer => return assert_eq!(answer, Extent::of(data, &limits()).ok()),
        }
    }
}

fn read_exact_layers(data: &[u8]) {
    if let Some(table) = ok(Table::parse(data, &limits())) {
        for payload in table.records().iter().filter_map(|record| ok(record.payload(data))) {
            assert!(payload.len() as u64 <= table.bundle_size());
        }
    }
    if let Some(compressed) = ok(Compressed::parse(data, &limits())) {
        assert!(compressed.stored_size() <= data.len() as u64);
        if let Some(expanded) = ok(compressed.expand()) {
            assert_eq!(expanded.len() as u64, compressed.header().expanded_size);
        }
    }
    if let Some(offload) = ok(OffloadBinary::parse(data, &limits())) {
        offload.images.iter().for_each(|image| keep((image.string("arch"), image.producer.name())));
    }
}

/// What the writer writes reads back the same.
fn rewrite(bundle: &Bundle<'_>) {
    let mut writer = BundleWriter::new();
    let mut added = Vec::new();
    for entry in bundle.entries().flatten().filter(|entry| entry.size() > 0).take(3) {
        let Ok(payload) = entry.data() else { continue };
        added.extend(ok(writer.add(payload)).map(|()| payload));
    }
    // Compressing is slow, so only a few inputs get it.
    let bytes = match added.first().map(|payload| payload.len() % 61) {
        None => return,
        Some(0) => writer.compressed(Method::Zstd, Version::V3).unwrap(),
        Some(1) => writer.compressed(Method::Zlib, Version::V2).unwrap(),
        Some(_) => writer.plain(),
    };
    let binary = Binary::parse_with(&bytes, &Limits::default()).unwrap();
    assert!(binary.entries().map(|entry| entry.unwrap().data().unwrap()).eq(added));
}

fn analyse(binary: &Binary<'_>) {
    if let Some(sizes) = ok(Sizes::of(binary)) {
        let by_target = sizes.by_target().iter().map(|(_, usage)| usage.bytes()).sum::<u64>();
        assert_eq!(sizes.total().bytes(), by_target);
        keep((sizes.groups(Grouping::Template), sizes.groups_by_target(Grouping::Kernel)));
    }
    if let Some(snapshot) = ok(Snapshot::of(binary)) {
        assert!(Diff::between(&snapshot, &snapshot).changes().is_empty());
        keep(Diff::between(&snapshot, &Snapshot::default()).lost_targets());
    }
    ok(NameMap::for_device(binary, TargetId::new(Processor::GFX1100)));
    let (mut registry, handle) = (Registry::new(), FatBinaryHandle(1));
    ok(registry.register_fat_binary(handle, binary));
    registry.register_function(handle, HostFunction(2), "scale").unwrap();
    assert!(registry.unregister_fat_binary(handle) && registry.iter().len() == 0);
}
