//! The registers that describe a hardware stage. Offsets are from LLVM's `AMDGPUMetadata.h`.

use alloc::collections::BTreeMap;

use crate::{HardwareShader, HardwareStage};

const COMPUTE_DISPATCH_INITIATOR: u32 = 0x2e00;
const SPI_PS_IN_CONTROL: u32 = 0xa1b6;
const VGT_SHADER_STAGES_EN: u32 = 0xa2d5;

/// The offset of the stage's `PGM_RSRC1`. `PGM_RSRC2` is the next register.
pub(super) fn rsrc1(stage: HardwareStage) -> u32 {
    match stage {
        HardwareStage::Ls => 0x2d4a,
        HardwareStage::Hs => 0x2d0a,
        HardwareStage::Es => 0x2cca,
        HardwareStage::Gs => 0x2c8a,
        HardwareStage::Vs => 0x2c4a,
        HardwareStage::Ps => 0x2c0a,
        HardwareStage::Cs => 0x2e12,
    }
}

/// The register and the bit that select waves of 32.
fn wave32_bit(stage: HardwareStage) -> Option<(u32, u32)> {
    match stage {
        HardwareStage::Ls | HardwareStage::Es => None,
        HardwareStage::Hs => Some((VGT_SHADER_STAGES_EN, 21)),
        HardwareStage::Gs => Some((VGT_SHADER_STAGES_EN, 22)),
        HardwareStage::Vs => Some((VGT_SHADER_STAGES_EN, 23)),
        HardwareStage::Ps => Some((SPI_PS_IN_CONTROL, 15)),
        HardwareStage::Cs => Some((COMPUTE_DISPATCH_INITIATOR, 15)),
    }
}

/// Fills in what the pipeline's registers say about one of its stages.
pub(super) fn apply(registers: &BTreeMap<u32, u32>, shader: &mut HardwareShader<'_>) {
    let Some(stage) = shader.stage else { return };
    shader.rsrc1 = registers.get(&rsrc1(stage)).copied();
    shader.rsrc2 = registers.get(&(rsrc1(stage) + 1)).copied();
    shader.wavefront_size = shader.wavefront_size.or_else(|| {
        let (register, bit) = wave32_bit(stage)?;
        Some(if registers.get(&register)? >> bit & 1 == 1 { 32 } else { 64 })
    });
}
