//! Markers for the thread trace (SQTT) of AMD GPUs: the compiler pass that plants them, their wire
//! format, and the decoder that turns a trace back into scopes, points and addresses.
//!
//! A marker is a 32-bit word that a wave sends to the trace with `s_ttracedata`. A function map in
//! the code object names the words. The format is that of AMD's rocprof-trace-decoder, so either
//! side works with AMD's tools. The crate is `no_std`, does no IO, needs no LLVM, and has no
//! features. Nothing in it has been run on a GPU.
//!
//! This marks a kernel, runs it on a simulated wave, and decodes what the wave sent:
//!
//! ```
//! use sqtt_markers::config::Config;
//! use sqtt_markers::decode::{Catalog, Profile, Record, Slot, decode};
//! use sqtt_markers::ir::{Memory, Module, Type, Wave};
//! use sqtt_markers::pass::{self, Unit};
//!
//! let mut module = Module::new("gfx1100");
//! let mut f = module.kernel("copy", &[Type::GLOBAL]);
//! f.enter("fetch");
//! f.load(Type::I32, f.argument(0));
//! f.exit();
//! f.ret(None);
//! let report = pass::late(&mut module, &Config::default(), Unit::Whole).into_result()?;
//!
//! let run = module.run("copy", &[0x1000], Wave::default(), &mut Memory::default())?;
//! let records = run.trace().map(|sent| Record::new(sent.time as i64, Slot::default(), sent.word));
//! let mut records: Vec<Record> = records.collect();
//!
//! let (catalog, mut profile) = (Catalog::from(report.map), Profile::new());
//! decode(&catalog, &mut [], &mut records, |wave, event| profile.add(wave, event));
//! let scope = profile.scopes()[0];
//! assert_eq!(catalog.label(scope.kernel, scope.id.unwrap()).to_string(), "fetch");
//! assert_eq!(scope.entries, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | turn trace records into scopes, profiles and addresses | [`decode`] |
//! | read or write the `.sqtt_funcmap` section | [`funcmap`] |
//! | encode or decode single words | [`wire`] |
//! | add markers in your own compiler | [`pass`] |
//! | choose what is marked, or read the `SQTT_*` variables | [`config`] |
//! | try the pass, or make a trace, without a compiler or a GPU | [`ir`] |

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod config;
pub mod decode;
pub mod funcmap;
pub mod ir;
pub mod pass;
pub mod wire;
