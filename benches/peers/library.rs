//! The jobs that run in this process, on one thread.

use std::fs::File;
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use gfxkit::Binary;
use gfxkit::codeobj::bundle::compressed::Header;
use memmap2::{Mmap, MmapMut};

pub(crate) fn map(path: &Path) -> Mmap {
    #[expect(unsafe_code, reason = "comgr maps the file too")]
    // SAFETY: Nothing writes to the corpus while it is measured.
    unsafe { Mmap::map(&File::open(path).unwrap()) }.unwrap()
}

/// The CPU time of `job` and what it counted. Each run maps the file afresh, and pays for that.
pub(crate) fn cpu(path: &Path, job: fn(&Binary<'_>) -> usize) -> (Duration, usize) {
    let start = ThreadTime::now();
    let count = job(&Binary::parse(&map(path)).unwrap());
    (start.elapsed(), count)
}

/// Types every field of every kernel and argument, and counts the arguments.
pub(crate) fn every_field(binary: &Binary<'_>) -> usize {
    let mut arguments = 0;
    for module in gfxkit::modules(binary) {
        for kernel in module.unwrap().metadata().kernels() {
            for argument in black_box(&kernel).as_ref().unwrap().args.iter() {
                arguments += usize::from(black_box(&argument).is_ok());
            }
        }
    }
    arguments
}

/// Builds each code object's symbol-to-name map, and counts the symbols.
pub(crate) fn name_maps(binary: &Binary<'_>) -> usize {
    gfxkit::modules(binary).map(|module| black_box(module.unwrap().name_map().unwrap()).len()).sum()
}

/// Where libzstd writes.
#[derive(Clone, Copy)]
pub(crate) enum Output {
    /// Memory fresh from the system, as in any program that starts and expands the file.
    Fresh,
    /// Memory whose page faults have been paid beforehand.
    PagedIn,
}

/// The time that libzstd takes to expand the bundles, from memory to memory.
pub(crate) fn libzstd(binary: &Binary<'_>, output: Output) -> Duration {
    const V3_HEADER_SIZE: usize = 32;
    let times = binary.bundles().iter().map(|bundle| {
        let stored =
            &binary.data()[bundle.offset().unwrap().0 as usize..][..bundle.stored_size() as usize];
        let size = Header::parse(stored).unwrap().expanded_size as usize;
        let mut expanded = MmapMut::map_anon(size).unwrap();
        if let Output::PagedIn = output {
            expanded.fill(1);
        }
        let start = Instant::now();
        zstd_safe::decompress(&mut expanded[..], &stored[V3_HEADER_SIZE..]).unwrap();
        start.elapsed()
    });
    times.sum()
}
