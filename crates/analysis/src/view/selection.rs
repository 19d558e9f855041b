//! Choosing entries by target or by device.

use alloc::vec::Vec;

use amdgpu_codeobj::{Binary, Bundle, Entry};
use amdgpu_target::{OffloadTarget, TargetId};

use super::{Kernel, Module};
use crate::error::{Error, Result};

/// Which entries of a file to read. The default is all, and the rest are never expanded or parsed.
///
/// ```
/// use amdgpu_analysis::{Binary, Selection};
///
/// # let bytes = include_bytes!("../../../../tests/fixtures/bin/libdemo.so");
/// let binary = Binary::parse(bytes)?;
/// for kernel in Selection::device("gfx1201".parse()?).kernels(&binary) {
///     assert_eq!(kernel?.target(), Some("gfx12-generic".parse()?));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Keeps entries built for any of these: all of a processor's, or exactly one target ID's if
    /// that states features. Empty keeps all.
    pub targets: Vec<OffloadTarget>,
    /// Keeps what the runtime would load on any of these. A device that leaves a feature open
    /// stands for each of its modes. Empty keeps all.
    pub devices: Vec<TargetId>,
}

impl Selection {
    /// The entries built for `target`.
    pub fn target(target: TargetId) -> Self {
        Self { targets: [target.into()].into(), ..Self::default() }
    }

    /// The entries that the runtime would load on `device`, generic code included.
    ///
    /// A feature that is left open selects the code for both its settings. To get the one entry to
    /// load, state every feature, as a real device does: `gfx90a:sramecc+:xnack-`.
    pub fn device(device: TargetId) -> Self {
        Self { devices: [device].into(), ..Self::default() }
    }

    /// Whether it keeps everything.
    pub fn is_all(&self) -> bool {
        self.targets.is_empty() && self.devices.is_empty()
    }

    /// Whether [`targets`](Self::targets) keeps code that was built for `built`.
    pub fn keeps_target(&self, built: OffloadTarget) -> bool {
        let keeps = |wanted: &OffloadTarget| match (wanted.target_id(), built.target_id()) {
            (Some(wanted), Some(built)) if !wanted.has_features() => {
                wanted.processor() == built.processor()
            }
            _ => *wanted == built,
        };
        self.targets.is_empty() || self.targets.iter().any(keeps)
    }

    /// The chosen entries of one bundle in stored order, and the errors of any that are damaged.
    pub fn entries<'a>(&self, bundle: &'a Bundle<'a>) -> Vec<Result<Entry<'a>>> {
        let modes = self.devices.iter().flat_map(|device| device.modes());
        let loaded: Vec<Entry<'_>> =
            modes.filter_map(|mode| bundle.entry_for(mode).ok()?).collect();
        let keeps = |entry: &Entry<'a>| {
            self.keeps_target(entry.target()) && (self.devices.is_empty() || loaded.contains(entry))
        };
        let entries = bundle.entries().filter(|entry| entry.as_ref().map_or(true, keeps));
        entries.map(|entry| entry.map_err(|error| Error::in_bundle(error, bundle))).collect()
    }

    /// The chosen code objects of a file. A bundle with nothing for the device, or only SPIR-V,
    /// yields none: [`check`](crate::check) says why.
    pub fn modules<'a>(
        &self,
        binary: &'a Binary<'a>,
    ) -> impl Iterator<Item = Result<Module<'a>>> + Send + use<'a> {
        let selection = self.clone();
        let entries = binary.bundles().iter().flat_map(move |bundle| selection.entries(bundle));
        entries.filter_map(|entry| entry.and_then(Module::from_entry).transpose())
    }

    /// The kernels of the chosen code objects.
    pub fn kernels<'a>(
        &self,
        binary: &'a Binary<'a>,
    ) -> impl Iterator<Item = Result<Kernel<'a>>> + Send + use<'a> {
        self.modules(binary).flat_map(|module| {
            let (kernels, error) = match module {
                Ok(module) => (Some(module.kernels()), None),
                Err(error) => (None, Some(Err(error))),
            };
            kernels.into_iter().flatten().chain(error)
        })
    }
}
