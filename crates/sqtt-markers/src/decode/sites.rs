//! How well each traced memory operation coalesces.

use alloc::vec::Vec;
use core::num::NonZeroU32;

use amdgpu_target::WaveSize;
use hashbrown::HashMap;

use super::{AddressBlock, Event, KernelId, Wave};
use crate::wire::{AddressOp, BlockShape, MarkerId};

/// The most bytes that one lane moves in one instruction (`b128`).
const WIDEST_ACCESS: u64 = 16;
const STRIDE_COUNTERS: usize = 8;

/// Active lanes, strides and cache lines for each address site, summed over waves.
#[derive(Clone, Debug)]
pub struct AddressProfile {
    line_size: u64,
    sites: HashMap<(KernelId, MarkerId), SiteStats>,
    scratch: Vec<u64>,
}

/// What one site of one kernel did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SiteStats {
    /// The kernel.
    pub kernel: KernelId,
    /// The site.
    pub id: MarkerId,
    /// Its operation.
    pub op: AddressOp,
    /// The size of its waves.
    pub wave_size: WaveSize,
    /// How often a wave ran it.
    pub executions: u64,
    /// The active lanes of all executions.
    pub active_lanes: u64,
    /// The cache lines that each execution touched, summed. It is 0 for LDS operations and permutes,
    /// and leaves out executions [without addresses](AddressBlock::addresses).
    pub lines: u64,
    /// The lines that the same data would fill if it lay together.
    ///
    /// A trace does not record the size of an access. It is taken to be as large as it can be: the
    /// smallest distance between two addresses, up to 16 bytes. So waste is never overstated.
    pub needed_lines: u64,
    strides: StrideCounts,
}

/// The commonest distance from one active lane's address to the next lane's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stride {
    /// The distance. It is 0 when lanes share an address.
    pub bytes: i64,
    /// The pairs of lanes that have it: exact if the site has up to eight strides, else a lower bound.
    pub pairs: u64,
    /// All pairs of consecutive active lanes.
    pub of_pairs: u64,
}

impl SiteStats {
    /// Lines touched for each line needed: 1 is perfect. `None` if no line was touched.
    pub fn overfetch(&self) -> Option<f64> {
        (self.needed_lines > 0).then(|| self.lines as f64 / self.needed_lines as f64)
    }

    /// The stride that at least half of the pairs of lanes have, if there is one.
    pub fn stride(&self) -> Option<Stride> {
        let (bytes, pairs) = self.strides.counters.into_iter().max_by_key(|&(_, pairs)| pairs)?;
        let of_pairs = self.strides.pairs;
        (pairs > 0 && pairs >= of_pairs.div_ceil(2)).then_some(Stride { bytes, pairs, of_pairs })
    }
}

/// The Misra-Gries summary: frequent strides in constant memory, however random the addresses are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct StrideCounts {
    counters: [(i64, u64); STRIDE_COUNTERS],
    pairs: u64,
}

impl StrideCounts {
    /// Counts two addresses that lie `bytes` and `lanes` apart.
    fn add(&mut self, bytes: i64, lanes: i64) {
        self.pairs += 1;
        let stride = match lanes {
            1 => bytes,
            _ if bytes % lanes == 0 => bytes / lanes,
            _ => return,
        };
        if let Some(counter) = self.counters.iter_mut().find(|counter| counter.0 == stride) {
            counter.1 += 1;
        } else if let Some(free) = self.counters.iter_mut().find(|counter| counter.1 == 0) {
            *free = (stride, 1);
        } else {
            self.counters.iter_mut().for_each(|counter| counter.1 -= 1);
        }
    }
}

impl Default for AddressProfile {
    fn default() -> Self {
        Self::new(Self::DEFAULT_LINE_SIZE)
    }
}

impl AddressProfile {
    /// The line size of [`default`](Self::default), in bytes.
    pub const DEFAULT_LINE_SIZE: NonZeroU32 = NonZeroU32::new(128).unwrap();

    /// An empty profile that counts cache lines of `line_size` bytes.
    pub fn new(line_size: NonZeroU32) -> Self {
        Self { line_size: line_size.get().into(), sites: HashMap::new(), scratch: Vec::new() }
    }

    /// Takes a decoder's next event.
    #[inline]
    pub fn add(&mut self, wave: &Wave, event: Event<'_>) {
        if let Event::Addresses { id, block, .. } = event {
            self.add_block(wave.kernel, id, &block);
        }
    }

    /// Every site, worst first: by [overfetch](SiteStats::overfetch), then by lines and executions.
    pub fn sites(&self) -> Vec<SiteStats> {
        let mut sites: Vec<_> = self.sites.values().copied().collect();
        sites.sort_unstable_by(|a, b| {
            let overfetch = |site: &SiteStats| site.overfetch().unwrap_or(0.0);
            let ties = (b.lines, b.executions, a.kernel, a.id).cmp(&(
                a.lines,
                a.executions,
                b.kernel,
                b.id,
            ));
            overfetch(b).total_cmp(&overfetch(a)).then(ties)
        });
        sites
    }

    fn add_block(&mut self, kernel: KernelId, id: MarkerId, block: &AddressBlock<'_>) {
        let site = self.sites.entry((kernel, id)).or_insert_with(|| SiteStats {
            kernel,
            id,
            op: block.op(),
            wave_size: block.wave_size(),
            executions: 0,
            active_lanes: 0,
            lines: 0,
            needed_lines: 0,
            strides: StrideCounts::default(),
        });
        site.executions += 1;
        site.active_lanes += u64::from(block.exec().count_ones());

        let Some(addresses) = block.addresses() else { return };
        self.scratch.clear();
        let mut previous_lane = 0;
        for (lane, address) in addresses {
            if let Some(&previous) = self.scratch.last() {
                site.strides
                    .add(address.wrapping_sub(previous) as i64, (lane - previous_lane).into());
            }
            self.scratch.push(address);
            previous_lane = lane;
        }
        if !matches!(block.op().shape(), BlockShape::Lds | BlockShape::Permute) {
            let (touched, needed) = count_lines(&mut self.scratch, self.line_size);
            site.lines += touched;
            site.needed_lines += needed;
        }
    }
}

/// The lines that the addresses lie in, and the fewest that could hold their data.
fn count_lines(addresses: &mut Vec<u64>, line_size: u64) -> (u64, u64) {
    addresses.sort_unstable();
    addresses.dedup();
    let gaps = addresses.windows(2).map(|pair| pair[1] - pair[0]);
    let bytes = gaps.fold(WIDEST_ACCESS.min(line_size), u64::min) * addresses.len() as u64;
    let (mut touched, mut line_end) = (0, None);
    for &address in addresses.iter() {
        if line_end < Some(address) {
            touched += 1;
            line_end = Some((address - address % line_size).saturating_add(line_size - 1));
        }
    }
    (touched, bytes.div_ceil(line_size).min(touched))
}
