use std::time::Duration;

use bevy::time::TimeUpdateStrategy;

use super::*;

#[test]
fn a_free_mover_heads_for_what_the_game_moves() {
    let mut app = game(Board::new(9, 1), Movement::four_way());
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)))
        .insert_resource(Turns::default());
    let place = app.world().resource::<BoardLayout>().tile_to_world(ivec2(8, 0));
    app.world_mut().spawn((Goal::default(), TileFromTransform, Transform::from_translation(place)));
    let free = FreeMover::default().with_radius(0.25);
    let mover = app.world_mut().spawn((free, Tile::new(0, 0))).id();
    (0..20).for_each(|_| app.update());
    let free: &FreeMover = app.world().get(mover).unwrap();
    assert!(free.velocity().x > 0.0 && free.jump_target().is_none());
    assert_eq!(free.radius(), 0.25);
}

#[derive(Resource)]
struct Heard(AgentAtBreakable);

#[test]
fn breakable_terrain() {
    let movement = Movement::four_way().with_breakable(Terrain::WALL, 9);
    let mut app = game(Board::new(3, 1), movement);
    app.add_observer(|it: On<AgentAtBreakable>, mut commands: Commands| {
        commands.insert_resource(Heard(*it.event()))
    });
    let world = app.world_mut();
    let wall = world.spawn((Obstacle::default(), Tile::new(1, 0))).id();
    world.spawn((Goal::default(), Tile::new(2, 0)));
    let agent = world.spawn((Agent::default(), Tile::new(0, 0))).id();
    (0..2).for_each(|_| world.run_turn());
    let AgentAtBreakable { entity, tile, terrain, obstacle, fence, .. } =
        world.resource::<Heard>().0;
    assert_eq!((entity, tile, terrain), (agent, IVec2::X, Terrain::WALL));
    assert_eq!((obstacle, fence), (Some(wall), None));
}
