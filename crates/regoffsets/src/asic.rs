//! The chips for which AMD publishes a table of bases.

use core::fmt;

use amdgpu_target::Processor;

pub(crate) use self::rows::ARRAY_NAMES;
use crate::BaseTable;
use crate::table::HeaderRow;

mod rows {
    use crate::IpBlock::{self, *};
    use crate::table::HeaderRow;

    const fn row(
        array: u8,
        block: Option<IpBlock>,
        number: u8,
        first_segment: u8,
        bases: &'static [u32],
    ) -> HeaderRow {
        HeaderRow { array, block, number, first_segment, bases }
    }

    include!("../data/bases.rs");
}

/// A chip whose bases are in a header of Linux, named as in `<asic>_ip_offset.h`.
///
/// Later chips have none, and describe themselves through IP discovery.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Asic {
    /// Vega 10, and by the driver's use also Vega 12 and the Raven family.
    Vega10,
    /// Vega 20: MI50, Radeon VII.
    Vega20,
    /// MI100.
    Arcturus,
    /// The MI200 series.
    Aldebaran,
    /// Renoir and Cezanne. Real devices list other bases for MP1 and PCIE.
    Renoir,
    /// Navi 10.
    Navi10,
    /// Navi 12.
    Navi12,
    /// Navi 14.
    Navi14,
    /// Cyan Skillfish.
    CyanSkillfish,
    /// Navi 21.
    SiennaCichlid,
    /// Navi 23.
    DimgreyCavefish,
    /// Navi 24.
    BeigeGoby,
    /// Van Gogh.
    VanGogh,
    /// Rembrandt.
    YellowCarp,
}

struct Header {
    asic: Asic,
    name: &'static str,
    serves: &'static [Processor],
    table: BaseTable,
}

const fn header(
    asic: Asic,
    name: &'static str,
    serves: &'static [Processor],
    rows: &'static [HeaderRow],
) -> Header {
    Header { asic, name, serves, table: BaseTable::from_static(asic, rows) }
}

/// In the order of `Asic`'s variants.
static HEADERS: [Header; 14] = [
    header(
        Asic::Vega10,
        "vega10",
        &[Processor::GFX900, Processor::GFX902, Processor::GFX904, Processor::GFX909],
        rows::VEGA10,
    ),
    header(Asic::Vega20, "vega20", &[Processor::GFX906], rows::VEGA20),
    header(Asic::Arcturus, "arcturus", &[Processor::GFX908], rows::ARCTURUS),
    header(Asic::Aldebaran, "aldebaran", &[Processor::GFX90A], rows::ALDEBARAN),
    header(Asic::Renoir, "renoir", &[Processor::GFX90C], rows::RENOIR),
    header(Asic::Navi10, "navi10", &[Processor::GFX1010], rows::NAVI10),
    header(Asic::Navi12, "navi12", &[Processor::GFX1011], rows::NAVI12),
    header(Asic::Navi14, "navi14", &[Processor::GFX1012], rows::NAVI14),
    header(Asic::CyanSkillfish, "cyan_skillfish", &[Processor::GFX1013], rows::CYAN_SKILLFISH),
    header(Asic::SiennaCichlid, "sienna_cichlid", &[Processor::GFX1030], rows::SIENNA_CICHLID),
    header(
        Asic::DimgreyCavefish,
        "dimgrey_cavefish",
        &[Processor::GFX1032],
        rows::DIMGREY_CAVEFISH,
    ),
    header(Asic::BeigeGoby, "beige_goby", &[Processor::GFX1034], rows::BEIGE_GOBY),
    header(Asic::VanGogh, "vangogh", &[Processor::GFX1033], rows::VANGOGH),
    header(Asic::YellowCarp, "yellow_carp", &[Processor::GFX1035], rows::YELLOW_CARP),
];

impl Asic {
    /// Every chip that has a static table.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        HEADERS.iter().map(|header| header.asic)
    }

    /// The chip whose table is this processor's own.
    pub fn of(processor: Processor) -> Option<Self> {
        Self::all().find(|asic| asic.processors().contains(&processor))
    }

    /// The code name in lower case, such as `sienna_cichlid`.
    pub const fn name(self) -> &'static str {
        HEADERS[self as usize].name
    }

    /// The processors that the table serves, the chip's own first.
    pub const fn processors(self) -> &'static [Processor] {
        HEADERS[self as usize].serves
    }

    /// The table, built at compile time.
    pub const fn table(self) -> &'static BaseTable {
        &HEADERS[self as usize].table
    }
}

impl fmt::Display for Asic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
