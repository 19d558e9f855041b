//! The hardware IDs that IP discovery uses.

use core::fmt;

/// The number by which a device names one of its IP blocks.
///
/// Unlike an [`IpBlock`](crate::IpBlock)'s number it never changes. Real devices list IDs that have
/// no public name; those are kept, and print as their number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HwId(pub u16);

macro_rules! named_ids {
    ($($name:ident = $id:literal,)*) => {
        impl HwId {
            $(
                #[doc = concat!("Hardware ID ", $id, ".")]
                pub const $name: Self = Self($id);
            )*
        }

        const NAMES: &[(HwId, &str)] = &[$((HwId::$name, stringify!($name)),)*];
    };
}

// From Linux's soc15_hw_ip.h, in ascending order.
named_ids! {
    MP1 = 1, MP2 = 2, THM = 3, SMUIO = 4, FUSE = 5, CLKA = 6, PWR = 10, GC = 11, UVD = 12,
    AUDIO_AZ = 13, ACP = 14, DCI = 15, DCO = 16, XDMA = 17, DCEAZ = 18, SDPMUX = 19, NTB = 20,
    VPE = 21, UMSCH = 22, IOHC = 24, L2IMU = 28, VCE = 32, MMHUB = 34, ATHUB = 35, DBGU_NBIO = 36,
    DFX = 37, DBGU0 = 38, DBGU1 = 39, OSSSYS = 40, HDP = 41, SDMA0 = 42, SDMA1 = 43, ISP = 44,
    DBGU_IO = 45, DF = 46, CLKB = 47, FCH = 48, DFX_DAP = 49, L1IMU_PCIE = 50, L1IMU_NBIF = 51,
    L1IMU_IOAGR = 52, L1IMU3 = 53, L1IMU4 = 54, L1IMU5 = 55, L1IMU6 = 56, L1IMU7 = 57,
    L1IMU8 = 58, L1IMU9 = 59, L1IMU10 = 60, L1IMU11 = 61, L1IMU12 = 62, L1IMU13 = 63,
    L1IMU14 = 64, L1IMU15 = 65, WAFLC = 66, FCH_USB_PD = 67, SDMA2 = 68, SDMA3 = 69, PCIE = 70,
    PCS = 80, DDCL = 89, SST = 90, LSDMA = 91, IOAGR = 100, NBIF = 108, IOAPIC = 124,
    SYSTEMHUB = 128, NTBCCP = 144, UMC = 150, SATA = 168, USB = 170, CCXSEC = 176, XGMI = 200,
    XGBE = 216, MP0 = 255, DMU = 271, DIO = 272, DAZ = 274, ATU = 294, AIGC = 295,
}

impl HwId {
    /// Linux's name for the ID, which is also the name of its link in sysfs.
    pub fn name(self) -> Option<&'static str> {
        NAMES.binary_search_by_key(&self, |&(id, _)| id).ok().map(|index| NAMES[index].1)
    }

    /// The ID with this [`name`](Self::name), in either case.
    pub fn from_name(name: &str) -> Option<Self> {
        NAMES.iter().find_map(|&(id, known)| known.eq_ignore_ascii_case(name).then_some(id))
    }
}

impl fmt::Display for HwId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => self.0.fmt(f),
        }
    }
}

impl fmt::Debug for HwId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => write!(f, "HwId::{name}"),
            None => write!(f, "HwId({})", self.0),
        }
    }
}
