//! The format strings of device-side printf calls.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// One printf string, stored as `ID:N:SIZE1:...:SIZEN:FORMAT`.
///
/// A string of another shape is kept, and its parts are `None`.
///
/// ```
/// let printf = amdgpu_metadata::Printf::from(r"1:2:4:8:n\72 %d %f\n");
/// assert_eq!(printf.id(), Some(1));
/// assert_eq!(printf.argument_sizes(), Some(vec![4, 8]));
/// assert_eq!(printf.format().as_deref(), Some("n: %d %f\n"));
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Printf<'data>(pub(crate) Cow<'data, [u8]>);

struct Parts<'a> {
    id: u32,
    sizes: Vec<u32>,
    hash: Option<u64>,
    format: &'a [u8],
}

impl Printf<'_> {
    /// The whole string as stored.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The number by which an OpenCL kernel's printf buffer refers to this string. HIP stores 0.
    pub fn id(&self) -> Option<u32> {
        Some(self.parts()?.id)
    }

    /// The hash by which a HIP kernel's printf buffer refers to this string.
    pub fn hash(&self) -> Option<u64> {
        self.parts()?.hash
    }

    /// The size in bytes of each argument after the format. HIP stores none.
    pub fn argument_sizes(&self) -> Option<Vec<u32>> {
        Some(self.parts()?.sizes)
    }

    /// The format as the source had it, with OpenCL's escapes undone.
    pub fn format_bytes(&self) -> Option<Cow<'_, [u8]>> {
        let Parts { hash, format, .. } = self.parts()?;
        let escaped = hash.is_none() && format.contains(&b'\\');
        Some(if escaped { unescape(format).into() } else { format.into() })
    }

    /// [`format_bytes`](Self::format_bytes) as text, with U+FFFD for what is not UTF-8.
    pub fn format(&self) -> Option<Cow<'_, str>> {
        Some(match self.format_bytes()? {
            Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        })
    }

    fn parts(&self) -> Option<Parts<'_>> {
        let mut format = &*self.0;
        let mut decimal = || u32::try_from(take_number(&mut format, b':', 10)?).ok();
        let id = decimal()?;
        let sizes: Vec<u32> = (0..decimal()?).map(|_| decimal()).collect::<Option<_>>()?;
        let is_hip = id == 0 && sizes.is_empty();
        let hash = if is_hip { take_number(&mut format, b',', 16) } else { None };
        Some(Parts { id, sizes, hash, format })
    }
}

fn take_number(text: &mut &[u8], end: u8, radix: u32) -> Option<u64> {
    let length = text.iter().position(|&byte| byte == end)?;
    let number = u64::from_str_radix(str::from_utf8(&text[..length]).ok()?, radix).ok()?;
    *text = &text[length + 1..];
    Some(number)
}

/// LLVM does not escape a backslash itself, so one before any other character stands for itself.
fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    loop {
        let (byte, rest) = match text {
            [] => return bytes,
            [b'\\', b'7', b'2', rest @ ..] => (b':', rest),
            [b'\\', b'a', rest @ ..] => (0x07, rest),
            [b'\\', b'b', rest @ ..] => (0x08, rest),
            [b'\\', b'f', rest @ ..] => (0x0c, rest),
            [b'\\', b'n', rest @ ..] => (b'\n', rest),
            [b'\\', b'r', rest @ ..] => (b'\r', rest),
            [b'\\', b'v', rest @ ..] => (0x0b, rest),
            [byte, rest @ ..] => (*byte, rest),
        };
        bytes.push(byte);
        text = rest;
    }
}

impl<'data> From<&'data [u8]> for Printf<'data> {
    fn from(stored: &'data [u8]) -> Self {
        Self(stored.into())
    }
}

impl<'data> From<&'data str> for Printf<'data> {
    fn from(stored: &'data str) -> Self {
        stored.as_bytes().into()
    }
}

impl From<String> for Printf<'_> {
    fn from(stored: String) -> Self {
        Self(stored.into_bytes().into())
    }
}

impl fmt::Debug for Printf<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Printf(\"{}\")", self.0.escape_ascii())
    }
}
