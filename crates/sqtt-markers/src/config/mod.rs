//! What the pass instruments, and how.
//!
//! Build a [`Config`] as a value, or read it from AMD's `SQTT_*` variables and the matching
//! compiler options. This crate does not look at the environment: pass it in.
//!
//! ```
//! use sqtt_markers::config::{Config, Threshold};
//!
//! let config = Config::from_pairs([
//!     ("SQTT_INSTRUMENT_FUNCTIONS", "cost:50"),
//!     ("SQTT_SCOPE_CU", "0x1"),
//!     ("sqtt-marker-scope-cu", "7"), // An option. Later pairs win.
//! ])?;
//! assert_eq!(config.functions, Some(Threshold::Cost(50)));
//! assert_eq!(config.scope.cu, 7);
//!
//! let error = Config::from_pairs([("SQTT_INSTRUMENT_FUNCTIONS", "cost=50")]).unwrap_err();
//! assert!(error.to_string().starts_with(r#"SQTT_INSTRUMENT_FUNCTIONS is "cost=50": expected"#));
//! # Ok::<(), sqtt_markers::config::ConfigError>(())
//! ```
//!
//! [`Setting::ALL`] lists the settings with their names, syntax and help.

mod error;
mod parse;
mod setting;
mod values;

pub use error::{ConfigError, ConfigWarning};
pub use setting::Setting;
pub use values::{
    AddressTracing, Boundary, Config, CostWeights, GuardForm, MemoryRuns, ScopeField, ScopeMasks,
    Threshold,
};
