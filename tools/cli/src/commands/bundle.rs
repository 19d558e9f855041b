//! `gfxkit bundle`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use gfxkit::codeobj::bundle::EntryId;
use gfxkit::codeobj::bundle::compressed::Version;
use gfxkit::codeobj::{Binary, BundleFormat, BundleWriter, Method};
use gfxkit::target::{OffloadTarget, TargetId};

use crate::input::Content;
use crate::output::{Draft, Existing};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Code objects, SPIR-V modules, or bundles whose entries to take. ID=PATH stores any file
    /// under an entry ID of your own, such as hip-amdgcn-amd-amdhsa--gfx942=kernels.bc
    #[arg(required = true, value_name = "[ID=]PATH")]
    inputs: Vec<PathBuf>,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Compress the bundle: with zstd, or as in --compress=zlib
    #[arg(short, long, value_name = "METHOD", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "zstd")]
    compress: Option<Compression>,
    /// The version of a compressed bundle's header. ROCm writes 3 from 7.1 on, and 2 before
    #[arg(long, value_name = "N", default_value = "3", requires = "compress")]
    header_version: HeaderVersion,
    #[command(flatten)]
    existing: Existing,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Compression {
    Zstd,
    Zlib,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum HeaderVersion {
    #[value(name = "2")]
    V2,
    #[value(name = "3")]
    V3,
}

struct Input {
    id: Option<String>,
    path: PathBuf,
    content: Content,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    args.existing.allow(&args.output)?;
    let inputs =
        args.inputs.iter().map(|argument| read(argument)).collect::<anyhow::Result<Vec<_>>>()?;
    let named = |input: &Input| input.path.display().to_string();
    let parse = |input| parse(input).with_context(|| named(input));
    let binaries = inputs.iter().map(parse).collect::<anyhow::Result<Vec<_>>>()?;
    let mut writer = BundleWriter::new();
    for (input, binary) in inputs.iter().zip(&binaries) {
        add(&mut writer, input, binary.as_ref()).with_context(|| named(input))?;
    }
    let version = match args.header_version {
        HeaderVersion::V2 => Version::V2,
        HeaderVersion::V3 => Version::V3,
    };
    let bundle = match args.compress {
        None => writer.plain(),
        Some(Compression::Zstd) => writer.compressed(Method::Zstd, version)?,
        Some(Compression::Zlib) => writer.compressed(Method::Zlib, version)?,
    };
    let mut draft = Draft::create(&args.output)?;
    draft.write(|out| out.write_all(&bundle));
    draft.keep()
}

fn read(argument: &Path) -> anyhow::Result<Input> {
    let with_id =
        argument.to_str().filter(|_| !argument.exists()).and_then(|it| it.split_once('='));
    let (id, path) =
        with_id.map_or((None, argument.to_owned()), |(id, path)| (Some(id.into()), path.into()));
    let content = Content::of(&path).with_context(|| path.display().to_string())?;
    Ok(Input { id, path, content })
}

/// A file with an ID of its own is stored as it is.
fn parse(input: &Input) -> gfxkit::codeobj::Result<Option<Binary<'_>>> {
    input.id.is_none().then(|| Binary::parse(&input.content)).transpose()
}

fn add<'a>(
    writer: &mut BundleWriter<'a>,
    input: &'a Input,
    binary: Option<&'a Binary<'a>>,
) -> anyhow::Result<()> {
    if let Some(id) = &input.id {
        // No runtime would find the entry.
        if let Ok(target) = id.parse::<TargetId>()
            && EntryId::parse(id).target.target_id().is_none()
        {
            bail!("{id} is not a whole entry ID; write hipv4-amdgcn-amd-amdhsa--{target}");
        }
        writer.add_with_id(id, &input.content)?;
    }
    let Some(binary) = binary else { return Ok(()) };
    ensure!(!binary.bundles().is_empty(), "no device code");
    for bundle in binary.bundles() {
        bundle.verify()?;
        for entry in bundle.entries() {
            let entry = entry?;
            // A kpack archive's IDs have no triple, so they will not do for a bundle.
            match entry.id().filter(|_| bundle.format() != BundleFormat::Kpack) {
                Some(id) => writer.add_with_id(id, entry.data()?)?,
                None if entry.target() == OffloadTarget::Other => {
                    bail!("it names no target; pass it as ID=PATH")
                }
                None => writer.add(entry.data()?)?,
            }
        }
    }
    Ok(())
}
