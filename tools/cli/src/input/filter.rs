//! `--target` and `--device`.

use gfxkit::target::{OffloadTarget, ParseError};
use gfxkit::{Selection, TargetId};

/// Which entries to read.
#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Selection")]
pub(crate) struct Filter {
    /// Keep this processor's entries, or exactly this target ID's if it has features; may repeat
    #[arg(short, long, value_name = "TARGET", value_parser = parse_target, value_delimiter = ',')]
    pub(crate) target: Vec<OffloadTarget>,
    /// Keep what the runtime would load on this GPU, generic code included; may repeat
    #[arg(short, long, value_name = "ID", value_parser = parse_device, value_delimiter = ',')]
    pub(crate) device: Vec<TargetId>,
}

impl Filter {
    pub(crate) fn selection(&self) -> Selection {
        Selection { targets: self.target.clone(), devices: self.device.clone() }
    }
}

/// A target ID, full name, alias or KFD number.
pub(crate) fn parse_device(text: &str) -> Result<TargetId, ParseError> {
    TargetId::parse_lenient(text)
}

fn parse_target(text: &str) -> Result<OffloadTarget, ParseError> {
    match text.trim() {
        "amdgcnspirv" | "spirv" => Ok(OffloadTarget::AmdSpirv),
        _ => parse_device(text).map(OffloadTarget::AmdGpu),
    }
}
