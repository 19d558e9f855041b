//! A kernel as a line of JSON. `gfxkit diff` reads saved lines back, so fields keep their meaning.

use gfxkit::Kernel;
use gfxkit::metadata::{Argument, HardwareStage};

use super::arguments::ArgumentJson;
use super::{Listing, Place};
use crate::output::JsonRow;

pub(super) fn add_row(
    lines: &mut Vec<u8>,
    listing: &Listing<'_>,
    place: &Place<'_>,
    kernel: &Kernel<'_>,
    arguments: Option<&[Argument<'_>]>,
) {
    let occupancy = kernel.occupancy(&listing.launch);
    let metadata = kernel.metadata();
    let mut row = JsonRow::in_bundle(lines, place.file, place.bundle);
    row.field("target", place.target).text("name", kernel.name()).text("symbol", kernel.symbol());
    if listing.args.demangle {
        row.text("demangled", &listing.names.demangled(kernel.name()));
    }
    row.field("vgprs", kernel.vgprs())
        .field("agprs", kernel.agprs())
        .field("sgprs", kernel.sgprs())
        .field("vgpr_spills", kernel.vgpr_spills())
        .field("sgpr_spills", kernel.sgpr_spills())
        .field("lds", kernel.lds())
        .field("scratch", kernel.scratch())
        .field("dynamic_stack", metadata.and_then(|it| it.uses_dynamic_stack))
        .field("kernarg_size", kernel.kernarg_size())
        .field("wave_size", kernel.wave_size())
        .field("allocated_vgprs", kernel.allocated_vgprs())
        .field("address", kernel.code().map(|code| code.entry.0))
        .field("code_size", kernel.code_size())
        .field("occupancy", occupancy.map(|it| it.waves))
        .field("limited_by", occupancy.map(|it| it.limited_by.as_str()));
    if let Some(stage) = metadata.and_then(|it| it.stage).map(HardwareStage::name) {
        row.field("stage", stage);
    }
    if listing.args.launch.savings {
        row.field("savings", kernel.savings(&listing.launch));
    }
    if let Some(arguments) = arguments {
        row.field("args", arguments.iter().map(ArgumentJson::from).collect::<Vec<_>>());
    }
}
