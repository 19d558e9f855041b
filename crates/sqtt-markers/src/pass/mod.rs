//! The instrumentation pass, over any compiler's IR.
//!
//! A compiler implements [`Ir`], then calls [`early`] before it inlines and [`late`] once it has
//! optimised. A compiler that does not optimise calls only [`late`].
//!
//! To see the pass at work without a compiler, use the in-memory IR in [`ir`](crate::ir).

mod access;
mod addresses;
mod builder;
mod calls;
mod cost;
mod diagnostic;
mod emit;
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
