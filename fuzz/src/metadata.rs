//! Metadata notes of every form.

use gfxkit::metadata::{Document, Error, Format, Metadata, Note, Program};

use crate::{debug, keep, ok, print};

/// One note, read alone and merged with others.
pub fn metadata(format: Format, payload: &[u8]) {
    let check = |error: Error| {
        assert!(error.offset() <= payload.len(), "{error}");
        print(error);
    };
    let metadata = Metadata::new([Note::new(format, payload)]);
    let mut names = Vec::new();
    let mut sound = true;
    for kernel in metadata.kernels() {
        let Ok(kernel) = kernel.map_err(check) else {
            sound = false;
            continue;
        };
        for argument in &kernel.args {
            let read = argument.map(|it| keep((it.kind_name(), it.is_hidden()))).map_err(check);
            sound &= read.is_ok();
        }
        print(&kernel);
        names.push((kernel.name, kernel.symbol));
    }
    let listed: Vec<_> = metadata.names().map(|it| it.map(|it| (it.name, it.symbol))).collect();
    if sound {
        assert_eq!(listed.into_iter().collect::<Result<Vec<_>, _>>().unwrap(), names);
        if let Some((name, symbol)) = names.last() {
            assert!(metadata.kernel_by_name(name).unwrap().is_some());
            assert!(metadata.kernel_by_symbol(symbol).unwrap().is_some());
        }
    }
    _ = metadata.pipelines().map(debug).map_err(check);
    for printf in metadata.header().map_err(check).iter().flat_map(|header| &header.printf) {
        keep((printf.id(), printf.hash(), printf.argument_sizes(), printf.format()));
    }
    _ = metadata.program().map(|program| rewrite(&program)).map_err(check);
    _ = metadata.document().map(|document| serialise(&document)).map_err(check);

    let (first, second) = payload.split_at(payload.len() / 2);
    for payloads in [[payload, payload], [first, second]] {
        let merged = Metadata::new(payloads.map(|payload| Note::new(format, payload)));
        _ = merged.document().map(print).map_err(check);
    }
}

fn serialise(document: &Document<'_>) {
    print(document);
    serde_json::from_str::<serde_json::Value>(&serde_json::to_string(document).unwrap()).unwrap();
    let Some(value) = ok(document.to_value()) else { return };
    // Bytes are compared, since a NaN is not equal to itself.
    let bytes = value.to_msgpack();
    if let Ok(read) = Metadata::from_msgpack(&bytes).document() {
        assert_eq!(read.to_value().unwrap().to_msgpack(), bytes);
    }
}

/// What a writer accepts reads back with the same kernels, and settles on the same bytes.
fn rewrite(program: &Program<'_>) {
    print(program);
    let shape = |program: &Program<'_>| -> Vec<_> {
        program.kernels.iter().map(|it| (it.name.to_string(), it.args.len())).collect()
    };
    for format in [Format::MessagePack, Format::RuntimeMd] {
        let write = |program: &Program<'_>| match format {
            Format::MessagePack => program.to_msgpack(),
            _ => program.to_runtime_md(),
        };
        let Some(bytes) = ok(write(program)) else { continue };
        let read = Metadata::new([Note::new(format, &bytes)]).program().unwrap();
        assert_eq!(shape(&read), shape(program), "{format}");
        // The first writing may drop or move what only other formats have.
        let settled = write(&read).unwrap();
        let again = Metadata::new([Note::new(format, &settled)]).program().unwrap();
        assert_eq!(write(&again).unwrap(), settled, "{format}");
    }
}
