//! From a loaded kernel's symbol to the name that the host registered.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use amdgpu_codeobj::Binary;
use amdgpu_target::TargetId;
use hashbrown::HashMap;

use super::{Module, Selection};
use crate::error::Result;

/// Kernel names by their symbols. Of two equal symbols the first counts, and kernels whose
/// metadata lacks either are left out.
///
/// ```
/// use amdgpu_analysis::{Binary, NameMap};
///
/// # let bytes = include_bytes!("../../../../tests/fixtures/bin/libdemo-compressed.so");
/// let binary = Binary::parse(bytes)?;
/// let names = NameMap::for_device(&binary, "gfx1100".parse()?)?;
/// assert_eq!(names.get("fill.kd"), Some("fill"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NameMap<'a>(HashMap<Cow<'a, str>, Cow<'a, str>>);

impl<'a> NameMap<'a> {
    /// The names in what the runtime would load on `device`, from every bundle of the file.
    pub fn for_device(binary: &'a Binary<'a>, device: TargetId) -> Result<Self> {
        let mut map = Self::default();
        Selection::device(device).modules(binary).try_for_each(|module| map.add(&module?))?;
        Ok(map)
    }

    /// Adds the names of one more code object.
    pub fn add(&mut self, module: &Module<'a>) -> Result<()> {
        let names = module.metadata().names().collect::<Result<Vec<_>, _>>();
        let names = names.map_err(|error| module.origin.error(error))?;
        // Growing would hash every long name again.
        self.0.reserve(names.len());
        for kernel in names.into_iter().filter(|it| !it.symbol.is_empty() && !it.name.is_empty()) {
            self.0.entry(kernel.symbol).or_insert(kernel.name);
        }
        Ok(())
    }

    /// The name of the kernel with this symbol.
    pub fn get(&self, symbol: &str) -> Option<&str> {
        self.0.get(symbol).map(|name| &**name)
    }

    /// The symbols and their names, in no particular order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0.iter().map(|(symbol, name)| (&**symbol, &**name))
    }

    /// How many symbols it has.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
