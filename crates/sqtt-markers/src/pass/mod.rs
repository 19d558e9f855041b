//! The instrumentation pass, over any compiler's IR.

mod diagnostic;
mod host;

pub use diagnostic::{Diagnostic, Problem};
pub use host::{BinaryOp, Integer, Ir, Kind, Op, SourceLocation, Split};
