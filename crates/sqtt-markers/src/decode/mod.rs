//! From trace records to scopes, points and addresses.
//!
//! ```
//! use sqtt_markers::decode::{Catalog, Profile, Record, Slot, decode};
//! use sqtt_markers::funcmap::FuncMap;
//!
//! let (map, _) = FuncMap::parse(b"K:gemm\nU:1:tile\nU:2:load\n\0");
//! let catalog = Catalog::from(map);
//!
//! // One wave enters `tile`, enters `load`, and leaves both.
//! let words = [(100, 0x6), (110, 0xA), (170, 0x1), (200, 0x1)];
//! let mut records = words.map(|(time, word)| Record::new(time, Slot::default(), word));
//!
//! let mut profile = Profile::new();
//! let report = decode(&catalog, &mut [], &mut records, |wave, event| profile.add(wave, event));
//! assert!(report.is_clean());
//!
//! let hottest = profile.scopes()[0];
//! assert_eq!(catalog.label(hottest.kernel, hottest.id.unwrap()).to_string(), "load");
//! assert_eq!((hottest.entries, hottest.self_cycles), (1, 60));
//! ```
//!
//! | To | Use |
//! |---|---|
//! | say which function map names which kernel's IDs | [`Catalog`] |
//! | decode records that are in memory, in any order | [`decode`] |
//! | decode a stream that is in time order | [`Decoder`] |
//! | add up time by scope and by stack | [`Profile`] |
//! | see how well each memory operation coalesces | [`AddressProfile`] |
//! | learn what was lost or not understood | [`Report`] |

mod block;
mod catalog;
mod clock;
mod decoder;
mod event;
mod input;
mod profile;
mod report;
mod sites;
mod slots;
mod table;
mod wave;

pub use block::{AddressBlock, BufferAccess};
pub use catalog::{Catalog, KernelId, Label, MapId};
pub use clock::Calibration;
pub use decoder::{Decoder, OutOfOrder, decode};
pub use event::{Event, Wave};
pub use input::{Occupancy, Record, Slot};
pub use profile::{Frame, PointStats, Profile, ScopeStats};
pub use report::Report;
pub use sites::{AddressProfile, SiteStats, Stride};

/// The deepest nesting of scopes that is decoded, unless [`Decoder::with_max_depth`] changes it.
///
/// A scope that is entered in a loop and never left would otherwise grow the stack without end.
pub const DEFAULT_MAX_DEPTH: usize = 1024;
