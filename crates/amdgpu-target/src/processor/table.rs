//! The one table of processors.
//!
//! Names, mach values, features and limits are LLVM's (`ELF.h`, `GCNProcessors.td`, the AMDGPU
//! user guide). GC versions and XNACK defaults are the Linux driver's (`kfd_device.c`,
//! `amdgpu_gmc.c`, `kfd_process.c`).

use super::FeatureSupport::{DefaultOn, Either};
use super::Status::{Provisional, Retired};
use super::limits::RDNA_LARGE;
use super::{Processor, ProcessorInfo, Repr, architectures};
use crate::GcVersion;

/// Makes a constant, both look-ups and a [`ProcessorInfo`] of each row, so that a new processor
/// is one line: `CONSTANT = name, mach, architecture { what differs from the architecture }`.
macro_rules! processors {
    ($($id:ident = $name:literal, $mach:literal, $base:ident { $($field:ident: $value:expr),* })*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[expect(non_camel_case_types, reason = "the variants are named after the constants")]
        pub(super) enum Row { $($id),* }

        impl Row {
            pub(super) fn name(self) -> &'static str {
                match self { $(Self::$id => $name),* }
            }

            pub(super) fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$id),)* _ => None }
            }

            pub(super) fn from_mach(mach: u8) -> Option<Self> {
                match mach { $($mach => Some(Self::$id),)* _ => None }
            }
        }

        /// The known processors and generic targets.
        impl Processor {
            $(#[doc = concat!("`", $name, "`.")]
            pub const $id: Self = Self(Repr::Known(Row::$id));)*
        }

        /// Indexed by [`Row`].
        pub(super) static TABLE: &[ProcessorInfo] = &[$(ProcessorInfo {
            processor: Processor::$id,
            mach: $mach,
            $($field: $value,)*
            ..architectures::$base
        }),*];
    };
}

const fn gc(major: u8, minor: u8, revision: u8) -> GcVersion {
    GcVersion::new(major, minor, revision)
}

processors! {
    GFX600 = "gfx600", 0x20, GFX6 { aliases: &["tahiti"] }
    GFX601 = "gfx601", 0x21, GFX6 { aliases: &["pitcairn", "verde"] }
    GFX602 = "gfx602", 0x3a, GFX6 { aliases: &["hainan", "oland"] }
    GFX700 = "gfx700", 0x22, GFX7 { aliases: &["kaveri"], products: &["A10-7300"] }
    GFX701 = "gfx701", 0x23, GFX7 {
        aliases: &["hawaii"], products: &["FirePro W9100", "FirePro S9150"]
    }
    GFX702 = "gfx702", 0x24, GFX7 { products: &["R9 290", "R9 290X"] }
    GFX703 = "gfx703", 0x25, GFX7 { aliases: &["kabini", "mullins"], products: &["A4-5000"] }
    GFX704 = "gfx704", 0x26, GFX7 { aliases: &["bonaire"], products: &["HD 7790", "R7 260X"] }
    GFX705 = "gfx705", 0x3b, GFX7 {}
    GFX801 = "gfx801", 0x28, GFX8 { xnack: Either, aliases: &["carrizo"], products: &["A10-8700P"] }
    GFX802 = "gfx802", 0x29, GFX8 {
        aliases: &["iceland", "tonga"], products: &["R9 285", "R9 380"]
    }
    GFX803 = "gfx803", 0x2a, GFX8 {
        aliases: &["fiji", "polaris10", "polaris11"], products: &["R9 Fury", "RX 480", "MI6", "MI8"]
    }
    GFX805 = "gfx805", 0x3c, GFX8 { aliases: &["tongapro"], products: &["FirePro S7150"] }
    GFX810 = "gfx810", 0x2b, GFX8 { xnack: Either, aliases: &["stoney"] }
    GFX900 = "gfx900", 0x2c, VEGA {
        xnack_needs_retry_option: true,
        gc_versions: &[gc(9, 0, 1)], products: &["RX Vega 56", "RX Vega 64", "MI25"]
    }
    GFX902 = "gfx902", 0x2d, VEGA {
        xnack: DefaultOn, gc_versions: &[gc(9, 1, 0), gc(9, 2, 2)], products: &["Ryzen 2400G"]
    }
    GFX904 = "gfx904", 0x2e, VEGA {
        xnack: DefaultOn, gc_versions: &[gc(9, 2, 1)], products: &["Vega 12"]
    }
    GFX906 = "gfx906", 0x2f, VEGA {
        xnack_needs_retry_option: true,
        sramecc: Either, gc_versions: &[gc(9, 4, 0)], products: &["Radeon VII", "MI50", "MI60"]
    }
    GFX908 = "gfx908", 0x30, CDNA1 {
        xnack_needs_retry_option: true,
        sramecc: DefaultOn, gc_versions: &[gc(9, 4, 1)], products: &["MI100"]
    }
    GFX909 = "gfx909", 0x31, VEGA { xnack: Either }
    GFX90A = "gfx90a", 0x3f, CDNA2 {
        gc_versions: &[gc(9, 4, 2)], products: &["MI210", "MI250", "MI250X"]
    }
    GFX90C = "gfx90c", 0x32, VEGA {
        xnack: DefaultOn, gc_versions: &[gc(9, 3, 0)], products: &["Ryzen 4700G"]
    }
    GFX9_GENERIC = "gfx9-generic", 0x51, VEGA { xnack: Either, generic: None }
    GFX940 = "gfx940", 0x40, CDNA3 {
        status: Retired, generic: None, gc_versions: &[gc(9, 4, 3)], products: &["early MI300 APU"]
    }
    GFX941 = "gfx941", 0x4b, CDNA3 {
        status: Retired, generic: None, gc_versions: &[gc(9, 4, 3)], products: &["early MI300 dGPU"]
    }
    GFX942 = "gfx942", 0x4c, CDNA3 {
        gc_versions: &[gc(9, 4, 3), gc(9, 4, 4)], products: &["MI300A", "MI300X"]
    }
    GFX950 = "gfx950", 0x4f, CDNA4 { gc_versions: &[gc(9, 5, 0)], products: &["MI350X", "MI355X"] }
    GFX9_4_GENERIC = "gfx9-4-generic", 0x5f, CDNA3 { generic: None }
    GFX1010 = "gfx1010", 0x33, RDNA1 { gc_versions: &[gc(10, 1, 10)], products: &["RX 5700"] }
    GFX1011 = "gfx1011", 0x34, RDNA1 { gc_versions: &[gc(10, 1, 2)], products: &["Pro V520"] }
    GFX1012 = "gfx1012", 0x35, RDNA1 { gc_versions: &[gc(10, 1, 1)], products: &["RX 5500"] }
    GFX1013 = "gfx1013", 0x42, RDNA1 {
        gc_versions: &[gc(10, 1, 3), gc(10, 1, 4)], products: &["Cyan Skillfish"]
    }
    GFX10_1_GENERIC = "gfx10-1-generic", 0x52, RDNA1 { generic: None }
    GFX1030 = "gfx1030", 0x36, RDNA2 {
        gc_versions: &[gc(10, 3, 0)], products: &["RX 6800", "RX 6900 XT", "Pro W6800", "Pro V620"]
    }
    GFX1031 = "gfx1031", 0x37, RDNA2 { gc_versions: &[gc(10, 3, 2)], products: &["RX 6700 XT"] }
    GFX1032 = "gfx1032", 0x38, RDNA2 { gc_versions: &[gc(10, 3, 4)], products: &["RX 6600"] }
    GFX1033 = "gfx1033", 0x39, RDNA2 { gc_versions: &[gc(10, 3, 1)], products: &["Van Gogh"] }
    GFX1034 = "gfx1034", 0x3e, RDNA2 { gc_versions: &[gc(10, 3, 5)], products: &["RX 6500 XT"] }
    GFX1035 = "gfx1035", 0x3d, RDNA2 { gc_versions: &[gc(10, 3, 3)], products: &["Radeon 680M"] }
    GFX1036 = "gfx1036", 0x45, RDNA2 {
        gc_versions: &[gc(10, 3, 6), gc(10, 3, 7)], products: &["Raphael"]
    }
    GFX10_3_GENERIC = "gfx10-3-generic", 0x53, RDNA2 { generic: None }
    GFX1100 = "gfx1100", 0x41, RDNA3 {
        limits: &RDNA_LARGE,
        gc_versions: &[gc(11, 0, 0)],
        products: &["RX 7900", "Pro W7800", "Pro W7900"]
    }
    GFX1101 = "gfx1101", 0x46, RDNA3 {
        limits: &RDNA_LARGE, gc_versions: &[gc(11, 0, 3)], products: &["RX 7700 XT", "RX 7800 XT"]
    }
    GFX1102 = "gfx1102", 0x47, RDNA3 {
        gc_versions: &[gc(11, 0, 2)], products: &["RX 7600", "RX 7700S"]
    }
    GFX1103 = "gfx1103", 0x44, RDNA3 {
        gc_versions: &[gc(11, 0, 1), gc(11, 0, 4)], products: &["Radeon 780M"]
    }
    GFX1150 = "gfx1150", 0x43, RDNA3_5 { gc_versions: &[gc(11, 5, 0)], products: &["Radeon 890M"] }
    GFX1151 = "gfx1151", 0x4a, RDNA3_5 {
        limits: &RDNA_LARGE, gc_versions: &[gc(11, 5, 1)], products: &["Radeon 8060S"]
    }
    GFX1152 = "gfx1152", 0x55, RDNA3_5 { gc_versions: &[gc(11, 5, 2)], products: &["Radeon 860M"] }
    GFX1153 = "gfx1153", 0x58, RDNA3_5 { gc_versions: &[gc(11, 5, 3)], products: &["Radeon 820M"] }
    GFX1154 = "gfx1154", 0x57, RDNA3_5 {
        status: Provisional, gc_versions: &[gc(11, 5, 4), gc(11, 5, 6)]
    }
    GFX11_GENERIC = "gfx11-generic", 0x54, RDNA3 { generic: None }
    GFX1170 = "gfx1170", 0x5d, GFX11_7 { gc_versions: &[gc(11, 7, 0)] }
    GFX1171 = "gfx1171", 0x5e, GFX11_7 { gc_versions: &[gc(11, 7, 1)] }
    GFX1172 = "gfx1172", 0x5c, GFX11_7 {}
    GFX11_7_GENERIC = "gfx11-7-generic", 0x62, GFX11_7 { generic: None }
    GFX1200 = "gfx1200", 0x48, RDNA4 {
        gc_versions: &[gc(12, 0, 0)], products: &["RX 9060", "RX 9060 XT"]
    }
    GFX1201 = "gfx1201", 0x4e, RDNA4 {
        gc_versions: &[gc(12, 0, 1)], products: &["RX 9070", "RX 9070 XT"]
    }
    GFX12_GENERIC = "gfx12-generic", 0x59, RDNA4 { generic: None }
    GFX1250 = "gfx1250", 0x49, CDNA5 {
        gc_versions: &[gc(12, 1, 0)], products: &["MI450", "MI455X"]
    }
    GFX1250_STRICT = "gfx1250-strict", 0xeb, CDNA5 {
        status: Provisional, gc_versions: &[gc(12, 1, 0)], products: &["early gfx1250 silicon"]
    }
    GFX1251 = "gfx1251", 0x5a, CDNA5 {}
    GFX12_5_GENERIC = "gfx12-5-generic", 0x5b, CDNA5 { status: Provisional, generic: None }
    GFX1310 = "gfx1310", 0x50, GFX13 { gc_versions: &[gc(13, 0, 1)] }
    GFX13_GENERIC = "gfx13-generic", 0x63, GFX13 { generic: None }
}

/// The names of mach values 1 to 16.
pub(super) const R600_NAMES: [&str; 16] = [
    "r600", "r630", "rs880", "rv670", "rv710", "rv730", "rv770", "cedar", "cypress", "juniper",
    "redwood", "sumo", "barts", "caicos", "cayman", "turks",
];
