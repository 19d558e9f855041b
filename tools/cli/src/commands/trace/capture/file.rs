//! Opening the files of a capture, which may be larger than memory.

use std::path::Path;
use std::{fs, io};

use crate::input::Content;

/// Opens a file that a search or a manifest named. A FIFO would wait for a writer.
pub(super) fn open(path: &Path) -> io::Result<Content> {
    if fs::metadata(path)?.is_file() {
        Content::of(path)
    } else {
        Err(io::Error::other("not a regular file"))
    }
}

/// The text of a JSON file. `serde_json` parses a slice much faster than a reader.
pub(super) fn json_text(content: &Content) -> &[u8] {
    content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content)
}

/// Takes the pages that have been read out of this process's memory.
pub(super) fn release_pages(content: &Content) {
    #[cfg(unix)]
    if let Content::Mapped(map) = content {
        #[expect(unsafe_code, reason = "no safe call releases mapped pages")]
        // SAFETY: The map is shared and read-only, so a page that is read again has the same bytes.
        let _ = unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    }
}
