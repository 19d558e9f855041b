//! An output file that is too large to prepare in memory.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Seek};
use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::NamedTempFile;

const BUFFER_SIZE: usize = 256 << 10;

/// Gets its name only when it is [kept](Self::keep), so a failure leaves an earlier file as it was.
pub(super) struct Draft {
    out: BufWriter<NamedTempFile>,
    path: PathBuf,
    /// The path is a link or a device, such as `/dev/stdout`, which must not be replaced.
    write_through: bool,
    error: Option<io::Error>,
}

impl Draft {
    pub(super) fn create(path: &Path) -> anyhow::Result<Self> {
        let write_through = path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file());
        // Opening it here gives it the usual permissions, not a temporary file's.
        let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        let file = match path.parent() {
            _ if path.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Some(folder) if !write_through => {
                tempfile::Builder::new().prefix(".gfxkit-").make_in(folder, create)
            }
            _ => NamedTempFile::new(),
        };
        let out = BufWriter::with_capacity(BUFFER_SIZE, file.with_context(|| cannot_write(path))?);
        Ok(Self { out, path: path.into(), write_through, error: None })
    }

    /// Writes, unless an earlier write failed. [`keep`](Self::keep) returns the error.
    #[inline]
    pub(super) fn write(
        &mut self,
        write: impl FnOnce(&mut BufWriter<NamedTempFile>) -> io::Result<()>,
    ) {
        if self.error.is_none()
            && let Err(error) = write(&mut self.out)
        {
            self.error = Some(error);
        }
    }

    pub(super) fn keep(self) -> anyhow::Result<()> {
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

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
