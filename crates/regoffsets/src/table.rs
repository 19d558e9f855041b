//! The table of bases that turns registers into addresses.

mod index;
mod instance;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use amdgpu_target::{GcVersion, Processor};

use self::index::Index;
pub use self::instance::Instance;
pub(crate) use self::instance::Listed;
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
    Static(&'static [Instance<'static>]),
    Discovered { rows: Box<[Row]>, bases: Box<[u32]> },
}

#[derive(Clone, Copy)]
struct Row {
    listed: Listed,
    block: Option<IpBlock>,
    base_count: u16,
    start: u32,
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
            Self::Static(instances) => instances[index],
            Self::Discovered { rows, bases } => {
                let row = rows[index];
                let bases = &bases[row.start as usize..][..row.base_count.into()];
                Instance::discovered(row.listed, row.block, bases)
            }
        }
    }
}

impl BaseTable {
    pub(crate) const fn from_static(asic: Asic, instances: &'static [Instance<'static>]) -> Self {
        let (origin, rows) = (Origin::Static(asic), Rows::Static(instances));
        Self { origin, listed_gc_version: None, target: None, rows, index: Index::new(instances) }
    }

    /// The address of a register. This takes constant time for real tables, and never allocates.
    ///
    /// # Errors
    /// The table has no such base, dies disagree on it, or the sum does not fit 32 bits.
    #[inline]
    pub fn resolve(&self, register: Register) -> Result<DwordAddress, ResolveError> {
        match self.index.resolve(register) {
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
    rows: Vec<Row>,
    bases: Vec<u32>,
}

impl TableBuilder {
    /// `bases` holds at most 256 items, one for each segment number.
    pub(crate) fn push(&mut self, listed: Listed, bases: impl Iterator<Item = DwordAddress>) {
        let start = self.bases.len();
        self.bases.extend(bases.map(|base| base.0));
        let (block, base_count) = (IpBlock::from_hw_id(listed.hw_id), self.bases.len() - start);
        self.rows.push(Row { listed, block, base_count: base_count as u16, start: start as u32 });
    }

    pub(crate) fn finish(mut self, origin: Origin) -> BaseTable {
        self.rows.sort_by_key(|row| (row.listed.hw_id, row.listed.number, row.listed.die));
        let mut gc = self.rows.iter().filter(|row| row.listed.hw_id == HwId::GC);
        let listed_gc_version = gc.find_map(|row| row.listed.version).map(GcVersion::from);
        let rows = Rows::Discovered { rows: self.rows.into(), bases: self.bases.into() };
        let index = Index::new(&(0..rows.len()).map(|row| rows.get(row)).collect::<Vec<_>>());
        BaseTable { origin, target: None, listed_gc_version, rows, index }
    }
}

/// A register that a table cannot place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ResolveError {
    /// The register asked for.
    pub register: Register,
    /// Why it has no address.
    pub kind: ResolveErrorKind,
}

/// The cause of a [`ResolveError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResolveErrorKind {
    /// The table has no instance of the block.
    MissingBlock,
    /// The table has the block, but not this instance.
    MissingInstance,
    /// The instance has no base for this segment.
    MissingSegment,
    /// The instance is listed more than once, with different bases for this segment.
    Ambiguous,
    /// The instance's sysfs files are damaged.
    Unreadable,
    /// Base and offset add up to more than 32 bits.
    Overflow,
}

impl fmt::Display for ResolveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use ResolveErrorKind::*;
        let Register { block, instance, offset, segment } = self.register;
        match self.kind {
            MissingBlock => write!(f, "the table has no {block} block"),
            MissingInstance => write!(f, "{block} has no instance {instance}"),
            MissingSegment => write!(f, "{block} instance {instance} has no segment {segment}"),
            Ambiguous => write!(
                f,
                "{block} instance {instance} is listed more than once, with different bases for \
                 segment {segment}"
            ),
            Unreadable => write!(f, "the files of {block} instance {instance} are damaged"),
            Overflow => write!(
                f,
                "offset {offset:#X} in segment {segment} of {block} instance {instance} overflows \
                 32 bits"
            ),
        }
    }
}
