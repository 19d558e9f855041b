//! Work on all threads, with results in an order that does not depend on them.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rayon::prelude::*;

/// Runs `produce` on the items in parallel, and hands the results to `consume` in the items' order.
///
/// Items are started in order, one for each thread, and a slow consumer holds the producers back.
/// So little is in memory at once.
pub(crate) fn map_in_order<Item: Send, Output: Send>(
    items: Vec<Item>,
    produce: impl Fn(Item) -> Output + Sync,
    consume: impl FnMut(Output) -> anyhow::Result<()> + Send,
) -> anyhow::Result<()> {
    let queue = Mutex::new((0, BTreeMap::new(), consume));
    items.into_iter().enumerate().par_bridge().try_for_each(|(index, item)| {
        let output = produce(item);
        let (next, finished, consume) = &mut *queue.lock().expect("no consumer has panicked");
        finished.insert(index, output);
        while let Some(output) = finished.remove(next) {
            consume(output)?;
            *next += 1;
        }
        Ok(())
    })
}
