//! Versions, notes and kernel symbols.

use std::process::Command;

use amdgpu_codeobj::{CodeObject, CodeObjectVersion, OsAbi, SectionClass};
use gfxkit_test_support::{fixture, fixture_path, run};

use crate::support::patched;

#[test]
fn linked_and_relocatable_objects_have_the_same_kernels() {
    for (version, target) in [(4, "gfx906:sramecc+:xnack-"), (5, "gfx1030"), (6, "gfx11-generic")] {
        let files = [fixture(&format!("v{version}.hsaco")), fixture(&format!("v{version}-rel.o"))];
        let [linked, relocatable] = files.each_ref().map(|bytes| {
            let object = CodeObject::parse(bytes).unwrap();
            assert_eq!(object.version(), Some(CodeObjectVersion(version)));
            assert_eq!(object.target(), Some(target.parse().unwrap()));
            let kernels = object.kernel_symbols().unwrap().into_iter();
            let facts = kernels.map(|it| {
                (it.name(), it.record.descriptor().unwrap().lds_size(), it.code.unwrap().bytes)
            });
            (object.is_relocatable(), facts.collect::<Vec<_>>())
        });
        assert_eq!((linked.0, relocatable.0, linked.1.len()), (false, true, 4));
        assert_eq!(linked.1, relocatable.1);
    }
}

#[test]
fn notes_come_from_the_segments_when_there_are_no_sections() {
    let bytes = fixture("several-notes.hsaco");
    let notes = CodeObject::parse(&bytes).unwrap().notes().unwrap();
    assert_eq!(
        notes.iter().map(|it| (it.name, it.kind)).collect::<Vec<_>>(),
        [(&b"AMDGPU"[..], 32); 2]
    );
    let without_sections = patched(patched(bytes.clone(), 40, &[0; 8]), 60, &[0; 4]);
    assert_eq!(CodeObject::parse(&without_sections).unwrap().notes().unwrap(), notes);
}

#[test]
fn a_pal_object_has_functions_and_no_version() {
    let bytes = fixture("pal.o");
    let object = CodeObject::parse(&bytes).unwrap();
    assert_eq!((object.os_abi(), object.version()), (OsAbi::PAL, None));
    assert_eq!((object.kernel_symbols().unwrap().len(), object.functions().unwrap().len()), (0, 1));
}

#[test]
fn sections_have_a_class() {
    let bytes = fixture("small.hsaco");
    let object = CodeObject::parse(&bytes).unwrap();
    let classes = [".text", ".rodata", ".note", ".dynstr"]
        .map(|it| object.section(it).unwrap().unwrap().class);
    assert_eq!(
        classes,
        [SectionClass::Code, SectionClass::Data, SectionClass::Metadata, SectionClass::Symbols]
    );
    assert_eq!(object.section(".absent"), Ok(None));
}

#[test]
fn a_future_version_and_processor_open() {
    let bytes = patched(patched(fixture("small.hsaco"), 8, &[7]), 48, &[0xfe]);
    let object = CodeObject::parse(&bytes).unwrap();
    assert_eq!(object.version(), Some(CodeObjectVersion(9)));
    assert!(object.target().unwrap().processor().info().is_none());
    assert_eq!(object.kernel_symbols().unwrap()[0].name(), b"scale");
}

#[test]
#[ignore = "needs LLVM 22"]
fn addresses_and_sizes_are_those_of_llvm_nm() {
    for name in ["v4.hsaco", "v6-rel.o", "several-notes.hsaco"] {
        let symbols = run(Command::new("llvm-nm-22").arg("--format=posix").arg(fixture_path(name)));
        let row = |symbol: &[u8]| {
            let line =
                symbols.lines().find(|it| it.split(' ').next().unwrap().as_bytes() == symbol);
            let numbers =
                line.unwrap().split(' ').skip(2).map(|it| u64::from_str_radix(it, 16).unwrap());
            numbers.collect::<Vec<_>>()
        };
        let bytes = fixture(name);
        let kernels = CodeObject::parse(&bytes).unwrap().kernel_symbols().unwrap();
        assert_eq!(kernels.len(), symbols.matches(".kd ").count());
        for kernel in kernels {
            let code = kernel.code.unwrap();
            assert_eq!(row(kernel.name()), [code.entry.0, code.bytes.len() as u64]);
            assert_eq!(row(kernel.symbol), [kernel.address.0, 64]);
        }
    }
}
