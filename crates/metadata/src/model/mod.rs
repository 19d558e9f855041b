//! The typed model that every format is read into.

pub(crate) mod argument;
pub(crate) mod header;
pub(crate) mod kernel;
pub(crate) mod names;
pub(crate) mod pipeline;
pub(crate) mod printf;
pub(crate) mod program;
mod summary;
pub(crate) mod value;
