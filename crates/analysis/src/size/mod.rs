//! Why is it so big? The bytes of device code by target, file, kernel and template.
//!
//! ```
//! use amdgpu_analysis::Binary;
//! use amdgpu_analysis::size::{Grouping, Part, Sizes};
//!
//! # let bytes = include_bytes!("../../../../tests/fixtures/bin/libdemo-compressed.so");
//! let sizes = Sizes::of(&Binary::parse(bytes)?)?;
//! for (target, usage) in sizes.by_target() {
//!     println!("{target:?}: {} bytes, {} of them metadata", usage.bytes(), usage[Part::Metadata]);
//! }
//! let templates = sizes.groups(Grouping::Template);
//! assert_eq!((&*templates[0].name, templates[0].instances), ("demo::gemm", 2));
//!
//! let in_templates: u64 = templates.iter().map(|template| template.bytes).sum();
//! assert_eq!(in_templates, sizes.total()[Part::KernelCode]);
//! # Ok::<(), amdgpu_analysis::Error>(())
//! ```
//!
//! Every byte of every entry belongs to exactly one [`Part`], and every byte of
//! [`Part::KernelCode`] to exactly one kernel. For several files, for threads, or to read on past
//! damage, use a [`Survey`].

mod groups;
mod measure;
mod survey;
mod usage;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

use amdgpu_codeobj::Binary;
use amdgpu_target::OffloadTarget;

pub use self::groups::{Group, Grouping};
pub use self::measure::{Measurement, Rereading};
pub use self::survey::{FileIndex, Survey};
pub use self::usage::{Part, Usage};
use crate::{Result, Selection};

/// Where the bytes of some device code go.
#[derive(Clone, Debug, Default)]
pub struct Sizes {
    /// Indexed by [`KernelCopy::place`].
    places: Vec<Place>,
    /// Indexed by [`KernelCopy::name`].
    names: Vec<String>,
    /// Sorted by name, then by target.
    copies: Vec<KernelCopy>,
}

/// One target in one file.
#[derive(Clone, Debug)]
struct Place {
    file: FileIndex,
    target: OffloadTarget,
    usage: Usage,
}

/// One kernel in one code object.
#[derive(Clone, Copy, Debug)]
struct KernelCopy {
    name: usize,
    place: usize,
    /// A number for the target of its place, which is quicker to compare.
    target: usize,
    bytes: u64,
    content: measure::Content,
    is_duplicate: bool,
}

impl Sizes {
    /// Measures one file.
    ///
    /// # Errors
    ///
    /// If any part of it is damaged.
    pub fn of(binary: &Binary<'_>) -> Result<Self> {
        let mut survey = Survey::default();
        for bundle in binary.bundles() {
            let entries = Selection::default().entries(bundle);
            let entries = entries.into_iter().collect::<Result<Vec<_>>>()?;
            let measurement = Measurement::of(&entries, Rereading::Possible);
            if let Some(error) = measurement.errors().first() {
                return Err(error.clone());
            }
            survey.add(FileIndex(0), measurement);
        }
        Ok(survey.finish(|_| Some(binary.data())))
    }

    /// All the bytes.
    pub fn total(&self) -> Usage {
        self.places.iter().map(|place| &place.usage).sum()
    }

    /// The bytes of each target, largest first.
    pub fn by_target(&self) -> Vec<(OffloadTarget, Usage)> {
        self.sum_by(|place| place.target)
    }

    /// The bytes of each file, largest first.
    pub fn by_file(&self) -> Vec<(FileIndex, Usage)> {
        self.sum_by(|place| place.file)
    }

    fn sum_by<Key: Ord>(&self, key: impl Fn(&Place) -> Key) -> Vec<(Key, Usage)> {
        let mut sums = BTreeMap::<Key, Usage>::new();
        for place in &self.places {
            *sums.entry(key(place)).or_default() += &place.usage;
        }
        let mut sums = Vec::from_iter(sums);
        sums.sort_by_key(|(_, usage)| Reverse(usage.bytes()));
        sums
    }
}
