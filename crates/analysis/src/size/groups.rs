//! The machine code of kernels, summed by name or by template.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::cmp::Reverse;

use amdgpu_target::OffloadTarget;
use hashbrown::HashMap;

use super::{KernelCopy, Sizes};
use crate::stem::template_name;

/// Which kernels to sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// Those of one name, as it is stored.
    Kernel,
    /// The instances and overloads of one function, named like `demo::gemm`.
    Template,
}

/// The machine code of a kernel or template.
///
/// Code that has several names counts for the first in alphabetical order; the rest have no bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group<'a> {
    /// The kernel's stored name, or the template's demangled one.
    pub name: Cow<'a, str>,
    /// Its target, unless all targets are summed.
    pub target: Option<OffloadTarget>,
    /// The bytes of all its copies.
    pub bytes: u64,
    /// How many of those are [duplicated](super::Usage::duplicated).
    pub duplicated: u64,
    /// How many different kernel names it has.
    pub instances: usize,
    /// How many kernels it has, counting each code object that holds one.
    pub copies: usize,
}

impl Sizes {
    /// The kernels or templates, summed over all targets, largest first.
    pub fn groups(&self, grouping: Grouping) -> Vec<Group<'_>> {
        self.sum_copies(grouping, false)
    }

    /// The kernels or templates of each target, largest first.
    pub fn groups_by_target(&self, grouping: Grouping) -> Vec<Group<'_>> {
        self.sum_copies(grouping, true)
    }

    fn sum_copies(&self, grouping: Grouping, by_target: bool) -> Vec<Group<'_>> {
        let key = |copy: &KernelCopy| (copy.name, by_target.then_some(copy.target));
        let kernels =
            self.copies.chunk_by(|one, other| key(one) == key(other)).map(|copies| Group {
                name: Cow::Borrowed(&*self.names[copies[0].name]),
                target: by_target.then(|| self.places[copies[0].place].target),
                bytes: copies.iter().map(|copy| copy.bytes).sum(),
                duplicated: copies.iter().filter(|it| it.is_duplicate).map(|it| it.bytes).sum(),
                instances: 1,
                copies: copies.len(),
            });
        let mut groups = match grouping {
            Grouping::Kernel => kernels.collect(),
            Grouping::Template => sum_instances(kernels),
        };
        groups.sort_by_cached_key(|group| Reverse(group.bytes));
        groups
    }
}

fn sum_instances<'a>(kernels: impl Iterator<Item = Group<'a>>) -> Vec<Group<'a>> {
    let (mut templates, mut indexes) = (Vec::<Group<'a>>::new(), HashMap::new());
    for kernel in kernels {
        let name = template_name(&kernel.name);
        let index = *indexes.entry((name.clone(), kernel.target)).or_insert(templates.len());
        match templates.get_mut(index) {
            Some(template) => {
                template.bytes += kernel.bytes;
                template.duplicated += kernel.duplicated;
                template.instances += kernel.instances;
                template.copies += kernel.copies;
            }
            None => templates.push(Group { name: name.into(), ..kernel }),
        }
    }
    templates
}
