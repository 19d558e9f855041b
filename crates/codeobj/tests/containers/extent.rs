//! Lengths from a prefix.

use amdgpu_codeobj::{Extent, Limits};
use gfxkit_test_support::fixture;

#[test]
fn every_prefix_gives_the_length_or_asks_only_for_bytes_that_exist() {
    for name in ["plain.hipfb", "ccob-v2.hipfb", "ccob-v3.hipfb", "small.hsaco", "v5-rel.o"] {
        let bytes = fixture(name);
        for known in 0..=bytes.len() {
            match Extent::of(&bytes[..known], &Limits::default()).unwrap() {
                Extent::Total(length) => assert_eq!(length, bytes.len() as u64, "{name}"),
                Extent::NeedMore(more) => {
                    assert!((1..=(bytes.len() - known) as u64).contains(&more), "{name}")
                }
                Extent::Unstated => panic!("{name} states its length"),
            }
        }
    }
}

#[test]
fn a_bundle_needs_only_its_header() {
    let extent = |name, known| Extent::of(&fixture(name)[..known], &Limits::default());
    assert_eq!(extent("plain.hipfb", 256), Ok(Extent::Total(fixture("plain.hipfb").len() as u64)));
    assert_eq!(extent("ccob-v3.hipfb", 8), Ok(Extent::NeedMore(24)));
    assert_eq!(extent("ccob-v1.hipfb", 20), Ok(Extent::Unstated));
    assert!(extent("demo.dll", 64).is_err());
}
