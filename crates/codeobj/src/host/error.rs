//! Why a host file could not be read.

/// What is wrong with a host file, and where. Offsets count from the start of the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bytes are not an ELF file, a PE image or a COFF object.
    #[error("not an ELF, PE or COFF file")]
    NotHostFile,
    /// The file ends before something that its headers describe.
    #[error(
        "the file is cut short at {file_size} bytes: its {what} needs {size} bytes at offset {offset:#x}"
    )]
    Truncated {
        /// The part that is cut off.
        what: &'static str,
        /// Where the part starts.
        offset: u64,
        /// How long the part should be.
        size: u64,
        /// How long the file is.
        file_size: u64,
    },
    /// A header or table does not make sense.
    #[error("invalid {what} at offset {offset:#x}")]
    Invalid {
        /// The part that is damaged.
        what: &'static str,
        /// Where the part starts.
        offset: u64,
    },
    /// Two sections that should hold separate things share bytes.
    #[error("the sections at offsets {first:#x} and {second:#x} overlap")]
    Overlap {
        /// Where the earlier section starts.
        first: u64,
        /// Where the later section starts.
        second: u64,
    },
    /// A slot in the wrapper section holds neither a `HIPF` nor a `HIPK` wrapper of version 1.
    #[error(
        "unknown fat binary wrapper at offset {offset:#x}: magic {magic:#010x}, version {version}"
    )]
    UnknownWrapper {
        /// Where the slot starts.
        offset: u64,
        /// Its first word.
        magic: u32,
        /// Its second word.
        version: u32,
    },
    /// A wrapper points at an address that is not part of the file.
    #[error(
        "the fat binary wrapper at offset {offset:#x} points at {pointer:#x}, outside the file"
    )]
    DanglingWrapper {
        /// Where the wrapper starts.
        offset: u64,
        /// The address that it holds.
        pointer: u64,
    },
    /// Following the registrations would take far more work than any real file of this size needs.
    #[error(
        "the registrations take more than {limit} steps to follow, the limit for a file of this size"
    )]
    TooMuchWork {
        /// The number of steps allowed.
        limit: u64,
    },
    /// The file has HIP pointers to follow, but is for a kind of host that HIP does not run on.
    #[error(
        "HIP pointers can only be followed in 64-bit little-endian files for a known processor"
    )]
    UnsupportedHost,
}
