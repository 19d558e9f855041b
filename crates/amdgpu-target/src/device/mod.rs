//! The devices that the ROCm runtime would see, from the KFD topology and the environment.

mod environment;
mod properties;
mod report;

use alloc::vec::Vec;

use environment::Environment;
use properties::Gpu;
pub use report::{DeviceError, DeviceErrorKind, DeviceNote};

use crate::FeatureState::{Any, Off, On, Unsupported};
use crate::{Feature, FeatureState, FeatureSupport, Generation, Processor, TargetId};

/// A GPU as the runtime would see it. See [`kfd_devices`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// Its node in the topology. CPUs are nodes too, so this is not the GPU's index.
    pub node: u32,
    /// The processor that the driver reports.
    pub hardware: Processor,
    /// What the runtime would load code for. A feature whose setting cannot be told is left open.
    pub target: TargetId,
    /// What the environment changed, or failed to change.
    pub notes: Vec<DeviceNote>,
}

/// The GPUs of a machine, in the order of their nodes.
///
/// `nodes` pairs each `N` with the text of `/sys/class/kfd/kfd/topology/nodes/N/properties`.
/// CPUs are passed over, and a node that cannot be read gives an error in its place.
///
/// `environment` is the process's variables. Those that count are `HSA_OVERRIDE_GFX_VERSION`,
/// `HSA_OVERRIDE_GFX_VERSION_<node>`, `HSA_XNACK`, `HSA_ENABLE_SRAMECC` and
/// `HSA_DISABLE_GFX12_STRICT`.
///
/// ```
/// let nodes = [
///     (0, "simd_count 0\ngfx_target_version 0\n"),
///     (1, "simd_count 80\ngfx_target_version 100301\ncapability 671588992\n"),
/// ];
/// let found = amdgpu_target::kfd_devices(nodes, [("HSA_OVERRIDE_GFX_VERSION", "10.3.0")]);
/// let gpu = found[0].as_ref().unwrap();
/// assert_eq!(gpu.target.to_string(), "gfx1030");
/// assert_eq!(gpu.notes[0].to_string(), "HSA_OVERRIDE_GFX_VERSION makes this gfx1031 a gfx1030");
/// ```
pub fn kfd_devices(
    nodes: impl IntoIterator<Item = (u32, impl AsRef<str>)>,
    environment: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
) -> Vec<Result<Device, DeviceError>> {
    let environment = Environment::new(environment);
    let mut gpus: Vec<_> = (nodes.into_iter())
        .filter_map(|(node, text)| Some((node, Gpu::parse(text.as_ref()).transpose()?)))
        .collect();
    gpus.sort_by_key(|&(node, _)| node);
    let xnack_vetoed = gpus.iter().flat_map(|(_, gpu)| gpu).any(|gpu| vetoes_xnack(gpu.processor));
    let process = Process { environment, xnack_vetoed };
    let devices = gpus.into_iter().map(|(node, gpu)| {
        gpu.and_then(|gpu| process.device(node, gpu)).map_err(|kind| DeviceError { node, kind })
    });
    devices.collect()
}

/// XNACK is one setting for the whole process, so it is on by default only if every GPU from gfx9
/// has it so.
fn vetoes_xnack(processor: Processor) -> bool {
    processor.info().is_some_and(|info| {
        info.generation >= Generation::Gfx9
            && !matches!(info.xnack, FeatureSupport::DefaultOn | FeatureSupport::Either)
    })
}

/// What all the GPUs of a process share.
struct Process {
    environment: Environment,
    xnack_vetoed: bool,
}

impl Process {
    fn device(&self, node: u32, gpu: Gpu) -> Result<Device, DeviceErrorKind> {
        let hardware = gpu.processor;
        let mut notes = Vec::new();
        let mut processor = hardware;
        if let Some((variable, to)) = self.environment.override_for(node)? {
            processor = to;
            notes.push(DeviceNote::Overridden { variable, from: hardware, to });
            if to.info().is_none() {
                notes.push(DeviceNote::UnknownOverride(to));
            }
        } else if hardware == Processor::GFX1250
            && gpu.asic_revision() == Some(0)
            && self.environment.reports_strict()
        {
            processor = Processor::GFX1250_STRICT;
            notes.push(DeviceNote::Strict);
        }

        let mut target = TargetId::new(processor);
        if target.sramecc() != Unsupported {
            let requested = self.environment.requested(Feature::Sramecc, &mut notes);
            notes.extend(
                requested.map(|on| DeviceNote::FeatureSet { feature: Feature::Sramecc, on }),
            );
            let state = requested.or(gpu.sramecc()).map_or(Any, FeatureState::from);
            target = target.with(Feature::Sramecc, state);
        }
        if target.xnack() != Unsupported {
            target = target.with(Feature::Xnack, self.xnack(hardware, &mut notes));
        }
        Ok(Device { node, hardware, target, notes })
    }

    /// The driver decides, and it knows only the real hardware.
    fn xnack(&self, hardware: Processor, notes: &mut Vec<DeviceNote>) -> FeatureState {
        let support = TargetId::new(hardware).support(Feature::Xnack);
        match (self.environment.requested(Feature::Xnack, notes), support) {
            (Some(true), FeatureSupport::Unsupported | FeatureSupport::AlwaysOff) => {
                notes.push(DeviceNote::XnackRefused(hardware));
                Off
            }
            (Some(on), _) => {
                notes.push(DeviceNote::FeatureSet { feature: Feature::Xnack, on });
                if on && hardware.info().is_some_and(|info| info.xnack_needs_retry_option) {
                    notes.push(DeviceNote::XnackNeedsRetry(hardware));
                }
                on.into()
            }
            (None, FeatureSupport::Either) => Any,
            (None, FeatureSupport::DefaultOn) if !self.xnack_vetoed => On,
            (None, _) => Off,
        }
    }
}
