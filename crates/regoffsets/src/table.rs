//! The table of bases that turns registers into addresses.

mod error;
mod index;
mod instance;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use amdgpu_target::{GcVersion, Processor};

pub use self::error::{ResolveError, ResolveErrorKind};
use self::index::{Index, IndexBuilder};
pub use self::instance::Instance;
pub(crate) use self::instance::{HeaderRow, Listed};
use crate::{Asic, DwordAddress, HwId, IpBlock, Register};

/// Where a [`BaseTable`] came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// A discovery binary.
    Discovery,
    /// A discovery binary that was read leniently and fails a checksum.
    UnverifiedDiscovery,
    /// A sysfs `ip_discovery` tree.
    Sysfs,
    /// The header that AMD publishes for this chip.
    Static(Asic),
    /// The header of another chip, from [`BaseTable::nearest`].
    Near(Asic),
}

impl Origin {
    /// Whether the table is known to describe the chip that it was asked for.
    pub const fn is_exact(self) -> bool {
        matches!(self, Self::Discovery | Self::Sysfs | Self::Static(_))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Discovery => f.write_str("discovery binary"),
            Self::UnverifiedDiscovery => f.write_str("unverified discovery binary"),
            Self::Sysfs => f.write_str("sysfs"),
            Self::Static(asic) => write!(f, "static table {asic}"),
            Self::Near(asic) => write!(f, "near table {asic}"),
        }
    }
}

/// The segment bases of every block of one GPU.
///
/// Get one from [`BaseTable::acquire`], [`Discovery::table`](crate::Discovery::table),
/// [`SysfsTree::parse`](crate::SysfsTree::parse) or [`Asic::table`].
#[derive(Clone)]
pub struct BaseTable {
    pub(crate) origin: Origin,
    /// The processor that the table was acquired for.
    pub(crate) target: Option<Processor>,
    listed_gc_version: Option<GcVersion>,
    rows: Rows,
    index: Index,
}

/// Instances, with any that share a block and number next to each other.
#[derive(Clone)]
enum Rows {
    Static(&'static [HeaderRow]),
    Discovered { rows: Box<[Row]>, bases: Box<[u32]> },
}

#[derive(Clone, Copy)]
struct Row {
    listed: Listed,
    /// Where its bases end. They start where those of the row before end.
    end: u32,
}

impl Rows {
    fn len(&self) -> usize {
        match self {
            Self::Static(instances) => instances.len(),
            Self::Discovered { rows, .. } => rows.len(),
        }
    }

    fn get(&self, index: usize) -> Instance<'_> {
        match self {
            Self::Static(instances) => Instance::from_header(instances[index]),
            Self::Discovered { rows, bases } => {
                let start = index.checked_sub(1).map_or(0, |before| rows[before].end);
                let Row { listed, end } = rows[index];
                Instance::discovered(listed, &bases[start as usize..end as usize])
            }
        }
    }
}

impl BaseTable {
    pub(crate) const fn from_static(asic: Asic, rows: &'static [HeaderRow]) -> Self {
        let (mut index, mut rest) = (IndexBuilder::new(), rows);
        while let [row, tail @ ..] = rest {
            index.add(Instance::from_header(*row));
            rest = tail;
        }
        let (origin, rows) = (Origin::Static(asic), Rows::Static(rows));
        Self { origin, target: None, listed_gc_version: None, rows, index: index.finish() }
    }

    /// The address of a register. This takes two loads on real tables, and never allocates.
    ///
    /// # Errors
    /// The table has no such base, dies disagree on it, or the sum does not fit 32 bits.
    #[inline]
    pub fn resolve(&self, register: Register) -> Result<DwordAddress, ResolveError> {
        match self.index.resolve(&register) {
            Some(address) => Ok(address),
            None => self.resolve_by_search(register),
        }
    }

    /// The base of one segment.
    ///
    /// # Errors
    /// As for [`resolve`](Self::resolve).
    #[inline]
    pub fn base(
        &self,
        block: IpBlock,
        instance: u8,
        segment: u8,
    ) -> Result<DwordAddress, ResolveError> {
        self.resolve(Register::new(block, instance, 0, segment))
    }

    #[cold]
    fn resolve_by_search(&self, register: Register) -> Result<DwordAddress, ResolveError> {
        use ResolveErrorKind::*;
        let error = |kind| ResolveError { register, kind };

        self.instances_of(register.block).next().ok_or(error(MissingBlock))?;
        let mut agreed = None;
        for copy in self.instances_of(register.block).filter(|i| i.number() == register.instance) {
            if !copy.is_readable() {
                return Err(error(Unreadable));
            }
            let base = copy.base(register.segment);
            if *agreed.get_or_insert(base) != base {
                return Err(error(Ambiguous));
            }
        }
        let base = agreed.ok_or(error(MissingInstance))?.ok_or(error(MissingSegment))?;
        base.0.checked_add(register.offset).map(DwordAddress).ok_or(error(Overflow))
    }

    /// Where the table came from.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// The version of the graphics and compute block, which decides the register names.
    ///
    /// Where the source gives none, it is the first that [`processor`](Self::processor) has.
    pub fn gc_version(&self) -> Option<GcVersion> {
        self.listed_gc_version.or_else(|| self.processor()?.info()?.gc_versions.first().copied())
    }

    /// The processor described: by the GC version listed, else the one that the table was acquired
    /// for, else the static table's own.
    pub fn processor(&self) -> Option<Processor> {
        let listed = self.listed_gc_version.and_then(Processor::from_gc_version);
        listed.or(self.target).or(match self.origin {
            Origin::Static(asic) => asic.processors().first().copied(),
            _ => None,
        })
    }

    /// Every instance of every block, those that no [`IpBlock`] names included.
    ///
    /// Discovered ones come in order of hardware ID, number and die; static ones by array name.
    pub fn instances(&self) -> impl ExactSizeIterator<Item = Instance<'_>> + Clone {
        (0..self.rows.len()).map(|index| self.rows.get(index))
    }

    /// The instances of one block.
    pub fn instances_of(&self, block: IpBlock) -> impl Iterator<Item = Instance<'_>> + Clone {
        let block = Some(block.stored_as());
        self.instances().filter(move |instance| instance.block().map(IpBlock::stored_as) == block)
    }

    /// Each instance that is listed again, on another die or the same, paired with its repeat.
    ///
    /// Linux lets the later one win. Here they resolve only where they agree; see
    /// [`die`](Self::die).
    pub fn duplicates(&self) -> impl Iterator<Item = (Instance<'_>, Instance<'_>)> {
        let key = |instance: &Instance<'_>| (instance.hw_id(), instance.name(), instance.number());
        self.instances().zip(self.instances().skip(1)).filter(move |(a, b)| key(a) == key(b))
    }

    /// The table of one die alone, or `None` if nothing is listed for that die.
    pub fn die(&self, die: u16) -> Option<Self> {
        if let Rows::Static(_) = self.rows {
            return (die == 0).then(|| self.clone());
        }
        let mut builder = TableBuilder::default();
        for instance in self.instances().filter(|instance| instance.die() == die) {
            builder.push(instance.listed()?, instance.bases().map(|(_, base)| base));
        }
        (!builder.rows.is_empty()).then(|| {
            let table = builder.finish(self.origin);
            let listed_gc_version = table.listed_gc_version.or(self.listed_gc_version);
            Self { listed_gc_version, target: self.target, ..table }
        })
    }

    /// The bytes that the table occupies, with everything that it points to but block names.
    pub fn memory_size(&self) -> usize {
        let bases: usize = self.instances().map(|instance| instance.bases().len()).sum();
        let rows = match &self.rows {
            Rows::Static(instances) => size_of_val(*instances),
            Rows::Discovered { rows, .. } => size_of_val(&**rows),
        };
        size_of::<Self>() + rows + bases * size_of::<u32>()
    }
}

impl PartialEq for BaseTable {
    fn eq(&self, other: &Self) -> bool {
        (self.origin, self.processor()) == (other.origin, other.processor())
            && self.instances().eq(other.instances())
    }
}

impl Eq for BaseTable {}

impl fmt::Debug for BaseTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BaseTable")
            .field("origin", &self.origin)
            .field("processor", &self.processor())
            .field("instances", &self.instances().collect::<Vec<_>>())
            .finish()
    }
}

/// Collects the instances that a device lists.
#[derive(Default)]
pub(crate) struct TableBuilder {
    rows: Vec<(Listed, Range<usize>)>,
    bases: Vec<u32>,
}

impl TableBuilder {
    /// `bases` holds at most 256 items, one for each segment number.
    pub(crate) fn push(&mut self, listed: Listed, bases: impl Iterator<Item = DwordAddress>) {
        let start = self.bases.len();
        self.bases.extend(bases.map(|base| base.0));
        self.rows.push((listed, start..self.bases.len()));
    }

    pub(crate) fn finish(mut self, origin: Origin) -> BaseTable {
        self.rows.sort_by_key(|(listed, _)| (listed.hw_id, listed.number, listed.die));
        let mut gc = self.rows.iter().filter(|(listed, _)| listed.hw_id == HwId::GC);
        let listed_gc_version = gc.find_map(|(listed, _)| listed.version).map(GcVersion::from);

        let mut bases = Vec::with_capacity(self.bases.len());
        let rows = self.rows.into_iter().map(|(listed, range)| {
            bases.extend_from_slice(&self.bases[range]);
            Row { listed, end: bases.len() as u32 }
        });
        let rows = Rows::Discovered { rows: rows.collect(), bases: bases.into() };
        let mut index = IndexBuilder::new();
        (0..rows.len()).for_each(|row| index.add(rows.get(row)));
        BaseTable { origin, target: None, listed_gc_version, rows, index: index.finish() }
    }
}
