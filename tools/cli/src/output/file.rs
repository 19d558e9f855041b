//! Writing a file whole or not at all.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, bail};

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Existing {
    /// Replace files that exist
    #[arg(short, long)]
    force: bool,
}

/// Writes under a temporary name first, so that a failure leaves nothing under the final one.
pub(crate) fn write_file(path: &Path, content: &[u8], existing: Existing) -> anyhow::Result<()> {
    if !existing.force && path.symlink_metadata().is_ok() {
        bail!("{} exists; pass --force to replace it", path.display());
    }
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        // Opening it here gives it the usual permissions, not a temporary file's.
        let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        let mut file = tempfile::Builder::new().prefix(".gfxkit-").make_in(folder, create)?;
        file.as_file_mut().write_all(content)?;
        if existing.force {
            file.persist(path)?
        } else {
            file.persist_noclobber(path)?
        };
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
