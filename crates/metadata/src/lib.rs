//! AMD GPU kernel metadata of every generation, as one typed model.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod document;
mod error;
mod iter;
mod limits;
mod metadata;
mod model;
mod msgpack;
mod note;
mod tree;

pub use document::Document;
pub use error::{Error, ErrorKind};
pub use iter::{KernelName, Kernels, Names};
pub use limits::Limits;
pub use metadata::Metadata;
pub use model::argument::{Argument, ArgumentIter, Arguments};
pub use model::header::{Header, IsaInfo};
pub use model::kernel::{Kernel, LegacyFields};
pub use model::names::{Access, AddressSpace, HardwareStage, KernelKind, ValueKind, ValueType};
pub use model::printf::Printf;
pub use model::value::{Map, Value};
pub use note::{Format, Note};
