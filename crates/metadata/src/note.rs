//! Telling metadata notes from other notes, and one format from another.

use core::fmt;

/// How a note is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// MessagePack: code objects v3 and later, and current PAL pipelines.
    MessagePack,
    /// The YAML of code object v2.
    V2Yaml,
    /// The YAML-like runtime metadata of early 2017.
    RuntimeYaml,
    /// The binary RuntimeMD records of 2016.
    RuntimeMd,
    /// PAL's older list of register and value pairs.
    PalPairs,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::MessagePack => "MessagePack",
            Self::V2Yaml => "code object v2 YAML",
            Self::RuntimeYaml => "runtime YAML",
            Self::RuntimeMd => "binary RuntimeMD",
            Self::PalPairs => "PAL register pairs",
        })
    }
}

/// The payload of one metadata note, with its format. Making one reads at most a byte.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Note<'data> {
    format: Format,
    payload: &'data [u8],
    /// Only the last revision of RuntimeMD was ever put in an ELF note.
    pub(crate) in_elf_note: bool,
}

impl<'data> Note<'data> {
    /// The section in which the oldest code objects keep their metadata, instead of a note.
    pub const RUNTIME_SECTION: &'static str = ".AMDGPU.runtime_metadata";

    /// A payload whose format the caller knows.
    pub fn new(format: Format, payload: &'data [u8]) -> Self {
        Self { format, payload, in_elf_note: false }
    }

    /// Recognises an ELF note by its name (without the NUL) and type.
    /// Returns `None` for a note that holds no metadata.
    pub fn from_elf(name: &[u8], note_type: u32, payload: &'data [u8]) -> Option<Self> {
        let format = match (name, note_type) {
            (b"AMDGPU", 32) | (b"AMD" | b"AMDGPU", 13) => Format::MessagePack,
            // Type 7 held both forms. The binary one opens with its version record.
            (b"AMD", 7) if payload.first() == Some(&1) => Format::RuntimeMd,
            (b"AMD", 7 | 8) => Format::RuntimeYaml,
            (b"AMD", 10) => Format::V2Yaml,
            (b"AMD", 12) => Format::PalPairs,
            _ => return None,
        };
        Some(Self { format, payload, in_elf_note: true })
    }

    /// The contents of the section named [`RUNTIME_SECTION`](Self::RUNTIME_SECTION).
    pub fn from_runtime_section(contents: &'data [u8]) -> Self {
        Self::new(Format::RuntimeMd, contents)
    }

    /// How the payload is encoded.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The payload.
    pub fn payload(&self) -> &'data [u8] {
        self.payload
    }
}

impl fmt::Debug for Note<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Note({}, {} bytes)", self.format, self.payload.len())
    }
}
