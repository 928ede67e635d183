//! Images as levels.

use std::io::Cursor;

use bevy::prelude::*;
use bevy_gridflow::{
    level::{Legend, LevelFile, LevelReader, Meaning},
    prelude::*,
};
use image::{DynamicImage, ImageFormat, RgbaImage};

use super::{assert_fails, assert_survives_damage, notes, rows};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];
const CLEAR: [u8; 4] = [0; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
const YELLOW: [u8; 4] = [255, 255, 0, 255];

fn picture(width: u32, pixels: &[[u8; 4]]) -> DynamicImage {
    RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).unwrap().into()
}

fn png(picture: impl Into<DynamicImage>) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

#[test]
fn dark_is_wall_at_any_depth() {
    let drawn = picture(3, &[BLACK, WHITE, WHITE, WHITE, BLACK, BLACK]);
    for file in [
        png(drawn.to_luma8()),
        png(drawn.to_luma16()),
        png(drawn.to_rgb8()),
        png(drawn.to_rgba16()),
    ] {
        let level = Level::from_bytes(&file).unwrap();
        assert_eq!((rows(&level).as_str(), notes(&level).as_str()), ("#.. .##", ""));
        assert_eq!(
            level.imported_layout().unwrap().tile_to_world(ivec2(2, 1)),
            vec3(2.5, 1.5, 0.0)
        );
        assert_eq!(rows(&LevelReader::default().inverted().read(&file).unwrap()), ".## #..");
    }
    assert_eq!(rows(&Level::from_bytes(&png(picture(2, &[CLEAR, BLACK]))).unwrap()), ".#");
}

#[test]
fn a_colour_is_a_guess_until_a_legend_has_it() {
    let file = png(picture(5, &[RED, WHITE, BLACK, YELLOW, YELLOW]));
    let guessed = Level::from_bytes(&file).unwrap();
    assert_eq!(rows(&guessed), "#.#..");
    assert!(
        notes(&guessed).contains("#ff0000 is dark") && notes(&guessed).contains("#ffff00 is light")
    );

    let legend = Legend::default()
        .with("#FF0000", Meaning::Start)
        .with(Color::srgb(1.0, 1.0, 0.0), Meaning::Terrain(Terrain::WATER));
    let level = LevelReader::default().with_legend(legend).read(&file).unwrap();
    assert_eq!((rows(&level).as_str(), notes(&level).as_str()), ("..#~~", ""));
    assert_eq!(level.starts()[0].tile(), IVec2::ZERO);

    let contents = LevelReader::default().contents(&LevelFile::new(file)).unwrap();
    assert_eq!((contents.items().len(), contents.items()[0].label()), (4, "#ffff00"));
}

#[test]
fn a_huge_image_is_refused_by_its_header() {
    let file = png(image::GrayImage::new(8193, 64));
    // Nearly all of the pixels are cut off, which only a decoder that went on would report.
    assert_fails(Level::from_bytes(&file[..60]), "8193×64 tiles is too large");
}

#[test]
fn damaged_images_give_errors() {
    let file = png(picture(4, &[RED, WHITE, BLACK, YELLOW].repeat(5)));
    // The last 20 bytes are checksums and the end mark, and hold no pixels.
    assert_survives_damage(&file, file.len() - 20, Level::from_bytes);
}

#[test]
fn transparent_and_soft_pixels_read_as_they_look() {
    let grey = |level: u8| [level, level, level, 255];
    let ink = |alpha: u8| [0, 0, 0, alpha];
    let pink = [255, 90, 90, 255];
    let red_water = Legend::default().with("#ff0000", Meaning::Terrain(Terrain::WATER));
    for (pixels, legend, board) in [
        (vec![WHITE, grey(200), BLACK, grey(90), WHITE], default(), "..##."),
        (vec![CLEAR, ink(60), BLACK, ink(170), CLEAR], default(), "..##."),
        // A line one pixel wide that falls between two.
        (vec![WHITE, grey(150), grey(170), WHITE], default(), ".#.."),
        (vec![CLEAR, ink(110), ink(120), CLEAR], default(), "..#."),
        (vec![BLACK, WHITE, pink, RED], red_water, "#.~~"),
    ] {
        let file = png(picture(pixels.len() as u32, &pixels));
        let level = LevelReader::default().with_legend(legend).read(&file).unwrap();
        assert_eq!(rows(&level), board, "{pixels:?}");
    }

    let chalk = Level::from_bytes(&png(picture(3, &[CLEAR, WHITE, CLEAR]))).unwrap();
    assert!(rows(&chalk) == "#.#" && notes(&chalk).contains("transparent"));
}

#[test]
fn a_robot_s_map_is_closed_where_it_is_unexplored() {
    for file in [&b"P5\n# by a robot\n3 1\n255\n\xfe\xcd\x00"[..], b"P2\n3 1\n255\n254 205 0\n"] {
        let level = Level::from_bytes(file).unwrap();
        assert!(rows(&level) == ".##" && notes(&level).contains("unexplored"));
    }
    assert_eq!(rows(&Level::parse("P2 cellar\n###\n#.#").unwrap()), "### #.#");
}
