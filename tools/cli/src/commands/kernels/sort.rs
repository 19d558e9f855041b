//! `--sort`.

use std::cmp::Reverse;
use std::sync::Arc;

use gfxkit::{Kernel, TargetId};

use super::Listing;
use crate::output::{Rows, Table};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(super) enum SortKey {
    Name,
    Target,
    Vgprs,
    Agprs,
    Sgprs,
    /// Vector spills, then scalar ones
    Spills,
    Lds,
    Scratch,
    #[value(alias = "kernarg_size")]
    KernargSize,
    #[value(alias = "code_size", alias = "size")]
    CodeSize,
    /// Lowest first
    Occupancy,
}

/// The least comes first, and what is unknown last.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Name(Arc<str>),
    Target(TargetId),
    Most(Reverse<u64>),
    Fewest(u32),
    Unknown,
}

impl SortKey {
    pub(super) fn rank(self, kernel: &Kernel<'_>, listing: &Listing<'_>) -> Rank {
        let most = |amount: Option<u32>| amount.map(|amount| Rank::Most(Reverse(amount.into())));
        let rank = match self {
            Self::Name if listing.args.style.json && !listing.args.demangle => {
                Some(Rank::Name(kernel.name().into()))
            }
            Self::Name => Some(Rank::Name(listing.names.demangled(kernel.name()))),
            Self::Target => kernel.target().map(Rank::Target),
            Self::Vgprs => most(kernel.vgprs()),
            Self::Agprs => most(kernel.agprs()),
            Self::Sgprs => most(kernel.sgprs()),
            Self::Spills => {
                let [vector, scalar] = [kernel.vgpr_spills(), kernel.sgpr_spills()]
                    .map(|it| u64::from(it.unwrap_or(0)));
                Some(Rank::Most(Reverse(vector << 32 | scalar)))
            }
            Self::Lds => most(kernel.lds()),
            Self::Scratch => most(kernel.scratch()),
            Self::KernargSize => most(kernel.kernarg_size()),
            Self::CodeSize => kernel.code_size().map(|size| Rank::Most(Reverse(size))),
            Self::Occupancy => kernel.occupancy(&listing.launch).map(|it| Rank::Fewest(it.waves)),
        };
        rank.unwrap_or(Rank::Unknown)
    }
}

/// The output for each kernel, held back until all are known. Equals keep their stored order.
#[derive(Debug, Default)]
pub(super) struct Sorted(Vec<(Rank, Rows)>);

impl Sorted {
    /// Where to put the output for a kernel of this rank.
    pub(super) fn next(&mut self, rank: Rank) -> &mut Rows {
        self.0.push((rank, Rows { lines: Vec::new(), table: Vec::with_capacity(1) }));
        &mut self.0.last_mut().expect("one was just pushed").1
    }

    pub(super) fn append(&mut self, mut other: Self) {
        other.0.iter_mut().for_each(|(_, rows)| rows.lines.shrink_to_fit());
        self.0.append(&mut other.0);
    }

    pub(super) fn deliver(mut self, table: &mut Table) -> anyhow::Result<()> {
        self.0.sort_by(|(a, _), (b, _)| a.cmp(b));
        self.0.into_iter().try_for_each(|(_, rows)| rows.deliver(table))
    }
}
