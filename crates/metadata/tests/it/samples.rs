//! Real compiler output from 2016 to today, with the facts that its sources state.

use amdgpu_metadata::{
    AddressSpace, Format, HardwareStage, Kernel, Metadata, Program, RuntimeMdRevision, ValueKind,
};
use gfxkit_test_support::data;

use crate::{from_elf, kernels, open};

/// Each file with its format, the version that its note states, and its number of kernels.
const SAMPLES: &[(&str, Format, Option<[u32; 2]>, usize)] = &[
    ("metadata/runtimemd-section-2016-08.co", Format::RuntimeMd, Some([1, 0]), 0),
    ("metadata/runtimeyaml-2.0-note7-2017-02.co", Format::RuntimeYaml, Some([2, 0]), 0),
    ("metadata/runtimeyaml-2.1-note8-2017-03.co", Format::RuntimeYaml, Some([2, 1]), 2),
    ("metadata/v2-yaml-llvm5-gfx803.o", Format::V2Yaml, Some([1, 0]), 2),
    ("metadata/v2-yaml-llvm6-gfx900-xnack.o", Format::V2Yaml, Some([1, 0]), 2),
    ("metadata/v2-yaml-llvm14-gfx906-xnack.o", Format::V2Yaml, Some([1, 0]), 2),
    ("metadata/v3-llvm14-gfx906.o", Format::MessagePack, Some([1, 0]), 2),
    ("metadata/v4-llvm22-gfx90a.o", Format::MessagePack, Some([1, 1]), 2),
    ("metadata/v5-llvm22-gfx1100.o", Format::MessagePack, Some([1, 2]), 2),
    ("metadata/v6-llvm22-gfx12-generic.o", Format::MessagePack, Some([1, 2]), 2),
    ("metadata/v6-two-notes-llvm22-gfx942.co", Format::MessagePack, Some([1, 2]), 2),
    ("metadata/pal-pairs-llvm6-gfx900.o", Format::PalPairs, None, 1),
    ("metadata/pal-msgpack-llvm22-gfx1030.o", Format::MessagePack, None, 1),
    ("codeobj/v2-gfx803-noflags.hsaco", Format::V2Yaml, Some([1, 0]), 1),
    ("codeobj/v2-gfx900.hsaco", Format::V2Yaml, Some([1, 0]), 1),
    ("codeobj/v2-gfx900-dummy.hsaco", Format::V2Yaml, Some([1, 0]), 1),
    ("codeobj/v2-gfx803-trapflag.hsaco", Format::V2Yaml, Some([1, 0]), 1),
    ("codeobj/v2-gfx803-many.hsaco", Format::V2Yaml, Some([1, 0]), 13),
    ("codeobj/v4-gfx940.hsaco", Format::MessagePack, Some([1, 1]), 1),
    ("codeobj/v5-gfx941.hsaco", Format::MessagePack, Some([1, 2]), 3),
    ("codeobj/v5-gfx942.hsaco", Format::MessagePack, Some([1, 2]), 3),
    ("codeobj/v5-gfx1100.hsaco", Format::MessagePack, Some([1, 2]), 1),
    ("codeobj/v5-gfx942-asm.co", Format::MessagePack, Some([1, 0]), 1),
    ("codeobj/v6-gfx950-asm.co", Format::MessagePack, Some([1, 0]), 1),
    ("codeobj/v6-gfx942-rel.hsaco", Format::MessagePack, Some([1, 2]), 12),
];

#[test]
#[ignore = "needs the shared data"]
fn every_sample_is_typed_in_full() {
    for &(name, format, version, count) in SAMPLES {
        let file = data(name);
        let metadata = from_elf(&file);
        let program = metadata.program().unwrap_or_else(|error| panic!("{name}: {error}"));
        let found = (metadata.notes()[0].format(), program.header.version, program.kernels.len());
        assert_eq!(found, (format, version, count), "{name}");
        assert_eq!(&*program.header.unknown, [], "{name}");
        let text = metadata.document().unwrap().to_string();
        for kernel in &program.kernels {
            assert!(text.contains(&*kernel.name), "{name}");
            assert_eq!(&*kernel.unknown, [], "{name}");
            for argument in kernel.args.iter().flatten() {
                assert_eq!(&*argument.unknown, [], "{name}");
                assert!(argument.offset.is_some() && argument.value_kind.is_some(), "{name}");
            }
        }
        if name.ends_with("-asm.co") || name.contains("v3-") {
            assert_eq!(program.header.target, None, "{name}");
        }
    }
}

#[test]
#[ignore = "needs the shared data"]
fn rewriting_a_note_of_llvm_gives_the_same_bytes() {
    for (name, ..) in SAMPLES.iter().filter(|s| s.1 == Format::MessagePack && s.2.is_some()) {
        for &note in from_elf(&data(name)).notes() {
            let written = Metadata::new([note]).program().unwrap().to_msgpack().unwrap();
            assert!(written == note.payload(), "{name}");
        }
    }
}

fn offset_of(kernel: &Kernel<'_>, kind: ValueKind) -> Option<u32> {
    kernel.args.iter().flatten().find(|argument| argument.value_kind == Some(kind))?.offset
}

#[test]
#[ignore = "needs the shared data"]
fn one_source_reads_the_same_in_every_generation() {
    for (name, ..) in &SAMPLES[3..10] {
        let file = data(name);
        let Program { header, kernels } = from_elf(&file).program().unwrap();
        assert_eq!(header.printf[0].format().as_deref(), Some("n: %d %f\n"), "{name}");
        let scale = &kernels[0];
        assert_eq!((&*scale.name, scale.vec_type_hint.as_deref()), ("scale", Some("uint4")));
        assert_eq!(
            (scale.language.as_deref(), scale.language_version),
            (Some("OpenCL C"), Some([2, 0]))
        );
        assert_eq!(scale.reqd_workgroup_size, Some([64, 2, 1]), "{name}");
        assert_eq!(scale.workgroup_size_hint, Some([32, 4, 1]), "{name}");
        assert!(matches!(scale.wavefront_size, Some(32 | 64)), "{name}");
        assert!(matches!(scale.kernarg_segment_align, Some(8 | 16)), "{name}");
        let arguments = scale.args.to_vec().unwrap();
        let layout = arguments[..6].iter().map(|a| (a.name.as_deref().unwrap(), a.offset.unwrap()));
        let expected = [("dst", 0), ("src", 8), ("tmp", 16), ("n", 20), ("v", 24), ("p", 32)];
        assert!(layout.eq(expected), "{name}");
        assert!(arguments[0].is_restrict && arguments[0].is_volatile, "{name}");
        assert_eq!(arguments[2].address_space, Some(AddressSpace::Local), "{name}");
        assert!(arguments[6..].iter().all(|argument| argument.is_hidden()), "{name}");
        let (hidden_size, printf_at) =
            if header.version == Some([1, 2]) { (256, 72) } else { (56, 24) };
        assert_eq!(offset_of(scale, ValueKind::HiddenPrintfBuffer), Some(40 + printf_at), "{name}");
        if name.contains("llvm22") {
            assert_eq!(scale.kernarg_segment_size, Some(40 + hidden_size), "{name}");
        }
        let kinds = kernels[1].args.iter().flatten().take(4).map(|a| a.value_kind.unwrap().name());
        assert!(kinds.eq(["image", "sampler", "pipe", "queue"]), "{name}");
    }
}

#[test]
#[ignore = "needs the shared data"]
fn what_each_sample_is_there_to_show() {
    let file = data("metadata/v2-yaml-llvm5-gfx803.o");
    let early = &kernels(&from_elf(&file))[0];
    let found =
        [early.wavefront_size, early.kernarg_segment_align, early.sgpr_count, early.vgpr_count];
    assert_eq!(found, [64, 16, 6, 3].map(Some));

    let file = data("metadata/v2-yaml-llvm14-gfx906-xnack.o");
    let late = from_elf(&file).kernel_by_symbol("opaque").unwrap().unwrap().legacy.unwrap();
    assert_eq!((late.symbol_name.as_deref(), late.xnack_enabled), (Some("opaque@kd"), Some(true)));

    let file = data("metadata/v5-llvm22-gfx1100.o");
    assert_eq!(kernels(&from_elf(&file))[0].uses_dynamic_stack, Some(true));

    let file = data("metadata/v6-two-notes-llvm22-gfx942.co");
    assert!(from_elf(&file).names().map(|names| names.unwrap().name).eq(["first", "second"]));

    let file = data("metadata/runtimeyaml-2.0-note7-2017-02.co");
    let printf = from_elf(&file).header().unwrap().printf;
    assert_eq!((printf[4].id(), printf[4].argument_sizes()), (Some(5), Some(vec![4; 3])));

    let file = data("metadata/runtimeyaml-2.1-note8-2017-03.co");
    assert_eq!(from_elf(&file).header().unwrap().isa.unwrap().addressable_sgprs, Some(102));
    let vadd = from_elf(&file).kernel_by_name("vadd").unwrap().unwrap();
    assert_eq!(offset_of(&vadd, ValueKind::HiddenGlobalOffsetX), Some(32));

    for (name, symbol, vgprs) in
        [("pairs-llvm6-gfx900", "", 3), ("msgpack-llvm22-gfx1030", "shade", 2)]
    {
        let file = data(&format!("metadata/pal-{name}.o"));
        let stage = &kernels(&from_elf(&file))[0];
        assert_eq!((stage.stage, &*stage.symbol), (Some(HardwareStage::Cs), symbol));
        assert_eq!((stage.vgpr_count, stage.sgpr_count), (Some(vgprs), Some(2)));
    }
}

/// The facts in a line that AMD's reader printed, in our words, without case or underscores.
fn facts(line: &str) -> Vec<String> {
    let mut line = line.trim().replace("iIndex", "index").replace("ValueType:", "Value type: ");
    for (old, new) in [
        (
            " (OpenCL C 200), metadata 1.0",
            "  Language: OpenCL C  Language version: 2.0  version: 1.0",
        ),
        ("AMDGPU runtime metadata", "AMDGPU metadata 1.0"),
        (", 2 printf info strings", ""),
        ("kernels):", "kernels)"),
        ("Printf info:", "Printf:"),
        ("PrintfInfo", "Printf:"),
        ("\"", ""),
    ] {
        line = line.replace(old, new);
    }
    for (number, space) in AddressSpace::ALL.iter().enumerate() {
        line = line.replace(&format!("Address: {number}"), &format!("Address: {space}"));
    }
    line.split("  ").map(str::to_lowercase).collect()
}

#[test]
#[ignore = "needs the shared data"]
fn the_summary_carries_every_fact_that_amd_prints() {
    for level in ["kernel", "top"] {
        let sample =
            |ending| data(&format!("metadata/runtimemd-synthetic-printf-{level}.{ending}"));
        let (stream, theirs) = (sample("bin"), String::from_utf8(sample("txt")).unwrap());
        let program = open(Format::RuntimeMd, &stream).program().unwrap();
        assert_eq!(program.header.runtime_md_revision, Some(RuntimeMdRevision::C));
        let plain = |text: String| text.to_lowercase().replace('_', "");
        let (mut kernels, mut kernel) = (program.kernels.iter(), None);
        for line in theirs.lines() {
            if line.starts_with("  Kernel ") {
                kernel = kernels.next();
            }
            let index = line.trim().split(':').next().unwrap().parse::<usize>();
            let ours = plain(match (kernel, index) {
                (Some(kernel), Ok(at)) => format!("{at}: {}", kernel.args.to_vec().unwrap()[at]),
                (Some(kernel), _) if !line.starts_with("  Printf") => kernel.to_string(),
                _ => program.to_string(),
            });
            for fact in facts(line) {
                assert!(ours.contains(&fact), "{fact:?} is not in {ours}");
            }
        }
        let rewritten = program.to_runtime_md().unwrap();
        assert_eq!(open(Format::RuntimeMd, &rewritten).program().unwrap(), program);
    }
}
