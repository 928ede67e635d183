//! Images, in which a pixel is a tile.

mod picture;

use std::{cmp::Reverse, collections::BTreeMap, io::Cursor};

use ::image::{ImageError, ImageReader, Limits};
use bevy::{color::ColorToPacked, prelude::*};

use super::{
    FileContents, FileItem, LegendKey, Level, LevelError, LevelReader, Meaning,
    error::{abridged, quoted},
    format::is_netpbm,
    import::{board_size, refusal},
    legend::Test,
};
use crate::board::{Board, BoardLayout, Terrain};
use picture::{Picture, Rgb, is_dark, is_plain};

/// What a robot's map has where it has not been. Its planners keep out of that.
const UNEXPLORED: Rgb = [205; 3];

pub(super) fn read(bytes: &[u8], reader: &LevelReader) -> Result<Level, LevelError> {
    let picture = decode(bytes)?;
    let key = ColorKey::new(reader, bytes);
    let board = Board::new(picture.size().x, picture.size().y);
    let tiles = board.tiles();
    let mut level = Level::imported(board, BoardLayout::xy(1.0).with_origin(vec3(0.5, 0.5, 0.0)));

    let mut guessed = Census::default();
    for (tile, place) in tiles.zip(picture.places()) {
        let (meaning, is_guess) = key.read(&picture, place);
        if is_guess {
            guessed.add(picture.paint(place));
        }
        level.place(meaning, tile, UVec2::ONE, None)?;
    }

    for (color, _) in guessed.commonest().take(MOST_GUESSES_TOLD) {
        let shade = match color {
            UNEXPLORED if key.is_robot_map => "unexplored in a robot's map",
            _ if is_dark(color) => "dark",
            _ => "light",
        };
        let terrain = if key.usual(color) == Terrain::WALL { "a wall" } else { "floor" };
        let cell = hex(color);
        let text =
            format!("{cell} is {shade}, so it was read as {terrain}; a legend can say what it is");
        level.add_note(text, Some(cell));
    }
    if picture.is_on_black() {
        let text = "all that is drawn is light, so what is transparent was read as dark";
        level.add_note(text.into(), Some(hex([0; 3])));
    }

    let mut unmatched = Vec::new();
    for (legend_key, _) in reader.legend.entries() {
        match (&legend_key.layer, &legend_key.test) {
            (None, Test::Name(cell)) => match parse(cell) {
                None => level.add_note(
                    format!("the legend's {} is no colour such as #ff8000", quoted(cell)),
                    None,
                ),
                Some(color) if picture.places().any(|place| picture.paint(place) == color) => {}
                Some(_) => unmatched.push(legend_key),
            },
            _ => unmatched.push(legend_key),
        }
    }
    Ok(LegendKey::note_unmatched(unmatched.into_iter()).into_iter().fold(level, Level::with_note))
}

/// A photograph has more colours than anyone would read about.
const MOST_GUESSES_TOLD: usize = 8;

pub(super) fn contents(bytes: &[u8], reader: &LevelReader) -> Result<FileContents, LevelError> {
    let key = ColorKey::new(reader, bytes);
    let item = |(color, count)| FileItem {
        key: hex(color).into(),
        label: hex(color),
        count,
        color: Some(Srgba::from_u8_array_no_alpha(color).into()),
        meaning: Some(key.meaning(color)),
    };
    let picture = decode(bytes)?;
    let mut census = Census::default();
    picture.places().for_each(|place| census.add(picture.paint(place)));
    let items = census.commonest().take(FileContents::MAX_ITEMS).map(item);
    Ok(FileContents { items: items.collect(), levels: Vec::new() })
}

fn decode(bytes: &[u8]) -> Result<Picture, LevelError> {
    let failed = |error| match error {
        // A visitor to a page has no cargo features.
        ImageError::Unsupported(_) if cfg!(target_family = "wasm") => {
            refusal("this kind of image cannot be read: save it as PNG")
        }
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
    Ok(Picture::new(image.decode().map_err(failed)?.into_rgba8()))
}

/// How many pixels there are of each colour.
#[derive(Default)]
struct Census(BTreeMap<Rgb, usize>);

impl Census {
    fn add(&mut self, color: Rgb) {
        const MOST_COLORS: usize = 4096;
        if self.0.len() < MOST_COLORS || self.0.contains_key(&color) {
            *self.0.entry(color).or_default() += 1;
        }
    }

    fn commonest(self) -> impl Iterator<Item = (Rgb, usize)> {
        let mut counts: Vec<_> = self.0.into_iter().collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts.into_iter()
    }
}

struct ColorKey {
    given: BTreeMap<Rgb, Meaning>,
    is_robot_map: bool,
}

impl ColorKey {
    fn new(reader: &LevelReader, file: &[u8]) -> Self {
        let given =
            reader.legend.cells().filter_map(|(cell, meaning)| Some((parse(cell)?, meaning)));
        Self { given: given.collect(), is_robot_map: is_netpbm(file) }
    }

    fn given(&self, color: Rgb) -> Option<Meaning> {
        self.given.get(&color).copied()
    }

    fn usual(&self, color: Rgb) -> Terrain {
        (is_dark(color) || self.is_robot_map && color == UNEXPLORED).into()
    }

    fn meaning(&self, color: Rgb) -> Meaning {
        self.given(color).unwrap_or_else(|| Meaning::Terrain(self.usual(color)))
    }

    /// What the pixel at `place` is, and whether that is a guess.
    fn read(&self, picture: &Picture, place: IVec2) -> (Meaning, bool) {
        let paint = picture.paint(place);
        let color = picture.color(place).unwrap_or(paint);
        let is_see_through = color != paint && is_plain(paint);
        if let Some(meaning) = self.given(paint).filter(|_| !is_see_through || is_plain(color)) {
            return (meaning, false);
        }
        if is_plain(color) || self.is_robot_map {
            return (Meaning::Terrain(self.usual(color)), !is_plain(color));
        }
        if picture.is_on_faint_line(place) {
            return (Meaning::Terrain((!is_dark(color)).into()), false);
        }

        // The soft edge of a start is no second start.
        match picture.edge_of(place).map(|nearer| self.given(picture.paint(nearer))) {
            Some(Some(terrain @ Meaning::Terrain(_))) => (terrain, false),
            Some(Some(_)) => (Meaning::Terrain(Terrain::FLOOR), false),
            edge => (Meaning::Terrain(self.usual(color)), edge.is_none() && !is_see_through),
        }
    }
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn parse(cell: &str) -> Option<Rgb> {
    Some(Srgba::hex(cell).ok()?.to_u8_array_no_alpha())
}
