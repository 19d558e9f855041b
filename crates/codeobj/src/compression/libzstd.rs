//! Zstandard through the C library.

use alloc::vec::Vec;

use zstd_safe::{CCtx, CParameter, DCtx, DParameter, InBuffer, OutBuffer};

use super::Method;
use crate::error::{Error, Result};

/// Real frames have a window as large as their content, so allow the largest that libzstd can.
const MAX_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };

fn damaged(code: zstd_safe::ErrorCode) -> Error {
    Method::Zstd.damaged(zstd_safe::get_error_name(code))
}

pub(super) fn stored_length(stored: &[u8], _expanded_size: usize) -> Result<usize> {
    zstd_safe::find_frame_compressed_size(stored).map_err(damaged)
}

pub(super) fn expand(stored: &[u8], buffer: &mut [u8]) -> Result<usize> {
    zstd_safe::decompress(buffer, stored).map_err(damaged)
}

pub(super) fn expand_prefix(
    stored: &[u8],
    wanted: usize,
    _expanded_size: usize,
) -> Result<Vec<u8>> {
    let mut prefix = Vec::with_capacity(wanted);
    let mut decoder = DCtx::create();
    decoder.set_parameter(DParameter::WindowLogMax(MAX_WINDOW_LOG)).map_err(damaged)?;
    // Given all of the input, one call runs until the output is full or the frame ends.
    decoder
        .decompress_stream(&mut OutBuffer::around(&mut prefix), &mut InBuffer::around(stored))
        .map_err(damaged)?;
    Ok(prefix)
}

pub(super) fn compress(data: &[u8]) -> Result<Vec<u8>> {
    let mut stored = Vec::with_capacity(zstd_safe::compress_bound(data.len()));
    let mut encoder = CCtx::create();
    // The entries of a bundle resemble each other, and lie megabytes apart.
    encoder.set_parameter(CParameter::EnableLongDistanceMatching(true)).map_err(damaged)?;
    encoder.compress2(&mut stored, data).map_err(damaged)?;
    Ok(stored)
}
