//! Images, in which a pixel is a tile.

use std::{cmp::Reverse, collections::BTreeMap, io::Cursor};

use ::image::{ImageError, ImageReader, Limits, RgbaImage};
use bevy::{color::ColorToPacked, prelude::*};

use super::{
    FileContents, FileItem, Level, LevelError, LevelReader, Meaning,
    error::{abridged, quoted},
    import::{board_size, refusal},
};
use crate::board::{Board, BoardLayout, Terrain};

type Rgb = [u8; 3];

pub(super) fn read(bytes: &[u8], reader: &LevelReader) -> Result<Level, LevelError> {
    let (image, key) = (decode(bytes)?, ColorKey::new(reader));
    let board = Board::new(image.width(), image.height());
    let tiles = board.tiles();
    let mut level = Level::imported(board, BoardLayout::xy(1.0).with_origin(vec3(0.5, 0.5, 0.0)));
    for (tile, color) in tiles.zip(colors(&image)) {
        level.place(key.meaning(color), tile, UVec2::ONE, None)?;
    }

    let counts = census(&image);
    let guessed =
        counts.iter().filter(|&&(color, _)| key.given(color).is_none() && !is_plain(color));
    for &(color, _) in guessed.take(MOST_GUESSES_TOLD) {
        let shade = if is_dark(color) { "dark" } else { "light" };
        let terrain = if key.usual(color) == Terrain::WALL { "a wall" } else { "floor" };
        let cell = hex(color);
        let text =
            format!("{cell} is {shade}, so it was read as {terrain}; a legend can say what it is");
        level.add_note(text, Some(cell));
    }
    for (cell, _) in reader.legend.cells().filter(|(cell, _)| parse(cell).is_none()) {
        level.add_note(format!("the legend's {} is no colour such as #ff8000", quoted(cell)), None);
    }
    if level.board.terrains_in_use().all(|terrain| terrain == Terrain::WALL) {
        let cell = counts.first().map(|&(color, _)| hex(color));
        level.add_note(
            "every pixel was read as a wall; a legend can say what floor is".into(),
            cell,
        );
    }
    Ok(level)
}

/// A photograph has more colours than anyone would read about.
const MOST_GUESSES_TOLD: usize = 8;

pub(super) fn contents(bytes: &[u8], reader: &LevelReader) -> Result<FileContents, LevelError> {
    let key = ColorKey::new(reader);
    let item = |(color, count)| FileItem {
        key: hex(color).into(),
        label: hex(color),
        count,
        color: Some(Srgba::from_u8_array_no_alpha(color).into()),
        meaning: Some(key.meaning(color)),
    };
    let items = census(&decode(bytes)?).into_iter().take(FileContents::MAX_ITEMS).map(item);
    Ok(FileContents { items: items.collect(), levels: Vec::new() })
}

fn decode(bytes: &[u8]) -> Result<RgbaImage, LevelError> {
    let failed = |error| match error {
        ImageError::Unsupported(cause) => refusal(format!(
            "{cause}: save the image as PNG, or enable Bevy's cargo feature for its format"
        )),
        ImageError::Limits(_) => refusal(format!(
            "the image is too large: the limit is {} tiles a side",
            Board::MAX_SIDE
        )),
        other => refusal(format!("the image is broken: {}", abridged(other.to_string()))),
    };
    let open =
        || ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(ImageError::from);
    // This reads the header alone.
    let (width, height) = open().and_then(ImageReader::into_dimensions).map_err(failed)?;
    board_size(width.into(), height.into())?;

    let mut limits = Limits::default();
    // The largest board at 16 bits a channel, and room for the decoder's own buffers.
    limits.max_alloc = Some(9 * u64::from(Board::MAX_SIDE).pow(2));
    let mut image = open().map_err(failed)?;
    image.limits(limits);
    Ok(image.decode().map_err(failed)?.into_rgba8())
}

/// The pixels in reading order. One that is mostly transparent is white, like the paper behind it.
fn colors(image: &RgbaImage) -> impl Iterator<Item = Rgb> {
    let pixels = image.as_raw().as_chunks().0.iter();
    pixels.map(|&[red, green, blue, alpha]| if alpha < 128 { [255; 3] } else { [red, green, blue] })
}

/// The colours and their counts, from the commonest.
fn census(image: &RgbaImage) -> Vec<(Rgb, usize)> {
    const MOST_COLORS: usize = 4096;
    let mut counts = BTreeMap::new();
    for color in colors(image) {
        if counts.len() < MOST_COLORS || counts.contains_key(&color) {
            *counts.entry(color).or_default() += 1;
        }
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

struct ColorKey {
    given: BTreeMap<Rgb, Meaning>,
    inverted: bool,
}

impl ColorKey {
    fn new(reader: &LevelReader) -> Self {
        let given =
            reader.legend.cells().filter_map(|(cell, meaning)| Some((parse(cell)?, meaning)));
        Self { given: given.collect(), inverted: reader.inverted }
    }

    fn given(&self, color: Rgb) -> Option<Meaning> {
        self.given.get(&color).copied()
    }

    fn usual(&self, color: Rgb) -> Terrain {
        (is_dark(color) != self.inverted).into()
    }

    fn meaning(&self, color: Rgb) -> Meaning {
        self.given(color).unwrap_or_else(|| Meaning::Terrain(self.usual(color)))
    }
}

/// By the luma of ITU-R BT.601, in thousandths, as paint programs turn colours to grey.
fn is_dark(color: Rgb) -> bool {
    let [red, green, blue] = color.map(u32::from);
    299 * red + 587 * green + 114 * blue < 128_000
}

/// Whether it is so near black or white that there is no doubt about it.
fn is_plain(color: Rgb) -> bool {
    color.iter().all(|&channel| channel < 48) || color.iter().all(|&channel| channel >= 224)
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn parse(cell: &str) -> Option<Rgb> {
    Some(Srgba::hex(cell).ok()?.to_u8_array_no_alpha())
}
