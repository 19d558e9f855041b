//! The instrumentation pass, over any compiler's IR.
//!
//! A compiler implements [`Ir`], then calls [`early`] before it inlines and [`late`] once it has
//! optimised. A compiler that does not optimise calls only [`late`].
//!
//! ```
//! use sqtt_markers::config::Config;
//! use sqtt_markers::pass::{self, Diagnostic, Ir, Unit};
//!
//! fn compile<M: Ir>(module: &mut M, optimise: fn(&mut M)) -> Result<String, Diagnostic> {
//!     let mut config = Config::default();
//!     config.barriers = true;
//!     pass::early(module, &config).into_result()?;
//!     optimise(module);
//!     let report = pass::late(module, &config, Unit::Whole).into_result()?;
//!     Ok(report.summary.to_string())
//! }
//!
//! let mut module = sqtt_markers::ir::Module::new("gfx942");
//! let mut f = module.kernel("k", &[]);
//! f.point("start");
//! f.ret(None);
//! assert!(compile(&mut module, |_| {})?.ends_with("marked named markers: 1"));
//! # Ok::<(), Diagnostic>(())
//! ```
//!
//! A front end writes a marker as a call of a function that it leaves undefined:
//!
//! | Call | Meaning |
//! |---|---|
//! | `sqtt_marker_enter(name)` | opens a scope |
//! | `sqtt_marker_exit(name)` | closes the innermost scope; the name is not read |
//! | `sqtt_marker_point(name)` | marks an instant |
//! | `sqtt_marker_data(name, value)` | marks an instant, with the first active lane's value |
//! | `llvm.amdgcn.s.ttracedata(word)` | sends a [word](crate::wire::Marker) that has no name |
//!
//! The prefix may also be `__sqtt_named_marker_`, as in AMD's older header. Function, barrier,
//! memory and address markers need only the [`Config`](crate::config::Config).
//!
//! [`ir::Module`](crate::ir::Module) is a complete host to try the pass on, and the
//! `toy_compiler` example of the `gfxkit` crate is a minimal one.

mod access;
mod addresses;
mod builder;
mod calls;
mod cost;
mod diagnostic;
mod emit;
mod exits;
mod functions;
mod host;
mod ids;
mod intrinsics;
mod ledger;
mod named;
mod phases;
mod placeholder;
mod report;
mod sites;
mod target;
mod tracer;
mod values;

pub use cost::function_size;
pub use diagnostic::{Diagnostic, Problem};
pub use host::{BinaryOp, Integer, Ir, Kind, Op, SourceLocation, Split};
pub use ids::Unit;
pub use phases::{early, late};
pub use report::{Report, SiteKind, SkipReason, Summary};
