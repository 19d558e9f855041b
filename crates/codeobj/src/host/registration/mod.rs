//! Which kernel each host function launches, worked out from the file alone.

mod binary;
#[cfg(feature = "x86")]
mod constructors;
mod reader;
mod symbols;
mod table;
#[cfg(feature = "x86")]
mod x86;

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::{Error, HostFile};
pub use binary::HostRegistrations;
use reader::Reader;

/// One kernel that a host file registers with the HIP runtime when it is loaded.
///
/// Neither names nor keys are unique in a file. Each translation unit that uses a template
/// registers the same key from its own bundle, and `static` kernels can share a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Registration<'d> {
    /// The kernel's mangled name, as in its metadata, without `.kd`.
    pub name: Cow<'d, str>,
    /// The [address](super#addresses) by which `hipLaunchKernel` is told to launch it.
    pub key: u64,
    /// The address of the host function that `<<<...>>>` calls. Old compilers use it as the key.
    pub stub: Option<u64>,
    /// The bundle that holds the kernel.
    ///
    /// It is `None` in an `-fgpu-rdc` object, whose bundle is not linked yet, and where only
    /// symbols could be read in a file with several bundles.
    pub bundle: Option<BundleLocation>,
    /// How the registration was found.
    pub route: Route,
}

/// Where a registered bundle is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum BundleLocation {
    /// At this offset in the host file.
    Offset(u64),
    /// In kpack archives, under this index.
    Kpack(u32),
}

/// Where the evidence for a [`Registration`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Route {
    /// A call of `__hipRegisterFunction` in a constructor's x86-64 code.
    Constructor,
    /// The offload entry table, which clang's new driver writes for `-fgpu-rdc`.
    Table,
    /// ELF symbols. These lack the `.intern.` suffix of a `static` kernel under `-fgpu-rdc`.
    Symbol,
}

impl core::fmt::Display for Route {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.pad(match self {
            Self::Constructor => "constructor",
            Self::Table => "table",
            Self::Symbol => "symbol",
        })
    }
}

/// A place where the file may register kernels that were not recovered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unresolved {
    /// A call of `__hipRegisterFunction` whose key or name is not a constant.
    #[error("the arguments of the registration call at address {0:#x} are not known")]
    Call(u64),
    /// Bytes in a HIP constructor that are not an instruction.
    #[error("the constructor's code at address {0:#x} cannot be decoded")]
    Code(u64),
    /// An offload entry of an unknown version, or whose key or name cannot be read.
    #[error("the offload entry at address {0:#x} cannot be read")]
    Entry(u64),
    /// A wrapper whose constructor could not be followed, in a file without local symbols. That is
    /// so for every wrapper if the host is not x86-64, or the `x86` feature is off.
    #[error("the code that registers the wrapper at address {0:#x} cannot be followed")]
    Wrapper(u64),
    /// A host stub from whose symbol the kernel's name cannot be told.
    #[error("the kernel of the host stub at address {0:#x} is not known")]
    Stub(u64),
}

/// Everything that a host file registers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Registrations<'d> {
    /// The registrations, by bundle, and within a bundle in the order of the file.
    pub found: Vec<Registration<'d>>,
    /// What could not be followed. If this is empty, `found` is complete.
    pub unresolved: Vec<Unresolved>,
}

impl<'d> HostFile<'d> {
    /// The kernels that the file registers, each with its host addresses and its bundle.
    ///
    /// This follows the constructors' code and reads the offload entry table, both of which
    /// survive stripping. Symbols fill in where those leave a gap. No device code is read.
    ///
    /// # Errors
    ///
    /// As for [`wrappers`](Self::wrappers), and if the symbols or imports are damaged.
    pub fn registrations(&self) -> Result<Registrations<'d>, Error> {
        let Some(mut reader) = Reader::new(self)? else { return Ok(Registrations::default()) };
        #[cfg(feature = "x86")]
        reader.read_constructors()?;
        reader.read_tables()?;
        if !reader.is_complete() {
            reader.read_symbols()?;
        }
        Ok(reader.finish())
    }

    /// The registrations that ELF symbols alone show, as a debugger would see them.
    ///
    /// A stripped library keeps only the kernels that it exports, and a key is listed once however
    /// many bundles register it. Prefer [`registrations`](Self::registrations).
    ///
    /// # Errors
    ///
    /// As for [`registrations`](Self::registrations).
    pub fn registrations_from_symbols(&self) -> Result<Registrations<'d>, Error> {
        let Some(mut reader) = Reader::new(self)? else { return Ok(Registrations::default()) };
        reader.read_symbols()?;
        Ok(reader.finish())
    }
}
