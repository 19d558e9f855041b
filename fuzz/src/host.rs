//! ELF, PE and COFF host files.

use gfxkit::codeobj::host::{HostFile, RawWrapper};
use gfxkit::{Binary, demangle};

use crate::containers::list;
use crate::{keep, limits, ok};

/// A host file's device sections, wrappers and registrations.
pub fn host_files(data: &[u8]) {
    keep(data.first_chunk().and_then(|bytes| ok(RawWrapper::from_bytes(bytes))));
    if let Some(file) = ok(HostFile::parse(data)) {
        let lies_at = |offset: u64, part: &[u8]| {
            assert!(part.is_empty() || data[offset as usize..].as_ptr() == part.as_ptr());
        };
        for section in ok(file.device_sections()).into_iter().flatten() {
            lies_at(section.offset, section.data.unwrap_or_default());
        }
        for target in ok(file.wrappers()).into_iter().flatten().filter_map(|it| it.target) {
            lies_at(target.offset, target.data);
        }
        keep((file.is_split(), ok(file.registrations_from_symbols())));
    }
    let Some(binary) = ok(Binary::parse_with(data, &limits())) else { return };
    list(&binary);
    for host in binary.registrations().into_iter().filter_map(ok) {
        host.unresolved.iter().for_each(crate::print);
        for (registration, bundle) in &host.found {
            keep(demangle(&registration.name));
            if let Some(bundle) = bundle {
                assert_eq!(binary.bundles()[bundle.0].member().as_deref(), host.member.as_deref());
            }
        }
    }
}
