//! From a map to the section's text.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt;

use super::{CLOCK_BITS_KEY, CLOCK_SHIFT_KEY, FuncMap, PAYLOAD_KEY, Row, RowKind};
use crate::wire::AddressOp;

impl FuncMap {
    /// The contents of the section: the rows, then a NUL.
    ///
    /// The order is that of AMD's pass: the clock layout, functions by ID, kernels, scopes and
    /// points, the wave size, address sites. Otherwise rows stay in the order they were added in.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.to_string().into_bytes();
        bytes.push(0);
        bytes
    }
}

impl fmt::Display for FuncMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(clock) = self.clock() {
            let (bits, shift) = (clock.bits(), clock.shift());
            writeln!(f, "M:{CLOCK_BITS_KEY}={bits};{CLOCK_SHIFT_KEY}={shift}")?;
        }
        let (sites, mut named): (Vec<&Row>, Vec<&Row>) =
            self.rows().iter().partition(|row| matches!(row.kind, RowKind::Address(_)));
        named.sort_by_key(|row| match row.kind {
            RowKind::Function => (0, row.id),
            RowKind::Kernel => (1, None),
            _ => (2, None),
        });
        named.into_iter().try_for_each(|row| write_row(row, f))?;
        if let Some(wave) = self.wave_size() {
            writeln!(f, "W:{}", wave.lanes())?;
        }
        sites.into_iter().try_for_each(|row| write_row(row, f))
    }
}

fn write_row(row: &Row, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, "{}:", row.kind.letter())?;
    if let Some(id) = row.id {
        write!(f, "{id}:")?;
    }
    match &row.location {
        Some(location) => writeln!(f, "{}@{location}", row.name)?,
        None => writeln!(f, "{}", row.name)?,
    }
    // Without a count, a point that has a site's name would be given the payload of one.
    let has_site_name = row.kind == RowKind::Point && AddressOp::from_name(&row.name).is_some();
    match row.id {
        Some(id) if row.payload_words > 0 || has_site_name => {
            writeln!(f, "R:{id}:{PAYLOAD_KEY}={}", row.payload_words)
        }
        _ => Ok(()),
    }
}
