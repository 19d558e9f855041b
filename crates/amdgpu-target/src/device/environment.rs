//! The variables that change what the runtime takes a device to be.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{DeviceErrorKind, DeviceNote};
use crate::{Feature, GfxVersion, ParseError, Processor};

const OVERRIDE: &str = "HSA_OVERRIDE_GFX_VERSION";
pub(super) const DISABLE_STRICT: &str = "HSA_DISABLE_GFX12_STRICT";

pub(super) const fn variable_for(feature: Feature) -> &'static str {
    match feature {
        Feature::Sramecc => "HSA_ENABLE_SRAMECC",
        Feature::Xnack => "HSA_XNACK",
    }
}

pub(super) struct Environment(BTreeMap<String, String>);

impl Environment {
    pub(super) fn new(pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        let relevant = pairs.into_iter().filter(|(name, _)| name.as_ref().starts_with("HSA_"));
        Self(relevant.map(|(name, value)| (name.as_ref().into(), value.as_ref().into())).collect())
    }

    /// The variable that overrides this node's processor, and the processor that it names.
    pub(super) fn override_for(
        &self,
        node: u32,
    ) -> Result<Option<(String, Processor)>, DeviceErrorKind> {
        let own = self.0.get_key_value(&format!("{OVERRIDE}_{node}"));
        let Some((variable, value)) = own.or_else(|| self.0.get_key_value(OVERRIDE)) else {
            return Ok(None);
        };
        // The runtime skips space before the version, but refuses any after it.
        let version: Option<GfxVersion> = value.trim_start().parse().ok();
        match version.and_then(Processor::from_version) {
            Some(processor) => Ok(Some((variable.clone(), processor))),
            None => Err(DeviceErrorKind::BadOverride {
                variable: variable.clone(),
                value: ParseError::excerpt(value),
            }),
        }
    }

    /// The setting asked for. Any value but `0` or `1` is noted, and asks for nothing.
    pub(super) fn requested(&self, feature: Feature, notes: &mut Vec<DeviceNote>) -> Option<bool> {
        match self.0.get(variable_for(feature))?.as_str() {
            "0" => Some(false),
            "1" => Some(true),
            value => {
                notes.push(DeviceNote::ValueIgnored { feature, value: ParseError::excerpt(value) });
                None
            }
        }
    }

    pub(super) fn reports_strict(&self) -> bool {
        self.0.get(DISABLE_STRICT).is_some_and(|value| value == "0")
    }
}
