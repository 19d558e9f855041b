//! Choosing the table for a processor.

use amdgpu_target::{GcVersion, Generation, Processor};

use crate::{Asic, BaseTable, Origin};

impl BaseTable {
    /// The table for a processor: the discovered one if there is one, else the processor's own
    /// static table. [`origin`](Self::origin) says which.
    ///
    /// Nothing is read and nothing is cached, so keep the result with the device that it is for.
    ///
    /// ```
    /// use amdgpu_regoffsets::{AcquireError, Asic, BaseTable, Origin, Processor};
    ///
    /// let table = BaseTable::acquire(Processor::GFX90A, None)?;
    /// assert_eq!(table.origin(), Origin::Static(Asic::Aldebaran));
    ///
    /// let error = BaseTable::acquire(Processor::GFX942, None).unwrap_err();
    /// assert_eq!(error, AcquireError::NeedsDiscovery(Processor::GFX942));
    /// # Ok::<(), AcquireError>(())
    /// ```
    ///
    /// # Errors
    /// There is neither kind of table, or the discovered one is of another processor.
    pub fn acquire(processor: Processor, discovered: Option<Self>) -> Result<Self, AcquireError> {
        if processor.info().is_some_and(|info| info.generation < Generation::Gfx9) {
            return Err(AcquireError::AbsoluteAddresses(processor));
        }
        let mut table = match discovered {
            Some(table) => match table.gc_version() {
                Some(found) if !can_have(processor, found) => {
                    return Err(AcquireError::WrongDevice { processor, found });
                }
                _ => table,
            },
            None => {
                Asic::of(processor).ok_or(AcquireError::NeedsDiscovery(processor))?.table().clone()
            }
        };
        table.target = Some(processor);
        Ok(table)
    }

    /// The processor's own static table or, **inexactly**, that of a related chip: Aldebaran's
    /// for gfx9 and Sienna Cichlid's for later generations.
    ///
    /// Of a near table only segments 0 and 1 of GC instance 0 are known to be right on every
    /// device examined. Other bases do differ.
    ///
    /// # Errors
    /// The processor is unknown, or older than gfx9.
    pub fn nearest(processor: Processor) -> Result<Self, AcquireError> {
        match (Self::acquire(processor, None), processor.info()) {
            (Err(AcquireError::NeedsDiscovery(_)), Some(info)) => {
                let is_gfx9 = info.generation == Generation::Gfx9;
                let asic = if is_gfx9 { Asic::Aldebaran } else { Asic::SiennaCichlid };
                let mut table = asic.table().clone();
                (table.origin, table.target) = (Origin::Near(asic), Some(processor));
                Ok(table)
            }
            (exact, _) => exact,
        }
    }
}

/// Whether a device with this GC version may be `processor`, or run it if it is generic.
fn can_have(processor: Processor, version: GcVersion) -> bool {
    let device = Processor::from_gc_version(version);
    let Some(info) = processor.info() else { return device.is_none() };
    match device {
        Some(device) if processor.is_generic() => device.generic() == Some(processor),
        Some(_) if !info.gc_versions.is_empty() => info.gc_versions.contains(&version),
        // The driver reports such a processor under a sibling's name, as gfx909 under gfx902.
        Some(device) => Asic::of(processor).is_some_and(|it| Asic::of(device) == Some(it)),
        // The version is new to us, so only generations compare.
        None => info.generation.major() == version.major,
    }
}

/// Why a processor has no table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AcquireError {
    /// AMD publishes no table for it.
    #[error("{0} has no static table of register bases; it needs the device's IP discovery data")]
    NeedsDiscovery(Processor),
    /// It is older than gfx9.
    #[error("{0} has no register bases: before gfx9, register addresses are absolute")]
    AbsoluteAddresses(Processor),
    /// The discovery data describes something else.
    #[error("the discovery data has GC {found}, which is not {processor}")]
    WrongDevice {
        /// The processor asked for.
        processor: Processor,
        /// The GC version in the data.
        found: GcVersion,
    },
}
