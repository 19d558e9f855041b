//! AMD GPU kernel metadata of every generation, as one typed model.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod document;
mod error;
mod iter;
mod legacy;
mod limits;
mod metadata;
mod model;
mod msgpack;
mod note;
mod pal;
mod tree;
mod write;

pub use document::Document;
pub use error::{Error, ErrorKind};
pub use iter::{KernelName, Kernels, Names};
pub use limits::Limits;
pub use metadata::Metadata;
pub use model::argument::{Argument, ArgumentIter, Arguments};
pub use model::header::{Header, IsaInfo, RuntimeMdRevision};
pub use model::kernel::{Kernel, LegacyFields};
pub use model::names::{Access, AddressSpace, HardwareStage, KernelKind, ValueKind, ValueType};
pub use model::pipeline::{ApiShader, HardwareShader, Pipeline, ShaderFunction};
pub use model::printf::Printf;
pub use model::program::Program;
pub use model::value::{Map, Value};
pub use note::{Format, Note};
pub use write::WriteError;
