//! Telling the revisions of binary RuntimeMD apart, by what LLVM's writer of each could produce.

use super::keys::{self, Record};
use crate::RuntimeMdRevision;
use crate::tree::Entries;

const LOCAL: u32 = 3;

#[derive(Default)]
pub(super) struct Evidence {
    /// Something that only revision C wrote.
    pub(super) late: bool,
    /// Something that revision C never wrote.
    pub(super) early: bool,
    pointee_align: bool,
}

impl Evidence {
    pub(super) fn weigh(&mut self, argument: &Entries<'_>) {
        let find =
            |record: Record| argument.iter().find(|(key, _)| key.as_str() == Some(record.name));
        let number = |record| find(record)?.1.u32().ok();
        let (space, access) = (number(keys::ADDRESS_SPACE), number(keys::ACCESS));
        match number(keys::KIND) {
            // A pointer of any kind, or a global buffer.
            Some(1) => self.early |= space == Some(LOCAL) || find(keys::IS_PIPE).is_some(),
            // An image, or a local pointer.
            Some(2) if space == Some(LOCAL) => self.late = true,
            Some(2) => self.early |= space.is_some(),
            // A queue, or an image.
            Some(4) if access == Some(0) => self.early = true,
            Some(4) => self.late |= access.is_some(),
            Some(5..) => self.late = true,
            _ => {}
        }
        self.pointee_align |= find(keys::POINTEE_ALIGN).is_some();
    }

    pub(super) fn verdict(&self) -> Option<RuntimeMdRevision> {
        match self {
            Self { late: true, .. } => Some(RuntimeMdRevision::C),
            Self { early: true, pointee_align: true, .. } => Some(RuntimeMdRevision::B),
            Self { early: true, .. } => Some(RuntimeMdRevision::A),
            _ => None,
        }
    }
}
