//! Zstandard in pure Rust, for builds without a C compiler.

use alloc::vec::Vec;

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::Method;
use crate::error::Result;

/// Streaming encoders state a window of up to this size however little they then write.
const ORDINARY_WINDOW: u64 = 128 << 20;

/// The expanded bytes, and how many stored ones they took.
fn decode(mut stored: &[u8], expanded_size: usize) -> Result<(Vec<u8>, usize)> {
    let damaged = |error| Method::Zstd.damaged(error);
    let available = stored.len();
    let mut decoder = FrameDecoder::new();
    decoder.set_max_window_size(ORDINARY_WINDOW.max(2 * expanded_size as u64));
    decoder.init(&mut stored).map_err(damaged)?;
    let one_too_many = BlockDecodingStrategy::UptoBytes(expanded_size + 1);
    if !decoder.decode_blocks(&mut stored, one_too_many).map_err(damaged)? {
        return Err(Method::Zstd.damaged("it expands past its stated size"));
    }
    Ok((decoder.collect().unwrap_or_default(), available - stored.len()))
}

pub(super) fn stored_length(stored: &[u8], expanded_size: usize) -> Result<usize> {
    Ok(decode(stored, expanded_size)?.1)
}

pub(super) fn expand(stored: &[u8], buffer: &mut [u8]) -> Result<usize> {
    let (expanded, _) = decode(stored, buffer.len())?;
    if expanded.len() == buffer.len() {
        buffer.copy_from_slice(&expanded);
    }
    Ok(expanded.len())
}

/// This decoder holds back a window of output, which in real frames is all of it.
pub(super) fn expand_prefix(
    stored: &[u8],
    _wanted: usize,
    expanded_size: usize,
) -> Result<Vec<u8>> {
    Ok(decode(stored, expanded_size)?.0)
}

pub(super) fn compress(data: &[u8]) -> Result<Vec<u8>> {
    Ok(compress_to_vec(data, CompressionLevel::Fastest))
}
