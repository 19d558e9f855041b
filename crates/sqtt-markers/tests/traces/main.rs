//! Tests of the wire format, the function map, the configuration and the decoder.

mod addresses;
mod clock;
mod config;
mod funcmap;
mod properties;
mod scopes;
mod support;
mod wire;
