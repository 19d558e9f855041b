//! The function map: the section of a code object that names its marker IDs.
//!
//! ```
//! use sqtt_markers::funcmap::{FuncMap, Row};
//! use sqtt_markers::wire::MarkerId;
//!
//! let id = MarkerId::FIRST;
//! let map = FuncMap::from_iter([Row::kernel("gemm"), Row::data(id, "tile")]);
//! let section = map.to_bytes();
//! assert_eq!(section, b"K:gemm\nP:1:tile\nR:1:extra_payload_count=1\n\0");
//!
//! let (read, problems) = FuncMap::parse(&section);
//! assert_eq!(read.get(id).map(Row::name), Some("tile"));
//! assert!(problems.is_empty());
//! ```
//!
//! A linker concatenates the maps of the units that it joins. If each counted from 1, one ID has
//! several meanings: [`FuncMap::collisions`] lists those, and [`FuncMap::get`] does not pick one.

mod map;
mod read;
mod row;
mod write;

pub use map::{Collision, FuncMap};
pub use read::{Problem, ProblemKind};
pub use row::{Row, RowKind, safe_name};

/// The name of the ELF section.
pub const SECTION: &str = ".sqtt_funcmap";

/// The name of the internal constant that holds the section's contents.
pub const SYMBOL: &str = ".sqtt_func_id_map";

const PAYLOAD_KEY: &str = "extra_payload_count";
const CLOCK_BITS_KEY: &str = "shader_clock_bits";
const CLOCK_SHIFT_KEY: &str = "shader_clock_shift";
