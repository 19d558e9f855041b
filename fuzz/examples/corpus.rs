//! Starts each target's corpus from the repository's fixtures and the notes that its tests build.

#[path = "../../crates/metadata/tests/it/inputs.rs"]
mod notes;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use gfxkit::codeobj::Format as FileFormat;
use gfxkit::codeobj::host::HostFile;
use gfxkit::markers::config::Config;
use gfxkit::markers::funcmap;
use gfxkit::metadata::Format;
use gfxkit::target::Spelling;
use gfxkit::{Binary, Module, Processor, TargetId};

/// Larger fixtures only repeat what smaller ones hold, and slow every run.
const MAX_LENGTH: usize = 64 << 10;

const MAPS: [&str; 3] = [
    "F:1:f@a.hip:3\nK:k\nU:2:b\nP:3:c\nR:3:extra_payload_count=2\n\0",
    "M:shader_clock_bits=12;shader_clock_shift=4\nK:k\nU:1:a\nU:2:b\n\0",
    "K:k\nU:1:a\nW:32\nP:2:addr_trace_lds_load\nP:3:addr_trace_buffer_load\nP:4:addr_trace_load\n\0",
];

fn main() {
    for folder in ["bin", "bin/kpack", "diff", "markers"] {
        for file in fs::read_dir(here("../tests/fixtures").join(folder)).unwrap() {
            let path = file.unwrap().path();
            if path.is_file() {
                add_fixture(&fs::read(path).unwrap());
            }
        }
    }
    for (_, format, payload) in [1, 2].into_iter().flat_map(notes::all) {
        add(target_of(format), payload);
    }
    add("discovery", fs::read(here("../crates/regoffsets/tests/sample_discovery.bin")).unwrap());
    add("discovery", sysfs_folder("11") + &sysfs_folder("GC"));
    MAPS.iter().for_each(|map| add_map(map.as_bytes()));
    add("function_maps", MAPS.concat());
    add("function_maps", Config::default().to_string().replace(' ', "\n"));
    add_target_ids();
}

fn here(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn add(target: &str, input: impl AsRef<[u8]>) {
    let (input, folder) = (input.as_ref(), here("corpus").join(target));
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    fs::create_dir_all(&folder).unwrap();
    if input.len() <= MAX_LENGTH {
        fs::write(folder.join(format!("{:016x}", hasher.finish())), input).unwrap();
    }
}

fn add_fixture(bytes: &[u8]) {
    let Ok(binary) = Binary::parse(bytes) else { return };
    if binary.format() == Some(FileFormat::Kpack) {
        add("kpack", bytes);
    } else if binary.format() == Some(FileFormat::Host) {
        let Ok(host) = HostFile::parse(bytes) else { return };
        add("host_files", bytes);
        for section in host.device_sections().unwrap() {
            add("bundles", section.data.unwrap_or_default());
        }
        for wrapper in host.wrappers().unwrap().into_iter().filter(|_| host.is_split()) {
            wrapper.target.inspect(|reference| add("kpack", reference.data));
        }
    } else {
        add("bundles", bytes);
    }
    gfxkit::modules(&binary).flatten().for_each(|module| add_module(&module));
}

fn add_module(module: &Module<'_>) {
    for note in module.metadata().notes() {
        add(target_of(note.format()), note.payload());
    }
    if let Some(section) = module.code_object().section(funcmap::SECTION).unwrap() {
        add_map(section.data);
    }
}

fn target_of(format: Format) -> &'static str {
    match format {
        Format::MessagePack => "msgpack",
        Format::V2Yaml => "v2_yaml",
        Format::RuntimeYaml => "runtime_yaml",
        Format::RuntimeMd => "runtime_md",
        Format::PalPairs => "pal_pairs",
        _ => panic!("no fuzz target reads {format}"),
    }
}

/// Adds a map, and for each of its first IDs a trace with enough words for any payload.
fn add_map(section: &[u8]) {
    add("function_maps", section);
    for id in 1..5 {
        let launch = [0x41, 0, 0, 0, 0, 0, 0, 0];
        let words = [6, id << 2, 0xfe, 0].into_iter().chain(0..80).chain([1]);
        let records = words.flat_map(|word| [0, 0, 10, 0, word, 0, 0, 0]);
        add("decoder", [section, &[0xff], &launch, &Vec::from_iter(records)].concat());
    }
}

fn sysfs_folder(block: &str) -> String {
    let files = [
        ("base_addr", "0x00001260\n0x0000A000"),
        ("num_base_addresses", "2"),
        ("hw_id", "11"),
        ("num_instance", "0"),
        ("major", "11"),
        ("minor", "0"),
        ("revision", "2"),
        ("harvest", "0x0"),
    ];
    files.map(|(name, text)| format!("die/0/{block}/0/{name}={text}\n\0")).concat()
}

fn add_target_ids() {
    for id in Processor::all().map(|processor| TargetId::new(processor).default_mode()) {
        for spelling in [Spelling::Alias, Spelling::V3, Spelling::VersionedName] {
            add("target_ids", id.spelled(spelling));
        }
    }
    for text in [
        "hipv4-amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-",
        "hip-spirv64-amd-amdhsa--amdgcnspirv",
        "10.3.0",
        "file:///opt/my%20app#offset=0x10&size=8",
        "HSA_OVERRIDE_GFX_VERSION_1=9.0.10\nHSA_XNACK=1\nHSA_ENABLE_SRAMECC=0\0simd_count 0\n\0\
         simd_count 80\ngfx_target_version 90402\ncapability 671588992\n",
        "HSA_DISABLE_GFX12_STRICT=0\0gfx_target_version 120500\ncapability 0\n",
    ] {
        add("target_ids", text);
    }
}
