//! A KFD node's `properties` file: a name and a decimal number on each line.

use super::DeviceErrorKind;
use crate::{ParseError, Processor};

const SRAMECC_BIT: u32 = 26;
const ASIC_REVISION_SHIFT: u32 = 22;

/// What the driver says of a GPU.
#[derive(Clone, Copy)]
pub(super) struct Gpu {
    pub(super) processor: Processor,
    capability: Option<u32>,
}

impl Gpu {
    /// Gives `None` for a CPU.
    pub(super) fn parse(text: &str) -> Result<Option<Self>, DeviceErrorKind> {
        let text = text.trim_start_matches('\u{feff}');
        match (property(text, "gfx_target_version")?, property(text, "simd_count")?) {
            (Some(number @ 1..), _) => Ok(Some(Self {
                processor: Processor::from_kfd_version(number)
                    .ok_or(DeviceErrorKind::BadVersion(number))?,
                capability: property(text, "capability")?,
            })),
            (_, Some(0)) | (Some(0), None) => Ok(None),
            _ => Err(DeviceErrorKind::NoVersion),
        }
    }

    pub(super) fn sramecc(self) -> Option<bool> {
        self.capability.map(|bits| bits >> SRAMECC_BIT & 1 == 1)
    }

    pub(super) fn asic_revision(self) -> Option<u32> {
        self.capability.map(|bits| bits >> ASIC_REVISION_SHIFT & 0xf)
    }
}

fn property(text: &str, name: &'static str) -> Result<Option<u32>, DeviceErrorKind> {
    let value = text.lines().map(str::trim).find_map(|line| {
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        (key == name).then_some(value.trim_start())
    });
    let bad = |value| DeviceErrorKind::BadProperty { name, value: ParseError::excerpt(value) };
    value.map(|value| value.parse().map_err(|_| bad(value))).transpose()
}
