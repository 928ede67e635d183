//! The board: what each terrain costs, and a river, roads, stores, farms and woods.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::{
    Dice,
    art::{Art, Picture},
    crops::Crop,
    doors,
};

pub const SIDE: u32 = 256;
const GRASS: Terrain = Terrain::FLOOR;
const MEADOW: Terrain = Terrain::new(10);
pub const ROAD: Terrain = Terrain::new(11);
const PLANKS: Terrain = Terrain::new(12);
pub const DOOR: Terrain = Terrain::new(13);
const SOIL: Terrain = Terrain::new(14);
const TREE: Terrain = Terrain::new(15);
const SHELF: Terrain = Terrain::new(16);
const SAND: Terrain = Terrain::new(17);
const BRIDGE: Terrain = Terrain::new(18);
pub const OPEN_DOOR: Terrain = Terrain::new(19);

/// Where the roads run, across and up.
const COLUMNS: [i32; 5] = [36, 76, 114, 168, 214];
const ROWS: [i32; 4] = [62, 106, 140, 186];

#[derive(Component, Clone, Copy)]
pub struct Store {
    /// The tiles within its walls and crates, both corners included.
    pub floor: IRect,
    /// The colour of its goods.
    pub color: Color,
}

impl Store {
    pub fn destination(self, dice: &mut Dice) -> Destination {
        let IRect { min, max } = self.floor;
        Destination::new(ivec2(dice.i32(min.x..=max.x), dice.i32(min.y..=max.y)))
    }
}

pub fn movement() -> Movement {
    [
        (ROAD, 1),
        (BRIDGE, 1),
        (PLANKS, 1),
        (OPEN_DOOR, 2),
        (GRASS, 3),
        (MEADOW, 3),
        (SAND, 3),
        (SOIL, 4),
    ]
    .into_iter()
    .fold(Movement::eight_way(), |movement, (terrain, cost)| movement.with_cost(terrain, cost))
    .with_breakable(DOOR, 2)
    .with_impassable(TREE)
    .with_impassable(SHELF)
}

pub fn terrains() -> Terrains {
    Terrains::default()
        .with(GRASS, "grass", Color::srgb_u8(92, 138, 74))
        .with(MEADOW, "meadow", Color::srgb_u8(102, 148, 78))
        .with(TREE, "tree", Color::srgb_u8(76, 120, 66))
        .with(ROAD, "road", Color::srgb_u8(200, 182, 142))
        .with(SAND, "sand", Color::srgb_u8(150, 168, 112))
        .with(BRIDGE, "bridge", Color::srgb_u8(160, 116, 74))
        .with(PLANKS, "planks", Color::srgb_u8(166, 124, 84))
        .with(DOOR, "door", Color::srgb_u8(132, 96, 64))
        .with(OPEN_DOOR, "open door", Color::srgb_u8(166, 124, 84))
        .with(SOIL, "soil", Color::srgb_u8(112, 82, 56))
        .with(SHELF, "shelf", Color::srgb_u8(132, 96, 64))
        .with(Terrain::WALL, "wall", Color::srgb_u8(66, 64, 78))
        .with(Terrain::WATER, "water", Color::srgb_u8(66, 132, 178))
}

/// The land before anything is built on it.
pub fn wilderness(tile: IVec2) -> Terrain {
    let Vec2 { x, y } = tile.as_vec2();
    let river = 150.0 + 6.0 * (y / 17.0).sin() + 2.0 * (y / 7.0).cos();
    match (x - river).abs() {
        ..3.5 => Terrain::WATER,
        ..5.0 => SAND,
        _ if patches(tile.as_vec2() / 5.0) > 0.2 => MEADOW,
        _ => GRASS,
    }
}

pub fn paving(tile: IVec2) -> Terrain {
    if wilderness(tile) == Terrain::WATER { BRIDGE } else { ROAD }
}

pub fn is_paved(terrain: Terrain) -> bool {
    matches!(terrain, ROAD | BRIDGE | PLANKS)
}

pub fn is_buildable(terrain: Terrain) -> bool {
    !matches!(terrain, PLANKS | SHELF | SOIL | TREE)
}

/// Smooth blotches, from -1 to 1.
fn patches(Vec2 { x, y }: Vec2) -> f32 {
    (x + 1.7 * (0.6 * y).sin()).sin() * (y + 1.3 * (0.7 * x).cos()).sin()
}

pub fn generate(art: Res<Art>, mut dice: ResMut<Dice>, mut commands: Commands) {
    let mut board = Board::from_fn(SIDE, SIDE, wilderness);
    let up = COLUMNS.map(|x| IRect::new(x, ROWS[0], x, ROWS[3]));
    let across = ROWS.map(|y| IRect::new(1, y, SIDE as i32 - 2, y));
    for tile in up.into_iter().chain(across).flat_map(|road| tiles_in(road.inflate(1))) {
        board.set(tile, paving(tile));
    }
    let crossings = ROWS.into_iter().flat_map(|y| COLUMNS.map(|x| ivec2(x, y)));
    for (number, crossing) in crossings.enumerate() {
        // East of the river they lie east of the road, which leaves the banks free.
        let side = if crossing.x > 150 { 1 } else { -1 };
        let north = if dice.bool() { 1 } else { -1 };
        let half_size = ivec2(dice.i32(4..7), dice.i32(2..4));
        let middle = crossing + (half_size + 6) * ivec2(side, north);
        let color = Color::hsl(137.5 * number as f32 % 360.0, 0.8, 0.66);
        let store = Store { floor: IRect::from_center_half_size(middle, half_size), color };
        build_store(&mut board, store, crossing, &art, &mut commands);
        if number % 2 == 1 {
            let farm =
                IRect::from_center_half_size(crossing + ivec2(13 * side, -9 * north), ivec2(8, 4));
            fill(&mut board, farm.inflate(1), SOIL);
            for tile in tiles_in(farm).filter(|tile| (*tile - farm.min) % 2 == IVec2::ZERO) {
                commands.spawn((
                    Crop::sown(&mut dice),
                    Tile(tile),
                    Transform::from_xyz(0.0, 0.0, 1.0),
                ));
            }
        }
    }
    for tile in board.tiles() {
        let is_wild = |tile| matches!(board.terrain(tile), Some(GRASS | MEADOW));
        let density = if patches(tile.as_vec2() / 11.0) > 0.5 { 0.3 } else { 0.004 };
        let surroundings = IRect::from_center_half_size(tile, IVec2::ONE);
        if dice.f32() < density && tiles_in(surroundings).all(is_wild) {
            board.set(tile, TREE);
            // Lower trees are drawn in front.
            let depth = Transform::from_xyz(0.0, 0.0, 6.0 - tile.y as f32 / SIDE as f32);
            let size = Vec3::splat(1.4 + 0.6 * dice.f32());
            commands.spawn((art.sprite(Picture::Tree), Tile(tile), depth.with_scale(size)));
        }
    }
    commands.insert_resource(board);
}

/// Walls lined with crates, and two doors with a path from each to a road through `crossing`.
fn build_store(
    board: &mut Board,
    store: Store,
    crossing: IVec2,
    art: &Art,
    commands: &mut Commands,
) {
    let (middle, inside, walls) =
        (store.floor.center(), store.floor.inflate(1), store.floor.inflate(2));
    let above_ground = Transform::from_xyz(0.0, 0.0, 1.0);
    fill(board, walls, Terrain::WALL);
    fill(board, inside, PLANKS);
    for road in [middle.with_x(crossing.x), middle.with_y(crossing.y)] {
        let across = (road - middle).signum().perp();
        for tile in tiles_in(IRect::from_corners(middle, road + across)) {
            if board.is_wall(tile) {
                board.set(tile, PLANKS);
                commands.spawn(doors::door(art, tile));
            } else if !walls.contains(tile) {
                board.set(tile, ROAD);
            }
        }
    }
    let back = if middle.y > crossing.y { inside.max.y } else { inside.min.y };
    for x in inside.min.x..=inside.max.x {
        let goods = Sprite { color: store.color, ..art.sprite(Picture::Crate) };
        board.set(ivec2(x, back), SHELF);
        commands.spawn((goods, Tile::new(x, back), above_ground));
    }
    commands.spawn(store);
}

fn fill(board: &mut Board, area: IRect, terrain: Terrain) {
    for tile in tiles_in(area) {
        board.set(tile, terrain);
    }
}

fn tiles_in(IRect { min, max }: IRect) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ivec2(x, y)))
}
