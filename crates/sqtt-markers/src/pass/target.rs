//! The hardware that a function is compiled for.

use amdgpu_target::{HwRegField, Processor, TraceInfo, WaveSize};

use super::Ir;
use crate::config::ScopeField;

#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub(super) trace: &'static TraceInfo,
    pub(super) wave: WaveSize,
}

impl Target {
    /// `None` if the function names no processor, or one whose thread trace is not known.
    pub(super) fn of<I: Ir>(ir: &I, function: I::Function) -> Option<Self> {
        let info = target_name(ir, function).parse::<Processor>().ok()?.info()?;
        let features = ir.attribute(function, "target-features").unwrap_or_default();
        let stated = features.rsplit(',').find_map(|feature| match feature {
            "+wavefrontsize32" => Some(WaveSize::Wave32),
            "+wavefrontsize64" => Some(WaveSize::Wave64),
            _ => None,
        });
        let wave = stated.filter(|wave| info.wave_sizes.contains(wave));
        Some(Self { trace: info.trace?, wave: wave.unwrap_or(info.default_wave_size()) })
    }

    pub(super) fn register_field(self, field: ScopeField) -> HwRegField {
        let fields = self.trace.hw_id;
        match field {
            ScopeField::Wave => fields.wave,
            ScopeField::Simd => fields.simd,
            ScopeField::Cu => fields.cu,
            ScopeField::Workgroup => fields.workgroup,
        }
    }
}

pub(super) fn target_name<I: Ir>(ir: &I, function: I::Function) -> &str {
    ir.attribute(function, "target-cpu").unwrap_or_default()
}
