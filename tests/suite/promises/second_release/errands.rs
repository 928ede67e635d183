use bevy::ecs::system::RunSystemOnce;
use bevy_gridflow::plugin::{Chase, Job};

use super::*;

#[derive(Resource, Default)]
struct Lost(Vec<[Entity; 2]>);

#[test]
fn errands() -> Result {
    let mut app = game(Board::new(9, 4), Movement::four_way());
    app.insert_resource(SearchBudget::per_turn(u32::MAX)).init_resource::<Lost>().add_observer(
        |it: On<AgentLostPrey>, mut lost: ResMut<Lost>| lost.0.push([it.entity, it.prey]),
    );
    let world = app.world_mut();
    let (prey, job) =
        (world.spawn(Tile::new(8, 0)).id(), world.spawn((Job::default(), Tile::new(8, 3))).id());
    let (chase, far) =
        (Chase::new(prey).with_range(2), Destination::new(ivec2(20, 1)).or_nearest());
    let patrol = world.resource::<Board>().route(ivec2(0, 2), ivec2(8, 2)).ok_or("no route")?;
    let given = FollowRoute::new(patrol.clone());
    assert_eq!((chase.prey(), chase.range(), given.route()), (prey, 2, &patrol));
    assert!(world.resource::<SearchBudget>().tiles() == u32::MAX);
    let agents = [
        world.spawn((Tile::new(0, 0), chase)).id(),
        world.spawn((Tile::new(0, 1), far)).id(),
        world.spawn((Tile::new(0, 2), given)).id(),
        world.spawn((Tile::new(0, 3), Agent::default(), Solid::default())).id(),
    ];
    world.run_turn();
    let [hunter, .., worker] = agents;
    let told = world.run_system_once(move |routes: AgentRoutes| {
        (routes.route(worker).map(|it| it.steps()), routes.distance(worker), routes.goal(worker))
    });
    assert_eq!(told.ok(), Some((Some(7), Some(Distance::from_tiles(7)), Some(job))));
    assert_ne!(world.get(worker), Some(&AgentState::Searching));

    (0..9).for_each(|_| world.run_turn());
    assert_eq!(agents.map(|it| world.get::<Tile>(it).map(|tile| tile.x)), [6, 8, 8, 8].map(Some));
    assert!(world.resource::<Occupancy>().held_by_others(hunter)(ivec2(8, 3)));
    world.despawn(prey);
    world.run_turn();
    assert_eq!(world.resource::<Lost>().0, [[hunter, prey]]);
    Ok(())
}
