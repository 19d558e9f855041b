//! The whole typed model, decoded.

use alloc::vec::Vec;

use crate::{Header, Kernel};

/// A header and its kernels: what [`Metadata::program`](crate::Metadata::program) reads and the
/// writers write. `Display` prints a summary for people, with control characters escaped.
///
/// ```
/// use amdgpu_metadata::{Argument, Kernel, Metadata, Program, ValueKind};
///
/// let mut kernel = Kernel::new("fill");
/// kernel.args = vec![Argument::new(ValueKind::GlobalBuffer, 0, 8)].into();
/// (kernel.kernarg_segment_size, kernel.kernarg_segment_align) = (Some(8), Some(8));
/// (kernel.group_segment_fixed_size, kernel.private_segment_fixed_size) = (Some(0), Some(0));
/// (kernel.wavefront_size, kernel.max_flat_workgroup_size) = (Some(64), Some(1024));
/// (kernel.sgpr_count, kernel.vgpr_count) = (Some(6), Some(2));
///
/// let mut program = Program::default();
/// program.header.version = Some([1, 2]);
/// program.header.target = Some("amdgcn-amd-amdhsa--gfx942".into());
/// program.kernels.push(kernel);
///
/// let payload = program.to_msgpack()?;
/// assert_eq!(Metadata::from_msgpack(&payload).program()?, program);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program<'data> {
    /// What is stated about the code object as a whole.
    pub header: Header<'data>,
    /// The kernels, in stored order.
    pub kernels: Vec<Kernel<'data>>,
}
