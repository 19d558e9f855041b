//! Demangling each distinct name once, for all threads.

use std::sync::Arc;

use dashmap::DashMap;
use hashbrown::DefaultHashBuilder;

/// A library repeats each name for every target, and demangling costs more than reading a kernel.
#[derive(Debug, Default)]
pub(crate) struct Names(DashMap<Box<str>, Arc<str>, DefaultHashBuilder>);

impl Names {
    pub(crate) fn demangled(&self, name: &str) -> Arc<str> {
        if let Some(known) = self.0.get(name) {
            return known.clone();
        }
        let demangled = gfxkit::demangle(name).into();
        self.0.entry(name.into()).or_insert(demangled).clone()
    }
}
