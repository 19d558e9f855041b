//! The registrations of any file, tied to the numbers of its bundles.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::{BundleLocation, Registration, Unresolved};
use crate::bundle::Host;
use crate::host::HostFile;
use crate::{Binary, Bundle, BundleFormat, BundleIndex, FileOffset, Result};

/// What one host file of a [`Binary`] registers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HostRegistrations<'d> {
    /// The host file's name, if it is a member of an archive.
    pub member: Option<String>,
    /// The registrations, each with the bundle that holds its kernel, where that can be told.
    /// Addresses and offsets count from the start of the host file, also in an archive.
    pub found: Vec<(Registration<'d>, Option<BundleIndex>)>,
    /// What could not be followed. If this is empty, `found` is complete.
    pub unresolved: Vec<Unresolved>,
}

impl<'d> Binary<'d> {
    /// The kernels that it registers with the HIP runtime, and the host functions that launch them.
    ///
    /// There is one item for a library, program or object, one for each such member of an archive,
    /// and an error for each part that is damaged. [`HostFile::registrations`] has the details.
    ///
    /// ```
    /// # let bytes = include_bytes!("../../../../../tests/fixtures/bin/libdemo-compressed.so");
    /// let binary = amdgpu_codeobj::Binary::parse(bytes)?;
    /// for host in binary.registrations() {
    ///     for (registration, bundle) in host?.found {
    ///         println!("{:#x} launches {} from {bundle:?}", registration.key, registration.name);
    ///     }
    /// }
    /// # Ok::<(), amdgpu_codeobj::Error>(())
    /// ```
    pub fn registrations(&self) -> Vec<Result<HostRegistrations<'d>>> {
        let damaged = self.bundles().iter().filter(|it| it.format() == BundleFormat::Unreadable);
        let errors = damaged.filter_map(|bundle| bundle.entries().find_map(Result::err));
        let intact = self.bundles().iter().filter(|it| it.format() != BundleFormat::Unreadable);
        let hosted: Vec<_> = intact.filter_map(|bundle| Some((bundle.host?, bundle))).collect();
        let hosts = hosted.chunk_by(|(a, _), (b, _)| core::ptr::eq(a.data, b.data)).map(|run| {
            let (host, bundles) = (run[0].0, run.iter().map(|&(_, bundle)| bundle));
            let found = self.registrations_of(host, &bundles.collect::<Vec<_>>());
            found.map_err(|error| error.inside(host.base))
        });
        errors.map(Err).chain(hosts).collect()
    }

    fn registrations_of(
        &self,
        Host { data, base }: Host<'d>,
        bundles: &[&Bundle<'_>],
    ) -> Result<HostRegistrations<'d>> {
        let all = HostFile::parse(data)?.registrations()?;
        let indexes: BTreeMap<_, _> =
            bundles.iter().map(|bundle| (location(bundle, base), bundle.index())).collect();
        let homes = match bundles {
            [_] => BTreeMap::new(),
            _ => self.homes(data, &all.found),
        };
        let tie = |registration: &Registration<'d>| match registration
            .bundle
            .or_else(|| *homes.get(registration.name.as_bytes())?)
        {
            Some(location) => indexes.get(&location).copied(),
            None => (bundles.len() == 1).then(|| bundles[0].index()),
        };
        let ties: Vec<_> = all.found.iter().map(tie).collect();
        let mut found: Vec<_> = all.found.into_iter().zip(ties).collect();
        found.sort_by_key(|&(_, bundle)| bundle);
        let member = bundles[0].member().map(String::from);
        Ok(HostRegistrations { member, found, unresolved: all.unresolved })
    }

    /// Symbols do not say which bundle a kernel is in. This finds each such name that just one
    /// bundle has.
    fn homes<'r>(
        &self,
        data: &[u8],
        found: &'r [Registration<'_>],
    ) -> BTreeMap<&'r [u8], Option<BundleLocation>> {
        let homeless = found.iter().filter(|registration| registration.bundle.is_none());
        let mut seen: BTreeMap<_, _> =
            homeless.map(|it| (it.name.as_bytes(), (None, true))).collect();
        let mut search = || {
            // Bundles of our own, so that each is dropped with what was expanded for it.
            for bundle in Binary::parse_with(data, self.limits()).ok()?.into_bundles() {
                let here = location(&bundle, FileOffset(0));
                for entry in bundle.entries() {
                    let Some(object) = entry.ok()?.code_object().ok()? else { continue };
                    for kernel in object.kernel_symbols().ok()? {
                        if let Some((home, unique)) = seen.get_mut(kernel.name()) {
                            *unique &= *home.get_or_insert(here) == here;
                        }
                    }
                }
            }
            Some(())
        };
        // A bundle that cannot be read might hold any name.
        if found.iter().all(|registration| registration.bundle.is_some()) || search().is_none() {
            return BTreeMap::new();
        }
        seen.into_iter().map(|(name, (home, unique))| (name, home.filter(|_| unique))).collect()
    }
}

/// Where the host file at `base` says that a bundle is.
fn location(bundle: &Bundle<'_>, base: FileOffset) -> BundleLocation {
    match bundle.kpack_reference() {
        Some(reference) => BundleLocation::Kpack(reference.index()),
        None => BundleLocation::Offset(bundle.start.0.saturating_sub(base.0)),
    }
}
