//! Devices from topology text and environment variables.

use amdgpu_target::{Device, DeviceErrorKind, DeviceNote, Feature, Processor, kfd_devices};

use crate::id;

const CPU: &str = "cpu_cores_count 64\nsimd_count 0\ngfx_target_version 0\n";
const SRAMECC: u32 = 1 << 26;
const NO_VARIABLES: [(&str, &str); 0] = [];

/// A CPU as node 0, then the GPUs.
fn machine(gpus: &[(u32, u32)], variables: &[(&str, &str)]) -> Vec<Device> {
    let gpus = gpus.iter().map(|(version, capability)| {
        format!(
            "cpu_cores_count 0\nsimd_count 416\ngfx_target_version {version}\n\
             capability2 1\ncapability {capability}\nunique_id 17293822569102704641\n"
        )
    });
    let nodes = (0..).zip([CPU.to_owned()].into_iter().chain(gpus));
    kfd_devices(nodes, variables.iter().copied()).into_iter().map(Result::unwrap).collect()
}

fn one(version: u32, capability: u32, variables: &[(&str, &str)]) -> Device {
    let [device] = machine(&[(version, capability)], variables).try_into().unwrap();
    device
}

fn error(text: &str, variables: &[(&str, &str)]) -> DeviceErrorKind {
    kfd_devices([(1, text)], variables.iter().copied()).remove(0).unwrap_err().kind
}

#[test]
fn defaults_come_from_the_table_and_the_capability() {
    for (version, capability, target) in [
        (90010, SRAMECC, "gfx90a:sramecc+:xnack-"),
        (90006, 0, "gfx906:sramecc-:xnack-"),
        (90012, 0, "gfx90c:xnack+"),
        (110000, SRAMECC, "gfx1100"),
        (140000, 0, "gfx1400:sramecc-"),
    ] {
        let device = one(version, capability, &[("PATH", "/bin")]);
        assert_eq!((device.node, device.target, device.notes), (1, id(target), vec![]));
    }
}

#[test]
fn another_gpu_turns_an_apus_xnack_off() {
    assert_eq!(machine(&[(90012, 0), (100300, 0)], &[])[0].target, id("gfx90c:xnack-"));
}

#[test]
fn features_follow_their_variables() {
    let device = one(90402, SRAMECC, &[("HSA_XNACK", "1"), ("HSA_ENABLE_SRAMECC", "0")]);
    assert_eq!(device.target, id("gfx942:sramecc-:xnack+"));
    let notes: Vec<_> = device.notes.iter().map(ToString::to_string).collect();
    assert_eq!(notes, ["HSA_ENABLE_SRAMECC=0 turns sramecc off", "HSA_XNACK=1 turns xnack on"]);

    let device = one(90402, SRAMECC, &[("HSA_XNACK", "true")]);
    assert_eq!(device.target, id("gfx942:sramecc+:xnack-"));
    let ignored = DeviceNote::ValueIgnored { feature: Feature::Xnack, value: "true".into() };
    assert_eq!(device.notes, [ignored]);
}

#[test]
fn the_driver_can_refuse_xnack() {
    let device = one(100100, 0, &[("HSA_XNACK", "1")]);
    assert_eq!(device.target, id("gfx1010:xnack-"));
    assert_eq!(device.notes, [DeviceNote::XnackRefused(Processor::GFX1010)]);

    let device = one(90008, SRAMECC, &[("HSA_XNACK", "1")]);
    assert_eq!(device.target, id("gfx908:sramecc+:xnack+"));
    assert_eq!(device.notes[1], DeviceNote::XnackNeedsRetry(Processor::GFX908));
}

#[test]
fn a_nodes_own_override_wins() {
    let variables =
        [("HSA_OVERRIDE_GFX_VERSION", "11.0.0"), ("HSA_OVERRIDE_GFX_VERSION_2", "10.3.0")];
    let devices = machine(&[(110002, 0), (100306, 0)], &variables);
    assert_eq!([devices[0].target, devices[1].target], [id("gfx1100"), id("gfx1030")]);
    assert_eq!(devices[1].hardware, Processor::GFX1036);
    let note = devices[1].notes[0].to_string();
    assert_eq!(note, "HSA_OVERRIDE_GFX_VERSION_2 makes this gfx1036 a gfx1030");
}

#[test]
fn an_override_keeps_the_hardwares_xnack() {
    assert_eq!(one(90012, 0, &[("HSA_OVERRIDE_GFX_VERSION", "9.0.0")]).target, id("gfx900:xnack+"));
}

#[test]
fn bad_overrides_are_not_ignored() {
    for value in ["", "gfx1030", "10.3", "9.0.a", "10.3.0 ", "10.30.0"] {
        let kind = error("gfx_target_version 100301", &[("HSA_OVERRIDE_GFX_VERSION", value)]);
        let variable = "HSA_OVERRIDE_GFX_VERSION".into();
        assert_eq!(kind, DeviceErrorKind::BadOverride { variable, value: value.into() });
    }
    let device = one(100301, 0, &[("HSA_OVERRIDE_GFX_VERSION", "10.4.0")]);
    assert_eq!(device.notes[1], DeviceNote::UnknownOverride("gfx1040".parse().unwrap()));
}

#[test]
fn strict_needs_revision_zero_and_its_variable() {
    let strict = [("HSA_DISABLE_GFX12_STRICT", "0")];
    assert_eq!(one(120500, 0, &strict).target.processor(), Processor::GFX1250_STRICT);
    assert_eq!(one(120500, 1 << 22, &strict).target.processor(), Processor::GFX1250);
    assert_eq!(one(120500, 0, &[]).target.processor(), Processor::GFX1250);
}

#[test]
fn saved_text_reads_the_same() {
    let clean = kfd_devices([(1, "gfx_target_version 90010\ncapability 67108864\n")], NO_VARIABLES);
    let saved = "\u{feff}gfx_target_version\t90010 \r\n\r\n  capability  67108864";
    assert_eq!(kfd_devices([(1, saved)], NO_VARIABLES), clean);
    assert_eq!(clean[0].as_ref().unwrap().target, id("gfx90a:sramecc+:xnack-"));
}

#[test]
fn a_bad_node_does_not_hide_the_others() {
    let found = kfd_devices([(10, "gfx_target_version 90010"), (2, "simd_count 4")], NO_VARIABLES);
    let message = found[0].as_ref().unwrap_err().to_string();
    assert_eq!(message, "KFD node 2: its properties give no gfx_target_version");
    assert_eq!(found[1].as_ref().unwrap().target, id("gfx90a:xnack-"));

    assert_eq!(error("", &[]), DeviceErrorKind::NoVersion);
    assert_eq!(error("gfx_target_version 7", &[]), DeviceErrorKind::BadVersion(7));
    let not_a_number =
        DeviceErrorKind::BadProperty { name: "gfx_target_version", value: "x".into() };
    assert_eq!(error("gfx_target_version x", &[]), not_a_number);
}
