//! Memory for a file's bytes, and for what they expand to.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use gfxkit::codeobj::Buffer;
use memmap2::{Mmap, MmapMut};

/// Up to this size, copying a file costs less than mapping and unmapping it.
const READ_WHOLE: u64 = 128 << 10;
/// Enough to recognise any format.
const SIGNATURE: u64 = 4 << 10;

/// The bytes of a file. A large one is mapped, so that only the pages that are looked at are read.
#[derive(Debug)]
pub(crate) enum Content {
    Read(Vec<u8>),
    Mapped(Mmap),
}

impl Content {
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        Self::of_wanted(path, |_| true)
    }

    /// For a path that the user did not type, which must not make us wait on a FIFO or a device.
    pub(crate) fn of_regular(path: &Path) -> io::Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
        }
        Self::of(path)
    }

    /// Stops after the first bytes if `wanted` rejects them.
    pub(crate) fn of_wanted(path: &Path, wanted: impl FnOnce(&[u8]) -> bool) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_file() && metadata.len() > READ_WHOLE {
            #[expect(unsafe_code, reason = "no safe call maps a file")]
            // SAFETY: The map is only read. If another process rewrites the file meanwhile, the
            // results are wrong or we get SIGBUS, as with any tool that maps its input.
            return unsafe { Mmap::map(&file) }.map(Self::Mapped);
        }
        let mut bytes = Vec::with_capacity(SIGNATURE as usize);
        let length = file.by_ref().take(SIGNATURE).read_to_end(&mut bytes)?;
        if length as u64 == SIGNATURE && wanted(&bytes) {
            file.read_to_end(&mut bytes)?;
        }
        Ok(Self::Read(bytes))
    }

    /// Takes the pages that have been read out of this process's memory.
    pub(crate) fn release_pages(&self) {
        #[cfg(unix)]
        if let Self::Mapped(map) = self {
            #[expect(unsafe_code, reason = "no safe call releases mapped pages")]
            // SAFETY: The map is shared and read-only, so a page that is read again has the same bytes.
            let _ = unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
        }
    }
}

impl Deref for Content {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Read(bytes) => bytes,
            Self::Mapped(map) => map,
        }
    }
}

/// The bytes after any byte order mark.
pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Memory for a large bundle. In ordinary pages, the faults would cost as much as expanding it.
pub(super) fn huge_pages(size: usize) -> Option<Buffer> {
    const HUGE_PAGE: usize = 2 << 20;
    if size < HUGE_PAGE {
        return None;
    }
    let memory = MmapMut::map_anon(size.next_multiple_of(HUGE_PAGE)).ok()?;
    #[cfg(target_os = "linux")]
    memory.advise(memmap2::Advice::HugePage).ok()?;
    Some(Box::new(memory))
}
