//! The grammar of processor names.

use core::fmt::{self, Write};

use crate::{Feature, GfxVersion, Processor};

/// The parts of a well-formed gfx name.
#[derive(Clone, Copy)]
pub(crate) enum GfxName<'a> {
    /// `gfx90a`, or `gfx1250-strict` with its variant.
    Chip { version: GfxVersion, variant: Option<&'a str> },
    /// `gfx11-generic`, or `gfx10-3-generic` with its minor version.
    Generic { major: u8, minor: Option<u8> },
}

impl<'a> GfxName<'a> {
    pub(crate) fn parse(name: &'a str) -> Option<Self> {
        let name = name.strip_prefix("gfx")?;
        if let Some(numbers) = name.strip_suffix("-generic") {
            let (major, minor) = split_at_dash(numbers);
            let minor = match minor {
                Some(minor) => Some(hex_digit(minor)?),
                None => None,
            };
            return Some(Self::Generic { major: major_version(major)?, minor });
        }
        let (digits, variant) = split_at_dash(name);
        let (major, rest) = digits.split_at_checked(digits.len().checked_sub(2)?)?;
        let (minor, stepping) = rest.split_at_checked(1)?;
        let version =
            GfxVersion::new(major_version(major)?, hex_digit(minor)?, hex_digit(stepping)?);
        variant.is_none_or(is_variant).then_some(Self::Chip { version, variant })
    }
}

fn split_at_dash(text: &str) -> (&str, Option<&str>) {
    text.split_once('-').map_or((text, None), |(head, tail)| (head, Some(tail)))
}

fn major_version(digits: &str) -> Option<u8> {
    let major = digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))?;
    (6..=GfxVersion::MAX_MAJOR).contains(&major).then_some(major)
}

fn hex_digit(text: &str) -> Option<u8> {
    match *text.as_bytes() {
        [digit @ b'0'..=b'9'] => Some(digit - b'0'),
        [digit @ b'a'..=b'f'] => Some(digit - b'a' + 10),
        _ => None,
    }
}

/// `gfx90a-xnack` is a mistyped target ID, not a processor of the future.
fn is_variant(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        && Feature::from_name(word).is_none()
}

/// Reads `amdgpu9.50` (a processor) and `amdgpu9.4` or `amdgpu9` (generic targets).
pub(super) fn from_versioned_arch(arch: &str) -> Option<Processor> {
    let version = arch.strip_prefix("amdgpu")?;
    let Some((major, rest)) = version.split_once('.') else {
        return Processor::from_formatted(format_args!("gfx{}-generic", major_version(version)?));
    };
    let major = major_version(major)?;
    match rest.split_at_checked(rest.len().min(2))? {
        (minor, "") if minor.len() == 1 => {
            Processor::from_formatted(format_args!("gfx{major}-{minor}-generic"))
        }
        (digits, "") if digits.len() == 2 => {
            Processor::from_formatted(format_args!("gfx{major}{digits}"))
        }
        (digits, "s") => Processor::from_formatted(format_args!("gfx{major}{digits}-strict")),
        _ => None,
    }
}

/// A name held by value, so that an unknown processor is `Copy` like the others.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct InlineName {
    bytes: [u8; 22],
    len: u8,
}

impl InlineName {
    /// Gives `None` if the name does not fit.
    pub(super) fn new(text: &str) -> Option<Self> {
        Self::format(format_args!("{text}"))
    }

    pub(super) fn format(text: fmt::Arguments<'_>) -> Option<Self> {
        let mut name = Self::default();
        name.write_fmt(text).ok().map(|()| name)
    }

    pub(super) fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len.into()]).expect("only whole strings are stored")
    }
}

impl Write for InlineName {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let free = &mut self.bytes[self.len.into()..];
        free.get_mut(..text.len()).ok_or(fmt::Error)?.copy_from_slice(text.as_bytes());
        self.len += text.len() as u8;
        Ok(())
    }
}
