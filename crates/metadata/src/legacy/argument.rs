//! Typing the arguments of the older formats, and laying them out.

use alloc::vec::Vec;

use crate::error::Result;
use crate::model::names::Named;
use crate::tree::Node;
use crate::{Access, AddressSpace, Argument, ValueKind};

/// What runtime YAML has for a qualifier that does not apply.
const NO_QUALIFIER: u32 = 255;

pub(super) fn read_all<'data>(items: &[Node<'data>]) -> Result<Vec<Argument<'data>>> {
    let mut layout = Layout::new();
    let place = |item| {
        let mut argument = read(item)?;
        argument.offset = layout.place(argument.offset, &argument);
        Ok(argument)
    };
    items.iter().map(place).collect()
}

/// Where the arguments so far end, if that is known.
pub(crate) struct Layout(Option<u32>);

impl Layout {
    pub(crate) fn new() -> Self {
        Self(Some(0))
    }

    /// The offset of the next argument: as `stated`, or the next multiple of its alignment.
    pub(crate) fn place(&mut self, stated: Option<u32>, argument: &Argument<'_>) -> Option<u32> {
        let offset = stated.or_else(|| self.0?.checked_next_multiple_of(argument.align?));
        self.0 = offset.zip(argument.size).and_then(|(offset, size)| offset.checked_add(size));
        offset
    }
}

fn read<'data>(node: &Node<'data>) -> Result<Argument<'data>> {
    let mut argument = Argument::default();
    let mut early_kind = None;
    argument.unknown = node.fields(|key, value| {
        match key.strip_prefix("amd.Arg").unwrap_or(key) {
            "Name" => argument.name = Some(value.text()?),
            "TypeName" => argument.type_name = Some(value.text()?),
            "Offset" => argument.offset = Some(value.u32()?),
            "Size" => argument.size = Some(value.u32()?),
            "Align" => argument.align = Some(value.u32()?),
            "PointeeAlign" => argument.pointee_align = Some(value.u32()?),
            "IsConst" => argument.is_const = value.flag()?,
            "IsRestrict" => argument.is_restrict = value.flag()?,
            "IsVolatile" => argument.is_volatile = value.flag()?,
            "IsPipe" => argument.is_pipe = value.flag()?,
            "TypeKind" => early_kind = Some(value.u32()?),
            "Kind" | "ValueKind" => {
                let known = named(&mut argument.value_kind, value, 0)?;
                // Later kinds were never numbered.
                let numbered = value.u32().is_ok();
                argument.value_kind.take_if(|kind| numbered && *kind > LAST_NUMBERED_KIND);
                return Ok(known && argument.value_kind.is_some());
            }
            "ValueType" => return named(&mut argument.value_type, value, 0),
            "AddrQual" | "AddrSpaceQual" if value.u32() == Ok(NO_QUALIFIER) => {}
            "AddrQual" | "AddrSpaceQual" => return named(&mut argument.address_space, value, 0),
            "AccQual" => return access(&mut argument.access, value),
            "ActualAcc" | "ActualAccQual" => return access(&mut argument.actual_access, value),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    if let Some(number) = early_kind {
        argument.value_kind = from_early_kind(number, &argument);
    }
    Ok(argument)
}

pub(crate) const LAST_NUMBERED_KIND: ValueKind = ValueKind::HiddenHostcallBuffer;

/// Revisions A and B of binary RuntimeMD have five kinds, and tell the rest by the qualifiers.
fn from_early_kind(number: u32, argument: &Argument<'_>) -> Option<ValueKind> {
    Some(match number {
        _ if argument.is_pipe => ValueKind::Pipe,
        0 => ValueKind::ByValue,
        1 if argument.address_space == Some(AddressSpace::Local) => ValueKind::DynamicSharedPointer,
        1 => ValueKind::GlobalBuffer,
        2 => ValueKind::Image,
        3 => ValueKind::Sampler,
        4 => ValueKind::Queue,
        _ => return None,
    })
}

fn access(field: &mut Option<Access>, value: &Node<'_>) -> Result<bool> {
    if value.as_str() == Some("Default") || matches!(value.u32(), Ok(0 | NO_QUALIFIER)) {
        return Ok(true);
    }
    named(field, value, 1)
}

/// Reads a number counted from `first`, or a name in camel case. Says whether it is known.
fn named<T: Named>(field: &mut Option<T>, value: &Node<'_>, first: u32) -> Result<bool> {
    *field = match (value.to_value().as_u64(), value.as_str()) {
        (None, Some(stored)) => T::find(|name| {
            let letters = name.bytes().filter(|&byte| byte != b'_');
            letters.eq(stored.bytes().map(|byte| byte.to_ascii_lowercase()))
        }),
        _ => value.u32()?.checked_sub(first).and_then(|at| T::VALUES.get(at as usize)).copied(),
    };
    Ok(field.is_some())
}
