//! The names of the graphics and compute (GC) block's registers.
//!
//! The data is searched where it lies; `data/README.md` gives its format.

use alloc::string::String;
use core::fmt;

use amdgpu_target::GcVersion;

use crate::{BaseTable, DwordAddress, Instance, IpBlock, Register, ResolveError};

static SETS: &[(&str, &[[u8; 3]])] = include!("../data/name_sets.rs");
static TEXT: &str = include_str!("../data/names.txt");
static BY_NAME: &[[u8; 10]] = include_bytes!("../data/by_name.bin").as_chunks().0;
static BY_PLACE: &[[u8; 2]] = include_bytes!("../data/by_place.bin").as_chunks().0;

/// A name at a place, and the sets in which it is there.
#[derive(Clone, Copy)]
struct Record([u8; 10]);

impl Record {
    fn numbered(number: &[u8; 2]) -> Self {
        Self(BY_NAME[usize::from(u16::from_le_bytes(*number))])
    }

    fn name(self) -> &'static str {
        let [a, b, c, length, ..] = self.0;
        let start = u32::from_le_bytes([a, b, c, 0]) as usize;
        &TEXT[start..start + usize::from(length)]
    }

    /// The segment and offset.
    fn place(self) -> (u8, u32) {
        let [_, _, _, _, low, high, segment, ..] = self.0;
        (segment, u16::from_le_bytes([low, high]).into())
    }

    fn is_in(self, names: RegisterNames) -> bool {
        let [.., a, b, c] = self.0;
        u32::from_le_bytes([a, b, c, 0]) >> names.set & 1 != 0
    }

    fn named(self) -> NamedRegister {
        let (segment, offset) = self.place();
        NamedRegister {
            name: self.name(),
            register: Register::new(IpBlock::Gc, 0, offset, segment),
        }
    }
}

/// A GC register and its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct NamedRegister {
    /// AMD's name, without the `mm` or `reg` of the header's macro.
    pub name: &'static str,
    /// Where it is.
    pub register: Register,
}

/// The GC register names of one GC version.
///
/// Registers move between versions, so there is no list for all. [`BaseTable::resolve_name`] and
/// [`BaseTable::names_at`] pick the list that fits the table.
///
/// ```
/// use amdgpu_regoffsets::{GcVersion, RegisterNames};
///
/// let names = RegisterNames::for_gc(GcVersion::new(11, 0, 0))?;
/// let status = names.get("SQ_THREAD_TRACE_STATUS")?;
/// assert_eq!((status.register.segment, status.register.offset), (1, 0x39F4));
/// assert!(names.at(1, 0x39F4).eq([status]));
/// # Ok::<(), amdgpu_regoffsets::NameError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RegisterNames {
    set: u8,
    version: GcVersion,
}

impl RegisterNames {
    /// The names of a GC version.
    ///
    /// # Errors
    /// No header is known to serve exactly this version.
    pub fn for_gc(version: GcVersion) -> Result<Self, NameError> {
        Self::all().find(|names| names.version == version).ok_or(NameError::NoNames(version))
    }

    /// The names of every GC version that has some.
    pub fn all() -> impl Iterator<Item = Self> {
        SETS.iter().zip(0..).flat_map(|((_, versions), set)| {
            versions.iter().map(move |&[major, minor, revision]| Self {
                set,
                version: GcVersion::new(major, minor, revision),
            })
        })
    }

    /// The GC version that these names are for.
    pub fn gc_version(self) -> GcVersion {
        self.version
    }

    /// The Linux header that they come from, such as `gc_11_0_0_offset.h`.
    pub fn header(self) -> &'static str {
        SETS[usize::from(self.set)].0
    }

    /// The register with this name, in instance 0. Case does not matter, and the `mm` or `reg` of a
    /// header's macro may be left on.
    ///
    /// # Errors
    /// This version has no such register.
    pub fn get(self, name: &str) -> Result<NamedRegister, NameError> {
        let unprefixed = || name.strip_prefix("mm").or_else(|| name.strip_prefix("reg"));
        self.find(name)
            .or_else(|| self.find(unprefixed()?))
            .ok_or_else(|| NameError::UnknownName { name: name.into(), version: self.version })
    }

    fn find(self, name: &str) -> Option<NamedRegister> {
        fn upper(text: &str) -> impl Iterator<Item = u8> {
            text.bytes().map(|byte| byte.to_ascii_uppercase())
        }
        let first = BY_NAME.partition_point(|&record| upper(Record(record).name()).lt(upper(name)));
        BY_NAME[first..]
            .iter()
            .copied()
            .map(Record)
            .take_while(|record| record.name().eq_ignore_ascii_case(name))
            .find(|record| record.is_in(self))
            .map(Record::named)
    }

    /// The registers at an offset of a segment, by name. Some places have several names.
    pub fn at(self, segment: u8, offset: u32) -> impl Iterator<Item = NamedRegister> {
        let place = (segment, offset);
        let first = BY_PLACE.partition_point(|number| Record::numbered(number).place() < place);
        BY_PLACE[first..]
            .iter()
            .map(Record::numbered)
            .take_while(move |record| record.place() == place)
            .filter(move |record| record.is_in(self))
            .map(Record::named)
    }

    /// Every register, by name.
    pub fn iter(self) -> impl Iterator<Item = NamedRegister> {
        BY_NAME
            .iter()
            .copied()
            .map(Record)
            .filter(move |record| record.is_in(self))
            .map(Record::named)
    }
}

impl fmt::Debug for RegisterNames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RegisterNames(GC {} from {})", self.version, self.header())
    }
}

/// With the feature `register-names`.
impl BaseTable {
    /// The register names of this table's GC version.
    ///
    /// # Errors
    /// The table has no GC version, or that version has no names.
    pub fn register_names(&self) -> Result<RegisterNames, NameError> {
        RegisterNames::for_gc(self.gc_version().ok_or(NameError::NoGcVersion)?)
    }

    /// The address of a named register in a GC instance. Only gfx942 and its successors have more
    /// than instance 0.
    ///
    /// ```
    /// use amdgpu_regoffsets::Asic;
    ///
    /// let table = Asic::Navi10.table();
    /// let address = table.resolve_name("GRBM_GFX_INDEX", 0)?;
    /// assert_eq!(address.0, 0xC200);
    /// assert!(table.names_at(address)?.any(|found| found.name == "GRBM_GFX_INDEX"));
    /// # Ok::<(), amdgpu_regoffsets::NameError>(())
    /// ```
    ///
    /// # Errors
    /// This GC version has no such name, or the register does not [`resolve`](Self::resolve).
    pub fn resolve_name(&self, name: &str, instance: u8) -> Result<DwordAddress, NameError> {
        Ok(self.resolve(self.register_names()?.get(name)?.register.with_instance(instance))?)
    }

    /// The named registers that resolve to an address, in whichever GC instance they are.
    ///
    /// # Errors
    /// This GC version has no names, or the table's GC bases are missing, damaged or ambiguous.
    pub fn names_at(
        &self,
        address: DwordAddress,
    ) -> Result<impl Iterator<Item = NamedRegister>, NameError> {
        let names = self.register_names()?;
        let instances = self.instances_of(IpBlock::Gc);
        self.check_gc_bases()?;

        let mut previous = None;
        let distinct = instances.filter(move |i| previous.replace(i.number()) != Some(i.number()));
        Ok(distinct.flat_map(move |instance| {
            let offsets = instance
                .bases()
                .filter_map(move |(segment, base)| Some((segment, address.0.checked_sub(base.0)?)));
            offsets.flat_map(move |(segment, offset)| names.at(segment, offset)).map(move |found| {
                NamedRegister { register: found.register.with_instance(instance.number()), ..found }
            })
        }))
    }

    /// Fails if any GC base is in doubt, since an answer that left one out would look complete.
    fn check_gc_bases(&self) -> Result<(), ResolveError> {
        let mut previous: Option<Instance<'_>> = None;
        for instance in self.instances_of(IpBlock::Gc) {
            let twin = previous.replace(instance).filter(|it| it.number() == instance.number());
            if !instance.is_readable() || twin.is_some_and(|it| it.bases().ne(instance.bases())) {
                // Resolving names the fault.
                for segment in 0..=u8::MAX {
                    self.base(IpBlock::Gc, instance.number(), segment)?;
                }
            }
        }
        previous.map_or_else(|| self.base(IpBlock::Gc, 0, 0).map(drop), |_| Ok(()))
    }
}

/// Why a register name has no address, or an address no names.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// The table does not say which GC version it is for.
    #[error("register names depend on the GC version, which this table does not give")]
    NoGcVersion,
    /// No header is known to serve this GC version.
    #[error("no register names are known for GC {0}")]
    NoNames(GcVersion),
    /// The version has no register of this name.
    #[error("GC {version} has no register {name:?}")]
    UnknownName {
        /// The name asked for.
        name: String,
        /// The GC version searched.
        version: GcVersion,
    },
    /// The table lacks a base.
    #[error(transparent)]
    Resolve(#[from] ResolveError),
}
