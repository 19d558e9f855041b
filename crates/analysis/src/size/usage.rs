//! Bytes, by what they are for.

use core::iter::Sum;
use core::ops::{AddAssign, Index};

/// What a byte of device code is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// The machine code of kernels.
    KernelCode,
    /// The rest of the executable sections: functions that kernels call, and alignment.
    OtherCode,
    /// Constants, variables and kernel descriptors.
    Data,
    /// Notes, which describe each kernel and its arguments.
    Metadata,
    /// Symbol, string and hash tables.
    Symbols,
    /// DWARF and unwind tables.
    Debug,
    /// Entries that have yet to be compiled: bitcode, SPIR-V or text.
    Intermediate,
    /// Headers, relocations, gaps between sections, and entries that are damaged or foreign.
    Other,
}

impl Part {
    /// Every part.
    pub const ALL: &[Self] = &[
        Self::KernelCode,
        Self::OtherCode,
        Self::Data,
        Self::Metadata,
        Self::Symbols,
        Self::Debug,
        Self::Intermediate,
        Self::Other,
    ];

    /// Its name, such as `kernel_code`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::KernelCode => "kernel_code",
            Self::OtherCode => "other_code",
            Self::Data => "data",
            Self::Metadata => "metadata",
            Self::Symbols => "symbols",
            Self::Debug => "debug",
            Self::Intermediate => "intermediate",
            Self::Other => "other",
        }
    }
}

/// The size of some entries. Index it with a [`Part`] for that part's bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    parts: [u64; Part::ALL.len()],
    /// The bytes that they take in their files, with their bundles' headers and padding.
    ///
    /// A bundle that is compressed as a whole is shared out among its entries by their expanded
    /// sizes. So the figure is exact for whole bundles, and an estimate for one target of several.
    pub stored: u64,
    /// The bytes of kernels that repeat an earlier one: the same target, name and machine code.
    /// They are included in [`Part::KernelCode`].
    pub duplicated: u64,
    /// How many entries there are.
    pub entries: usize,
    /// How many kernels they hold.
    pub kernels: usize,
}

impl Usage {
    /// Their expanded size, which is the sum of all parts.
    pub fn bytes(&self) -> u64 {
        self.parts.iter().fold(0, |sum, &bytes| sum.saturating_add(bytes))
    }

    /// All machine code: [`Part::KernelCode`] and [`Part::OtherCode`].
    pub fn code(&self) -> u64 {
        self[Part::KernelCode] + self[Part::OtherCode]
    }

    /// One entry, of which nothing is known yet but its sizes.
    pub(super) fn of_entry(bytes: u64, stored: u64) -> Self {
        let mut usage = Self { stored, entries: 1, ..Self::default() };
        usage.parts[Part::Other as usize] = bytes;
        usage
    }

    /// Bytes only ever move between parts, which keeps the sum.
    pub(super) fn reassign(&mut self, bytes: u64, from: Part, to: Part) {
        self.parts[from as usize] -= bytes;
        self.parts[to as usize] += bytes;
    }
}

impl Index<Part> for Usage {
    type Output = u64;

    fn index(&self, part: Part) -> &u64 {
        &self.parts[part as usize]
    }
}

impl AddAssign<&Self> for Usage {
    fn add_assign(&mut self, other: &Self) {
        // An entry that cannot be expanded may claim any size.
        for (sum, bytes) in self.parts.iter_mut().zip(other.parts) {
            *sum = sum.saturating_add(bytes);
        }
        self.stored = self.stored.saturating_add(other.stored);
        self.duplicated += other.duplicated;
        self.entries += other.entries;
        self.kernels += other.kernels;
    }
}

impl<'a> Sum<&'a Self> for Usage {
    fn sum<Usages: Iterator<Item = &'a Self>>(usages: Usages) -> Self {
        let mut sum = Self::default();
        usages.for_each(|usage| sum += usage);
        sum
    }
}
