//! Whether a binary will run on a GPU, and if not, why.
//!
//! ```
//! use amdgpu_analysis::Binary;
//! use amdgpu_analysis::check::{Runs, check};
//!
//! # let bytes = include_bytes!("../../../../tests/fixtures/bin/libdemo-compressed.so");
//! let binary = Binary::parse(bytes)?;
//! assert_eq!(check(&binary, "gfx1201".parse()?)?.runs(), Runs::Yes);
//!
//! let verdict = check(&binary, "gfx1101".parse()?)?;
//! assert_eq!(verdict.runs(), Runs::No);
//! assert!(verdict.to_string().starts_with("no code for gfx1101; built for gfx90a:xnack-"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each bundle is decided as the HIP runtime decides it, once for each
//! [mode](TargetId::modes) that the device can be in. A [`Verdict`] adds the bundles up. To spread
//! bundles over threads, or to add up the loose code objects of several files, use a [`Checker`].

mod bundle_verdict;
mod checker;
mod kernel_names;
mod nearest;
mod problem;
mod registered;
mod runs;
mod verdict;
mod words;

use amdgpu_codeobj::Binary;
use amdgpu_target::TargetId;

pub use self::bundle_verdict::{BundleVerdict, Outcome};
pub use self::checker::Checker;
pub use self::problem::{MissingKernel, Problem};
pub use self::runs::{Condition, Runs};
pub use self::verdict::Verdict;
use crate::error::Result;

/// Decides whether `binary` runs on `device`.
///
/// Attach the kpack archives of a split library first, or they count as missing.
///
/// # Errors
///
/// The first fault in a part of the file that the answer depends on.
pub fn check(binary: &Binary<'_>, device: TargetId) -> Result<Verdict> {
    let checker = Checker::new(binary);
    if let Some(fault) = checker.faults().first() {
        return Err(fault.clone());
    }
    let mut verdict = Verdict::new(device);
    for bundle in binary.bundles() {
        verdict.extend(checker.bundle(bundle, device)?);
    }
    Ok(verdict)
}
