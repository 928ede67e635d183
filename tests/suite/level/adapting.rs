//! Terrains go by name.

use bevy::prelude::*;
use bevy_gridflow::{
    level::{Level, LevelError, LevelField},
    prelude::*,
};

const RED: Color = Color::srgb(1.0, 0.0, 0.0);
const BLUE: Color = Color::srgb(0.0, 0.0, 1.0);

fn named(color: Color, names: &[(u8, &str)]) -> Terrains {
    let add = |terrains: Terrains, &(id, name)| terrains.with(Terrain::new(id), name, color);
    names.iter().fold(Terrains::default(), add)
}

fn row_of(ids: &[u8]) -> Board {
    Board::from_fn(ids.len() as u32, 1, |tile| Terrain::new(ids[tile.x as usize]))
}

#[test]
fn tiles_and_costs_take_the_games_ids() {
    let dress = |board: Board| {
        let mut board = board.with_origin(ivec2(5, 5));
        board.add_link(Link::two_way(ivec2(5, 5), ivec2(7, 5))).unwrap();
        board
    };
    let field = |mud, door| {
        let movement = Movement::eight_way()
            .with_cost(Terrain::new(mud), 5)
            .with_impassable(Terrain::new(door));
        LevelField::new(None, movement).with_max_distance(Some(9))
    };
    let level = Level::new(dress(row_of(&[2, 3, 1])))
        .with_terrains(named(RED, &[(2, "mud"), (3, "door")]))
        .with_field(field(2, 3));
    let mut game = named(BLUE, &[(2, "ice"), (3, "mud")]);

    let adapted = level.adapted_to(&mut game).unwrap();
    assert_eq!(adapted.board(), &dress(row_of(&[3, 239, 1])));
    assert_eq!(adapted.fields(), [field(3, 239)]);
    assert_eq!(game, named(BLUE, &[(2, "ice"), (3, "mud")]).with(Terrain::new(239), "door", RED));
    assert_eq!(adapted.terrains(), &game);
    assert_eq!(level.adapted_to(&mut game).unwrap(), adapted);
}

#[test]
fn a_nameless_terrain_keeps_its_id_unless_a_name_needs_it() {
    let level =
        Level::new(row_of(&[2, 3, 8, 9])).with_terrains(named(RED, &[(8, "mud"), (9, "ice")]));
    let adapted = level.adapted_to(&mut named(BLUE, &[(3, "mud")])).unwrap();
    assert_eq!(adapted.board(), &row_of(&[2, 238, 3, 239]));
}

#[test]
fn a_level_s_own_terrains_keep_their_order_and_then_their_ids() {
    let adapted = |ids: [u8; 3]| {
        let terrains = named(RED, &[(ids[0], "wheat"), (ids[1], "rail"), (ids[2], "gate")]);
        let level = Level::new(row_of(&ids)).with_terrains(terrains);
        level.adapted_to(&mut Terrains::default()).unwrap().into_board()
    };
    assert_eq!(adapted([2, 3, 4]), row_of(&[237, 238, 239]));
    assert_eq!(adapted([237, 238, 239]), row_of(&[237, 238, 239]));
    assert_eq!(adapted([200, 236, 238]), row_of(&[200, 236, 238]));
}

#[test]
fn a_renamed_wall_is_still_a_wall() {
    let rock = named(RED, &[(1, "rock")]);
    let level = Level::new(row_of(&[0, 1]));
    assert_eq!(level.adapted_to(&mut rock.clone()).unwrap().board(), level.board());
    let level = level.with_terrains(rock);
    assert_eq!(level.adapted_to(&mut Terrains::default()).unwrap().board(), level.board());
}

#[test]
fn a_game_that_runs_out_of_ids_is_left_alone() {
    let add = |game: Terrains, id: u8| game.with(Terrain::new(id), id.to_string(), BLUE);
    let mut game = (3..240).fold(Terrains::default(), add);
    let before = game.clone();
    let level = Level::new(row_of(&[2, 3])).with_terrains(named(RED, &[(2, "mud"), (3, "door")]));
    let error = level.adapted_to(&mut game).unwrap_err();
    assert!(matches!(error, LevelError::TooManyTerrains { name, .. } if name == "mud"));
    assert_eq!(game, before);
}
