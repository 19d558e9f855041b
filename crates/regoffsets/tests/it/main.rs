//! Tests of the public API.

mod builder;
mod discovery;
mod discovery_tables;
#[cfg(feature = "register-names")]
mod names;
mod reference_data;
mod resolve;
mod sysfs;
