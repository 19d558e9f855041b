//! Fixtures, oracles and input damage for the workspace's tests and benchmarks.

mod damage;
mod files;
mod process;

pub use damage::{damaged, seeded};
pub use files::{
    corpus, corpus_path, data, data_path, expected_counts, fixture, fixture_path, read, tsv,
};
pub use process::{release_command, run};
