//! The kernel view, against the facts in `tests/fixtures/README.md`.

use amdgpu_analysis::codeobj::{Address, Bundle, Entry};
use amdgpu_analysis::target::{Limiter, Processor, WaveSize};
use amdgpu_analysis::{
    Binary, Kernel, Launch, Module, NameMap, Selection, demangle, demangle_without_parameters,
    kernels,
};
use gfxkit_test_support::{damaged, data, fixture, seeded};
use proptest::prelude::*;

const SPILLING: &str = "_ZN4demo4gemmILi16ELi12EEEvNS_5ShapeEPKfS3_Pf";

fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
    bytes[at..][..new.len()].copy_from_slice(new);
    bytes
}

#[test]
fn views_can_go_to_other_threads() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(
        Binary<'_>,
        Bundle<'_>,
        Entry<'_>,
        Module<'_>,
        Kernel<'_>,
        NameMap<'_>,
        amdgpu_analysis::Error,
    )>();
}

#[test]
fn compression_makes_no_difference() {
    let [plain, compressed] = ["libdemo.so", "libdemo-compressed.so"].map(|name| {
        let bytes = fixture(name);
        let binary = Binary::parse(&bytes).unwrap();
        let facts = kernels(&binary).map(Result::unwrap).map(|kernel| {
            (
                kernel.name().to_owned(),
                kernel.target(),
                kernel.vgpr_spills(),
                kernel.code().unwrap().bytes.to_vec(),
            )
        });
        facts.collect::<Vec<_>>()
    });
    assert!(plain == compressed && plain.len() == 35);
    let spills =
        plain.iter().filter(|(name, ..)| name == SPILLING).map(|(_, _, spills, _)| spills.unwrap());
    assert_eq!(spills.collect::<Vec<_>>(), [52, 52, 260, 260, 296]);
}

#[test]
fn a_selection_keeps_a_processor_an_exact_target_or_what_a_device_loads() {
    let bytes = fixture("libdemo.so");
    let binary = Binary::parse(&bytes).unwrap();
    let kept = |selection: Selection| {
        let entries = selection.entries(&binary.bundles()[0]).into_iter();
        entries.map(|it| it.unwrap().target_id().unwrap().to_string()).collect::<Vec<_>>().join(" ")
    };
    let id = |text: &str| text.parse().unwrap();
    assert_eq!(kept(Selection::target(id("gfx90a"))), "gfx90a:xnack+ gfx90a:xnack-");
    assert_eq!(kept(Selection::target(id("gfx90a:xnack-"))), "gfx90a:xnack-");
    assert_eq!(kept(Selection::target(id("gfx942:xnack-"))), "");
    assert_eq!(kept(Selection::target(id("gfx1201"))), "");
    assert_eq!(kept(Selection::device(id("gfx1201"))), "gfx12-generic");
    assert_eq!(kept(Selection::device(id("gfx942:xnack-"))), "gfx942");
    assert_eq!(kept(Selection::device(id("gfx90a"))), "gfx90a:xnack+ gfx90a:xnack-");
    assert_eq!(kept(Selection::device(id("gfx1101"))), "");
}

#[test]
fn names_and_arguments_outlive_their_kernel() {
    let bytes = fixture("plain.hipfb");
    let (binary, selection) = (Binary::parse(&bytes).unwrap(), &Selection::default());
    let names: Vec<_> = selection.kernels(&binary).map(|it| it.unwrap().into_name()).collect();
    assert_eq!(names, ["scale"; 2]);
    let mut arguments = selection.kernels(&binary).flat_map(|it| it.unwrap().arguments());
    assert_eq!(arguments.next().unwrap().unwrap().offset, Some(0));
}

#[test]
fn the_name_map_covers_every_bundle() {
    let bytes = fixture("libdemo-compressed.so");
    let binary = Binary::parse(&bytes).unwrap();
    let names = NameMap::for_device(&binary, "gfx942".parse().unwrap()).unwrap();
    assert_eq!((names.len(), names.get(&format!("{SPILLING}.kd"))), (7, Some(SPILLING)));
    assert!(NameMap::for_device(&binary, "gfx900".parse().unwrap()).unwrap().is_empty());
}

#[test]
fn an_address_leads_to_its_kernel() {
    let bytes = fixture("several-notes.hsaco");
    let module = Module::parse(&bytes).unwrap();
    let map = module.address_map().unwrap();
    assert_eq!(map.kernels().len(), 4);
    for kernel in map.kernels() {
        let code = kernel.code().unwrap();
        let end = code.entry.0 + code.bytes.len() as u64;
        for inside in [code.entry, Address(end - 1), kernel.kernel_symbol().unwrap().address] {
            assert_eq!(module.kernel_at(inside).unwrap().unwrap().name(), kernel.name());
        }
        assert_ne!(map.get(Address(end)).map(Kernel::name), Some(kernel.name()));
    }
    assert!(map.get(Address(0)).is_none());
}

#[test]
fn without_metadata_the_descriptor_answers() {
    let bytes = fixture("v5.hsaco");
    let name = "_ZN4demo10reduce_sumIfLi256EEEviPKT_PS1_";
    let described = Module::parse(&bytes).unwrap().kernel(name).unwrap().unwrap();
    let bare_bytes = replaced(bytes.clone(), b"AMDGPU\0", b"OTHERS");
    let bare = Module::parse(&bare_bytes).unwrap().kernel(name).unwrap().unwrap();
    assert!(bare.metadata().is_none());
    assert_eq!((bare.lds(), bare.wave_size()), (Some(1024), Some(WaveSize::Wave32)));
    assert_eq!(
        (bare.kernarg_size(), bare.vgprs()),
        (described.kernarg_size(), described.allocated_vgprs())
    );
    assert_eq!((bare.sgprs(), bare.vgpr_spills(), bare.arguments().count()), (None, None, 0));
}

#[test]
fn occupancy_follows_the_launch() {
    let bytes = fixture("small.hsaco");
    let kernel = Module::parse(&bytes).unwrap().kernel("scale.kd").unwrap().unwrap();
    let waves = |launch| kernel.occupancy(&launch).map(|it| (it.waves, it.limited_by)).unwrap();
    assert_eq!(waves(Launch::default()), (8, Limiter::WaveSlots));
    // Two groups of four waves fit in 64 KiB, on four SIMDs.
    let launch = Launch { workgroup_size: Some(256), dynamic_lds: 32 << 10, ..Launch::default() };
    assert_eq!(waves(launch), (2, Limiter::Lds));
    assert_eq!(waves(Launch { device: Some(Processor::GFX950), ..launch }), (2, Limiter::Lds));

    let mut future = bytes.clone();
    future[48] = 0xfe;
    let kernel = Module::parse(&future).unwrap().kernel("scale").unwrap().unwrap();
    assert_eq!((kernel.occupancy(&launch), kernel.allocated_vgprs()), (None, None));
    assert!(kernel.vgprs().is_some());
}

#[test]
fn a_pal_shader_is_a_kernel() {
    let bytes = fixture("pal.o");
    let shader = Module::parse(&bytes).unwrap().kernels().next().unwrap().unwrap();
    assert_eq!((shader.vgprs(), shader.sgprs(), shader.lds()), (Some(2), Some(2), Some(1024)));
    assert!(shader.code_size() > Some(0));
}

#[test]
fn nameless_shaders_take_the_only_function_once_a_stage() {
    const NOTE_SIZE: usize = 306;
    let start = b"\x82\xb0amdpal.pipelines";
    let pipeline = b"\x81\xb0.hardware_stages\x81\xa3.ps\x80";
    let mut note = [start, &b"\x92"[..], pipeline, pipeline, b"\xa1x\xd9"].concat();
    note.push((NOTE_SIZE - note.len() - 1) as u8);
    note.resize(NOTE_SIZE, b' ');
    let bytes = replaced(fixture("pal.o"), start, &note);
    let shaders: Vec<_> = Module::parse(&bytes).unwrap().kernels().map(Result::unwrap).collect();
    assert_eq!(Vec::from_iter(shaders.iter().map(Kernel::name)), ["_amdgpu_cs_main", ""]);
}

#[test]
fn damaged_metadata_names_its_place_and_hides_no_kernel() {
    let bytes = replaced(fixture("libdemo.so"), b"\xaeamdhsa.kernels", b"\xc1");
    let binary = Binary::parse(&bytes).unwrap();
    let (intact, errors): (Vec<_>, Vec<_>) = kernels(&binary).partition(Result::is_ok);
    assert_eq!((intact.len(), errors.len()), (35, 1));
    assert!(errors[0].as_ref().unwrap_err().to_string().starts_with("bundle 0, gfx1100: "));
}

/// The spellings are those of `llvm-cxxfilt`, less the return type.
#[test]
fn demangling_spells_as_llvm_does() {
    for (name, spelling) in [
        ("_Z1kILj256ELln3ELm4ELin1ELs2EEvv", "k<256u, -3l, 4ul, -1, (short)2>()"),
        ("_Z1kI1WIS0_IiEEEvv", "k<W<W<int>>>()"),
        ("_Z2kpIJEEvPiDpT_", "kp<>(int*)"),
        ("_Z2kpIJEiEvDpT_T0_", "kp<int>(int)"),
        ("_Z2kpI1WIiEJEEvv", "kp<W<int>>()"),
        ("_Z1kIN1n1XEEvPNT_1vE", "k<n::X>(n::X::v*)"),
        ("_Z1kIN1n1XEEvT_PNS2_1vE", "k<n::X>(n::X, n::X::v*)"),
        ("_Z1kIN1n1XEEvPKNT_1a1bE", "k<n::X>(n::X::a::b const*)"),
        ("_Z1kIN1n1XEEvRNT_1tIiEE", "k<n::X>(n::X::t<int>&)"),
        ("_Z1kIZNK1A1fEvE1LEvv", "k<A::f() const::L>()"),
        ("_ZL5resetv.intern.3b220e78042a94e2", "reset() (.intern.3b220e78042a94e2)"),
    ] {
        assert_eq!(demangle(name), spelling);
    }
    assert_eq!(demangle_without_parameters("_ZL5resetv.intern.3b220e78042a94e2"), "reset");
}

#[test]
fn demangling_leaves_other_names_alone_and_is_bounded() {
    assert_eq!(demangle_without_parameters(SPILLING), "demo::gemm<16, 12>");
    for name in ["f", "_Z", "_Zjunk", "&__copy_image_kernel"] {
        assert_eq!(demangle(name), name);
    }
    // Each parameter is a pair of the one before.
    let doubling: String = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        .chars()
        .map(|it| format!("S_IS{it}_S{it}_E"))
        .collect();
    assert!(demangle("_Z1f1PIiiES_IS0_S0_E").starts_with("f(P<int, int>, P<P<int, int>"));
    let bomb = format!("_Z1f1PIiiE{doubling}");
    assert_eq!(demangle(&bomb), bomb);
}

#[test]
#[ignore = "needs the shared samples"]
fn every_generation_of_metadata_pairs_with_its_symbols() {
    let samples: [(&str, &[&str]); 11] = [
        ("runtimemd-section-2016-08.co", &["hello_world"]),
        ("runtimeyaml-2.1-note8-2017-03.co", &["memset", "vadd"]),
        ("v2-yaml-llvm5-gfx803.o", &["scale", "opaque"]),
        ("v2-yaml-llvm6-gfx900-xnack.o", &["scale", "opaque"]),
        ("v2-yaml-llvm14-gfx906-xnack.o", &["scale", "opaque"]),
        ("v3-llvm14-gfx906.o", &["scale", "opaque"]),
        ("v4-llvm22-gfx90a.o", &["scale", "opaque"]),
        ("v5-llvm22-gfx1100.o", &["scale", "opaque"]),
        ("v6-two-notes-llvm22-gfx942.co", &["first", "second"]),
        ("pal-msgpack-llvm22-gfx1030.o", &["_amdgpu_cs_main"]),
        ("pal-pairs-llvm6-gfx900.o", &["shade"]),
    ];
    for (name, expected) in samples {
        let bytes = data(&format!("metadata/{name}"));
        let kernels: Vec<_> =
            Module::parse(&bytes).unwrap().kernels().map(Result::unwrap).collect();
        assert_eq!(kernels.iter().map(Kernel::name).collect::<Vec<_>>(), expected, "{name}");
        assert!(
            kernels
                .iter()
                .all(|it| it.code_size() > Some(0) && it.occupancy(&Launch::default()).is_some()),
            "{name}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn damage_never_panics(bytes in damaged(fixture("several-notes.hsaco"))) {
        let Ok(binary) = Binary::parse(&bytes) else { return Ok(()) };
        for kernel in kernels(&binary).flatten() {
            let _ = (kernel.agprs(), kernel.savings(&Launch::default()), kernel.arguments().count());
            prop_assert!(kernel.code_size() < Some(bytes.len() as u64));
        }
    }
}
