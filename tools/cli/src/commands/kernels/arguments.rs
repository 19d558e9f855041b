//! `--args`: the layout of a kernel's argument block.

use gfxkit::Kernel;
use gfxkit::metadata::{Access, AddressSpace, Argument};

use crate::output::Row;

#[derive(Debug, serde::Serialize)]
pub(super) struct ArgumentJson<'a> {
    offset: Option<u32>,
    size: Option<u32>,
    kind: Option<&'a str>,
    hidden: bool,
    name: Option<&'a str>,
    type_name: Option<&'a str>,
    address_space: Option<&'static str>,
    access: Option<&'static str>,
}

impl<'a> From<&'a Argument<'_>> for ArgumentJson<'a> {
    fn from(argument: &'a Argument<'_>) -> Self {
        Self {
            offset: argument.offset,
            size: argument.size,
            kind: argument.kind_name(),
            hidden: argument.is_hidden(),
            name: argument.name.as_deref(),
            type_name: argument.type_name.as_deref(),
            address_space: argument.address_space.map(AddressSpace::name),
            access: argument.actual_access.or(argument.access).map(Access::name),
        }
    }
}

pub(super) fn add_details(row: &mut Row, kernel: &Kernel<'_>, arguments: &[Argument<'_>]) {
    let number = |value: Option<u32>| value.map_or("-".into(), |value| value.to_string());
    let size = number(kernel.kernarg_size());
    if arguments.is_empty() {
        row.detail(format_args!("no arguments are listed; the block has {size} bytes"));
        return;
    }
    row.detail(format_args!("offset  size  argument (the block has {size} bytes)"));
    for argument in arguments.iter().map(ArgumentJson::from) {
        let ArgumentJson { kind, address_space, access, type_name, name, .. } = argument;
        let words: Vec<&str> =
            [kind, address_space, access, type_name, name].into_iter().flatten().collect();
        let (offset, size) = (number(argument.offset), number(argument.size));
        row.detail(format_args!("{offset:>6}  {size:>4}  {}", words.join(" ")));
    }
}
