//! Adding up the bundles of any number of files, and finding the kernels that repeat.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Deref;

use amdgpu_target::OffloadTarget;
use hashbrown::HashMap;

use super::measure::{Content, KpackKey, MeasuredEntry};
use super::{KernelCopy, Measurement, Place, Sizes, Usage};

/// The caller's number for a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileIndex(pub usize);

/// Collects [`Measurement`]s into [`Sizes`]. Each bundle can be dropped once it is measured.
///
/// ```
/// use amdgpu_analysis::size::{FileIndex, Measurement, Rereading, Survey};
/// use amdgpu_analysis::Binary;
///
/// # let library: &[u8] = include_bytes!("../../../../tests/fixtures/bin/libdemo.so");
/// let files = [library, library];
/// let mut survey = Survey::default();
/// for (index, bytes) in files.iter().enumerate() {
///     for bundle in Binary::parse(bytes)?.into_bundles() {
///         let entries = bundle.entries().collect::<Result<Vec<_>, _>>()?;
///         survey.add(FileIndex(index), Measurement::of(&entries, Rereading::Possible));
///     }
/// }
/// let sizes = survey.finish(|file| Some(files[file.0]));
/// assert!(sizes.total().duplicated > 0);
/// # Ok::<(), amdgpu_analysis::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Survey {
    sizes: Sizes,
    places: HashMap<(FileIndex, OffloadTarget), usize>,
    targets: HashMap<OffloadTarget, usize>,
    names: HashMap<String, usize>,
    /// How often each kpack entry was met in an archive, and how often through a library.
    kpack_entries: HashMap<(String, OffloadTarget, u64), [usize; 2]>,
}

impl Survey {
    /// Adds a bundle of `file`. Code that is met both through a split library and in its kpack
    /// archive counts once, for whichever comes first.
    pub fn add(&mut self, file: FileIndex, measurement: Measurement) {
        for entry in &measurement.entries {
            if measurement.kpack.as_ref().is_none_or(|kpack| self.is_new(kpack, entry)) {
                self.add_entry(file, entry);
            }
        }
    }

    fn is_new(&mut self, kpack: &KpackKey, entry: &MeasuredEntry) -> bool {
        let identity = (kpack.key.clone(), entry.target, entry.usage.bytes());
        let counts = self.kpack_entries.entry(identity).or_default();
        let way = usize::from(kpack.through_library);
        counts[way] += 1;
        counts[way] > counts[1 - way]
    }

    fn add_entry(&mut self, file: FileIndex, entry: &MeasuredEntry) {
        let Sizes { places, copies, .. } = &mut self.sizes;
        let place = *self.places.entry((file, entry.target)).or_insert_with(|| {
            places.push(Place { file, target: entry.target, usage: Usage::default() });
            places.len() - 1
        });
        places[place].usage += &entry.usage;
        let next_target = self.targets.len();
        let target = *self.targets.entry(entry.target).or_insert(next_target);
        copies.extend(entry.kernels.iter().map(|kernel| {
            let next_name = self.names.len();
            let name = self.names.entry_ref(&entry.names[kernel.name.clone()]);
            let (name, bytes, content) = (*name.or_insert(next_name), kernel.bytes, kernel.content);
            KernelCopy { name, place, target, bytes, content, is_duplicate: false }
        }));
    }

    /// Finds the duplicates, and gives the result.
    ///
    /// `reread` gives the bytes from which a file was parsed. It is called at most once for each,
    /// and only if that has kernels which share their target, name and length with others. If it
    /// gives `None`, those kernels count as distinct.
    pub fn finish<Bytes: Deref<Target = [u8]>>(
        self,
        reread: impl FnMut(FileIndex) -> Option<Bytes>,
    ) -> Sizes {
        let mut sizes = self.sizes;
        sizes.names.resize(self.names.len(), String::new());
        self.names.into_iter().for_each(|(name, index)| sizes.names[index] = name);
        sizes.copies.sort_by_key(outline);
        read_lookalikes(&mut sizes, reread);
        for lookalikes in sizes.copies.chunk_by_mut(look_alike) {
            lookalikes.sort_by_key(|copy| copy.content);
            let equals = lookalikes.chunk_by_mut(|one, other| {
                one.content == other.content && matches!(one.content, Content::Digest(_))
            });
            for copy in equals.flat_map(|equals| &mut equals[1..]) {
                copy.is_duplicate = true;
                sizes.places[copy.place].usage.duplicated += copy.bytes;
            }
        }
        sizes
    }
}

/// What duplicates must share, and is known without reading their code.
fn outline(copy: &KernelCopy) -> (usize, usize, u64) {
    (copy.name, copy.target, copy.bytes)
}

fn look_alike(one: &KernelCopy, other: &KernelCopy) -> bool {
    outline(one) == outline(other)
}

fn read_lookalikes<Bytes: Deref<Target = [u8]>>(
    sizes: &mut Sizes,
    mut reread: impl FnMut(FileIndex) -> Option<Bytes>,
) {
    let lookalikes = sizes.copies.chunk_by_mut(look_alike).filter(|copies| copies.len() > 1);
    let unread = lookalikes.flatten().filter_map(|copy| match copy.content {
        Content::Unread(offset) => Some((sizes.places[copy.place].file, offset, copy)),
        Content::Digest(_) => None,
    });
    let mut unread: Vec<_> = unread.collect();
    unread.sort_unstable_by_key(|&(file, offset, _)| (file, offset));
    for in_file in unread.chunk_by_mut(|one, other| one.0 == other.0) {
        let Some(bytes) = reread(in_file[0].0) else { continue };
        for (_, offset, copy) in in_file {
            let code = bytes.get(offset.0 as usize..(offset.0 + copy.bytes) as usize);
            copy.content = code.map_or(copy.content, Content::of);
        }
    }
}
