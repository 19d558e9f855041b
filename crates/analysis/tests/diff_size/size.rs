use amdgpu_analysis::codeobj::BundleWriter;
use amdgpu_analysis::size::{FileIndex, Grouping, Measurement, Part, Rereading, Sizes, Survey};
use amdgpu_analysis::{Binary, kernels};
use gfxkit_test_support::{damaged, fixture, seeded};
use proptest::prelude::*;

fn sizes(bytes: &[u8]) -> Sizes {
    Sizes::of(&Binary::parse(bytes).unwrap()).unwrap()
}

fn survey(files: &[&[u8]], rereading: Rereading, rereads: &mut usize) -> Sizes {
    let mut survey = Survey::default();
    for (index, bytes) in files.iter().enumerate() {
        for bundle in Binary::parse(bytes).into_iter().flat_map(Binary::into_bundles) {
            let entries: Vec<_> = bundle.entries().flatten().collect();
            survey.add(FileIndex(index), Measurement::of(&entries, rereading));
        }
    }
    survey.finish(|file| {
        *rereads += 1;
        Some(files[file.0])
    })
}

#[test]
fn the_parts_are_the_sections_that_llvm_lists() {
    let bytes = fixture("../diff/debug.hsaco");
    let total = sizes(&bytes).total();
    // From `llvm-readelf -Ss`.
    assert_eq!(total[Part::KernelCode], 128 + 224 + 108 + 100 + 52);
    assert_eq!((total.code(), total[Part::Data], total[Part::Metadata]), (0x840, 0x140, 0x7f4));
    assert_eq!(total[Part::Symbols], 0x120 + 0x64 + 0x68 + 0x7c + 0x4f8 + 0x107 + 0x3eb);
    assert_eq!(total[Part::Debug], 0x1e3d - 0x16b0);
    assert_eq!([total.bytes(), total.stored], [bytes.len() as u64; 2]);
}

#[test]
fn aliases_and_repeated_metadata_count_their_code_once() {
    let sizes = sizes(&fixture("../diff/aliases.hsaco"));
    let kernels = sizes.groups(Grouping::Kernel);
    let kernels: Vec<_> = kernels.iter().map(|it| (&*it.name, it.bytes, it.copies)).collect();
    assert_eq!(kernels, [("first", 12, 1), ("second", 0, 1)]);
    assert_eq!((sizes.total()[Part::KernelCode], sizes.total().duplicated), (12, 0));
}

#[test]
fn every_container_adds_up() {
    let files = "libdemo.so libdemo-compressed.so kpack/demo-gfx9.kpack libmixed-gnu.a \
                 spirv.hipfb text-bundle.s v5-rel.o pal.o librdc-old.so";
    for file in files.split(' ') {
        let bytes = fixture(file);
        let binary = Binary::parse(&bytes).unwrap();
        let sizes = Sizes::of(&binary).unwrap();
        for (target, usage) in sizes.by_target() {
            let entries = binary.entries().flatten().filter(|entry| entry.target() == target);
            assert_eq!(usage.bytes(), entries.map(|entry| entry.size()).sum(), "{file}");
        }
        let stored: u64 = binary.bundles().iter().map(|bundle| bundle.stored_size()).sum();
        assert_eq!(sizes.total().stored, stored, "{file}");
        let code: u64 = kernels(&binary).filter_map(|it| it.unwrap().code_size()).sum();
        for grouping in [Grouping::Kernel, Grouping::Template] {
            for groups in [sizes.groups(grouping), sizes.groups_by_target(grouping)] {
                assert_eq!(groups.iter().map(|it| it.bytes).sum::<u64>(), code, "{file}");
            }
        }
    }
}

#[test]
fn a_duplicate_has_the_same_target_name_and_code() {
    let [base, other] = ["base", "registers"].map(|it| fixture(&format!("../diff/{it}.hipfb")));
    assert_eq!(sizes(&base).total().duplicated, 0);
    let sizes = survey(&[&base, &other], Rereading::Possible, &mut 0);
    for kernel in sizes.groups_by_target(Grouping::Kernel) {
        let expected = if kernel.name == "roomy" { 0 } else { kernel.bytes / 2 };
        assert_eq!(kernel.duplicated, expected, "{kernel:?}");
    }
}

#[test]
fn the_code_of_a_large_entry_is_read_only_if_it_has_a_lookalike() {
    let bundle = |edit: fn(&mut [u8])| {
        let mut object = fixture("../diff/debug.hsaco");
        edit(&mut object);
        object.resize(1 << 20, 0);
        let mut writer = BundleWriter::new();
        writer.add(&object).unwrap();
        writer.plain()
    };
    // The 128 bytes of `cramped` start the code.
    let (one, other) = (bundle(|_| {}), bundle(|object| object[0xe00 + 127] ^= 1));
    let duplicated = |files: &[&[u8]], rereading| {
        let mut rereads = 0;
        (survey(files, rereading, &mut rereads).total().duplicated, rereads)
    };
    assert_eq!(duplicated(&[&one], Rereading::Possible), (0, 0));
    assert_eq!(duplicated(&[&one, &one], Rereading::Possible), (612, 2));
    assert_eq!(duplicated(&[&one, &other], Rereading::Possible), (612 - 128, 2));
    assert_eq!(duplicated(&[&one, &other], Rereading::Impossible), (612 - 128, 0));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damaged_objects_still_add_up(bytes in damaged(fixture("../diff/debug.hsaco"))) {
        let sizes = survey(&[&bytes], Rereading::Possible, &mut 0);
        let binary = Binary::parse(&bytes);
        let entries = binary.iter().flat_map(|it| it.entries().flatten());
        prop_assert_eq!(sizes.total().bytes(), entries.map(|it| it.size()).sum::<u64>());
        let in_kernels: u64 = sizes.groups(Grouping::Template).iter().map(|it| it.bytes).sum();
        prop_assert_eq!(in_kernels, sizes.total()[Part::KernelCode]);
    }
}
