//! NEVER EDIT this test or its file, which the first release wrote in the middle of a game. If it
//! fails, games that people saved no longer open.

use bevy::prelude::*;
use bevy_gridflow::{plugin::SpawnOrder, prelude::*};
use serde::Deserialize;

const FILE: &str = include_str!("../../fixtures/promises/saved_game_1.ron");

#[derive(Deserialize)]
struct SavedGame {
    board: Board,
    turns: Turns,
    movement: Movement,
    goals: Vec<(Goal, Tile, SpawnOrder)>,
    obstacles: Vec<(Obstacle, Tile, SpawnOrder)>,
    agents: Vec<(Agent, AgentState, Tile, SpawnOrder, Option<Solid>, Option<Destination>)>,
}

#[derive(Resource, Default)]
struct Arrivals(Vec<Entity>);

#[test]
fn a_game_saved_by_the_first_release_loads_and_plays_to_its_end() -> Result {
    let saved: SavedGame = ron::from_str(FILE)?;
    assert_eq!((saved.turns.number(), saved.board.links().count()), (9, 1));
    assert_eq!(saved.movement.cost(Terrain::new(2)), Some(4));
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GridflowPlugin::default().with_movement(saved.movement)))
        .insert_resource(saved.board)
        .insert_resource(saved.turns)
        .init_resource::<Arrivals>()
        .add_observer(|it: On<AgentArrived>, mut all: ResMut<Arrivals>| all.0.push(it.entity));
    let world = app.world_mut();
    world.spawn_batch(saved.goals);
    world.spawn_batch(saved.obstacles);
    let mut agents = Vec::new();
    for (agent, state, tile, order, solid, destination) in saved.agents {
        let mut entity = world.spawn((agent, state, tile, order));
        if let Some(solid) = solid {
            entity.insert(solid);
        }
        if let Some(destination) = destination {
            entity.insert(destination);
        }
        agents.push(entity.id());
    }
    let [sleeper, slow, boss, ..] = agents[..] else { panic!("agents are missing") };
    assert_eq!(world.get::<Agent>(slow).map(Agent::period), Some(3));
    assert_eq!(world.get::<Solid>(boss).map(Solid::priority), Some(2));

    (0..300).for_each(|_| world.run_turn());
    assert!(world.resource::<Board>().is_wall(ivec2(11, 4)));
    for &agent in &agents {
        assert_eq!(world.get(agent), Some(&AgentState::Arrived));
        let destination = world.get::<Destination>(agent).map(|it| Tile(it.tile()));
        assert!(destination.is_none_or(|tile| world.get(agent) == Some(&tile)));
    }
    // It was saved in its bed, which it keeps, and it is not told again that it has arrived.
    assert_eq!(world.get(sleeper), Some(&Tile::new(0, 8)));
    let arrivals = &world.resource::<Arrivals>().0;
    assert!(!arrivals.contains(&sleeper) && arrivals.contains(&slow) && arrivals.contains(&boss));
    Ok(())
}
