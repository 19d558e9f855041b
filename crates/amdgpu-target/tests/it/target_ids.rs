//! Target IDs in each spelling, and in ELF headers.

use amdgpu_target::{ElfTarget, FeatureState, OffloadTarget, Spelling, TargetId};

use crate::id;

#[test]
fn every_spelling_gives_the_canonical_form() {
    for (text, canonical) in [
        ("gfx90a:xnack+:sramecc-", "gfx90a:sramecc-:xnack+"),
        ("carrizo:xnack+", "gfx801:xnack+"),
        ("gfx906+xnack+sram-ecc", "gfx906:sramecc+:xnack+"),
        ("gfx906+sramecc", "gfx906:sramecc+:xnack-"),
        ("gfx10-1-generic:xnack-", "gfx10-1-generic:xnack-"),
        ("gfx1250:sramecc+:xnack+", "gfx1250:sramecc+:xnack+"),
        ("gfx1400:xnack-", "gfx1400:xnack-"),
        ("amdgcn-amd-amdhsa--gfx90a:xnack-", "gfx90a:xnack-"),
        ("amdgcn-amd-amdhsa--gfx10-3-generic", "gfx10-3-generic"),
        ("amdgcn-amd-amdhsa-gfx10-3-generic", "gfx10-3-generic"),
        ("amdgcn-amd-amdhsa-gfx906:xnack-", "gfx906:xnack-"),
        ("amdgcn-amd-amdhsa-fiji", "gfx803"),
        ("amdgcn--amdhsa-gfx803", "gfx803"),
        ("amdgcn-amd-amdhsa-amdgizcl-gfx803", "gfx803"),
        ("amdgcn-amd-amdhsa--gfx908+sram-ecc", "gfx908:sramecc+:xnack-"),
        ("amdgpu9.50-amd-amdhsa-unknown-gfx950", "gfx950"),
        ("amdgpu-amd-amdhsa-unknown-gfx900", "gfx900"),
        ("amdgpu10.31-amd-amdhsa--gfx1031", "gfx1031"),
        ("amdgpu9.0a-amd-amdhsa--", "gfx90a"),
        ("amdgpu9.4-amd-amdhsa", "gfx9-4-generic"),
        ("amdgpu9.42-amd-amdhsa--:xnack+", "gfx942:xnack+"),
        ("amdgpu9.42-amd-amdhsa-:xnack-", "gfx942:xnack-"),
        ("amdgpu9", "gfx9-generic"),
        ("amdgpu12.50s", "gfx1250-strict"),
        ("amdgpu13.10", "gfx1310"),
    ] {
        assert_eq!(id(text).to_string(), canonical, "{text}");
    }
}

#[test]
fn other_spellings_print() {
    for (text, spelling, printed) in [
        ("gfx803", Spelling::Alias, "fiji"),
        ("gfx906", Spelling::V3, "gfx906+xnack+sram-ecc"),
        ("gfx906:sramecc-:xnack+", Spelling::V3, "gfx906+xnack"),
        ("gfx906", Spelling::ThreeFieldName, "amdgcn-amd-amdhsa-gfx906"),
        ("gfx1250-strict", Spelling::VersionedName, "amdgpu12.50s-amd-amdhsa--gfx1250-strict"),
        ("gfx9-4-generic", Spelling::VersionedName, "amdgpu9.4-amd-amdhsa--gfx9-4-generic"),
    ] {
        assert_eq!(id(text).spelled(spelling), printed);
    }
    assert_eq!(format!("{:<15}|", id("gfx90a:xnack-")), "gfx90a:xnack-  |");
}

#[test]
fn errors_name_the_cause() {
    for (text, message) in [
        ("gfx90a:xnack", "xnack needs a sign"),
        ("gfx90a:xnack+:xnack-", "xnack is stated twice"),
        ("gfx1100:xnack-", "gfx1100 has no xnack setting"),
        ("gfx90a:cumode+", "\"cumode\" is not a target feature"),
        ("gfx90a:", "\"\" is not a target feature"),
        ("sm_90", "\"sm_90\" is not a processor name"),
        ("gfx10-3-generik", "\"gfx10-3-generik\" is not a processor name"),
        ("amdgcn-amd-amdhsa--", "names no processor"),
        ("amdgcn-amd-amdhsa--gfx\x1b[2J", "\"gfx\\u{1b}[2J\" is not"),
        ("amdgpu9.42-amd-amdhsa-GFX942:xnack+", "\"GFX942\" is not a processor name"),
        ("nvptx64-nvidia-cuda--sm_90", "is not an AMD GPU processor"),
    ] {
        let error = text.parse::<TargetId>().unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
    assert!("é".repeat(1 << 20).parse::<TargetId>().unwrap_err().to_string().len() < 400);
}

#[test]
fn foreign_triples_are_told_apart() {
    for (text, expected) in [
        ("x86_64-unknown-linux", OffloadTarget::Host),
        ("x86_64-unknown-linux-gnu-", OffloadTarget::Host),
        ("powerpc64le-ibm-linux-gnu", OffloadTarget::Host),
        ("nvptx64-nvidia-cuda--sm_90", OffloadTarget::Nvptx),
        ("spirv64-amd-amdhsa--amdgcnspirv", OffloadTarget::AmdSpirv),
        ("spirv64-amd-amdhsa-unknown-amdgcnspirv", OffloadTarget::AmdSpirv),
        ("spirv64----generic", OffloadTarget::Spirv),
        ("ve-unknown-linux", OffloadTarget::Other),
    ] {
        assert_eq!(text.parse(), Ok(expected), "{text}");
    }
    assert!("x86_64".parse::<OffloadTarget>().is_err());
}

#[test]
fn what_people_type() {
    for (text, canonical) in [
        ("\u{feff} GFX90A:XNACK-\r\n", "gfx90a:xnack-"),
        ("Fiji", "gfx803"),
        ("90402:xnack+", "gfx942:xnack+"),
        ("10.3.0", "gfx1030"),
        ("hip-amdgcn-amd-amdhsa-gfx906", "gfx906"),
        ("AMD:AMDGPU:9:0:7", "gfx906:sramecc-:xnack+"),
    ] {
        assert_eq!(TargetId::parse_lenient(text), Ok(id(canonical)), "{text}");
    }
    for text in ["", "942", "0", "9.4", "99999999999", "host-x86_64-unknown-linux", "mi300x"] {
        assert!(TargetId::parse_lenient(text).is_err(), "{text}");
    }
}

#[test]
fn e_flags_of_each_abi() {
    let (hsa, pal) = (64, 65);
    for (os_abi, abi_version, flags, expected) in [
        (hsa, 0, 0x0, None),
        (hsa, 0, 0x2, None),
        (hsa, 0, 0x2c, Some("gfx900:xnack-")),
        (hsa, 1, 0x230, Some("gfx908:sramecc+:xnack-")),
        (hsa, 1, 0x36, Some("gfx1030")),
        (pal, 0, 0x32f, Some("gfx906:sramecc+:xnack+")),
        (hsa, 2, 0x540, Some("gfx940")),
        (hsa, 3, 0xb3f, Some("gfx90a:sramecc-:xnack+")),
        (hsa, 4, 0x549, Some("gfx1250")),
        (hsa, 4, 0x449, Some("gfx1250")),
        (hsa, 5, 0x67f, Some("unknown-0x7f:xnack-")),
        (hsa, 3, 0x500, None),
    ] {
        let target = ElfTarget::from_e_flags(os_abi, abi_version, flags);
        assert_eq!(target.map(|target| target.id), expected.map(id), "{flags:#x}");
    }
    let generic = ElfTarget::from_e_flags(hsa, 4, 0x0100_0054).unwrap();
    assert_eq!((generic.id, generic.generic_version), (id("gfx11-generic"), 1));
    assert_eq!(generic.id.xnack(), FeatureState::Unsupported);
}

#[test]
fn v2_isa_notes() {
    for (version, hsail_flags, expected) in [
        ([7, 0, 1], None, Some("gfx701")),
        ([8, 0, 0], None, Some("gfx802")),
        ([8, 0, 4], Some(1), Some("gfx803")),
        ([8, 1, 0], None, Some("gfx810:xnack+")),
        ([9, 0, 0], None, Some("gfx900:xnack-")),
        ([9, 0, 0], Some(1), Some("gfx900:xnack+")),
        ([9, 0, 3], Some(2), Some("gfx902:xnack-")),
        ([9, 0, 5], None, Some("gfx904:xnack+")),
        ([9, 0, 6], None, Some("gfx906:sramecc-:xnack-")),
        ([9, 0, 12], None, Some("gfx90c:xnack-")),
        ([9, 0, 8], None, None),
        ([9 + 256, 0, 0], None, None),
    ] {
        assert_eq!(TargetId::from_isa_note(version, hsail_flags), expected.map(id), "{version:?}");
    }
}

#[cfg(feature = "serde")]
#[test]
fn serde_uses_the_canonical_text() {
    let target: TargetId = serde_json::from_str(r#""gfx90a:xnack-:sramecc+""#).unwrap();
    assert_eq!(serde_json::to_string(&target).unwrap(), r#""gfx90a:sramecc+:xnack-""#);
    assert!(serde_json::from_str::<TargetId>(r#""sm_90""#).is_err());
}
