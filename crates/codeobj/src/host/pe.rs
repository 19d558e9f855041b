//! The sections of a PE image.

use alloc::vec::Vec;

use object::LittleEndian as LE;
use object::pe::{self, ImageDosHeader, ImageSectionHeader};
use object::read::pe::{ImageNtHeaders, ImageOptionalHeader};

use super::Error;
use super::coff::{section_name, section_table, string_table};
use super::image::{Role, Section};

/// The sections, at the addresses that the image prefers.
pub(super) fn sections<Pe: ImageNtHeaders>(data: &[u8]) -> Result<Vec<Section<'_>>, Error> {
    let invalid = |offset| move |_| Error::Invalid { what: "PE header", offset };
    let mut offset = ImageDosHeader::parse(data).map_err(invalid(0))?.nt_headers_offset().into();
    let start = offset;
    let (headers, _) = Pe::parse(data, &mut offset).map_err(invalid(start))?;
    let table = section_table(headers.file_header(), data, offset)?;
    // Only MinGW keeps long names in an image, and the loader never reads them.
    let strings = string_table(headers.file_header(), data).unwrap_or_default();
    let base = headers.optional_header().image_base();

    let convert = |header| {
        let role = Role::of(section_name(header, strings).unwrap_or_default());
        let ImageSectionHeader { virtual_size, virtual_address, characteristics, .. } = header;
        let (offset, stored) = header.pe_file_range();
        // Moving bundles out to a kpack archive leaves a remnant of the section.
        let absent = role == Role::Bundles && stored < virtual_size.get(LE);
        Section {
            role,
            address: base.checked_add(virtual_address.get(LE).into()),
            offset: offset.into(),
            size: if absent { virtual_size.get(LE) } else { stored }.into(),
            absent,
            executable: characteristics.get(LE).contains(pe::IMAGE_SCN_MEM_EXECUTE),
        }
    };
    Ok(table.iter().map(convert).collect())
}
