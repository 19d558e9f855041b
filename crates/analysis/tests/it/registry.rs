use amdgpu_analysis::{Binary, FatBinaryHandle, HostFunction, Registry, UnknownFatBinary};
use gfxkit_test_support::{corpus, damaged, expected_counts, fixture, seeded};
use proptest::prelude::*;

const FIRST: FatBinaryHandle = FatBinaryHandle(1);
const SECOND: FatBinaryHandle = FatBinaryHandle(2);
const KEY: HostFunction = HostFunction(0x100);

fn register(registry: &mut Registry, handle: FatBinaryHandle, name: &str) {
    registry.register_fat_binary(handle, &Binary::parse(&fixture(name)).unwrap()).unwrap();
}

/// Makes the calls that loading the library would.
fn load(registry: &mut Registry, library: &[u8]) {
    let binary = Binary::parse(library).unwrap();
    for bundle in binary.bundles() {
        let bytes =
            &library[bundle.offset().unwrap().0 as usize..][..bundle.stored_size() as usize];
        let handle = FatBinaryHandle(bundle.index().0 as u64);
        registry.register_fat_binary(handle, &Binary::parse(bytes).unwrap()).unwrap();
    }
    for (found, bundle) in binary.registrations().remove(0).unwrap().found {
        let handle = FatBinaryHandle(bundle.unwrap().0 as u64);
        registry.register_function(handle, HostFunction(found.key), &found.name).unwrap();
    }
}

fn assert_answers_both_ways(registry: &Registry) {
    for kernel in registry.iter() {
        assert_eq!(kernel.symbol(), Some(&*format!("{}.kd", kernel.name())));
        assert_eq!(registry.kernel(kernel.host_function()).unwrap().name(), kernel.name());
        assert!(registry.by_symbol(kernel.symbol().unwrap()).any(|found| found == kernel));
    }
}

#[test]
fn every_bundle_is_served_after_its_bytes_are_gone() {
    let mut registry = Registry::new();
    load(&mut registry, &fixture("libdemo-compressed.so"));
    assert_eq!(registry.iter().len(), 7);
    assert!(registry.iter().all(|kernel| kernel.targets().len() == 5));
    std::thread::scope(|scope| _ = scope.spawn(|| assert_answers_both_ways(&registry)));
}

#[test]
fn only_the_code_of_the_given_devices_is_read() {
    let mut registry = Registry::for_devices(["gfx1201".parse().unwrap()]);
    load(&mut registry, &fixture("libdemo.so"));
    let fill = registry.by_symbol("fill.kd").next().unwrap();
    assert_eq!(fill.targets(), ["gfx12-generic".parse().unwrap()]);
}

#[test]
fn the_first_registration_counts_until_it_is_unregistered() {
    let mut registry = Registry::new();
    for handle in [FIRST, SECOND] {
        register(&mut registry, handle, "plain.hipfb");
        registry.register_function(handle, KEY, "scale").unwrap();
    }
    register(&mut registry, FIRST, "v4.hsaco");
    registry.register_function(FIRST, KEY, "fill").unwrap();
    let owners = |registry: &Registry| {
        Vec::from_iter(registry.by_symbol("scale.kd").map(|it| it.fat_binary()))
    };
    assert_eq!(owners(&registry), [FIRST, SECOND]);
    assert_eq!(registry.kernel(KEY).map(|it| (it.fat_binary(), it.name())), Some((FIRST, "scale")));

    assert!(registry.unregister_fat_binary(FIRST));
    assert_eq!(owners(&registry), [SECOND]);
    assert_eq!(registry.kernel(KEY).unwrap().fat_binary(), SECOND);

    assert!(registry.unregister_fat_binary(SECOND) && !registry.unregister_fat_binary(SECOND));
    assert_eq!((registry.kernel(KEY), registry.iter().len()), (None, 0));
    assert_eq!(registry.register_function(FIRST, KEY, "scale"), Err(UnknownFatBinary(FIRST)));
}

#[test]
fn a_symbol_is_assumed_only_where_the_code_cannot_be_listed() {
    let symbol = |mut registry: Registry| {
        registry.register_function(FIRST, KEY, "other").unwrap();
        registry.kernel(KEY).unwrap().symbol().map(str::to_owned)
    };
    let [mut listed, mut spirv, mut unread, mut damaged] = [(); 4].map(|()| Registry::new());
    register(&mut listed, FIRST, "plain.hipfb");
    register(&mut spirv, FIRST, "spirv.hipfb");
    unread.register_unread_fat_binary(FIRST);
    let cut = &fixture("plain.hipfb")[..9000];
    assert!(damaged.register_fat_binary(FIRST, &Binary::parse(cut).unwrap()).is_err());
    assert_eq!(symbol(listed), None);
    for registry in [spirv, unread, damaged] {
        assert_eq!(symbol(registry).unwrap(), "other.kd");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_fat_binary_is_still_registered(bytes in damaged(fixture("plain.hipfb"))) {
        let Ok(binary) = Binary::parse(&bytes) else { return Ok(()) };
        let mut registry = Registry::new();
        _ = registry.register_fat_binary(FIRST, &binary);
        prop_assert_eq!(registry.register_function(FIRST, KEY, "scale"), Ok(()));
        prop_assert_eq!(registry.kernel(KEY).map(|kernel| kernel.name()), Some("scale"));
    }
}

/// This also shows that each recovered name is a kernel of the bundle that it was tied to.
#[test]
#[ignore = "needs the corpus"]
fn published_libraries_load() {
    for row in expected_counts() {
        let mut registry = Registry::new();
        load(&mut registry, &corpus(&row["file"]));
        println!("{}", row["file"]);
        assert_ne!(registry.iter().len(), 0);
        assert_answers_both_ways(&registry);
    }
}
