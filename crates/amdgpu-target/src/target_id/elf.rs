//! The target that a code object's ELF header, or its v2 ISA note, states.

use super::spelling::is_on_in_v3;
use crate::FeatureState::{Any, Off, On, Unsupported};
use crate::{Feature, GfxVersion, Processor, TargetId};

const OS_ABI_HSA: u8 = 64;
const ABI_VERSION_V4: u8 = 2;
const ABI_VERSION_V6: u8 = 4;

const HSAIL_XNACK: u32 = 0x1;
const V3_XNACK: u32 = 0x100;
const V3_SRAMECC: u32 = 0x200;
const V4_XNACK_SHIFT: u32 = 8;
const V4_SRAMECC_SHIFT: u32 = 10;
const GENERIC_VERSION_SHIFT: u32 = 24;

/// The target in a code object's `e_flags`.
///
/// ```
/// use amdgpu_target::ElfTarget;
///
/// // EI_OSABI 64 is HSA, and EI_ABIVERSION 3 is code object v5.
/// let target = ElfTarget::from_e_flags(64, 3, 0x63f).unwrap();
/// assert_eq!(target.id.to_string(), "gfx90a:xnack-");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ElfTarget {
    /// The processor and features.
    pub id: TargetId,
    /// The revision of the generic target that the code was built for, from 1.
    /// It is 0 for code that is not generic, and before code object v6.
    pub generic_version: u8,
}

impl ElfTarget {
    /// Decodes `e_flags`, whose layout depends on the header's `EI_OSABI` and `EI_ABIVERSION`.
    ///
    /// Gives `None` if the flags name no processor, as in most v1 and v2 objects: use
    /// [`TargetId::from_isa_note`] for those. ABI versions after v6 are read as v6.
    pub fn from_e_flags(os_abi: u8, abi_version: u8, e_flags: u32) -> Option<Self> {
        // Early producers put other things in the two low bits: LLVM 6 marks all of GCN with 2.
        if abi_version == 0 && e_flags <= 3 {
            return None;
        }
        let id = TargetId::new(Processor::from_mach(e_flags as u8)?);
        let (xnack, sramecc) = if has_v4_flags(os_abi, abi_version) {
            let state = |shift: u32| [Unsupported, Any, Off, On][(e_flags >> shift & 3) as usize];
            (state(V4_XNACK_SHIFT), state(V4_SRAMECC_SHIFT))
        } else {
            ((e_flags & V3_XNACK != 0).into(), (e_flags & V3_SRAMECC != 0).into())
        };
        let is_v6 = has_generic_version(os_abi, abi_version);
        Some(Self {
            id: id.with(Feature::Xnack, xnack).with(Feature::Sramecc, sramecc),
            generic_version: if is_v6 { (e_flags >> GENERIC_VERSION_SHIFT) as u8 } else { 0 },
        })
    }

    /// The `e_flags` that LLVM writes for this target, or `None` if its mach value is not known.
    pub fn to_e_flags(self, os_abi: u8, abi_version: u8) -> Option<u32> {
        let TargetId { processor, sramecc, xnack } = self.id;
        let mut flags = u32::from(processor.mach()?);
        if has_v4_flags(os_abi, abi_version) {
            flags |= (xnack as u32) << V4_XNACK_SHIFT | (sramecc as u32) << V4_SRAMECC_SHIFT;
        } else {
            flags |= if is_on_in_v3(xnack) { V3_XNACK } else { 0 };
            flags |= if is_on_in_v3(sramecc) { V3_SRAMECC } else { 0 };
        }
        if has_generic_version(os_abi, abi_version) {
            flags |= u32::from(self.generic_version) << GENERIC_VERSION_SHIFT;
        }
        Some(flags)
    }
}

/// PAL and Mesa objects kept the flags of v3.
fn has_v4_flags(os_abi: u8, abi_version: u8) -> bool {
    os_abi == OS_ABI_HSA && abi_version >= ABI_VERSION_V4
}

fn has_generic_version(os_abi: u8, abi_version: u8) -> bool {
    os_abi == OS_ABI_HSA && abi_version >= ABI_VERSION_V6
}

impl TargetId {
    /// The target of a v1 or v2 code object, from the major, minor and stepping in its ISA note
    /// (`AMD`, type 3).
    ///
    /// If the object also has an HSAIL note (`AMD`, type 2), pass its `e_flags` as `hsail_e_flags`:
    /// they then decide xnack. Gives `None` for a version that the runtime does not list.
    ///
    /// ```
    /// use amdgpu_target::TargetId;
    ///
    /// // An odd stepping stood for the processor before it, with xnack on.
    /// let id = TargetId::from_isa_note([9, 0, 1], None).unwrap();
    /// assert_eq!(id.to_string(), "gfx900:xnack+");
    /// ```
    pub fn from_isa_note(version: [u32; 3], hsail_e_flags: Option<u32>) -> Option<Self> {
        let [major, minor, stepping] = version.map(|part| u8::try_from(part).ok());
        let (major, minor, stepping) = (major?, minor?, stepping?);
        let (stepping, xnack) = match (major, minor, stepping) {
            (6, 0, 0..=2) | (7, 0, 0..=5) | (8, 0, 2 | 3 | 5) | (9, 0, 0 | 2 | 4 | 6 | 12) => {
                (stepping, false)
            }
            (8, 0, 0) => (2, false),
            (8, 0, 4) => (3, false),
            (8, 0, 1) | (8, 1, 0) => (stepping, true),
            (9, 0, 1 | 3 | 5 | 7) => (stepping - 1, true),
            _ => return None,
        };
        let xnack = hsail_e_flags.map_or(xnack, |flags| flags & HSAIL_XNACK != 0);
        let id = Self::new(Processor::from_version(GfxVersion::new(major, minor, stepping))?);
        Some(id.with(Feature::Sramecc, Off).with(Feature::Xnack, xnack.into()))
    }
}
