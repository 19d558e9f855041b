//! MessagePack notes that LLVM would not write.

use amdgpu_metadata::{ErrorKind, Metadata, Printf, Value, ValueKind};

use crate::inputs::{self, map};
use crate::{first_error, kernels};

fn note(kernels: Vec<Value<'static>>) -> Vec<u8> {
    map([("amdhsa.kernels", Value::List(kernels)), ("top", Value::Float(0.5))]).to_msgpack()
}

fn kernel(name: &'static str, key: &'static str, value: Value<'static>) -> Value<'static> {
    map([(".symbol", format!("{name}.kd").into()), (key, value), (".name", name.into())])
}

#[test]
fn unknown_keys_and_names_are_kept_at_every_level() {
    let argument = map([(".value_kind", "hidden_future".into()), (".x", (-3i64).into())]);
    let bytes = note(vec![
        kernel("a", ".args", Value::List(vec![argument])),
        kernel("b", ".future", [1, 2].into()),
    ]);
    let metadata = Metadata::from_msgpack(&bytes);
    let kernels = kernels(&metadata);
    let argument = &kernels[0].args.to_vec().unwrap()[0];
    assert_eq!((argument.value_kind, argument.kind_name()), (None, Some("hidden_future")));
    assert!(argument.is_hidden());
    assert_eq!(argument.unknown.get(".x"), Some(&Value::Negative(-3)));
    assert_eq!(kernels[1].unknown.get(".future"), Some(&[1, 2].into()));
    assert_eq!(metadata.header().unwrap().unknown.get("top"), Some(&Value::Float(0.5)));
}

#[test]
fn every_width_of_every_type_is_read() {
    let bytes = [
        &b"\xdf\0\0\0\x01\xda\0\x0eamdhsa.kernels\xdd\0\0\0\x01\xde\0\x07"[..],
        b"\xd9\x05.name\xdb\0\0\0\x01k\xa7.symbol\xd9\x04k.kd",
        b"\xab.vgpr_count\xd3\0\0\0\0\0\0\0\x07\xab.sgpr_count\xce\0\x01\0\0",
        b"\xb3.uses_dynamic_stack\xcd\0\x01\xb9.workgroup_processor_mode\xc2",
        b"\xd9\x05.args\xdc\0\x01\xdf\0\0\0\x01\xd9\x0b.value_kind\xd9\x04pipe",
        b"\0\0",
    ]
    .concat();
    let metadata = Metadata::from_msgpack(&bytes);
    let kernel = &kernels(&metadata)[0];
    assert_eq!((&*kernel.name, kernel.vgpr_count, kernel.sgpr_count), ("k", Some(7), Some(65536)));
    assert_eq!(
        (kernel.uses_dynamic_stack, kernel.workgroup_processor_mode),
        (Some(true), Some(false))
    );
    assert_eq!(kernel.args.to_vec().unwrap()[0].value_kind, Some(ValueKind::Pipe));
    assert!(kernel.unknown.is_empty());
    assert_eq!(metadata.names().next().unwrap().unwrap().symbol, "k.kd");
}

#[test]
fn a_faulty_kernel_says_what_and_where_and_hides_no_other() {
    let bytes = note(vec![
        kernel("a", ".vgpr_count", "many".into()),
        kernel("b", ".agpr_count", 1u32.into()),
    ]);
    let metadata = Metadata::from_msgpack(&bytes);
    let offset = bytes.windows(5).position(|window| window == b"\xa4many").unwrap();
    let cause = "expected an unsigned 32-bit integer for .vgpr_count, found many";
    assert_eq!(
        first_error(&metadata).to_string(),
        format!("metadata note 0, offset {offset:#x}: {cause}")
    );
    assert_eq!(metadata.kernel_by_name("b").unwrap().unwrap().agpr_count, Some(1));
    assert_eq!(metadata.kernel_by_name("a"), Err(first_error(&metadata)));
}

#[test]
fn a_faulty_argument_hides_no_other() {
    let size = |value| map([(".size", value)]);
    let items = vec![size(Value::Unsigned(1 << 32)), Value::Nil, size(4u32.into())];
    let bytes = note(vec![kernel("a", ".args", Value::List(items))]);
    let kernels = kernels(&Metadata::from_msgpack(&bytes));
    let sizes = kernels[0].args.iter().map(|argument| argument.ok()?.size);
    assert!(sizes.eq([None, None, Some(4)]));
}

#[test]
fn what_identifies_a_note_or_kernel_must_be_there() {
    let missing = |bytes: Vec<u8>| first_error(&Metadata::from_msgpack(&bytes)).kind().clone();
    assert_eq!(missing(map([]).to_msgpack()), ErrorKind::MissingKey("amdhsa.kernels"));
    assert_eq!(missing(note(vec![map([])])), ErrorKind::MissingKey(".name"));
    assert_eq!(missing(note(vec![map([(".name", "a".into())])])), ErrorKind::MissingKey(".symbol"));
    assert_eq!(
        missing([inputs::msgpack(1), vec![1]].concat()),
        ErrorKind::TrailingBytes { count: 1 }
    );
}

#[test]
fn kernels_are_found_by_name_and_symbol() {
    let bytes = inputs::msgpack(3);
    let metadata = Metadata::from_msgpack(&bytes);
    assert_eq!(metadata.kernel_by_symbol("k2.kd").unwrap().unwrap().name, "k2");
    assert_eq!(metadata.kernel_by_name("k1").unwrap().unwrap().symbol, "k1.kd");
    assert_eq!(metadata.kernel_by_name("k1.kd"), Ok(None));
}

#[test]
fn printf_strings_of_every_shape() {
    let hip = Printf::from(r"0:0:a1b2,x:\n,%d");
    assert_eq!((hip.id(), hip.hash()), (Some(0), Some(0xa1b2)));
    assert_eq!(hip.format().as_deref(), Some(r"x:\n,%d"));
    let opencl = Printf::from(&b"3:0:1,a:b\\q\xff"[..]);
    assert_eq!((opencl.hash(), opencl.argument_sizes()), (None, Some(vec![])));
    assert_eq!(opencl.format_bytes().as_deref(), Some(&b"1,a:b\\q\xff"[..]));
    for malformed in ["", "text", "1:2:4:%d", "1:4294967295:4:"] {
        assert_eq!(Printf::from(malformed).format(), None);
    }
}
