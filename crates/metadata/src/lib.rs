//! AMD GPU kernel metadata of every generation, as one typed model.
//!
//! A code object describes its kernels in ELF notes: names, argument layout, and use of registers,
//! LDS and scratch. This crate reads every [`Format`] that those notes have had since 2016, and
//! writes two. It takes the notes' bytes and borrows from them. To get at the notes of a library
//! or code object, use `amdgpu-codeobj`, or `gfxkit`, which joins the two.
//!
//! ```
//! use amdgpu_metadata::{Metadata, Note, ValueKind};
//!
//! # let payload = b"\x81\xaeamdhsa.kernels\x91\x84\xa5.args\x91\x83\xa7.offset\0\xa5.size\x08\
//! # \xab.value_kind\xadglobal_buffer\xa5.name\xa5scale\xa7.symbol\xa8scale.kd\xab.vgpr_count\x0c";
//! // Pass every note by name, type and payload. Those without metadata give `None`.
//! let metadata = Metadata::new(Note::from_elf(b"AMDGPU", 32, payload));
//! for kernel in metadata.kernels() {
//!     let kernel = kernel?;
//!     println!("{} uses {:?} VGPRs", kernel.name, kernel.vgpr_count);
//!     for argument in &kernel.args {
//!         let argument = argument?;
//!         println!("  {:?} at {:?}", argument.kind_name(), argument.offset);
//!     }
//! }
//!
//! let scale = metadata.kernel_by_symbol("scale.kd")?.expect("the note lists it");
//! assert_eq!(scale.vgpr_count, Some(12));
//! assert_eq!(scale.args.to_vec()?[0].value_kind, Some(ValueKind::GlobalBuffer));
//! # Ok::<(), amdgpu_metadata::Error>(())
//! ```
//!
//! | To get | Call |
//! |---|---|
//! | Kernels and PAL shaders, one at a time | [`Metadata::kernels`] |
//! | Only their symbols and names | [`Metadata::names`] |
//! | One kernel | [`Metadata::kernel_by_name`], [`Metadata::kernel_by_symbol`] |
//! | Version, target and printf strings | [`Metadata::header`] |
//! | PAL pipelines | [`Metadata::pipelines`] |
//! | Every key as stored, as text, JSON or a tree | [`Metadata::document`] |
//! | A summary, or a copy to edit | [`Metadata::program`] |
//! | A note's bytes | [`Program::to_msgpack`], [`Program::to_runtime_md`] |
//!
//! What a note does not state is `None`. Keys and names newer than this crate are kept in the
//! `unknown` field at their level. A damaged note gives an [`Error`] with the cause and offset, and
//! [`Limits`] bound what a hostile one can claim.
//!
//! # Features
//!
//! The crate is `no_std` and needs `alloc`. No feature is on by default.
//!
//! - `serde`: `Serialize` for [`Document`] and [`Value`].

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
pub use model::argument::{Argument, ArgumentIter, Arguments, IntoArguments};
pub use model::header::{Header, IsaInfo, RuntimeMdRevision};
pub use model::kernel::{Kernel, LegacyFields};
pub use model::names::{Access, AddressSpace, HardwareStage, KernelKind, ValueKind, ValueType};
pub use model::pipeline::{ApiShader, HardwareShader, Pipeline, ShaderFunction};
pub use model::printf::Printf;
pub use model::program::Program;
pub use model::value::{Map, Value};
pub use note::{Format, Note};
pub use write::WriteError;
