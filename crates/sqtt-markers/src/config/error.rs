//! What can be wrong with a configuration.

use alloc::string::String;

use super::Setting;
use crate::wire::ClockLayoutError;

/// A configuration that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// A value does not have its setting's syntax.
    #[error("{name} is {value:?}: expected {}", .setting.syntax())]
    BadValue {
        /// The setting.
        setting: Setting,
        /// The variable or option that gave it.
        name: String,
        /// The value as given.
        value: String,
    },
    /// A name looks like a setting's, but is not one.
    #[error("{name:?} (set to {value:?}) is not a setting: the nearest is {nearest}")]
    UnknownSetting {
        /// The name as given.
        name: String,
        /// Its value.
        value: String,
        /// The most similar variable or option.
        nearest: &'static str,
    },
    /// Memory markers and address tracing are both on.
    #[error(
        "SQTT_INSTRUMENT_MEMORY={memory} and SQTT_TRACE_ADDRESSES={addresses} are mutually \
         exclusive: set one of them to off"
    )]
    MemoryAndAddresses {
        /// The value of `SQTT_INSTRUMENT_MEMORY`.
        memory: String,
        /// The value of `SQTT_TRACE_ADDRESSES`.
        addresses: String,
    },
    /// The clock's width and shift do not go together.
    #[error("SQTT_SHADER_CLOCK_BITS and SQTT_SHADER_CLOCK_SHIFT must add up to 32 or less: {0}")]
    Clock(ClockLayoutError),
}

impl ConfigError {
    pub(super) fn bad_value(setting: Setting, name: &str, value: &str) -> Self {
        Self::BadValue { setting, name: name.into(), value: value.into() }
    }
}

/// A setting that is valid but unlikely to be meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigWarning {
    /// A mask selects no hardware ID.
    #[error("{}={mask:#x} selects no wave, so no marker will be emitted", .setting.variable())]
    NothingSelected {
        /// The mask's setting.
        setting: Setting,
        /// The mask.
        mask: u32,
    },
}
