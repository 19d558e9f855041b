//! Opening the files, a batch at a time.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use gfxkit::Binary;
use gfxkit::codeobj::{DeviceCode, Format, Limits};
use rayon::prelude::*;

use super::content::{Content, huge_pages};
use super::discover::File;
use super::external::External;
use crate::report::Report;

/// Enough small files to keep all threads busy, and few enough to hold in memory.
const BATCH: usize = 256;

/// The files that a command was given.
#[derive(Debug)]
pub(crate) struct Files<'r> {
    pub(super) files: Vec<File>,
    /// The paths that are directories, each with its place among all paths.
    pub(super) directories: Vec<(usize, PathBuf)>,
    pub(super) limits: Limits,
    pub(super) scan: bool,
    pub(super) report: &'r Report,
}

/// What a file's [`Binary`] borrows from.
#[derive(Default)]
struct Owner {
    content: OnceLock<Content>,
    external: OnceLock<External>,
}

impl Files<'_> {
    /// All that were found, whether or not they hold device code.
    pub(crate) fn all(&self) -> &[File] {
        &self.files
    }

    /// What to put above a file's rows in a table: nothing, if it is the one file that was named.
    pub(crate) fn heading(&self, file: &File) -> Option<Arc<str>> {
        (self.files.len() > 1 || !self.directories.is_empty()).then(|| file.label.clone())
    }

    /// Calls `visit` with runs of the files that hold device code, in order. Each run is opened on
    /// all threads. What cannot be opened is reported, and so is a named path without device code.
    pub(super) fn for_each_batch(
        &self,
        mut visit: impl for<'a> FnMut(Vec<(&'a File, Binary<'a>)>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut barren = self.directories.clone();
        for batch in self.files.chunks(BATCH) {
            let owners: Vec<Owner> = batch.iter().map(|_| Owner::default()).collect();
            let opened = batch.par_iter().zip(&owners).map(|(file, owner)| self.open(file, owner));
            let mut binaries = Vec::new();
            for (file, opened) in batch.iter().zip(opened.collect::<Vec<_>>()) {
                match opened {
                    Ok(Some((binary, faults))) => {
                        faults.iter().for_each(|fault| self.report.fault(&file.label, fault));
                        if self.has_device_code(file, &binary) {
                            barren.retain(|&(root, _)| root != file.root);
                            binaries.push((file, binary));
                        }
                    }
                    Ok(None) => {}
                    Err(error) => self.report.fault(&file.label, error),
                }
            }
            visit(binaries)?;
        }
        for (_, directory) in barren {
            self.report
                .note(format_args!("{}: no file in it holds AMD GPU code", directory.display()));
        }
        Ok(())
    }

    /// The binary, and the faults of the files that it refers to. `None` for a file of another
    /// kind that a search came across.
    fn open<'d>(
        &self,
        file: &File,
        owner: &'d Owner,
    ) -> anyhow::Result<Option<(Binary<'d>, Vec<String>)>> {
        let wanted = |start: &[u8]| self.scan || Format::of(start).is_some();
        let content = match file.part {
            // A URI can come from a log.
            Some(_) => Content::of_regular(&file.path)?,
            None => Content::of_wanted(&file.path, wanted)?,
        };
        let mut bytes: &[u8] = owner.content.get_or_init(|| content);
        // A SPIR-V file does not say which GPU it is for, and most are Vulkan shaders.
        if !file.is_named && (!wanted(bytes) || Format::of(bytes) == Some(Format::SpirV)) {
            return Ok(None);
        }
        if let Some(part) = &file.part {
            bytes = part.select(bytes)?;
        }
        let parse = if self.scan { Binary::scan } else { Binary::parse_with };
        let mut binary = match parse(bytes, &self.limits) {
            Err(error) if !file.is_named && error.is_foreign_file() => return Ok(None),
            binary => binary?,
        };
        let mut faults = Vec::new();
        if binary.device_code() == DeviceCode::External {
            let external = owner.external.get_or_init(|| External::of(&binary, &file.path));
            faults = external.attach_to(&mut binary);
        }
        binary.set_allocator(huge_pages);
        Ok(Some((binary, faults)))
    }

    fn has_device_code(&self, file: &File, binary: &Binary<'_>) -> bool {
        let message = match binary.device_code() {
            DeviceCode::Absent if self.scan => "no device code",
            DeviceCode::Absent => {
                "no device code (--scan also finds code that is embedded as data)"
            }
            DeviceCode::Stripped => "its device code was stripped, as in a separate debug file",
            _ => return true,
        };
        if file.is_named {
            self.report.note(format_args!("{}: {message}", file.label));
        }
        false
    }
}
