//! Unpacking the cells of a layer, never to more than it is said to have.

use std::io::Read;

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::schema::Cells;
use crate::level::error::quoted;

/// The bits of a global id that are not flags for flipping and turning.
pub(super) const ID_BITS: u32 = 0x0FFF_FFFF;

/// Exactly `count` global ids with their flags, or why there are not.
pub(super) fn unpack(
    cells: Cells,
    encoding: &str,
    compression: &str,
    count: usize,
) -> Result<Vec<u32>, String> {
    let ids = match (cells, encoding) {
        (Cells::Ids(ids), _) => ids,
        (Cells::Text(text), "csv") => from_csv(&text, count + 1)?,
        (Cells::Text(text), "base64") => from_base64(text, compression, count + 1)?,
        (Cells::Text(_), other) => {
            return Err(format!("its encoding {} is not csv or base64", quoted(other)));
        }
    };
    if ids.len() != count {
        let found = if ids.len() > count { "more".into() } else { ids.len().to_string() };
        return Err(format!("it should have {count} cells, but has {found}"));
    }
    Ok(ids)
}

fn from_csv(text: &str, most: usize) -> Result<Vec<u32>, String> {
    let cells = text.trim().trim_end_matches(',').split(',').map(str::trim).take(most);
    cells
        .map(|cell| cell.parse().map_err(|_| format!("{} is not the id of a tile", quoted(cell))))
        .collect()
}

fn from_base64(mut text: String, compression: &str, most: usize) -> Result<Vec<u32>, String> {
    text.retain(|mark| !mark.is_whitespace());
    let packed =
        BASE64_STANDARD.decode(text).map_err(|error| format!("its base64 is broken: {error}"))?;
    let most_bytes = most * size_of::<u32>();
    let bytes = match compression {
        "" => Ok(packed),
        "zlib" => read_at_most(ZlibDecoder::new(&*packed), most_bytes),
        "gzip" => read_at_most(GzDecoder::new(&*packed), most_bytes),
        "zstd" => from_zstd(&packed, most_bytes),
        other => {
            return Err(format!("its compression {} is not zlib, gzip or zstd", quoted(other)));
        }
    };
    let bytes = bytes.map_err(|cause| format!("its {compression} data is broken: {cause}"))?;
    match bytes.as_chunks() {
        (ids, []) => Ok(ids.iter().copied().map(u32::from_le_bytes).collect()),
        _ => Err("its data ends in the middle of a cell".into()),
    }
}

fn read_at_most(source: impl Read, most: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    source.take(most as u64).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    Ok(bytes)
}

/// Not through `Read`, which would first fill a window of whatever size the data asks for.
fn from_zstd(mut packed: &[u8], most: usize) -> Result<Vec<u8>, String> {
    let mut decoder = FrameDecoder::new();
    decoder.reset(&mut packed).map_err(|error| error.to_string())?;
    let is_whole = decoder.decode_blocks(&mut packed, BlockDecodingStrategy::UptoBytes(most));
    if !is_whole.map_err(|error| error.to_string())? {
        return Err("it unpacks to more cells than the layer has".into());
    }
    Ok(decoder.collect().unwrap_or_default())
}
