//! Target IDs and the other short texts that name a device or a code object.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use gfxkit::codeobj::CodeObjectUri;
use gfxkit::codeobj::bundle::EntryId;
use gfxkit::target::{
    ElfTarget, GcVersion, GfxVersion, OffloadTarget, Spelling, best_match, kfd_devices,
};
use gfxkit::{Processor, TargetId};

use crate::{keep, ok, pairs, print};

/// One name, or a topology: `name=value` lines of environment, then each node after a NUL.
pub fn target_ids(data: &[u8]) {
    if let Some(&[os_abi, version, a, b, c, d]) = data.first_chunk()
        && let Some(target) =
            ElfTarget::from_e_flags(os_abi, version, u32::from_le_bytes([a, b, c, d]))
    {
        keep((target.to_e_flags(os_abi, version), target.runs_on(Processor::GFX1100.into())));
    }
    let Ok(text) = str::from_utf8(data) else { return };
    round_trip::<Processor>(text);
    keep(round_trip::<GfxVersion>(text).and_then(Processor::from_version));
    keep(round_trip::<GcVersion>(text).and_then(Processor::from_gc_version));
    keep(round_trip::<CodeObjectUri>(text).map(|uri| ok(uri.select(data))));
    keep((ok(text.parse::<OffloadTarget>()), EntryId::parse(text)));
    let (strict, lenient) = (round_trip::<TargetId>(text), ok(TargetId::parse_lenient(text)));
    // In a triple, `Fiji` is an environment to one and a processor to the other.
    assert!(strict.is_none() || strict == lenient || text != text.trim().to_ascii_lowercase());
    lenient.into_iter().for_each(read_target);

    let (environment, nodes) = text.split_once('\0').unwrap_or(("", text));
    let devices = kfd_devices((0..).zip(nodes.split('\0')), pairs(environment, '\n'));
    for device in devices.into_iter().filter_map(ok) {
        device.notes.iter().for_each(print);
        read_target(device.target);
    }
}

fn round_trip<T: FromStr<Err: Display + Debug> + Display + Debug + PartialEq>(
    text: &str,
) -> Option<T> {
    let value: T = ok(text.parse())?;
    print(&value);
    assert_eq!(value.to_string().parse::<T>().unwrap(), value);
    Some(value)
}

fn read_target(id: TargetId) {
    use Spelling::{Alias, Canonical, FullName, ThreeFieldName, V3, VersionedName};
    for spelling in [Canonical, Alias, FullName, ThreeFieldName, VersionedName] {
        assert_eq!(TargetId::parse_lenient(&id.spelled(spelling)), Ok(id), "{spelling:?}");
    }
    print(id.spelled(V3));
    let json = serde_json::to_string(&id).unwrap();
    assert_eq!(serde_json::from_str::<TargetId>(&json).unwrap(), id);
    let processor = id.processor();
    keep((processor.generic(), processor.members().count(), processor.kfd_version()));
    for mode in id.modes() {
        keep((ok(id.runs_on(mode)), ok(mode.runs_on(id)), best_match(mode, [id])));
    }
    ok(id.runs_on(TargetId::new(Processor::GFX942).default_mode()));
}
