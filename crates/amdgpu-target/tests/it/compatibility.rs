//! What runs where.

use amdgpu_target::FeatureState::{Any, Off, On};
use amdgpu_target::{ElfTarget, Feature, Mismatch, OffloadTarget, Processor, Tier, best_match};

use crate::id;

#[test]
fn near_processors_do_not_match() {
    for (code, device) in [
        ("gfx1030", "gfx1031"),
        ("gfx9-generic", "gfx90a"),
        ("gfx9-4-generic", "gfx940"),
        ("gfx12-generic", "gfx1250"),
        ("gfx11-generic", "gfx1155"),
        ("gfx1100", "gfx11-generic"),
    ] {
        let mismatch =
            Mismatch::Processor { code: id(code).processor(), device: id(device).processor() };
        assert_eq!(id(code).runs_on(id(device)), Err(mismatch));
    }
    assert_eq!(id("gfx1400").runs_on(id("gfx1400:xnack-")), Ok(Tier::Exact));
}

#[test]
fn stated_features_must_agree() {
    let differs = |feature, code, device| Err(Mismatch::Feature { feature, code, device });
    for (code, device, expected) in [
        ("gfx90a", "gfx90a:sramecc+:xnack-", Ok(Tier::Exact)),
        ("gfx90a:xnack+", "gfx90a:sramecc+:xnack-", differs(Feature::Xnack, On, Off)),
        ("gfx90a:sramecc-", "gfx90a:sramecc+:xnack-", differs(Feature::Sramecc, Off, On)),
        ("gfx90a:xnack-", "gfx90a", differs(Feature::Xnack, Off, Any)),
        ("gfx9-generic:xnack-", "gfx906:sramecc+:xnack-", Ok(Tier::Generic)),
    ] {
        assert_eq!(id(code).runs_on(id(device)), expected, "{code} on {device}");
    }
}

#[test]
fn generic_code_needs_its_version() {
    let code = |generic_version| ElfTarget { id: id("gfx11-generic"), generic_version };
    let too_old = Mismatch::GenericVersion { code: 0, required: 1 };
    assert_eq!(code(0).runs_on(id("gfx1100")), Err(too_old));
    assert_eq!(code(2).runs_on(id("gfx1100")), Ok(Tier::Generic));
}

#[test]
fn the_first_of_the_best_tier_wins() {
    let entries = [
        OffloadTarget::Host,
        OffloadTarget::AmdSpirv,
        id("gfx9-4-generic").into(),
        id("gfx942").into(),
        id("gfx942:xnack-").into(),
    ];
    let choose = |device| best_match(id(device), entries).map(|found| (found.index, found.tier));
    assert_eq!(choose("gfx942:sramecc+:xnack-"), Some((3, Tier::Exact)));
    assert_eq!(choose("gfx950:sramecc+:xnack-"), Some((2, Tier::Generic)));
    assert_eq!(choose("gfx1100"), Some((1, Tier::Spirv)));
    let with_gaps = [None, Some(id("gfx1100"))];
    assert_eq!(best_match(Processor::GFX1100.into(), with_gaps).unwrap().index, 1);
}

#[test]
fn open_features_give_modes() {
    let modes = |device| id(device).modes().collect::<Vec<_>>();
    assert_eq!(modes("gfx1100"), [id("gfx1100")]);
    assert_eq!(modes("gfx1010"), [id("gfx1010:xnack-")]);
    assert_eq!(modes("gfx902"), [id("gfx902:xnack+"), id("gfx902:xnack-")]);
    assert_eq!(modes("gfx90a").len(), 4);
    assert_eq!(id("gfx908").default_mode(), id("gfx908:sramecc+:xnack-"));
    assert_eq!(id("gfx90a:xnack+").default_mode(), id("gfx90a:xnack+"));
    assert_eq!(id("gfx1400").default_mode(), id("gfx1400"));
}
