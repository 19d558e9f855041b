//! Host functions and their kernels in a running process.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::hash::Hash;

use amdgpu_codeobj::Binary;
use amdgpu_target::TargetId;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use crate::error::Result;
use crate::view::{Module, Selection};

/// What `__hipRegisterFatBinary` returned, or any other number that is unique to a fat binary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FatBinaryHandle(pub u64);

/// The host address that `__hipRegisterFunction` and `hipLaunchKernel` know a kernel by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HostFunction(pub u64);

/// A function was registered under a fat binary that was not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no fat binary is registered under the handle {:#x}", .0.0)]
pub struct UnknownFatBinary(pub FatBinaryHandle);

/// Ties host functions to kernels, for a profiler that sees the HIP runtime's registration calls.
///
/// It answers in both directions, for every fat binary that is registered. It owns its data, so a
/// library can be unloaded at any time. It is `Send` and `Sync`: share it in an `RwLock`.
///
/// ```
/// use amdgpu_analysis::codeobj::host::{RawWrapper, WrapperKind};
/// use amdgpu_analysis::codeobj::{Extent, Limits};
/// use amdgpu_analysis::{Binary, FatBinaryHandle, HostFunction, Registry};
///
/// /// The bundle of the wrapper that `__hipRegisterFatBinary` was given.
/// unsafe fn bundle_of<'a>(wrapper: *const u8) -> Result<&'a [u8], Box<dyn std::error::Error>> {
///     let wrapper = RawWrapper::from_bytes(unsafe { &*wrapper.cast() })?;
///     if wrapper.kind != WrapperKind::Bundle {
///         return Err("the code is in kpack archives".into());
///     }
///     let start = std::ptr::with_exposed_provenance::<u8>(wrapper.pointer as usize);
///     let bytes = |length| unsafe { std::slice::from_raw_parts(start, length as usize) };
///     // No length comes with the pointer, so read only as far as the bundle is known to reach.
///     let mut known = 0;
///     loop {
///         match Extent::of(bytes(known), &Limits::default())? {
///             Extent::NeedMore(more) => known += more,
///             Extent::Total(length) => return Ok(bytes(length)),
///             Extent::Unstated => return Err("the bundle states no length".into()),
///         }
///     }
/// }
///
/// # let bundle = include_bytes!("../../../tests/fixtures/bin/ccob-v3.hipfb");
/// # let words = [0x1_4849_5046, bundle.as_ptr().expose_provenance() as u64, 0].map(u64::to_le_bytes);
/// # let (wrapper, handle, key) = (words.as_ptr().cast(), 0x1000, 0x2000);
/// let mut registry = Registry::for_devices(["gfx942:sramecc+:xnack-".parse()?]);
/// let (handle, key) = (FatBinaryHandle(handle), HostFunction(key));
///
/// // In the hooks for `__hipRegisterFatBinary` and `__hipRegisterFunction`:
/// registry.register_fat_binary(handle, &Binary::parse(unsafe { bundle_of(wrapper)? })?)?;
/// registry.register_function(handle, key, "scale")?;
///
/// // At a launch, and when a kernel's symbol is loaded:
/// assert_eq!(registry.kernel(key).and_then(|kernel| kernel.symbol()), Some("scale.kd"));
/// assert_eq!(registry.by_symbol("scale.kd").next().map(|it| it.host_function()), Some(key));
///
/// // In the hook for `__hipUnregisterFatBinary`:
/// registry.unregister_fat_binary(handle);
/// assert!(registry.kernel(key).is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Registry {
    selection: Selection,
    fat_binaries: HashMap<FatBinaryHandle, FatBinary>,
    kernels: HashMap<Ticket, RegisteredKernel>,
    by_host: Index<HostFunction>,
    by_symbol: Index<Arc<str>>,
    next_ticket: Ticket,
}

/// Numbers the registrations in the order of their calls.
type Ticket = u64;

#[derive(Clone, Default)]
struct FatBinary {
    code: HashMap<Arc<str>, DeviceSide>,
    /// Whether it has code whose kernels could not be listed, such as SPIR-V.
    is_opaque: bool,
    functions: HashMap<HostFunction, Ticket>,
}

/// What a fat binary's metadata says about one kernel name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct DeviceSide {
    symbols: Vec<Arc<str>>,
    targets: Vec<TargetId>,
}

/// A host function with the kernel that it launches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegisteredKernel {
    fat_binary: FatBinaryHandle,
    host_function: HostFunction,
    name: Arc<str>,
    device: DeviceSide,
}

impl RegisteredKernel {
    /// The fat binary that registered it.
    pub fn fat_binary(&self) -> FatBinaryHandle {
        self.fat_binary
    }

    /// The host address that it is launched by.
    pub fn host_function(&self) -> HostFunction {
        self.host_function
    }

    /// Its mangled name, as it was registered.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The symbol that it is loaded as, unless the fat binary turned out not to hold it.
    pub fn symbol(&self) -> Option<&str> {
        self.device.symbols.first().map(|symbol| &**symbol)
    }

    /// The targets of the code objects that were read and hold it.
    pub fn targets(&self) -> &[TargetId] {
        &self.device.targets
    }
}

impl Registry {
    /// An empty registry that reads the code of every target.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty registry that reads only what the runtime would load on `devices`, which is faster.
    pub fn for_devices(devices: impl IntoIterator<Item = TargetId>) -> Self {
        let selection =
            Selection { devices: devices.into_iter().collect(), ..Selection::default() };
        Self { selection, ..Self::default() }
    }

    /// Records a call of `__hipRegisterFatBinary`, and reads the kernel names of `code`.
    ///
    /// `code` is the bundle or code object that the wrapper points at, or a split library with its
    /// kpack archives attached. A handle that is already registered is left as it is.
    ///
    /// # Errors
    ///
    /// The first fault in `code`. The fat binary is registered all the same, with what could be read.
    pub fn register_fat_binary(
        &mut self,
        handle: FatBinaryHandle,
        code: &Binary<'_>,
    ) -> Result<()> {
        let Entry::Vacant(place) = self.fat_binaries.entry(handle) else { return Ok(()) };
        let fat_binary = place.insert(FatBinary::default());
        let mut outcome = Ok(());
        for entry in code.bundles().iter().flat_map(|bundle| self.selection.entries(bundle)) {
            let listed = entry.and_then(Module::from_entry).and_then(|module| match module {
                Some(module) => fat_binary.add(&module).map(|()| true),
                None => Ok(false),
            });
            fat_binary.is_opaque |= listed != Ok(true);
            outcome = outcome.and(listed.map(drop));
        }
        for DeviceSide { symbols, targets } in fat_binary.code.values_mut() {
            symbols.sort();
            symbols.dedup();
            targets.sort();
            targets.dedup();
        }
        outcome
    }

    /// Records a call of `__hipRegisterFatBinary` without reading any code, as suits a `HIPK`
    /// wrapper. Each kernel's symbol is then its name with `.kd`, which is how clang names it.
    pub fn register_unread_fat_binary(&mut self, handle: FatBinaryHandle) {
        let unread = FatBinary { is_opaque: true, ..FatBinary::default() };
        self.fat_binaries.entry(handle).or_insert(unread);
    }

    /// Records a call of `__hipRegisterFunction`. If the fat binary has registered this host
    /// function before, the first call stands.
    ///
    /// # Errors
    ///
    /// If no fat binary is registered under `handle`.
    pub fn register_function(
        &mut self,
        handle: FatBinaryHandle,
        host_function: HostFunction,
        name: &str,
    ) -> Result<(), UnknownFatBinary> {
        let fat_binary = self.fat_binaries.get_mut(&handle).ok_or(UnknownFatBinary(handle))?;
        let Entry::Vacant(place) = fat_binary.functions.entry(host_function) else { return Ok(()) };
        let ticket = *place.insert(self.next_ticket);
        self.next_ticket += 1;

        let (name, device) = match fat_binary.code.get_key_value(name) {
            Some((name, device)) => (name.clone(), device.clone()),
            None => {
                let usual = fat_binary.is_opaque.then(|| format!("{name}.kd").into());
                (name.into(), DeviceSide { symbols: Vec::from_iter(usual), targets: Vec::new() })
            }
        };
        self.by_host.insert(host_function, ticket);
        device.symbols.iter().for_each(|symbol| self.by_symbol.insert(symbol.clone(), ticket));
        let kernel = RegisteredKernel { fat_binary: handle, host_function, name, device };
        self.kernels.insert(ticket, kernel);
        Ok(())
    }

    /// Forgets a fat binary and its functions, and says whether it was registered.
    pub fn unregister_fat_binary(&mut self, handle: FatBinaryHandle) -> bool {
        let Some(fat_binary) = self.fat_binaries.remove(&handle) else { return false };
        for (host_function, ticket) in fat_binary.functions {
            self.by_host.remove(host_function, ticket);
            for symbol in self.kernels.remove(&ticket).into_iter().flat_map(|it| it.device.symbols)
            {
                self.by_symbol.remove(symbol, ticket);
            }
        }
        true
    }

    /// The kernel that `host_function` launches.
    ///
    /// Every translation unit that uses a template registers it. As in the runtime, the first counts.
    pub fn kernel(&self, host_function: HostFunction) -> Option<&RegisteredKernel> {
        self.by_host.0.get(&host_function)?.first().map(|ticket| &self.kernels[ticket])
    }

    /// The registrations of the kernels that are loaded as `symbol`, the earliest first.
    ///
    /// `static` kernels of different translation units can share a symbol, and are told apart by
    /// their [`fat_binary`](RegisteredKernel::fat_binary). A kernel that the host never launches
    /// has no registration.
    pub fn by_symbol(&self, symbol: &str) -> impl Iterator<Item = &RegisteredKernel> + use<'_> {
        self.by_symbol.0.get(symbol).into_iter().flatten().map(|ticket| &self.kernels[ticket])
    }

    /// Every registration, in no particular order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &RegisteredKernel> {
        self.kernels.values()
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registry")
            .field("fat_binaries", &self.fat_binaries.len())
            .field("functions", &self.kernels.len())
            .finish_non_exhaustive()
    }
}

impl FatBinary {
    fn add(&mut self, module: &Module<'_>) -> Result<()> {
        for (symbol, name) in module.name_map()?.iter() {
            let device = match self.code.get_mut(name) {
                Some(device) => device,
                None => self.code.entry(name.into()).or_default(),
            };
            if device.symbols.last().is_none_or(|last| **last != *symbol) {
                device.symbols.push(symbol.into());
            }
            device.targets.extend(module.target());
        }
        Ok(())
    }
}

/// The registrations that share a key, in order.
#[derive(Clone)]
struct Index<Key>(HashMap<Key, BTreeSet<Ticket>>);

impl<Key> Default for Index<Key> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<Key: Eq + Hash> Index<Key> {
    fn insert(&mut self, key: Key, ticket: Ticket) {
        self.0.entry(key).or_default().insert(ticket);
    }

    fn remove(&mut self, key: Key, ticket: Ticket) {
        if let Entry::Occupied(mut tickets) = self.0.entry(key) {
            tickets.get_mut().remove(&ticket);
            if tickets.get().is_empty() {
                tickets.remove();
            }
        }
    }
}
