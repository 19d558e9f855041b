//! LLVM as the judge of the MessagePack writer.

use std::process::Command;

use amdgpu_metadata::{Argument, Program, ValueKind};
use gfxkit_test_support::run;

use crate::inputs;

/// What `llvm-readobj` prints for an object with this program as its note.
fn readobj(program: &Program<'_>) -> String {
    let payload = program.to_msgpack().unwrap();
    let bytes: String = payload.iter().map(|byte| format!(".byte {byte}\n")).collect();
    let header = format!(".long 7, {}, 32\n.asciz \"AMDGPU\"\n.p2align 2", payload.len());
    let folder = tempfile::tempdir().unwrap();
    let (source, object) = (folder.path().join("note.s"), folder.path().join("note.o"));
    std::fs::write(&source, format!(".section .note,\"a\",@note\n{header}\n{bytes}.p2align 2\n"))
        .unwrap();
    let flags = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj", "-o"];
    run(Command::new("llvm-mc-22").args(flags).args([&object, &source]));
    run(Command::new("llvm-readobj-22").arg("--notes").arg(object))
}

#[test]
#[ignore = "needs LLVM"]
fn llvm_reads_and_accepts_what_is_written() {
    let mut program = inputs::program(2);
    let kernel = &mut program.kernels[1];
    kernel.args = ValueKind::ALL.iter().map(|&kind| Argument::new(kind, 70_000, 4)).collect();
    (kernel.workgroup_processor_mode, kernel.uses_dynamic_stack) = (Some(true), Some(true));
    (kernel.uniform_work_group_size, kernel.cluster_dims) = (Some(true), Some([2, 1, 1]));
    kernel.unknown.push(".future", -5i64);
    let printed = readobj(&program);
    assert!(!printed.contains("Invalid"), "{printed}");
    let lines: Vec<_> =
        printed.lines().map(|l| Vec::from_iter(l.split_whitespace()).join(" ")).collect();
    let kinds = ValueKind::ALL.iter().map(|kind| format!(".value_kind: {kind}"));
    let others = [
        ".symbol: k1.kd",
        ".vgpr_count: 200",
        "- .offset: 70000",
        ".future: -5",
        ".uses_dynamic_stack: true",
        "- '1:1:4:%d'",
        "amdhsa.target: amdgcn-amd-amdhsa--gfx942",
    ];
    for line in kinds.chain(others.map(String::from)) {
        assert!(lines.contains(&line), "{line} is not in {printed}");
    }

    // LLVM does check.
    program.kernels[0].language = Some("Fortran 77".into());
    assert!(readobj(&program).contains("Invalid"));
}
