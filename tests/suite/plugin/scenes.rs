//! Prefabs, `bsn!`, and games saved through Bevy's own serialisation.

use std::collections::HashSet;

use bevy::{prelude::*, scene::ScenePlugin};
use bevy_gridflow::{plugin::SpawnOrder, prelude::*};

use crate::support::{
    at,
    game::Game,
    random::MUD,
    scene::{load, save},
    tiles,
};

fn agents(game: &mut Game) -> Vec<(Tile, AgentState)> {
    let mut agents = game.world_mut().query::<(&SpawnOrder, &Tile, &AgentState)>();
    let sorted = agents.iter(game.world()).sort::<&SpawnOrder>();
    sorted.map(|(_, &tile, &state)| (tile, state)).collect()
}

#[test]
fn a_game_saved_as_a_scene_goes_on_as_it_would_have_and_keeps_its_level() {
    let mut game = Game::without_board(Movement::eight_way());
    game.insert_resource(Terrains::default().with(MUD, "mud", Color::WHITE));
    game.world_mut().load_level(Level::parse("S.....#...\n..........\nS.....#..T").unwrap());
    let away = game.spawn((Field::default(), Flee::MAIN));
    game.spawn((Agent::default(), Follows(away), Tile::new(8, 1)));
    game.spawn((Obstacle::default(), Tile::new(3, 1)));
    game.traveller(at(0, 1), at(9, 2));
    game.traveller(at(9, 2), at(0, 1));
    game.turns(3);

    let mut restored = Game::without_board(Movement::four_way());
    restored.spawn(());
    load(restored.world_mut(), &save(game.world_mut()));
    for turn in 0..20 {
        for game in [&mut game, &mut restored] {
            game.turn();
        }
        assert_eq!(agents(&mut restored), agents(&mut game), "in turn {turn}");
    }
    let level = |game: &mut Game| {
        game.world_mut().resource_mut::<ActiveLevel>().restart();
        game.turn();
        let world = game.world();
        (world.resource::<ActiveLevel>().to_level(game.board(), world.resource()), agents(game))
    };
    assert_eq!(level(&mut restored), level(&mut game));
}

#[test]
fn copies_of_a_prefab_are_spawned_whole_and_each_has_its_own_order() {
    let mut prefab = World::new();
    prefab.spawn((Agent::default(), Solid::default(), Tile::new(0, 0)));
    let prefab = WorldAsset::new(prefab);
    let mut game = Game::new(Board::new(4, 4));
    game.goal(at(3, 3));
    let types = game.world().resource::<AppTypeRegistry>().clone();
    for _ in 0..3 {
        prefab.write_to_world_with(game.world_mut(), &mut default(), &types).unwrap();
        game.turn();
    }
    let saved = save(game.world_mut());
    load(game.world_mut(), &saved);
    game.update();
    let mut orders = game.world_mut().query_filtered::<&SpawnOrder, With<Agent>>();
    assert_eq!(orders.iter(game.world()).collect::<HashSet<_>>().len(), 6);
}

#[test]
fn every_component_can_be_written_in_bsn() {
    let mut game = Game::new(Board::new(9, 1));
    game.add_plugins((AssetPlugin::default(), ScenePlugin));
    let main = game.main();
    let scene = bsn! {
        #Water
        Field
        KeepAway::new(main)
        SameGoalsAs::new(main)
        Goal
        GoalOf(#Water)
        Tile::new(8, 0)
        Children [Follows(#Water) Agent Tile::new(0, 0)]
    };
    let water = game.world_mut().spawn_scene(scene).unwrap().id();
    game.world_mut().spawn_scene(bsn! { Flee::new(water) }).unwrap();
    game.world_mut().spawn_scene(bsn! { Destination::new(at(0, 0)) Tile::new(5, 0) }).unwrap();
    game.world_mut().spawn_scene(bsn! { Flee::MAIN }).unwrap();
    game.turn();
    assert_eq!(game.field(water).distance(at(0, 0)), tiles(8));
    assert_eq!(agents(&mut game).iter().map(|(tile, _)| tile.x).collect::<Vec<_>>(), [1, 4]);
}
