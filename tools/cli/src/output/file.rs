//! Writing a file whole or not at all.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use tempfile::NamedTempFile;

const BUFFER_SIZE: usize = 256 << 10;

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Existing {
    /// Replace files that exist
    #[arg(short, long)]
    force: bool,
}

impl Existing {
    pub(crate) fn allow(self, path: &Path) -> anyhow::Result<()> {
        if !self.force && path.symlink_metadata().is_ok() {
            bail!("{} exists; pass --force to replace it", path.display());
        }
        Ok(())
    }
}

/// Writes under a temporary name first, so that a failure leaves nothing under the final one.
/// This is for names that we chose: a link is replaced, so that nothing lands outside the folder.
pub(crate) fn write_file(path: &Path, content: &[u8], existing: Existing) -> anyhow::Result<()> {
    existing.allow(path)?;
    let write = || -> io::Result<()> {
        let mut file = temporary_beside(path)?;
        file.as_file_mut().write_all(content)?;
        if existing.force {
            file.persist(path)?
        } else {
            file.persist_noclobber(path)?
        };
        Ok(())
    };
    write().with_context(|| cannot_write(path))
}

/// An output that the user named. It gets its name only when it is
/// [kept](Self::keep), so a failure leaves an earlier file as it was.
pub(crate) struct Draft {
    out: BufWriter<NamedTempFile>,
    path: PathBuf,
    /// The path is a link or a device, such as `/dev/stdout`, which must not be replaced.
    write_through: bool,
    error: Option<io::Error>,
}

impl Draft {
    pub(crate) fn create(path: &Path) -> anyhow::Result<Self> {
        let write_through = path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file());
        let file = match write_through {
            true if path.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            true => NamedTempFile::new(),
            false => temporary_beside(path),
        };
        let out = BufWriter::with_capacity(BUFFER_SIZE, file.with_context(|| cannot_write(path))?);
        Ok(Self { out, path: path.into(), write_through, error: None })
    }

    /// Writes, unless an earlier write failed. [`keep`](Self::keep) returns the error.
    #[inline]
    pub(crate) fn write(
        &mut self,
        write: impl FnOnce(&mut BufWriter<NamedTempFile>) -> io::Result<()>,
    ) {
        if self.error.is_none()
            && let Err(error) = write(&mut self.out)
        {
            self.error = Some(error);
        }
    }

    pub(crate) fn keep(self) -> anyhow::Result<()> {
        let keep = || {
            self.error.map_or(Ok(()), Err)?;
            let mut file = self.out.into_inner().map_err(io::IntoInnerError::into_error)?;
            if self.write_through {
                file.rewind()?;
                io::copy(file.as_file_mut(), &mut File::create(&self.path)?)?;
            } else {
                file.persist(&self.path)?;
            }
            io::Result::Ok(())
        };
        keep().with_context(|| cannot_write(&self.path))
    }
}

/// In the folder of `path`, so that renaming it is atomic.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Opening it here gives it the usual permissions, not a temporary file's.
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    tempfile::Builder::new().prefix(".gfxkit-").make_in(path.parent().unwrap_or(path), create)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
