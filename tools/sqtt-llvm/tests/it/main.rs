//! The plugin inside clang, opt and lld. No test needs a GPU.

mod cpu_runs;
mod defects;
mod driver;
mod header;
mod linking;
mod matrix;
mod modes;
mod overhead;
mod tools;
