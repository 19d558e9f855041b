//! Inputs of awkward shapes, at any scale.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::process::Command;

use gfxkit::codeobj::bundle::compressed::Version;
use gfxkit::codeobj::{BundleWriter, Method};
use gfxkit_test_support::{fixture, read, run};

/// A description of the large input, and what writes it (at scale 10) or its tenth (at scale 1).
pub(crate) type Shape = (&'static str, fn(&Path, usize));

pub(crate) const SHAPES: [Shape; 6] = [
    ("20,000 tiny files", tiny_files),
    ("50,000 kernels in one object", |path, scale| kernels(path, 5_000 * scale, 12)),
    ("20,000 names of 900 bytes", |path, scale| kernels(path, 2_000 * scale, 900)),
    ("archive of 20,000 members", archive),
    ("4.4 GiB of plain bundles", plain_bundles),
    ("bundle that expands to 1.2 GiB", compressed_bundle),
];

fn tiny_files(path: &Path, scale: usize) {
    let code = fixture("small.hsaco");
    for index in 0..2_000 * scale {
        let folder = path.join((index / 500).to_string());
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("{index}.co")), &code).unwrap();
    }
}

/// A linked code object whose kernels are instances of a template, with names of about this length.
fn kernels(path: &Path, count: usize, name_length: usize) {
    let (mut code, mut metadata) = (String::new(), String::new());
    let arguments: String = (0..name_length / 15).map(|it| format!("N2ns7Arg{it:04}E")).collect();
    let arguments =
        format!("{arguments}{}", "f".repeat((name_length - 12).saturating_sub(arguments.len())));
    for index in 0..count {
        let name = format!("_Z1kILi{index}E{arguments}EvPf");
        writeln!(
            code,
            ".text\n.globl {name}\n.p2align 8\n.type {name},@function\n{name}:\n\
             v_mov_b32 v0, {index}\ns_endpgm\n.size {name}, .-{name}\n\
             .rodata\n.p2align 6\n.amdhsa_kernel {name}\n\
             .amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel"
        )
        .unwrap();
        writeln!(
            metadata,
            "- {{.name: {name}, .symbol: {name}.kd, .vgpr_count: 8, .sgpr_count: 8, \
             .args: [{{.offset: 0, .size: 8, .value_kind: global_buffer}}], \
             .kernarg_segment_size: 8, .kernarg_segment_align: 8, .wavefront_size: 32, \
             .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, \
             .max_flat_workgroup_size: 256}}"
        )
        .unwrap();
    }
    let [source, object] = ["s", "o"].map(|extension| path.with_extension(extension));
    let header = "amdhsa.version: [1, 2]\namdhsa.kernels:";
    fs::write(
        &source,
        format!("{code}.amdgpu_metadata\n{header}\n{metadata}.end_amdgpu_metadata\n"),
    )
    .unwrap();
    let options = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-filetype=obj", "-o"];
    run(Command::new("llvm-mc-22").args(options).arg(&object).arg(&source));
    run(Command::new("ld.lld-22").args(["-shared", "-o"]).arg(path).arg(&object));
}

fn archive(path: &Path, scale: usize) {
    let mut member = fixture("host.o");
    member.resize(member.len().next_multiple_of(2), 0);
    let mut file = File::create(path).unwrap();
    file.write_all(b"!<arch>\n").unwrap();
    for index in 0..2_000 * scale {
        let header = format!("{:<48}{:<10}`\n", format!("{index}.o/"), member.len());
        file.write_all(&[header.as_bytes(), &member].concat()).unwrap();
    }
}

/// A code object of 500 kernels, followed by zeros that stand in for a real one's bulk.
fn padded_object(path: &Path, size: usize) -> Vec<u8> {
    kernels(path, 500, 150);
    let mut object = read(path);
    object.resize(size, 0);
    object
}

fn plain_bundles(path: &Path, scale: usize) {
    let object = padded_object(path, 45 << 20);
    let mut writer = BundleWriter::new();
    writer.add(&object).unwrap();
    let bundle = writer.plain();
    let used = bundle.iter().rposition(|&byte| byte != 0).unwrap() + 1;
    let mut file = File::create(path).unwrap();
    // The zeros are holes, to spare the disk.
    for _ in 0..10 * scale {
        file.write_all(&bundle[..used]).unwrap();
        let end = file.seek(SeekFrom::Current((bundle.len() - used) as i64)).unwrap();
        file.set_len(end).unwrap();
    }
}

fn compressed_bundle(path: &Path, scale: usize) {
    let object = padded_object(path, 12 << 20);
    let mut writer = BundleWriter::new();
    for index in 0..10 * scale {
        writer
            .add_with_id(format!("hipv4-amdgcn-amd-amdhsa-copy{index}-gfx1100"), &object)
            .unwrap();
    }
    fs::write(path, writer.compressed(Method::Zstd, Version::V3).unwrap()).unwrap();
}
