//! A kernel as a row of a table.

use std::fmt;

use gfxkit::Kernel;
use gfxkit::metadata::Argument;
use gfxkit::target::{Limiter, Occupancy};

use super::{Listing, Place, arguments};
use crate::output::{Column, Row, Table};

pub(super) fn new() -> Table {
    let columns = [
        Column::text("MEMBER").optional(),
        Column::text("TARGET"),
        Column::text("STAGE").optional(),
        Column::number("VGPR"),
        Column::number("AGPR").optional(),
        Column::number("SGPR"),
        Column::number("VSPILL").optional(),
        Column::number("SSPILL").optional(),
        Column::number("LDS"),
        Column::number("SCRATCH"),
        Column::number("CODE"),
        Column::number("WAVES"),
        Column::text("LIMIT").optional(),
        Column::text("TO GAIN A WAVE").optional(),
    ];
    Table::new(&columns, "KERNEL")
}

pub(super) fn row(
    listing: &Listing<'_>,
    place: &Place<'_>,
    kernel: &Kernel<'_>,
    arguments: Option<&[Argument<'_>]>,
) -> Row {
    let occupancy = kernel.occupancy(&listing.launch);
    let savings = listing.args.launch.savings.then(|| kernel.savings(&listing.launch)).flatten();
    let metadata = kernel.metadata();
    let is_dynamic = metadata.and_then(|it| it.uses_dynamic_stack) == Some(true);
    let mut row = Row::new(listing.names.demangled(kernel.name()));
    row.maybe(place.bundle.member())
        .maybe(place.target)
        .maybe(metadata.and_then(|it| it.stage))
        .maybe(kernel.vgprs())
        .maybe(kernel.agprs())
        .maybe(kernel.sgprs())
        .maybe(kernel.vgpr_spills())
        .maybe(kernel.sgpr_spills())
        .maybe(kernel.lds())
        .maybe(kernel.scratch().map(|bytes| Scratch { bytes, is_dynamic }))
        .maybe(kernel.code_size())
        .maybe(occupancy.map(Waves))
        .maybe(occupancy.map(|it| it.limited_by).filter(|&limit| limit != Limiter::WaveSlots))
        .maybe(savings.map(|savings| format!("drop {savings}")));
    if let Some(arguments) = arguments {
        arguments::add_details(&mut row, kernel, arguments);
    }
    row
}

struct Waves(Occupancy);

impl fmt::Display for Waves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.0.waves, self.0.max_waves)
    }
}

/// With a dynamic stack the stated size is only the least, which a plus shows.
struct Scratch {
    bytes: u32,
    is_dynamic: bool,
}

impl fmt::Display for Scratch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.bytes, if self.is_dynamic { "+" } else { "" })
    }
}
