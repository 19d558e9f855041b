//! Damaged input gives an error that says what and where, and never a panic or a short answer.

use amdgpu_codeobj::{Binary, Extent, Limits, Result};
use gfxkit_test_support::{damaged, fixture, seeded};
use proptest::test_runner::TestRunner;

use crate::support::{kernel_names, patched};

const FIXTURES: [&str; 19] = [
    "small.hsaco",
    "v5-rel.o",
    "pal.o",
    "plain.hipfb",
    "ccob-v1.hipfb",
    "ccob-v2.hipfb",
    "ccob-v3.hipfb",
    "ccob-v1-zlib.hipfb",
    "text-bundle.s",
    "host.o",
    "host.obj",
    "demo.dll",
    "libno-sections.so",
    "libopenmp.so",
    "rdc-old.o",
    "demo.lib",
    "libdemo-split.so",
    "kpack/windows.kpack",
    "kpack/demo-gfx1100.kpack",
];

fn read_everything(bytes: &[u8]) -> Result<()> {
    let _ = Extent::of(bytes, &Limits::default());
    let binary = Binary::scan(bytes, &Limits::default())?;
    for entry in binary.entries() {
        let Some(object) = entry?.code_object()? else { continue };
        let _ = (
            object.version(),
            object.target(),
            object.notes(),
            object.sections(),
            object.functions(),
        );
        object.kernel_symbols()?;
    }
    binary.bundles().iter().try_for_each(|bundle| bundle.verify())
}

#[test]
fn damage_is_a_located_error() {
    for name in FIXTURES {
        let errors = std::cell::Cell::new(0);
        let outcome = TestRunner::new(seeded(100)).run(&damaged(fixture(name)), |bytes| {
            if let Err(error) = read_everything(&bytes) {
                let message = error.to_string();
                assert!(
                    ["offset", "missing", "ELF, PE", "64-bit"]
                        .iter()
                        .any(|it| message.contains(it)),
                    "{message}"
                );
                errors.set(errors.get() + 1);
            }
            Ok(())
        });
        assert!(outcome.is_ok() && errors.get() > 0, "{name}: {outcome:?}");
    }
}

#[test]
fn a_cut_file_gives_an_error_or_the_whole_answer() {
    let archives = ["libmixed-gnu.a", "libmixed-bsd.a"];
    for name in FIXTURES.into_iter().filter(|&name| name != "libdemo-split.so").chain(archives) {
        let bytes = fixture(name);
        let whole = kernel_names(&bytes).unwrap();
        // The magic alone is a valid, empty archive.
        let lengths = (0..bytes.len()).filter(|&length| &bytes[..length] != b"!<arch>\n");
        // An archive's own structure lies before its first member.
        for length in lengths.take(if archives.contains(&name) { 2000 } else { usize::MAX }) {
            if let Ok(names) = kernel_names(&bytes[..length]) {
                assert_eq!(names, whole, "{name} cut to {length} bytes");
            }
        }
    }
}

#[test]
fn a_damaged_stream_never_expands_to_fewer_entries() {
    let bytes = fixture("ccob-v3.hipfb");
    let count = |bytes: &[u8]| -> Result<usize> {
        let binary = Binary::parse(bytes)?;
        binary.entries().map(|entry| Ok(entry?.code_object()?.iter().count())).sum()
    };
    for at in 0..bytes.len() {
        for value in [0, bytes[at] ^ 1] {
            let found = count(&patched(bytes.clone(), at, &[value]));
            assert!(!matches!(found, Ok(0 | 1)), "byte {at} set to {value}");
        }
    }
}

#[test]
fn an_object_that_has_lost_its_sections_is_damaged() {
    const SECTION_COUNT: usize = 60;
    const NAMES_INDEX: usize = 62;
    for (at, value) in [(SECTION_COUNT, 0), (NAMES_INDEX, 2)] {
        assert!(Binary::parse(&patched(fixture("host.o"), at, &[value])).is_err());
    }
}
