//! Damaged and hostile notes of every format.

use amdgpu_metadata::{ErrorKind, Format, Limits, Metadata, Note};
use gfxkit_test_support::{damaged, seeded};
use proptest::test_runner::TestRunner;

use crate::{first_error, inputs, open};

/// Asks every question, checking that errors point into the note and that output is harmless.
fn exercise(format: Format, payload: &[u8]) {
    let metadata = open(format, payload);
    let mut errors = Vec::new();
    let mut text = String::new();
    for kernel in metadata.kernels() {
        match kernel {
            Ok(kernel) => {
                errors.extend(kernel.args.iter().filter_map(Result::err));
                text += &kernel.to_string();
            }
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() {
        let names: Vec<_> = metadata.names().map(|names| names.unwrap().name).collect();
        assert!(metadata.kernels().map(|kernel| kernel.unwrap().name).eq(names));
    }
    errors.extend(metadata.pipelines().err());
    match metadata.header() {
        Ok(header) => header.printf.iter().for_each(|printf| drop(printf.format())),
        Err(error) => errors.push(error),
    }
    match Metadata::new([Note::new(format, payload); 2]).document() {
        Ok(document) => {
            text += &document.to_string();
            #[cfg(feature = "serde")]
            serde_json::from_str::<serde_json::Value>(&serde_json::to_string(&document).unwrap())
                .unwrap();
        }
        Err(error) => errors.push(error),
    }
    for error in errors {
        assert!(error.offset() <= payload.len(), "{error}");
        text += &error.to_string();
    }
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
}

#[test]
fn damage_is_an_error_and_never_a_panic() {
    for (name, format, payload) in inputs::all(2) {
        let outcome = TestRunner::new(seeded(300)).run(&damaged(payload), |bytes| {
            exercise(format, &bytes);
            Ok(())
        });
        outcome.unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

#[test]
fn a_cut_never_silently_loses_a_kernel() {
    let [msgpack, v2, runtime, _, pal, _] = inputs::all(2);
    for (name, format, payload) in [msgpack, v2, runtime, pal] {
        for length in 0..payload.trim_ascii_end().len() {
            let metadata = open(format, &payload[..length]);
            assert!(metadata.kernels().any(|kernel| kernel.is_err()), "{name} cut to {length}");
            assert!(metadata.names().any(|names| names.is_err()), "{name} cut to {length}");
            assert!(metadata.header().is_err() && metadata.document().is_err());
        }
    }
}

#[test]
fn no_flipped_bit_silently_loses_a_kernel() {
    let mut payload = inputs::msgpack(2);
    for bit in 0..8 * payload.len() {
        payload[bit / 8] ^= 1 << (bit % 8);
        if let Ok(names) = Metadata::from_msgpack(&payload).names().collect::<Result<Vec<_>, _>>() {
            assert_eq!(names.len(), 2, "bit {bit}");
        }
        payload[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let deep = 1_000_000;
    let msgpack = [b"\x81\xb0amdpal.pipelines".as_slice(), &vec![0x91; deep], b"\0"].concat();
    let text = |start: &str, step: &str| format!("---\n{start}{}\n...\n", step.repeat(deep));
    for (format, payload) in [
        (Format::MessagePack, msgpack),
        (Format::V2Yaml, text("Kernels: ", "[").into()),
        (Format::V2Yaml, text("", "- ").into()),
        (Format::RuntimeYaml, text("{ a: ", "[").into()),
        (Format::RuntimeYaml, text("{ a: ", "- ").into()),
    ] {
        let metadata = open(format, &payload);
        for error in [first_error(&metadata), metadata.document().unwrap_err()] {
            assert!(error.to_string().contains("limit") && error.offset() < 1000, "{error}");
        }
    }
}

#[test]
fn an_alias_bomb_is_refused() {
    let levels = (1..40).map(|n| format!("k{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1));
    let bomb = format!("---\nk0: &a0 [x]\n{}...\n", String::from_iter(levels));
    let error = first_error(&open(Format::V2Yaml, bomb.as_bytes()));
    assert!(error.to_string().contains("aliases"), "{error}");
    assert_eq!(error.offset(), bomb.find('*').unwrap());
}

#[test]
fn huge_claims_are_refused_without_allocating() {
    let error = first_error(&Metadata::from_msgpack(b"\x81\xaeamdhsa.kernels\xdd\xff\xff\xff\xff"));
    let (found, limit) = (u32::MAX as usize, Limits::default().kernels);
    assert_eq!(*error.kind(), ErrorKind::LimitExceeded { what: "kernels", found, limit });
    let claim = Metadata::from_msgpack(b"\x81\xb0amdpal.pipelines\xdd\xff\xff\xff\xff");
    assert!(matches!(first_error(&claim).kind(), ErrorKind::Truncated { .. }));
    let claim = open(Format::RuntimeMd, b"\x04\x06\xff\xff\xff\xff");
    assert_eq!(*first_error(&claim).kind(), ErrorKind::Truncated { inside: "amd.KernelName" });
}

#[test]
fn callers_can_lower_the_limits() {
    let lowered = |what| {
        let mut limits = Limits::default();
        *match what {
            "kernels" => &mut limits.kernels,
            "arguments" => &mut limits.arguments,
            _ => &mut limits.values,
        } = 1;
        limits
    };
    for (index, (name, format, payload)) in inputs::all(2).into_iter().enumerate() {
        let counted = [("kernels", index < 4), ("arguments", index < 4), ("values", index > 0)];
        for (limit, _) in counted.into_iter().filter(|&(_, applies)| applies) {
            let error = first_error(&open(format, &payload).with_limits(lowered(limit)));
            assert!(
                matches!(error.kind(), ErrorKind::LimitExceeded { what, .. } if *what == limit),
                "{name}: {error}"
            );
        }
    }
}
