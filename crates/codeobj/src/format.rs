//! Recognising a file by its first bytes.

use core::fmt;

use crate::bundle::{compressed, plain, text};
use crate::{code_object, kpack, offload};

/// What some bytes hold. File extensions say nothing: a `.hsaco` can be any of the first three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// An ELF file of AMD GPU machine code.
    CodeObject,
    /// A plain offload bundle.
    Bundle,
    /// A compressed offload bundle (`CCOB`).
    CompressedBundle,
    /// A bundle of preprocessed source, IR or assembly.
    TextBundle,
    /// An LLVM offload binary.
    OffloadBinary,
    /// An ELF, PE or COFF file for another machine, which may wrap device code.
    Host,
    /// A static archive.
    Archive,
    /// A kpack archive.
    Kpack,
    /// LLVM bitcode.
    Bitcode,
    /// A SPIR-V module.
    SpirV,
}

/// The machine fields of COFF objects for x86-64 and AArch64, and the start of a "big" object.
const COFF_STARTS: [&[u8]; 3] = [b"\x64\x86", b"\x64\xaa", b"\0\0\xff\xff\x02\0"];

impl Format {
    /// The format that `data` starts with, if it is one of these.
    pub fn of(data: &[u8]) -> Option<Self> {
        let starts = |magic: &[u8]| data.starts_with(magic);
        Some(if starts(&object::elf::ELFMAG) {
            if code_object::is_code_object(data) { Self::CodeObject } else { Self::Host }
        } else if starts(plain::MAGIC) {
            Self::Bundle
        } else if starts(compressed::MAGIC) {
            Self::CompressedBundle
        } else if starts(offload::MAGIC) {
            Self::OffloadBinary
        } else if starts(&object::archive::MAGIC) || starts(&object::archive::THIN_MAGIC) {
            Self::Archive
        } else if starts(kpack::MAGIC) {
            Self::Kpack
        } else if starts(b"BC\xc0\xde") {
            Self::Bitcode
        } else if starts(b"\x03\x02\x23\x07") {
            Self::SpirV
        } else if starts(b"MZ") || COFF_STARTS.into_iter().any(starts) {
            Self::Host
        } else if text::is_text_bundle(data) {
            Self::TextBundle
        } else {
            return None;
        })
    }
}

/// What one entry of a bundle holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PayloadKind {
    /// AMD GPU machine code: open it with [`CodeObject::parse`](crate::CodeObject::parse).
    CodeObject,
    /// LLVM bitcode, which a later link compiles.
    Bitcode,
    /// SPIR-V, which the runtime compiles when it loads it.
    SpirV,
    /// Preprocessed source, IR or assembly.
    Text,
    /// Nothing.
    Empty,
    /// Something else, such as another vendor's code.
    Other,
}

impl PayloadKind {
    /// The kind of a payload, by its first bytes.
    pub fn of(data: &[u8]) -> Self {
        match Format::of(data) {
            Some(Format::CodeObject) => Self::CodeObject,
            Some(Format::Bitcode) => Self::Bitcode,
            Some(Format::SpirV) => Self::SpirV,
            _ if data.is_empty() => Self::Empty,
            _ => Self::Other,
        }
    }

    /// A short lower-case name, such as `code-object`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::CodeObject => "code-object",
            Self::Bitcode => "bitcode",
            Self::SpirV => "spirv",
            Self::Text => "text",
            Self::Empty => "empty",
            Self::Other => "other",
        }
    }

    /// The usual extension of a file that holds such a payload.
    pub fn extension(self) -> &'static str {
        match self {
            Self::CodeObject => "hsaco",
            Self::Bitcode => "bc",
            Self::SpirV => "spv",
            Self::Text => "txt",
            Self::Empty | Self::Other => "bin",
        }
    }
}

impl fmt::Display for PayloadKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
