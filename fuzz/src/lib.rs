//! What each fuzz target does with its input. Every function panics on a fault in the libraries.

mod code_object;
mod containers;
mod discovery;
mod host;
mod markers;
mod metadata;
mod targets;

use std::fmt::{Debug, Display};
use std::hint::black_box;

pub use containers::{bundles, kpack};
pub use discovery::discovery;
pub use host::host_files;
pub use markers::{decoder, function_maps};
pub use metadata::metadata;
pub use targets::target_ids;

/// Keeps a call from being optimised away.
fn keep<T>(value: T) {
    black_box(value);
}

fn debug(value: impl Debug) {
    keep(format!("{value:?}"));
}

/// Prints a value, and checks that no input can drive a terminal through it.
#[track_caller]
fn print(value: impl Display) {
    let text = value.to_string();
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
}

/// The value, or `None` after printing the error.
#[track_caller]
fn ok<T, E: Display>(result: Result<T, E>) -> Option<T> {
    match result {
        Ok(value) => Some(value),
        Err(error) => {
            print(error);
            None
        }
    }
}

/// Reads `name=value` pairs, which `separator` sets apart.
fn pairs(text: &str, separator: char) -> impl Iterator<Item = (&str, &str)> {
    text.split(separator).filter_map(|pair| pair.split_once('='))
}

/// Small enough that no input spends its time expanding.
fn limits() -> gfxkit::codeobj::Limits {
    let mut limits = gfxkit::codeobj::Limits::default();
    limits.expanded_size = 256 << 10;
    limits
}
