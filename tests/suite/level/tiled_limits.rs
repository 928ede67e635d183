//! A small Tiled map that claims much is refused before anything is unpacked.

use std::io::Write;

use base64::{Engine, prelude::BASE64_STANDARD};
use bevy_gridflow::{
    level::{LevelFile, LevelReader},
    prelude::*,
};
use flate2::{Compression, write::ZlibEncoder};

use super::{assert_fails, tiled::map};

/// Only a reader that went on to unpack this would report it.
const BROKEN: &str = r#"<data encoding="base64" compression="zlib">!</data>"#;

#[test]
fn claimed_sizes_are_checked_first() {
    let sized = |side: u64, layers| {
        let layers = format!("<layer>{BROKEN}</layer>").repeat(layers);
        map(&layers)
            .replace(r#"width="4" height="3""#, &format!(r#"width="{side}" height="{side}""#))
    };
    assert_fails(Level::parse(&sized(8193, 1)), "8192 tiles a side");
    assert_fails(Level::parse(&sized(1 << 40, 1)), "8192 tiles a side");
    assert_fails(Level::parse(&sized(8192, 3)), "in all its layers");

    for far in [8208, 1_000_000, i32::MAX, i32::MIN] {
        let chunk = |x| format!(r#"<chunk x="{x}" y="0" width="16" height="16">!</chunk>"#);
        let layer =
            format!(r#"<layer><data encoding="base64">{}{}</data></layer>"#, chunk(0), chunk(far));
        assert_fails(
            Level::parse(&map(&layer).replace("<map", r#"<map infinite="1""#)),
            "8192 tiles a side",
        );
    }
}

#[test]
fn data_is_unpacked_no_further_than_its_layer() {
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    zlib.write_all(&vec![0; 1 << 20]).unwrap();
    let mut zlib = zlib.finish().unwrap();
    // A reader that got to the end would report this in place of the size.
    zlib.pop();
    // A window of a terabyte, then blocks that each repeat one byte 128 Ki times, and no last one.
    let zstd = [&[0x28, 0xB5, 0x2F, 0xFD, 0, 0xF0][..], &[2, 0, 0x10, 0].repeat(100_000)].concat();
    for (compression, bytes) in [("zlib", zlib), ("zstd", zstd)] {
        let data = BASE64_STANDARD.encode(bytes);
        let layer = format!(
            r#"<layer><data encoding="base64" compression="{compression}">{data}</data></layer>"#
        );
        assert_fails(Level::parse(&map(&layer)), "more");
    }
}

#[test]
fn nesting_and_shapes_have_limits() {
    assert_fails(Level::parse(&map(&"<group>".repeat(100_000))), "nested too deeply");
    let groups = r#"{"type": "group", "layers": ["#.repeat(100_000);
    assert_fails(
        Level::parse(&format!(r#"{{"tilesets": [], "layers": [{groups}"#)),
        "recursion limit",
    );
    assert_fails(Level::parse(&map(&"<objectgroup/>".repeat(1025))), "1024 layers");
    let line = r#"<objectgroup name="Walls"><object><polyline points="0,0 1e15,0"/></object></objectgroup>"#;
    assert_fails(Level::parse(&map(line)), "too large");
}

#[test]
fn a_tileset_counts_each_time_that_it_is_listed() {
    let tileset = format!("<tileset>{}</tileset>", r#"<tile id="0"/>"#.repeat(5000));
    let listings = r#"<tileset firstgid="1" source="a.tsx"/>"#.repeat(1000);
    let file = LevelFile::new(map(&listings)).with_referenced("a.tsx", tileset);
    assert_fails(LevelReader::default().read_file(&file), "tiles in all tilesets");
}
