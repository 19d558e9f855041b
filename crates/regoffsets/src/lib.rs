//! Register addresses for AMD GPUs from gfx9 on, for profilers, debuggers and user-space drivers.
//!
//! AMD's headers give a register as an offset into a segment of an IP block, and each chip puts
//! those segments somewhere else. This crate finds the bases, in the chip's static table or in the
//! device's IP discovery data, and adds them up. A wrong address means a write to the wrong
//! register, so whatever is not known is an error.
//!
//! ```
//! use amdgpu_regoffsets::{BaseTable, IpBlock, Pm4Window, Processor, Register};
//!
//! // regGRBM_GFX_INDEX and its _BASE_IDX, in instance 0 of the graphics and compute block.
//! const GRBM_GFX_INDEX: Register = Register::new(IpBlock::Gc, 0, 0x2200, 1);
//!
//! let table = BaseTable::acquire(Processor::GFX90A, None)?;
//! let address = table.resolve(GRBM_GFX_INDEX)?;
//! assert_eq!(address.0, 0xC200);
//! assert_eq!(address.to_bytes().0, 0x30800);
//! assert_eq!(address.pm4_offset(Pm4Window::Uconfig)?.0, 0x200);
//!
//! let missing = table.resolve(GRBM_GFX_INDEX.with_instance(1)).unwrap_err();
//! assert_eq!(missing.to_string(), "GC has no instance 1");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where to start
//!
//! | You have | Use |
//! |---|---|
//! | a processor, and perhaps one of the two below | [`BaseTable::acquire`] |
//! | a device's `ip_discovery` folder in sysfs | [`SysfsTree::parse`] |
//! | a discovery binary from debugfs, VRAM or linux-firmware | [`Discovery::parse`] |
//! | a register's name, or an address to name | `BaseTable::resolve_name`, `BaseTable::names_at` |
//!
//! gfx94x, gfx950, gfx1031, gfx1036 and everything from gfx11 on have no static table, and need
//! discovery data. The crate does no IO and is `no_std` with `alloc`.
//!
//! # Features
//!
//! - `register-names` (default): `RegisterNames`, the 10,579 names of the graphics and compute (GC)
//!   block's registers from GC 9.0 to 12.0. They add 440 KB to a program that uses them.
//!
//! Static bases and names come from AMD's MIT-licensed headers in Linux 6.12.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod acquire;
mod address;
mod asic;
mod block;
pub mod discovery;
mod hw_id;
#[cfg(feature = "register-names")]
mod names;
mod register;
mod sysfs;
mod table;
mod version;

pub use acquire::AcquireError;
pub use address::{AddressError, ByteAddress, DwordAddress, Pm4Offset, Pm4Window};
pub use amdgpu_target::{GcVersion, Processor};
pub use asic::Asic;
pub use block::{IpBlock, ParseBlockError};
pub use discovery::{Discovery, DiscoveryError};
pub use hw_id::HwId;
#[cfg(feature = "register-names")]
pub use names::{NameError, NamedRegister, RegisterNames};
pub use register::Register;
pub use sysfs::{SysfsError, SysfsErrorKind, SysfsTree};
pub use table::{BaseTable, Instance, Origin, ResolveError, ResolveErrorKind};
pub use version::IpVersion;
