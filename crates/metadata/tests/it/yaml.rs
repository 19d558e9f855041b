//! Both text formats.

use std::borrow::Cow;

use amdgpu_metadata::{AddressSpace, ErrorKind, Format, ValueKind};

use crate::{first_error, inputs, kernels, open};

fn both() -> [(Format, String); 2] {
    [(Format::V2Yaml, inputs::v2_yaml(2)), (Format::RuntimeYaml, inputs::runtime_yaml(2))]
}

#[test]
fn arguments_are_typed_and_laid_out() {
    for (format, text) in both() {
        let metadata = open(format, text.as_bytes());
        let kernel = metadata.kernel_by_symbol("k1").unwrap().unwrap();
        assert!(matches!(kernel.name, Cow::Borrowed("k1")));
        let [first, second] = &kernel.args.to_vec().unwrap()[..] else { panic!("two arguments") };
        assert_eq!((first.offset, first.value_kind), (Some(0), Some(ValueKind::ByValue)));
        assert_eq!((first.access, first.unknown.len()), (None, 0));
        assert_eq!((second.offset, second.type_name.as_deref()), (Some(8), Some("int*")));
        assert_eq!((second.address_space, second.is_const), (Some(AddressSpace::Global), true));
        assert_eq!(metadata.header().unwrap().printf[0].format().as_deref(), Some("it's\n"));
    }
}

#[test]
fn line_ends_marks_and_padding_change_nothing() {
    for (format, text) in both() {
        let variant = format!("\u{feff}{}\0\0", text.replace('\n', " \r\n\r\n"));
        let read = |text| open(format, text).program().unwrap();
        assert_eq!(read(variant.as_bytes()), read(text.as_bytes()));
    }
}

#[test]
fn a_name_is_text_however_it_is_written() {
    for (format, text) in both() {
        for (stored, name) in [
            ("true", "true"),
            ("007", "007"),
            ("a, b", "a, b"),
            ("'a'': }'", "a': }"),
            (r#""\"\u00e9\t""#, "\"é\t"),
        ] {
            let text = text.replacen("k0", stored, 1);
            assert_eq!(kernels(&open(format, text.as_bytes()))[0].name, name, "{format}");
        }
    }
}

#[test]
fn errors_give_byte_offsets() {
    for (format, text) in both() {
        let text = text.replacen("k0", "'ééé'", 1).replacen(" 8", " big", 1);
        let metadata = open(format, text.as_bytes());
        let error = first_error(&metadata);
        assert_eq!(error.offset(), text.find("big").unwrap(), "{error}");
        assert!(error.to_string().ends_with("Size, found big"), "{error}");
        assert!(metadata.kernel_by_name("k1").unwrap().is_some());
    }
}

#[test]
fn damage_that_leaves_valid_yaml_loses_no_kernel_silently() {
    let text = inputs::v2_yaml(2);
    let fault = |old, new| {
        first_error(&open(Format::V2Yaml, text.replace(old, new).as_bytes())).kind().clone()
    };
    let second = "  - Name:            k1";
    assert_eq!(fault("Kernels", "Kernals"), ErrorKind::MissingKey("Kernels"));
    assert_eq!(fault(second, "    Name: k1"), ErrorKind::DuplicateKey("Name"));
    assert!(matches!(fault(second, "\0 - Name: k1"), ErrorKind::Syntax(_)));
    assert!(matches!(fault(second, "...\n  - Name: k1"), ErrorKind::Syntax(_)));
}

#[test]
fn rare_v2_keys_are_typed() {
    let text = "---
Version: [ 1, 0 ]
Isa: { WavefrontSize: 64, EUsPerCU: 4 }
Kernels:
  - Name: k
    Attrs: { RuntimeHandle: handle, Other: 1 }
    Args:
      - { Size: 8, Align: 8, Kind: HiddenMultiGridSyncArg, Offset: 16, ActualAccQual: ReadOnly }
      - { Size: 8, Align: 8, ValueKind: HiddenHostcallBuffer }
    CodeProps: { MaxFlatWorkgroupSize: 128, NumSpilledVGPRs: 3 }
    DebugProps: { DebuggerABIVersion: [ 1, 0 ], ReservedFirstVGPR: 11 }
...
";
    let program = open(Format::V2Yaml, text.as_bytes()).program().unwrap();
    assert_eq!(program.header.isa.unwrap().eus_per_cu, Some(4));
    let kernel = &program.kernels[0];
    assert_eq!(kernel.device_enqueue_symbol.as_deref(), Some("handle"));
    assert_eq!(kernel.unknown.get("Other"), Some(&1u32.into()));
    let counts = [kernel.max_flat_workgroup_size, kernel.vgpr_spill_count, kernel.vgpr_count];
    assert_eq!(counts, [128, 3, 0].map(Some));
    assert_eq!(kernel.legacy.as_ref().unwrap().reserved_first_vgpr, Some(11));
    let layout = kernel.args.iter().flatten().map(|a| (a.value_kind.unwrap(), a.offset.unwrap()));
    assert!(
        layout.eq([(ValueKind::HiddenMultigridSyncArg, 16), (ValueKind::HiddenHostcallBuffer, 24)])
    );
}
