//! Third-party files, against the facts that their sources give.

use amdgpu_codeobj::kpack::Kpack;
use amdgpu_codeobj::{Binary, CodeObject, CodeObjectVersion, Limits};
use gfxkit_test_support::{corpus, data};

use crate::support::list;

#[test]
#[ignore = "needs the shared samples"]
fn published_code_objects_have_their_version_target_and_kernels() {
    let samples = [
        ("codeobj/v2-gfx803-noflags.hsaco", 2, 0x0, "gfx803", 1),
        ("codeobj/v2-gfx900.hsaco", 2, 0x2c, "gfx900:xnack-", 1),
        ("codeobj/v2-gfx900-dummy.hsaco", 2, 0x2c, "gfx900:xnack-", 1),
        ("codeobj/v2-gfx803-trapflag.hsaco", 2, 0x2, "gfx803", 1),
        ("codeobj/v2-gfx803-many.hsaco", 2, 0x2a, "gfx803", 13),
        ("codeobj/v4-gfx940.hsaco", 4, 0x540, "gfx940", 1),
        ("codeobj/v5-gfx941.hsaco", 5, 0x54b, "gfx941", 3),
        ("codeobj/v5-gfx942.hsaco", 5, 0x54c, "gfx942", 3),
        ("codeobj/v5-gfx1100.hsaco", 5, 0x41, "gfx1100", 1),
        ("codeobj/v5-gfx942-asm.co", 5, 0x54c, "gfx942", 1),
        ("codeobj/v6-gfx950-asm.co", 6, 0x54f, "gfx950", 1),
        ("codeobj/v6-gfx942-rel.hsaco", 6, 0x54c, "gfx942", 12),
        ("metadata/v2-yaml-llvm14-gfx906-xnack.o", 2, 0x12f, "gfx906:sramecc-:xnack+", 2),
        ("metadata/v2-yaml-llvm6-gfx900-xnack.o", 2, 0x2, "gfx900:xnack-", 2),
        ("metadata/v3-llvm14-gfx906.o", 3, 0x32f, "gfx906:sramecc+:xnack+", 2),
        ("metadata/v6-llvm22-gfx12-generic.o", 6, 0x100_0059, "gfx12-generic", 2),
        ("metadata/runtimeyaml-2.0-note7-2017-02.co", 2, 0x0, "gfx803", 1),
    ];
    for (name, version, flags, target, kernels) in samples {
        let bytes = data(name);
        assert_eq!(list(&bytes), [format!("0 {target} code-object")], "{name}");
        let object = CodeObject::parse(&bytes).unwrap();
        assert_eq!(
            (object.version(), object.e_flags()),
            (Some(CodeObjectVersion(version)), flags),
            "{name}"
        );
        let symbols = object.kernel_symbols().unwrap();
        assert_eq!(symbols.len(), kernels, "{name}");
        assert!(
            symbols.iter().all(|it| it.code.is_some_and(|code| code.entry.0 % 256 == 0)),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs the shared samples"]
fn upstreams_kpack_archives_hold_three_payloads() {
    for name in ["codeobj/plain.kpack", "codeobj/zstd.kpack"] {
        let bytes = data(name);
        assert_eq!(Kpack::parse(&bytes, &Limits::default()).unwrap().keys().count(), 2);
        let binary = Binary::parse(&bytes).unwrap();
        let entries = binary.entries().map(Result::unwrap);
        assert_eq!(
            entries.filter(|it| it.data().unwrap().len() as u64 == it.size()).count(),
            3,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_hsa_runtime_embeds_code_objects_of_versions_1_and_4() {
    let bytes = corpus("hsa-runtime/usr/lib/x86_64-linux-gnu/libhsa-runtime64.so.1.5.0");
    let binary = Binary::scan(&bytes, &Limits::default()).unwrap();
    let objects: Vec<_> =
        binary.entries().map(|it| it.unwrap().code_object().unwrap().unwrap()).collect();
    let of_version = |version| objects.iter().filter(move |it| it.version() == Some(version));
    assert_eq!(
        (of_version(CodeObjectVersion::V1).count(), of_version(CodeObjectVersion::V4).count()),
        (3, 26)
    );
    assert_eq!(objects.len(), 29);
    const S_ENDPGM: [u8; 4] = [0, 0, 0x81, 0xbf];
    for object in of_version(CodeObjectVersion::V1) {
        let kernels = object.kernel_symbols().unwrap();
        assert!(object.target().is_some() && !kernels.is_empty());
        assert!(
            kernels
                .iter()
                .all(|it| it.name()[0] == b'&' && it.code.unwrap().bytes.ends_with(&S_ENDPGM))
        );
    }
}
