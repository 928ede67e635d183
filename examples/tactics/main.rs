//! A skirmish on hexagons, in turns. Start reading at `rules.rs`.
//!
//! `cargo run --example tactics`. Click a blue unit, then a tile to make for or an enemy to shoot. An
//! archer that is sent at a far enemy stops as soon as that is in range and in sight. Space ends the turn,
//! and R starts again.

mod art;
mod enemy;
mod hud;
mod player;
mod rules;
mod scene;
mod units;

use std::ops::RangeInclusive;

use bevy::{camera::ScalingMode, input::common_conditions::input_just_pressed, prelude::*};
use bevy_gridflow::{
    board::{Fence, Stagger},
    editor::bevy_egui::EguiPlugin,
    prelude::*,
};

use units::{Kind, Side, Unit};

/// `#` is rock, `~` water and `2` woods.
const MAP: &str = "\
22...~~....2..#22
2.....~...22....2
...#.............
.......22...#....
..2....2.........
.........#.....2.
....#....2.......
.2......22...2...
......~.......#..
2..22.~~..#.....2
22#..~~~~...2..22";
/// Each runs up the east side of a column, along some rows.
const FENCES: [(i32, RangeInclusive<i32>); 4] = [(5, 5..=7), (4, 2..=3), (10, 2..=4), (11, 6..=8)];
const SQUAD: [Kind; 4] = [Kind::Spearman, Kind::Spearman, Kind::Archer, Kind::Spearman];
const BLUE_STARTS: [IVec2; 4] = [ivec2(2, 7), ivec2(3, 5), ivec2(2, 5), ivec2(2, 3)];
const RED_STARTS: [IVec2; 4] = [ivec2(14, 8), ivec2(13, 6), ivec2(14, 4), ivec2(12, 2)];

fn main() -> AppExit {
    let window = Window { title: "Tactics".into(), ..default() };
    App::new()
        .add_plugins((
            DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }),
            EguiPlugin::default(),
            GridflowPlugin::default(),
        ))
        .insert_resource(ClearColor(Color::srgb_u8(22, 30, 40)))
        .insert_resource(BoardLayout::xy(1.0).centered())
        // These are the plugin's turns, in which units take steps. The game's own are `ToMove`.
        .insert_resource(Turns::per_second(20.0))
        .add_plugins((units::plugin, player::plugin, enemy::plugin, scene::plugin, hud::plugin))
        .add_systems(Startup, (set_stage, deploy))
        .add_systems(Update, deploy.run_if(input_just_pressed(KeyCode::KeyR)))
        .run()
}

fn set_stage(mut commands: Commands) -> Result {
    let shape = BoardShape::Hexagons(Stagger::OddRows);
    let mut board = Level::parse(MAP)?.into_board().with_shape(shape);
    for (column, rows) in FENCES {
        for west in rows.clone().map(|row| ivec2(column, row)) {
            for east in shape.neighbors(west).filter(|it| it.x > column && rows.contains(&it.y)) {
                board.add_fence(Fence::two_way(west, east).with_terrain(rules::RAILS))?;
            }
        }
    }
    commands.insert_resource(board);

    let scaling_mode = ScalingMode::AutoMin { min_width: 18.5, min_height: 11.6 };
    let lens = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(lens), Msaa::Off));
    Ok(())
}

fn deploy(old: Query<Entity, With<Unit>>, mut commands: Commands) {
    old.iter().for_each(|unit| commands.entity(unit).despawn());
    for (side, starts) in [(Side::Blue, BLUE_STARTS), (Side::Red, RED_STARTS)] {
        for (tile, kind) in starts.into_iter().zip(SQUAD) {
            commands.spawn(units::unit(side, kind, tile));
        }
    }
    commands.insert_resource(units::ToMove(Side::Blue));
}
