//! What the hardware needs to launch a kernel: its registers, memory and modes.
//!
//! Code objects from v3 have a 64-byte [`KernelDescriptor`] for each kernel, and older ones a
//! 256-byte [`KernelHeader`]. Both hold the `COMPUTE_PGM_RSRC` registers, whose fields depend on
//! the processor. A field that the processor lacks is `None`, and so is one that cannot be placed
//! because the processor is unknown.
//!
//! ```
//! use amdgpu_codeobj::descriptor::KernelDescriptor;
//! use amdgpu_target::Processor;
//!
//! let mut bytes = [0; 64];
//! bytes[48] = 3; // four blocks of VGPRs
//! let descriptor = KernelDescriptor::from_bytes(&bytes);
//! assert_eq!(descriptor.allocated_vgprs(Processor::GFX906), Some(16));
//! assert_eq!(descriptor.allocated_vgprs(Processor::GFX942), Some(32));
//! assert_eq!(descriptor.rsrc1(Processor::GFX942).wgp_mode, None);
//! ```
//!
//! The layouts are those of LLVM's AMDGPU user guide and the runtime's `amd_hsa_kernel_code.h`.

mod bits;
mod kernel_descriptor;
mod kernel_header;
mod properties;
mod rsrc1;
mod rsrc2;
mod rsrc3;

pub use kernel_descriptor::{KernargPreload, KernelDescriptor};
pub use kernel_header::{ControlDirectives, KernelHeader};
pub use properties::Properties;
pub use rsrc1::{DenormalMode, RoundingMode, Rsrc1};
pub use rsrc2::{Exceptions, Rsrc2};
pub use rsrc3::Rsrc3;
