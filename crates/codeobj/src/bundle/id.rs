//! Entry IDs.

use amdgpu_target::OffloadTarget;

/// The parts of an entry ID, such as `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryId<'a> {
    /// The offload kind: `host`, `hip`, `hipv4`, `openmp` or `hcc`. It is no guide to the code
    /// object's version, since clang's new driver says `hip` for all.
    pub kind: &'a str,
    /// What the rest names: [`OffloadTarget::Other`] if it cannot be understood.
    pub target: OffloadTarget,
}

impl<'a> EntryId<'a> {
    /// Splits an ID. Any text will do, since a bundle can hold entries for any tool.
    pub fn parse(id: &'a str) -> Self {
        let (kind, name) = id.split_once('-').unwrap_or((id, ""));
        let target = match kind {
            "host" => OffloadTarget::Host,
            _ => name.parse().unwrap_or(OffloadTarget::Other),
        };
        Self { kind, target }
    }
}
