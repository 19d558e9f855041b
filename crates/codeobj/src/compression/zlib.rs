//! zlib, which LLVM uses where it was built without Zstandard.

use alloc::format;
use alloc::vec::Vec;

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};

use super::{Method, zeroed};
use crate::error::Result;

struct Inflated {
    written: usize,
    stored_length: usize,
    finished: bool,
}

fn inflate(stored: &[u8], buffer: &mut [u8]) -> Result<Inflated> {
    let flags = inflate_flags::TINFL_FLAG_PARSE_ZLIB_HEADER
        | inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
    let (status, stored_length, written) =
        decompress(&mut DecompressorOxide::new(), stored, buffer, 0, flags);
    match status {
        TINFLStatus::Done | TINFLStatus::HasMoreOutput => {
            Ok(Inflated { written, stored_length, finished: status == TINFLStatus::Done })
        }
        TINFLStatus::Adler32Mismatch => Err(Method::Zlib.damaged("its checksum is wrong")),
        TINFLStatus::FailedCannotMakeProgress => Err(Method::Zlib.damaged("it is cut off")),
        _ => Err(Method::Zlib.damaged(format!("it is not valid after {stored_length} bytes"))),
    }
}

fn inflate_whole(stored: &[u8], buffer: &mut [u8]) -> Result<Inflated> {
    let inflated = inflate(stored, buffer)?;
    if !inflated.finished {
        return Err(Method::Zlib.damaged("it does not end at its stated size"));
    }
    Ok(inflated)
}

pub(super) fn stored_length(stored: &[u8], expanded_size: usize) -> Result<usize> {
    Ok(inflate_whole(stored, &mut zeroed(expanded_size)?)?.stored_length)
}

pub(super) fn expand(stored: &[u8], buffer: &mut [u8]) -> Result<usize> {
    Ok(inflate_whole(stored, buffer)?.written)
}

pub(super) fn expand_prefix(stored: &[u8], wanted: usize) -> Result<Vec<u8>> {
    let mut prefix = zeroed(wanted)?;
    let written = inflate(stored, &mut prefix)?.written;
    prefix.truncate(written);
    Ok(prefix)
}

pub(super) fn compress(data: &[u8]) -> Vec<u8> {
    const DEFAULT_LEVEL: u8 = 6;
    miniz_oxide::deflate::compress_to_vec_zlib(data, DEFAULT_LEVEL)
}
