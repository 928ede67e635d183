//! NEVER EDIT this test or its file, which the second release wrote in the middle of a game. If it
//! fails, games that people saved no longer open.

use bevy::prelude::*;
use bevy_gridflow::{
    board::{Fence, Stagger},
    plugin::{Job, SpawnOrder},
    prelude::*,
};
use serde::Deserialize;

const FILE: &str = include_str!("../../fixtures/promises/saved_game_2.ron");

#[derive(Deserialize)]
struct SavedAgent {
    always: (Agent, AgentState, Tile, SpawnOrder),
    solid: Option<Solid>,
    speed: Option<AgentSpeed>,
    destination: Option<Destination>,
    given: Option<FollowRoute>,
}

#[derive(Deserialize)]
struct SavedGame {
    board: Board,
    turns: Turns,
    budget: SearchBudget,
    movement: Movement,
    avoid_crowds: AvoidCrowds,
    jobs: Vec<(Job, Goal, Tile, SpawnOrder)>,
    obstacles: Vec<(Obstacle, Tile, SpawnOrder)>,
    agents: Vec<SavedAgent>,
    // These take no part in the game.
    cart: Movement,
    free_mover: FreeMover,
    level: ActiveLevel,
}

#[test]
fn a_game_saved_by_the_second_release_loads_and_plays_to_its_end() -> Result {
    let saved: SavedGame = ron::from_str(FILE)?;
    assert_eq!(saved.board.shape(), BoardShape::Hexagons(Stagger::OddRows));
    assert!(saved.board.fences().eq([Fence::closing(ivec2(1, 0), ivec2(2, 0))]));
    assert_eq!((saved.budget.tiles(), saved.avoid_crowds.cost()), (50_000, 3));
    assert!(saved.cart.size() == 2 && saved.cart.is_breakable(Terrain::WALL));
    assert!(saved.free_mover.radius() == 0.25 && !saved.free_mover.keeps_apart());
    assert!(saved.obstacles[0].0.is_only_on_passable());
    assert_eq!(saved.level.starts().next().and_then(|it| it.speed()), Some(AgentSpeed::new(1.5)));
    assert_eq!(saved.level.obstacles().next().and_then(|it| it.name()), Some("gate"));
    let patrol = saved.agents[0].given.as_ref().map(|it| it.route().distance());
    assert_eq!(patrol, Some(Distance::from_tiles(14)));
    assert_eq!(saved.agents[1].speed, Some(AgentSpeed::new(3.0).with_base_cost(2)));

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GridflowPlugin::default().with_movement(saved.movement)))
        .insert_resource(saved.board)
        .insert_resource(saved.turns)
        .insert_resource(saved.budget);
    let world = app.world_mut();
    let main = world.query_filtered::<Entity, With<MainField>>().single(world)?;
    world.entity_mut(main).insert(saved.avoid_crowds);
    world.spawn_batch(saved.jobs);
    world.spawn_batch(saved.obstacles);
    let mut agents = Vec::new();
    for agent in saved.agents {
        let mut entity = world.spawn(agent.always);
        agent.solid.into_iter().for_each(|it| _ = entity.insert(it));
        agent.speed.into_iter().for_each(|it| _ = entity.insert(it));
        agent.destination.into_iter().for_each(|it| _ = entity.insert(it));
        agent.given.into_iter().for_each(|it| _ = entity.insert(it));
        agents.push(entity.id());
    }

    // The guard was on its way back, and does not start its round again.
    (0..4).for_each(|_| world.run_turn());
    assert_eq!(world.get(agents[0]), Some(&Tile::new(0, 6)));
    (0..100).for_each(|_| world.run_turn());
    for (agent, end) in agents.into_iter().zip([(0, 6), (19, 0), (19, 1), (19, 4)]) {
        assert_eq!(world.get(agent), Some(&Tile(end.into())));
        assert_eq!(world.get(agent), Some(&AgentState::Arrived));
    }
    Ok(())
}
