//! The kernels that the host expects in each bundle.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use amdgpu_codeobj::host::{self, HostRegistrations, Route};
use amdgpu_codeobj::{Binary, Bundle, BundleFormat, BundleIndex, ErrorKind};
use hashbrown::{HashMap, HashSet};

use super::kernel_names::{self, Names};
use super::nearest::Candidates;
use super::problem::MissingKernel;
use crate::error::{Error, Result};

/// What `-fgpu-rdc` puts between a `static` kernel's name and its translation unit's hash.
const INTERNAL_SUFFIXES: [&str; 2] = [".intern.", ".static."];

/// The kernels that are launched from one bundle.
#[derive(Clone, Debug, Default)]
pub(super) struct Expected<'d> {
    pub(super) names: Vec<Cow<'d, str>>,
    /// Whether they come from host symbols, which lack the suffixes of `static` kernels.
    from_symbols: bool,
}

/// The registered kernels that a loaded entry lacks.
#[derive(Default)]
pub(super) struct Absent {
    pub(super) architecture_specific: usize,
    pub(super) missing: Vec<MissingKernel>,
}

impl Expected<'_> {
    /// Compares them with `loaded`, and reads the other entries only if some are not there.
    pub(super) fn absent_from(&self, loaded: &Names<'_>, bundle: &Bundle<'_>) -> Result<Absent> {
        let mut absent: Vec<&str> = self.names.iter().map(|name| &**name).collect();
        self.remove_held(&mut absent, loaded);
        let count = absent.len();
        // The archives of other targets need not be installed, so they might hold any kernel.
        if count == 0 || bundle.format() == BundleFormat::Kpack {
            return Ok(Absent { architecture_specific: count, missing: Vec::new() });
        }
        let (all, is_complete) = kernel_names::of_bundle(bundle)?;
        self.remove_held(&mut absent, &all);
        if absent.is_empty() || !is_complete {
            return Ok(Absent { architecture_specific: count, missing: Vec::new() });
        }
        let registered: HashSet<&str> = self.names.iter().map(|name| &**name).collect();
        let candidates = Candidates::new(all.iter().map(|it| &**it), |it| registered.contains(it));
        let missing = absent.iter().map(|&name| MissingKernel {
            name: name.into(),
            nearest: candidates.nearest(name).map(String::from),
        });
        Ok(Absent { architecture_specific: count - absent.len(), missing: missing.collect() })
    }

    fn remove_held(&self, wanted: &mut Vec<&str>, held: &Names<'_>) {
        wanted.retain(|&name| !held.contains(name));
        if self.from_symbols && !wanted.is_empty() {
            let stems: HashSet<&str> = held.iter().map(|name| stem(name)).collect();
            wanted.retain(|name| !stems.contains(name));
        }
    }
}

fn stem(name: &str) -> &str {
    INTERNAL_SUFFIXES.iter().find_map(|suffix| name.split_once(suffix)).map_or(name, |it| it.0)
}

/// What a file registers.
#[derive(Clone, Debug, Default)]
pub(super) struct Registered<'d> {
    pub(super) by_bundle: BTreeMap<BundleIndex, Expected<'d>>,
    pub(super) faults: Vec<Error>,
    pub(super) is_partial: bool,
}

impl<'d> Registered<'d> {
    pub(super) fn of(binary: &Binary<'d>) -> Self {
        let mut registered = Self::default();
        let unreadable =
            binary.bundles().iter().filter(|it| it.format() == BundleFormat::Unreadable);
        // Those come first, and each is an error of its own bundle too.
        let hosts = binary.registrations().into_iter().skip(unreadable.count());
        let mut by_member: HashMap<_, Vec<_>> = HashMap::new();
        for bundle in binary.bundles() {
            by_member.entry(bundle.member().map(String::from)).or_default().push(bundle);
        }
        for host in hosts {
            match host {
                Ok(host) => {
                    let bundles = by_member.get(&host.member).map_or(&[][..], Vec::as_slice);
                    registered.add(host, bundles);
                }
                Err(error) => match error.kind() {
                    ErrorKind::Host(host::Error::UnsupportedHost) => registered.is_partial = true,
                    _ => registered.faults.push(error.into()),
                },
            }
        }
        for expected in registered.by_bundle.values_mut() {
            expected.names.sort_unstable();
            expected.names.dedup();
        }
        registered
    }

    fn add(&mut self, host: HostRegistrations<'d>, bundles: &[&Bundle<'_>]) {
        self.is_partial |= !host.unresolved.is_empty();
        let mut keys = HashSet::new();
        let mut homeless = Vec::new();
        for (registration, bundle) in host.found {
            let Some(bundle) = bundle else {
                homeless.push(registration.name);
                continue;
            };
            let expected = self.by_bundle.entry(bundle).or_default();
            expected.from_symbols |= registration.route == Route::Symbol;
            // Each unit that uses a template registers it, and the runtime keeps the first.
            if keys.insert(registration.key) {
                expected.names.push(registration.name);
            }
        }
        if !homeless.is_empty() && self.add_homeless(homeless, bundles).is_none() {
            self.is_partial = true;
        }
    }

    /// Host symbols name no bundle, so such a kernel is expected where the nearest name is.
    fn add_homeless(&mut self, names: Vec<Cow<'d, str>>, bundles: &[&Bundle<'_>]) -> Option<()> {
        let mut homes = HashMap::new();
        for bundle in bundles {
            let (held, true) = kernel_names::of_bundle(bundle).ok()? else { return None };
            for name in held {
                homes.entry(String::from(stem(&name))).or_insert(bundle.index());
            }
        }
        let candidates = Candidates::new(homes.keys().map(String::as_str), |_| true);
        for name in names {
            let home = homes.get(&*name).or_else(|| homes.get(candidates.nearest(&name)?))?;
            let expected = self.by_bundle.entry(*home).or_default();
            expected.from_symbols = true;
            expected.names.push(name);
        }
        Some(())
    }
}
