//! Faults that are met on other threads.

use std::fmt::Display;

use rayon::prelude::*;

/// What a thread could not read. It is reported in file order, under the file's name.
#[derive(Debug, Default)]
pub(crate) struct Faults(pub(super) Vec<String>);

impl Faults {
    pub(crate) fn add(&mut self, cause: impl Display) {
        self.0.push(format!("{cause:#}"));
    }

    /// The value, or `None` after noting the error.
    pub(crate) fn check<T>(&mut self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    /// Maps `items` on the threads that are idle, and keeps results and faults in order.
    pub(crate) fn in_parallel<Item: Sync, T: Send>(
        &mut self,
        items: &[Item],
        produce: impl Fn(&Item, &mut Self) -> T + Sync,
    ) -> Vec<T> {
        let outputs = items.par_iter().map(|item| {
            let mut faults = Self::default();
            (produce(item, &mut faults), faults.0)
        });
        let (outputs, faults): (Vec<T>, Vec<_>) = outputs.unzip();
        self.0.extend(faults.into_iter().flatten());
        outputs
    }
}
