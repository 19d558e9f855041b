//! Saved `gfxkit kernels --json` output. Fields that this release does not know are ignored.

use std::borrow::Cow;

use anyhow::{Context, anyhow, ensure};
use gfxkit::TargetId;
use gfxkit::analysis::diff::{Figures, Record, Snapshot};
use gfxkit::codeobj::BundleIndex;
use serde::Deserialize;

use crate::input::without_bom;

const UTF16_BOMS: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];
const REMEDY: &str = "save it again with `gfxkit kernels --json`";

/// The fields that the default gate needs may be null, but must be there. That also tells a
/// baseline from the JSON of other commands.
#[derive(Deserialize)]
#[serde(expecting = "one JSON object for each kernel")]
struct SavedKernel<'a> {
    #[serde(borrow, default)]
    file: Cow<'a, str>,
    bundle: Option<usize>,
    #[serde(deserialize_with = "Option::deserialize")]
    target: Option<String>,
    #[serde(borrow)]
    name: Cow<'a, str>,
    vgprs: Option<u32>,
    agprs: Option<u32>,
    sgprs: Option<u32>,
    #[serde(deserialize_with = "Option::deserialize")]
    vgpr_spills: Option<u32>,
    #[serde(deserialize_with = "Option::deserialize")]
    sgpr_spills: Option<u32>,
    lds: Option<u32>,
    #[serde(deserialize_with = "Option::deserialize")]
    scratch: Option<u32>,
    dynamic_stack: Option<bool>,
    code_size: Option<u64>,
    allocated_vgprs: Option<u32>,
    #[serde(deserialize_with = "Option::deserialize")]
    occupancy: Option<u32>,
}

impl SavedKernel<'_> {
    fn figures(&self) -> Figures {
        let mut figures = Figures::default();
        figures.vgprs = self.vgprs;
        figures.agprs = self.agprs;
        figures.sgprs = self.sgprs;
        figures.vgpr_spills = self.vgpr_spills;
        figures.sgpr_spills = self.sgpr_spills;
        figures.lds = self.lds;
        figures.scratch = self.scratch;
        figures.dynamic_stack = self.dynamic_stack;
        figures.code_size = self.code_size;
        figures.allocated_vgprs = self.allocated_vgprs;
        figures.occupancy = self.occupancy;
        figures
    }
}

fn is_utf16(bytes: &[u8]) -> bool {
    UTF16_BOMS.iter().any(|bom| bytes.starts_with(bom)) || bytes.starts_with(b"{\0")
}

/// Whether a file that starts like this was meant as a baseline.
pub(super) fn is_baseline(start: &[u8]) -> bool {
    let first = without_bom(start).trim_ascii_start().first();
    matches!(first, None | Some(b'{' | b'[')) || is_utf16(start)
}

pub(super) fn parse(bytes: &[u8]) -> anyhow::Result<Snapshot> {
    ensure!(
        !is_utf16(bytes),
        "the baseline is UTF-16, as Windows PowerShell's `>` writes it; save it as UTF-8, with \
         `| Out-File -Encoding utf8`"
    );
    let text = str::from_utf8(without_bom(bytes)).context("the baseline is not UTF-8")?;
    ensure!(
        !text.trim_start().starts_with('['),
        "the baseline is a JSON array, not one object a line; {REMEDY}"
    );
    let mut snapshot = Snapshot::default();
    let mut last_target: Option<(String, TargetId)> = None;
    for kernel in serde_json::Deserializer::from_str(text).into_iter::<SavedKernel<'_>>() {
        let kernel = kernel.map_err(|error| match error.is_eof() {
            true => anyhow!("the baseline is cut off in line {}; {REMEDY}", error.line()),
            false => anyhow!("not the output of `gfxkit kernels --json`: {error}"),
        })?;
        let target = match (&kernel.target, &last_target) {
            (None, _) => None,
            (Some(name), Some((last, id))) if name == last => Some(*id),
            (Some(name), _) => {
                let id = name.parse().with_context(|| format!("the target of {}", kernel.name))?;
                Some(last_target.insert((name.clone(), id)).1)
            }
        };
        let (bundle, figures) = (kernel.bundle.map(BundleIndex), kernel.figures());
        snapshot.push(Record { file: &kernel.file, bundle, target, name: &kernel.name, figures });
    }
    ensure!(!snapshot.is_empty(), "the file is empty; if it is a baseline, {REMEDY}");
    Ok(snapshot)
}
