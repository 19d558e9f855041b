//! The untyped view.

use amdgpu_metadata::{Format, Metadata, Note, Value};

use crate::inputs::{self, map};
use crate::kernels;

fn odd_values() -> Value<'static> {
    map([
        ("list", Value::List(vec![map([("a", Value::Nil), ("b", [1, 2].into())]), "12".into()])),
        ("keys", Value::Map([(7u32.into(), (-1i64).into())].into_iter().collect())),
        ("escape\x1b", "\x1b[2J\n".into()),
        ("raw", Value::RawString(b"f\xff".into())),
        ("bin", Value::Binary(b"\0\xff".into())),
        ("ext", Value::Extension(5, b"\x01".into())),
        ("floats", Value::List(vec![Value::Float(1.5), Value::Float(f64::NEG_INFINITY)])),
        ("empty", map([])),
    ])
}

#[test]
fn text_is_yaml_like_and_escaped() {
    let note = odd_values().to_msgpack();
    let document = Metadata::from_msgpack(&note).document().unwrap();
    let expected = r#"list:
  - a: null
    b: [1, 2]
  - "12"
keys:
  7: -1
"escape\u{1b}": "\u{1b}[2J\n"
raw: "f\xff"
bin: !binary 00ff
ext: !extension5 01
floats:
  - 1.5
  - -inf
empty: {}
"#;
    assert_eq!(document.to_string(), expected);
    assert_eq!(document.to_value().unwrap(), odd_values());
}

#[cfg(feature = "serde")]
#[test]
fn every_value_survives_as_json() {
    let note = odd_values().to_msgpack();
    let document = Metadata::from_msgpack(&note).document().unwrap();
    let expected = serde_json::json!({
        "list": [{"a": null, "b": [1, 2]}, "12"],
        "keys": {"7": -1},
        "escape\x1b": "\x1b[2J\n",
        "raw": {"raw_string": "66ff"},
        "bin": {"binary": "00ff"},
        "ext": {"extension": 5, "binary": "01"},
        "floats": [1.5, "-inf"],
        "empty": {},
    });
    let text = serde_json::to_string(&document).unwrap();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&text).unwrap(), expected);
    assert_eq!(serde_json::to_string(&odd_values()).unwrap(), text);
}

#[test]
fn merging_loses_no_kernel_and_no_key() {
    let mut other = inputs::program(2);
    other.header.version = Some([1, 1]);
    other.header.printf = vec!["2:0:b".into()];
    other.header.unknown.push("custom.config", true);
    let (first, second) = (inputs::msgpack(1), other.to_msgpack().unwrap());
    let notes = [&first, &second, &first].map(|note| Note::new(Format::MessagePack, note));
    let metadata = Metadata::new(notes);
    assert!(kernels(&metadata).iter().map(|kernel| &kernel.name).eq(["k0", "k0", "k1", "k0"]));

    let header = metadata.header().unwrap();
    assert_eq!(header.version, Some([1, 2]));
    assert_eq!(header.printf, ["1:1:4:%d".into(), "2:0:b".into()]);
    assert_eq!(header.unknown, other.header.unknown);

    let document = metadata.document().unwrap();
    let merged = document.to_value().unwrap();
    let length = |key| merged.get(key).unwrap().as_list().unwrap().len();
    assert_eq!((length("amdhsa.kernels"), length("amdhsa.printf")), (4, 2));
    assert_eq!(merged.get("amdhsa.version"), Some(&[1, 2].into()));
    assert_eq!(merged.get("amdhsa.version#2"), Some(&[1, 1].into()));
    assert_eq!(merged.get("custom.config"), Some(&true.into()));
    assert_eq!(merged.as_map().unwrap().len(), 6);
}

#[test]
fn formats_mix_and_a_bad_note_does_not_hide_the_next() {
    let all = inputs::all(1);
    let good = all.iter().map(|(_, format, payload)| Note::new(*format, payload));
    let bad = Note::new(Format::MessagePack, b"\x81");
    let metadata = Metadata::new(good.clone().chain([bad]).chain(good));
    let faults: Vec<_> =
        metadata.kernels().filter_map(|kernel| Some(kernel.err()?.note())).collect();
    assert_eq!(faults, [6]);
    assert_eq!(metadata.names().flatten().count(), 14);
}

#[test]
fn no_notes_are_empty_metadata() {
    let metadata = Metadata::default();
    assert_eq!(metadata.kernels().count(), 0);
    assert_eq!(metadata.document().unwrap().to_string(), "{}\n");
}
