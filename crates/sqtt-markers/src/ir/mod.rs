//! A small in-memory IR for trying out and testing the [marker pass](crate::pass) without LLVM.
//!
//! Build a [`Module`], instrument it, and run it on one simulated wave to see the words that the
//! wave would send to the thread trace.
//!
//! ```
//! use sqtt_markers::config::Config;
//! use sqtt_markers::ir::{Memory, Module, Wave};
//! use sqtt_markers::pass::{self, Unit};
//!
//! let mut module = Module::new("gfx1200");
//! let mut kernel = module.kernel("k", &[]);
//! kernel.enter("a");
//! let answer = kernel.constant(42);
//! kernel.data("b", answer);
//! kernel.exit();
//! kernel.ret(None);
//!
//! let config = Config::default();
//! pass::early(&mut module, &config).into_result()?;
//! module.inline_calls(|_| true);
//! let report = pass::late(&mut module, &config, Unit::Whole).into_result()?;
//! assert_eq!(report.map.to_string(), "K:k\nU:1:a\nP:2:b\nR:2:extra_payload_count=1\n");
//!
//! module.verify()?;
//! let run = module.run("k", &[], Wave::default(), &mut Memory::default())?;
//! assert_eq!(run.words(), [1 << 2 | 2, 2 << 2, 42, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | write a function | [`Module::kernel`], [`Module::function`], [`Builder`] |
//! | read a module | its `Display`, or the methods of [`Ir`](crate::pass::Ir) |
//! | check that it is well formed | [`Module::verify`] |
//! | stand in for an optimiser | [`Module::inline_calls`], [`Module::remove_unused_functions`] |
//! | run it | [`Module::run`] |

mod build;
mod dominance;
mod host;
mod inline;
mod module;
mod pool;
mod print;
mod run;
mod types;
mod verify;

pub use build::Builder;
pub use module::Module;
pub use run::{AccessKind, Event, Fault, Memory, Run, TraceWord, Wave};
pub use types::{Arithmetic, Block, Function, Type, Value};
pub use verify::{Flaw, VerifyError};
