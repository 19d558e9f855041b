//! Absolute register addresses, and the step from one to a PM4 packet's offset.

use core::fmt;
use core::ops::Range;

/// An absolute register address in 32-bit words, the unit of bases, offsets and PM4 packets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DwordAddress(pub u32);

/// An absolute register address in bytes, the unit of MMIO and of Mesa's register files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ByteAddress(pub u64);

impl DwordAddress {
    /// The same address in bytes.
    pub const fn to_bytes(self) -> ByteAddress {
        ByteAddress(self.0 as u64 * 4)
    }

    /// The window that holds this address, if a set-register packet can reach it.
    pub fn pm4_window(self) -> Option<Pm4Window> {
        Pm4Window::ALL.into_iter().find(|window| window.addresses().contains(&self))
    }

    /// The register field of the set-register packet for `window`.
    ///
    /// ```
    /// use amdgpu_regoffsets::{DwordAddress, Pm4Offset, Pm4Window};
    ///
    /// let grbm_gfx_index = DwordAddress(0xC200);
    /// assert_eq!(grbm_gfx_index.pm4_offset(Pm4Window::Uconfig), Ok(Pm4Offset(0x200)));
    /// assert!(grbm_gfx_index.pm4_offset(Pm4Window::Sh).is_err());
    /// ```
    ///
    /// # Errors
    /// The address lies outside the window.
    pub const fn pm4_offset(self, window: Pm4Window) -> Result<Pm4Offset, AddressError> {
        let Range { start, end } = window.addresses();
        if self.0 < start.0 || self.0 >= end.0 {
            return Err(AddressError::OutsideWindow { address: self, window });
        }
        Ok(Pm4Offset((self.0 - start.0) as u16))
    }
}

impl ByteAddress {
    /// The same address in dwords.
    ///
    /// # Errors
    /// The address is not a multiple of four, or does not fit 32 bits of dwords.
    pub const fn to_dwords(self) -> Result<DwordAddress, AddressError> {
        if self.0 & 3 != 0 {
            Err(AddressError::Unaligned(self))
        } else if self.0 / 4 > u32::MAX as u64 {
            Err(AddressError::TooLarge(self))
        } else {
            Ok(DwordAddress((self.0 / 4) as u32))
        }
    }
}

impl From<DwordAddress> for ByteAddress {
    fn from(address: DwordAddress) -> Self {
        address.to_bytes()
    }
}

impl TryFrom<ByteAddress> for DwordAddress {
    type Error = AddressError;

    fn try_from(address: ByteAddress) -> Result<Self, AddressError> {
        address.to_dwords()
    }
}

impl fmt::Display for DwordAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#X}", self.0)
    }
}

impl fmt::Debug for DwordAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DwordAddress({self})")
    }
}

impl fmt::Display for ByteAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#X}", self.0)
    }
}

impl fmt::Debug for ByteAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ByteAddress({self})")
    }
}

/// The range of addresses that one kind of PM4 set-register packet reaches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pm4Window {
    /// `SET_CONFIG_REG`: 0x2000 to 0x2BFF.
    Config,
    /// `SET_SH_REG`: 0x2C00 to 0x2FFF.
    Sh,
    /// `SET_CONTEXT_REG`: 0xA000 to 0xBFFF.
    Context,
    /// `SET_UCONFIG_REG`: 0xC000 to 0xFFFF.
    Uconfig,
}

/// A distance in dwords from the start of a [`Pm4Window`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pm4Offset(pub u16);

impl Pm4Window {
    const ALL: [Self; 4] = [Self::Config, Self::Sh, Self::Context, Self::Uconfig];

    /// The addresses in this window.
    pub const fn addresses(self) -> Range<DwordAddress> {
        // The ends are those of Mesa's sid.h. Linux ends uconfig at 0xC400, which leaves out the
        // performance counter registers that drivers do write with this packet.
        let (start, end) = match self {
            Self::Config => (0x2000, 0x2C00),
            Self::Sh => (0x2C00, 0x3000),
            Self::Context => (0xA000, 0xC000),
            Self::Uconfig => (0xC000, 0x1_0000),
        };
        DwordAddress(start)..DwordAddress(end)
    }

    /// The address that a packet's register field stands for, or `None` past the window's end.
    pub const fn address(self, offset: Pm4Offset) -> Option<DwordAddress> {
        let Range { start, end } = self.addresses();
        let address = start.0 + offset.0 as u32;
        if address < end.0 { Some(DwordAddress(address)) } else { None }
    }
}

impl fmt::Display for Pm4Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Config => "config",
            Self::Sh => "sh",
            Self::Context => "context",
            Self::Uconfig => "uconfig",
        })
    }
}

/// An address that has no form in the unit asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AddressError {
    /// Registers lie at multiples of four bytes.
    #[error("byte address {0} is not a multiple of 4")]
    Unaligned(ByteAddress),
    /// Dword addresses have 32 bits.
    #[error("byte address {0} is past the last register")]
    TooLarge(ByteAddress),
    /// The packet cannot reach the address.
    #[error("dword address {address} is outside the PM4 {window} window")]
    OutsideWindow {
        /// The address given.
        address: DwordAddress,
        /// The window asked for.
        window: Pm4Window,
    },
}
