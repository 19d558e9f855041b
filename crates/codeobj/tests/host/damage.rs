use amdgpu_codeobj::Binary;
use amdgpu_codeobj::host::{DeviceSection, Error, HostFile, Registrations, Wrapper};
use gfxkit_test_support::{damaged, fixture, seeded};
use proptest::prelude::*;
use proptest::strategy::Union;

const FILES: [&str; 10] = [
    "libdemo-split.so",
    "libno-sections.so",
    "librdc-new.so",
    "libaarch64.so",
    "host.o",
    "rdc-old.o",
    "demo.dll",
    "demo-split.dll",
    "host.obj",
    "host-bigobj.obj",
];

type Everything<'d> = (Vec<DeviceSection<'d>>, Vec<Wrapper<'d>>, Registrations<'d>);

fn read(bytes: &[u8]) -> Result<Everything<'_>, Error> {
    let file = HostFile::parse(bytes)?;
    let (sections, wrappers) = (file.device_sections(), file.wrappers());
    let (registrations, by_symbols) = (file.registrations(), file.registrations_from_symbols());
    by_symbols?;
    Ok((sections?, wrappers?, registrations?))
}

/// A fixture with its device code blanked, so that damage falls on what is read here.
fn host_part(name: &str) -> Vec<u8> {
    let original = fixture(name);
    let mut bytes = original.clone();
    let file = HostFile::parse(&original).unwrap();
    for section in file.device_sections().unwrap().iter().filter(|_| name != "libno-sections.so") {
        bytes[section.offset as usize..][..section.data.map_or(0, <[u8]>::len)].fill(0);
    }
    bytes
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn damage_never_panics(bytes in Union::new(FILES.map(|name| damaged(host_part(name))))) {
        match read(&bytes) {
            Ok((sections, ..)) => for section in sections.iter().filter(|s| s.data.is_some_and(|d| !d.is_empty())) {
                prop_assert!(bytes[section.offset as usize..].starts_with(section.data.unwrap()));
            },
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damaged_archives_name_only_their_own_bundles(bytes in damaged(fixture("libmixed-gnu.a"))) {
        let Ok(binary) = Binary::parse(&bytes) else { return Ok(()) };
        for host in binary.registrations().into_iter().flatten() {
            for bundle in host.found.iter().filter_map(|&(_, bundle)| bundle) {
                let member = binary.bundles()[bundle.0].member();
                prop_assert_eq!(member.as_deref(), host.member.as_deref());
            }
        }
    }
}

#[test]
fn a_cut_file_gives_an_error_or_the_whole_answer() {
    for name in FILES {
        let bytes = fixture(name);
        let whole = read(&bytes).unwrap();
        for length in (0..bytes.len()).step_by(7) {
            if let Ok(answer) = read(&bytes[..length]) {
                assert_eq!(answer, whole, "{name} cut at {length}");
            }
        }
    }
}
