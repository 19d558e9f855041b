//! The 24-byte records that a program hands to `__hipRegisterFatBinary`.

use alloc::vec::Vec;

use super::image::Role;
use super::links::Pointers;
use super::{Error, HostFile};

const HIPF: u32 = 0x4849_5046;
const HIPK: u32 = 0x4b50_4948;
const VERSION: u32 = 1;
const POINTER_OFFSET: u64 = 8;

/// What a wrapper points at, by its magic number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WrapperKind {
    /// `HIPF`: a plain or compressed bundle.
    Bundle,
    /// `HIPK`: a reference to the kpack archives that hold the code.
    Kpack {
        /// The number after `#` in the archives' key for this bundle.
        index: u32,
    },
}

/// A wrapper as it is in memory, for a runtime or profiler that is handed one.
///
/// ```
/// use amdgpu_codeobj::host::{RawWrapper, WrapperKind};
///
/// let mut bytes = [0; RawWrapper::SIZE];
/// bytes[..8].copy_from_slice(b"FPIH\x01\0\0\0");
/// bytes[8..16].copy_from_slice(&0x7f00_1000_u64.to_le_bytes());
///
/// let wrapper = RawWrapper::from_bytes(&bytes)?;
/// assert_eq!((wrapper.kind, wrapper.pointer), (WrapperKind::Bundle, 0x7f00_1000));
/// # Ok::<(), amdgpu_codeobj::host::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RawWrapper {
    /// What `pointer` points at.
    pub kind: WrapperKind,
    /// The address of the bundle or the kpack reference. No length comes with it.
    pub pointer: u64,
}

impl RawWrapper {
    /// The size of a wrapper in bytes.
    pub const SIZE: usize = 24;

    /// Reads a wrapper.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownWrapper`], if the magic number or the version is not known.
    pub fn from_bytes(bytes: &[u8; Self::SIZE]) -> Result<Self, Error> {
        Self::at(bytes, 0)
    }

    fn at(bytes: &[u8; Self::SIZE], offset: u64) -> Result<Self, Error> {
        let (words, _) = bytes.as_chunks();
        let [magic, version, low, high, index] =
            core::array::from_fn(|word| u32::from_le_bytes(words[word]));
        let kind = match (magic, version) {
            (HIPF, VERSION) => WrapperKind::Bundle,
            (HIPK, VERSION) => WrapperKind::Kpack { index },
            _ => return Err(Error::UnknownWrapper { offset, magic, version }),
        };
        Ok(Self { kind, pointer: u64::from(high) << 32 | u64::from(low) })
    }
}

/// A wrapper in a host file. A linked file has one for each translation unit with device code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wrapper<'d> {
    /// Its place among the file's wrappers, from 0.
    pub position: usize,
    /// Its [address](super#addresses).
    pub address: u64,
    /// What it points at.
    pub kind: WrapperKind,
    /// The bundle or kpack reference, unless another file defines it or its section is absent.
    pub target: Option<WrapperTarget<'d>>,
}

/// The bytes that a [`Wrapper`] points at.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrapperTarget<'d> {
    /// Where they start in the file.
    pub offset: u64,
    /// Everything from there to the end of the section, since a wrapper states no length.
    pub data: &'d [u8],
}

impl core::fmt::Debug for WrapperTarget<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("WrapperTarget")
            .field("offset", &self.offset)
            .field("size", &self.data.len())
            .finish()
    }
}

/// A wrapper whose pointer is not yet relocated.
pub(super) struct Slot {
    offset: u64,
    address: u64,
    kind: WrapperKind,
    /// Found by searching, so that it may be other data that only looks like a wrapper.
    guessed: bool,
}

impl<'d> HostFile<'d> {
    /// The wrappers in file order, with relocations applied.
    ///
    /// Several can share a target, as after an `-fgpu-rdc` link. A debug file has none.
    ///
    /// # Errors
    ///
    /// If a wrapper is of an unknown kind or points outside the file, or if the wrappers, their
    /// targets or the relocations are damaged or cut off.
    pub fn wrappers(&self) -> Result<Vec<Wrapper<'d>>, Error> {
        let slots = self.wrapper_slots()?;
        let addresses = slots.iter().map(|slot| slot.address);
        let (Some(first), Some(last)) = (addresses.clone().min(), addresses.max()) else {
            return Ok(Vec::new());
        };
        let places = first..=last.saturating_add(POINTER_OFFSET);
        let fixups = self.fixups(&|place| places.contains(&place))?;
        resolve(&slots, &Pointers::new(&self.image, fixups))
    }

    /// Whether the device code was moved out to kpack archives: whether any wrapper is `HIPK`.
    ///
    /// This reads no relocations. Damaged wrappers give `false` here, and an error from
    /// [`wrappers`](Self::wrappers).
    pub fn is_split(&self) -> bool {
        let slots = self.wrapper_slots().unwrap_or_default();
        slots.iter().any(|slot| matches!(slot.kind, WrapperKind::Kpack { .. }))
    }

    pub(super) fn wrapper_slots(&self) -> Result<Vec<Slot>, Error> {
        let mut slots = Vec::new();
        for section in
            self.image.sections_for(|role| matches!(role, Role::Wrappers | Role::DataSegment))?
        {
            let guessed = section.role == Role::DataSegment;
            let what = if guessed { "data segment" } else { "wrapper section" };
            let content = self.image.content(&section, what)?;
            let (Some(content), Some(start)) = (content, section.address) else { continue };
            // Wrappers are 8-aligned, and linkers may pad between them.
            let mut at = if guessed { (start.wrapping_neg() % 8) as usize } else { 0 };
            while let Some(bytes) = content.get(at..).and_then(<[u8]>::first_chunk) {
                let offset = section.offset + at as u64;
                match RawWrapper::at(bytes, offset) {
                    Ok(RawWrapper { kind, .. }) => {
                        let address = start.wrapping_add(at as u64);
                        slots.push(Slot { offset, address, kind, guessed });
                        at += RawWrapper::SIZE;
                    }
                    Err(_) if guessed || bytes.starts_with(&[0; 8]) => at += 8,
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(slots)
    }
}

pub(super) fn resolve<'d>(
    slots: &[Slot],
    pointers: &Pointers<'_, 'd>,
) -> Result<Vec<Wrapper<'d>>, Error> {
    let image = pointers.image;
    let mut wrappers = Vec::with_capacity(slots.len());
    for &Slot { offset, address, kind, guessed } in slots {
        let target = match pointers.read(address.wrapping_add(POINTER_OFFSET)).address() {
            None => None,
            Some(pointer) => match image.section_at(pointer).filter(|_| pointer != 0) {
                Some(section) => {
                    let skip = pointer - section.addresses().start;
                    image.content(section, "device code section")?.map(|content| WrapperTarget {
                        offset: section.offset + skip,
                        data: &content[skip as usize..],
                    })
                }
                None if guessed => continue,
                None => return Err(Error::DanglingWrapper { offset, pointer }),
            },
        };
        wrappers.push(Wrapper { position: wrappers.len(), address, kind, target });
    }
    Ok(wrappers)
}
