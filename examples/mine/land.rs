//! A meadow on storey 0, and rock below it. The board holds only as much of that as the dwarves have come near.

use std::hash::BuildHasher;

use bevy::{platform::hash::FixedHasher, prelude::*};
use bevy_gridflow::prelude::*;

use crate::art::{Art, Picture};

pub const DEEPEST: i32 = -4;
pub const STOCKPILE: IVec2 = ivec2(5, 2);
pub const GRASS: Terrain = Terrain::new(2);
pub const ORE: Terrain = Terrain::new(3);
const YARD: Terrain = Terrain::new(4);
const THICKET: Terrain = Terrain::new(5);
/// The board grows by `GROWTH` tiles when a dwarf is within `MARGIN` of its edge.
const MARGIN: i32 = 4;
const GROWTH: i32 = 4;

pub fn plugin(app: &mut App) {
    let terrains = Terrains::default()
        .with(Terrain::FLOOR, "floor", Color::srgb_u8(122, 98, 76))
        .with(Terrain::WALL, "wall", Color::srgb_u8(38, 35, 46))
        .with(GRASS, "grass", Color::srgb_u8(88, 140, 72))
        .with(THICKET, "thicket", Color::srgb_u8(78, 128, 66))
        .with(ORE, "ore", Color::srgb_u8(196, 150, 44))
        .with(YARD, "yard", Color::srgb_u8(176, 156, 112));
    app.insert_resource(terrains)
        .add_systems(Startup, found)
        .add_systems(Turn, grow.in_set(TurnSystems::AfterMove));
}

pub fn movement() -> Movement {
    Movement::eight_way().with_impassable(ORE).with_cost(THICKET, 4)
}

fn one_in(place: IVec2, count: u64) -> bool {
    FixedHasher.hash_one(place).is_multiple_of(count)
}

/// What is on a tile before anyone digs.
fn nature(tile: IVec2) -> Terrain {
    match tile.storey() {
        0 if tile.chebyshev_distance(STOCKPILE) <= 2 => YARD,
        0 => GRASS,
        depth if one_in(tile >> 1, (16 + 2 * depth) as u64) && !one_in(tile, 4) => ORE,
        _ => Terrain::WALL,
    }
}

fn reveal(tile: IVec2, board: &mut Board, art: &Art, commands: &mut Commands) {
    board.set(tile, nature(tile));
    if nature(tile) == GRASS
        && tile.length_squared() > 9
        && one_in(tile, if one_in(tile >> 2, 3) { 2 } else { 30 })
    {
        commands.spawn((art.on(Picture::Tree, tile), Obstacle::default().with_terrain(THICKET)));
    }
}

fn found(art: Res<Art>, mut commands: Commands) -> Result {
    let mut board = Board::new(23, 15).with_origin(ivec2(-11, -7));
    board.set_storeys(DEEPEST..1, Terrain::WALL)?;
    board.tiles().for_each(|tile| reveal(tile, &mut board, &art, &mut commands));
    board
        .fill(IRect::from_center_half_size(IVec2::ZERO.on_storey(-1), ivec2(2, 1)), Terrain::FLOOR);
    sink_shaft(IVec2::ZERO, &mut board, &art, &mut commands)?;
    commands.insert_resource(board);
    Ok(())
}

pub fn sink_shaft(head: IVec2, board: &mut Board, art: &Art, commands: &mut Commands) -> Result {
    let foot = head.on_storey(head.storey() - 1);
    board.set(foot, Terrain::FLOOR);
    board.add_link(Link::stairs(foot).with_cost(2))?;
    commands.spawn(art.on(Picture::StairsDown, head));
    commands.spawn(art.on(Picture::StairsUp, foot));
    Ok(())
}

/// Every tile keeps its coordinates, so the dwarves, their jobs and their routes need nothing.
fn grow(
    dwarves: Query<&Tile, With<Agent>>,
    art: Res<Art>,
    mut board: ResMut<Board>,
    mut commands: Commands,
) -> Result {
    let old = board.bounds(0);
    let near_edge = dwarves
        .iter()
        .map(|tile| tile.on_storey(0))
        .filter(|&tile| !old.inflate(-MARGIN).contains(tile));
    let round = |tile| IRect::from_center_half_size(tile, IVec2::splat(MARGIN + GROWTH));
    let bounds = near_edge.map(round).fold(old, |bounds, more| bounds.union(more));
    if bounds == old {
        return Ok(());
    }

    board.set_bounds(bounds, Terrain::WALL)?;
    for tile in board.tiles().filter(|tile| !old.contains(tile.on_storey(0))) {
        reveal(tile, &mut board, &art, &mut commands);
    }
    Ok(())
}
